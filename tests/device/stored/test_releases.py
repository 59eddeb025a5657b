"""Every file that a release wrote opens whole."""

import hashlib
import json
import shutil

import pytest

import bitlex
import bitlex_assets
from tests.device import small_tables
from tests.device.stored import contents

FILES = [path for release in contents.RELEASES for path in sorted(release.glob("*.blx"))]
BUNDLED = {"english-1.blx": "ce229db8904f8f739842b1688e260f91799dd36f8e68e272d6881f22876565c2"}


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def recorded(path):
    """Sums of floats may differ between CPUs, in the fourth decimal."""
    text = (path.parent / "contents.json").read_text()
    return json.loads(text, parse_float=lambda x: pytest.approx(float(x), abs=1e-3))[path.name]


def test_there_is_a_stored_file_of_each_kind():
    kinds = {(about["kind"], about.get("made_by")) for about in map(bitlex.info, FILES)}
    classifiers = {("classifier", "fit"), ("classifier", "teach")}
    assert kinds == {("table", None), ("text index", None), *classifiers}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", FILES, ids=name_of)
def test_a_stored_file_holds_what_it_held(path):
    held, found = recorded(path), contents.of(path)
    assert {key: found[key] for key in held} == held


@pytest.mark.desktop
@pytest.mark.parametrize("backend", ["onnx", "tflite"])
@pytest.mark.parametrize("release", contents.RELEASES, ids=lambda path: path.name)
def test_a_stored_graph_gives_the_answers_that_it_gave(release, backend):
    path = release / "fitted.blx"
    assert contents.of_classifier(path, backend)["answers"] == recorded(path)["answers"]


@pytest.mark.desktop
@pytest.mark.filterwarnings("error::bitlex.BitlexWarning")
@pytest.mark.parametrize("release", contents.RELEASES, ids=lambda path: path.name)
def test_stored_vectors_still_bring_their_word_counts(release, tmp_path):
    from bitlex_export import pipeline

    pipeline.binarize(release / "vectors.bin", tmp_path / "t.blx", bits=64)
    held, found = recorded(release / "table.blx"), contents.of(tmp_path / "t.blx")
    assert (found["words"], found["weights"]) == (held["words"], held["weights"])


def test_a_released_table_stays_bundled_byte_for_byte():
    for name, digest in BUNDLED.items():
        assert hashlib.sha256((bitlex_assets.FOLDER / name).read_bytes()).hexdigest() == digest


@pytest.fixture
def newer_bundle(tmp_path, monkeypatch):
    """The assets of a later release, whose default table is another one."""
    shutil.copy(bitlex_assets.TABLE, tmp_path)
    small_tables.table(tmp_path, ["pizza", "soup", "flight", "train", "bank", "bill"])
    monkeypatch.setattr(bitlex_assets, "FOLDER", tmp_path)
    monkeypatch.setattr(bitlex_assets, "TABLE", tmp_path / "small.blx")
    return bitlex.load()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", [p for p in FILES if "english" in p.name], ids=name_of)
def test_a_new_bundled_table_changes_no_answer(path, newer_bundle):
    assert len(newer_bundle) == 6
    held, found = recorded(path), contents.of(path)
    assert {key: found[key] for key in held} == held


@pytest.mark.parametrize("release", contents.RELEASES, ids=lambda path: path.name)
def test_an_app_that_moves_to_the_new_table_keeps_its_texts(release, newer_bundle):
    notes, taught = release / "notes-english.blx", release / "taught-english.blx"
    moved = bitlex.TextIndex.load(notes, newer_bundle)
    assert [list(item) for item in moved.items()] == recorded(notes)["notes"]
    assert moved.search("pizza")[0].id == 0
    assert (
        bitlex.Classifier.load(taught, table=newer_bundle).examples == recorded(taught)["examples"]
    )
    with pytest.raises(bitlex.BitlexError, match="was fitted on the table"):
        bitlex.Classifier.load(release / "fitted-english.blx", table=newer_bundle)
