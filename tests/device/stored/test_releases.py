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
BUNDLED = {
    "english-1.blx": "ce229db8904f8f739842b1688e260f91799dd36f8e68e272d6881f22876565c2",
    "english-2.blx": "cb66f2f5fd1270549fde76537ab21c22e3b5ba5966cd3e5c91a532b2d004fb16",
    "es-1.blx": "b2931f303bf015fefca587ba579f65ab4394b76906c273d1ed54426f4d03eee5",
    "fr-1.blx": "f45f5986c944429e88d8e70d960d2553a1be82e4089725da7b352f934993745f",
    "de-1.blx": "75c168799b22047ba4b7a6d9546fca7f19493f3078d7fc73aeb7722f398ebb07",
    "pt-1.blx": "7a86a21b2cb5309bd3597c0ba884fc850accea8f9130c80be4505e157978d111",
    "ru-1.blx": "e6fbc82713340896de397727e590af67a7de0526088fb38d2b929bc35e39f713",
    "zh-1.blx": "81c0ca302af2e9a39d0845a6ead5266ad3265d9c55944cfea5dcb9240566f34b",
    "ja-1.blx": "5335575fea30a762f575047cd9e816ba979742f5ad0cbcf6ac65d2bb0dcd0f98",
    "hi-1.blx": "1eeb44d2d02bb78953cdf98047c198bce1b4527b9dbbf93a9a7a53415280a300",
    "ar-1.blx": "97e6ebef83aba3f8099d4f2cf3c349e4a44b41b207c08196e0606b5f99b083a5",
    "requests-1.blx": "7ed211fdb95249274356321bbb029f092058b1b23b5e59f8a7af662231853137",
}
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
    assert kinds == {
        *((kind, None) for kind in ("table", "pack", "text index", "dictionary")),
        *classifiers,
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", FILES, ids=name_of)
def test_a_stored_file_holds_what_it_held(path):
    held, found = recorded(path), contents.of(path)
    if held.get("examples") and "forbidden" in held:  # 1.1.0 gave an unrelated label in its place
        held = held | {"forbidden": []}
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
    """The assets of a later release, which has another table too."""
    shutil.copy(bitlex_assets.FOLDER / "english-1.blx", tmp_path)
    small_tables.table(tmp_path, ["pizza", "soup", "flight", "train", "bank", "bill"])
    monkeypatch.setattr(bitlex_assets, "FOLDER", tmp_path)
    monkeypatch.setitem(bitlex_assets.TABLE_NAMES, "test", "small")
    return bitlex.load("small")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", [*contents.RELEASES[0].glob("*english.blx")], ids=name_of)
def test_a_new_bundled_table_changes_no_answer(path, newer_bundle):
    assert (len(newer_bundle), len(bitlex.load())) == (6, 137_979)  # the default stays
    held, found = recorded(path), contents.of(path)
    assert {key: found[key] for key in held} == held


def test_an_app_that_moves_to_the_new_table_keeps_its_texts(newer_bundle):
    release = contents.RELEASES[0]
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
