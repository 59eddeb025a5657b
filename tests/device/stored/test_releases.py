"""Every file that a release wrote opens whole."""

import hashlib
import json
import shutil

import numpy as np
import pytest

import bitlex
import bitlex_assets
from tests.device import small_tables
from tests.device.stored import contents
from tests.needs import data

FILES = [path for release in contents.RELEASES for path in sorted(release.glob("*.blx"))]
BUNDLED = {"english-1.blx": "ce229db8904f8f739842b1688e260f91799dd36f8e68e272d6881f22876565c2"}
# What `encode` gave at b5f01fe for the training texts, which are not ours to commit.
CLINC150_CODES = "f536c8edccf4d44fbc9e0eb250e809a47110b9230def17e75fb2c9069ecbc6eb"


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
    shutil.copy(bitlex_assets.FOLDER / "english-1.blx", tmp_path)
    small_tables.table(tmp_path, ["pizza", "soup", "flight", "train", "bank", "bill"])
    monkeypatch.setattr(bitlex_assets, "FOLDER", tmp_path)
    monkeypatch.setitem(bitlex_assets.TABLE_NAMES, "test", "small")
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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["fitted-english.blx", "taught-english.blx"])
def test_a_classifier_of_english_1_answers_as_before_when_it_is_given_english_2(name):
    path, table = contents.RELEASES[0] / name, bitlex.load()
    assert contents.of_classifier(path, table=table)["answers"] == recorded(path)["answers"]


def test_an_index_of_english_1_moves_to_english_2_whole():
    path = contents.RELEASES[0] / "notes-english.blx"
    moved = bitlex.TextIndex.load(path, bitlex.load())
    assert [list(item) for item in moved.items()] == recorded(path)["notes"]
    assert [hit.id for hit in moved.search("🍕")] == [0]


@pytest.mark.desktop
def test_codes_that_1_0_0_stored_are_still_found_by_new_queries():
    def rows(part):
        lines = data(f"classification/clinc150/{part}.tsv").read_text("utf-8").splitlines()[1:]
        return map(np.array, zip(*(line.split("\t") for line in lines), strict=True))

    (labels, texts), (answers, queries), old = rows("train"), rows("test"), bitlex.load("english-1")
    stored, _ = old.encode(texts, return_mask=True)
    assert hashlib.sha256(stored).hexdigest() == CLINC150_CODES

    def first_hits_right(table):
        _, ids = bitlex.HammingIndex(stored).search(table.encode(queries, return_mask=True)[0], 1)
        return (labels[ids[:, 0]] == answers).mean()

    assert first_hits_right(bitlex.load()) >= first_hits_right(old) - 0.01
