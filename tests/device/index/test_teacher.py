"""An index with a teacher's codes, on the device. The stored one is from all-MiniLM-L6-v2."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, BitlexWarning, TextIndex, blx
from bitlex.index import chunks, passages, storage
from bitlex.kernel import hamming, ranking
from tests.device.stored.test_damage import misshapen

STORED = Path(__file__).parent.parent / "stored" / "index" / "teacher.blx"
QUESTION = "why does my phone get hot"


@pytest.fixture
def index():
    return TextIndex.load(STORED)


def found(index, query=QUESTION, **options):
    return [hit.id for hit in index.search(query, **options)]


@pytest.mark.filterwarnings("error")
def test_a_stored_index_keeps_its_teachers_codes(index, tmp_path):
    plain = TextIndex()
    plain.add(index)
    assert bitlex.info(STORED)["teacher"] == "Xenova/all-MiniLM-L6-v2"
    assert found(index)[0] == "battery"
    assert index.search(QUESTION) != plain.search(QUESTION)
    assert index.search("battery") == plain.search("battery")  # a keyword does without them
    index.save(tmp_path / "n.blx")
    for copy in (TextIndex.load(tmp_path / "n.blx"), pickle.loads(pickle.dumps(index))):
        assert copy.search(QUESTION) == index.search(QUESTION)


def test_changes_and_compaction_keep_each_note_its_own_codes(index, filler, tmp_path):
    def ranked(index):
        return [(hit.id, pytest.approx(hit.score, abs=1e-5)) for hit in index.search(QUESTION)]

    index.remove("password")
    index.update("refund", "The tablet is warm to the touch. " * 100)
    expected = ranked(index)
    index.remove(index.add(filler[:200]))  # enough for the dead rows to be dropped
    index.save(tmp_path / "n.blx")
    assert ranked(index) == expected == ranked(TextIndex.load(tmp_path / "n.blx"))
    assert set(found(index, k=2)) == {"battery", "refund"}
    assert b"password" not in (tmp_path / "n.blx").read_bytes()


def test_removed_and_filtered_notes_are_never_found_among_many(index, filler):
    ids = index.add(filler[:600])
    question = "why does my device overheat"
    assert found(index, question, k=1) == ["battery"]
    assert "battery" not in found(index, question, ids=ids)
    index.remove("battery")
    assert "battery" not in found(index, question)


def test_the_codes_find_no_empty_note_and_nothing_for_unrelated_keywords(index):
    assert "empty" not in found(index, "who won the refund in 2018", k=9)
    plain = TextIndex()
    plain.add(index)
    words = bitlex.load().words[2000:2400]
    unrelated = [text for at in range(100) if not plain.search(text := " ".join(words[at::100]))]
    assert len(unrelated) > 20
    assert not any(map(index.search, unrelated))


def test_another_table_leaves_the_codes_out_and_says_so(table):
    with pytest.warns(BitlexWarning, match="teacher's codes are left out"):
        assert len(TextIndex.load(STORED, table)) == 6


def test_wrong_sections_with_right_checksums_raise_nothing_but_our_error(tmp_path):
    sections, draw = storage.part_of(blx.File.open(STORED)).sections(), random.Random(0)
    names, refused = 8 * [name for name in sections if "teacher" in name], 0
    for name in names:
        wrong = blx.Section(misshapen(sections[name].content, draw))
        blx.write(tmp_path / "n.blx", sections | {name: wrong})
        try:
            index = TextIndex.load(tmp_path / "n.blx")
            index.add(["a hot phone"])
            assert all(0 < hit.score <= 1 for hit in index.search(QUESTION))
        except BitlexError:
            refused += 1
    assert 0 < refused < len(names)


@pytest.mark.parametrize("kernel", hamming.available())
def test_the_kernels_and_their_twins_compute_plain_products(kernel, monkeypatch):
    if kernel == "numpy":
        monkeypatch.setattr(ranking, "library", lambda: None)
    draw = np.random.default_rng(0)
    matrix, vector = draw.integers(-127, 128, (72, 256), np.int8), draw.integers(-999, 999, 72)
    bits, sizes = draw.integers(2, size=(5, 256)), draw.uniform(0, 1e5, 5).astype(np.float32)
    nibbles, scales = draw.integers(16, size=(300, 256)), draw.random(300, np.float32) / 70
    codes, bounds = np.uint8(16 * nibbles[:, :128] + nibbles[:, 128:]), np.int64([0, 1, 2, 5, 300])
    projection = ranking.Projection(matrix, np.packbits(bits, axis=1), sizes)
    with hamming.forced(kernel):
        query = ranking.project(projection, vector, [4, 0, 4])
        best = ranking.scan(codes, scales, bounds, query)
    expected = vector @ matrix + sum(sizes[t] * (2 * bits[t] - 1) for t in (4, 0, 4))
    np.testing.assert_allclose(query, expected, atol=1)
    cosines = scales * ((nibbles - 7.5) @ expected) / np.linalg.norm(expected)
    runs = np.split(cosines, bounds[1:-1])
    np.testing.assert_allclose(best, [max(0, *run) for run in runs], atol=1e-3)


@given(st.lists(st.sampled_from(["{} ", "{}. " * 40, "\n\n# Title\n", "{}字" * 30]), max_size=40))
def test_chunks_hold_every_word_and_each_page_has_one(pieces):
    template = "".join(pieces)
    words = [f"w{number}x" for number in range(template.count("{}"))]
    text = template.format(*words)
    spans = list(passages.split(text))
    pages = list(chunks.by_page(text, spans))
    assert len(pages) == -(-len(spans) // passages.PAGE)
    assert all(pages)
    whole = "\n".join(chunk.text for page in pages for chunk in page)
    kept = (word for word in words if any(word in text[a:b] for a, b in spans))
    assert all(word in whole for word in kept)


def test_a_chunk_keeps_to_its_section_and_has_its_heading():
    text = "# Boiler\n" + "Bleed the radiators. " * 50 + "\n# Roof\nClear the gutters."
    ((first, second, third),) = chunks.by_page(text, list(passages.split(text)))
    assert (first.text[:14], second.text[:7]) == ("# Boiler\nBleed", "Boiler\n")
    assert third.text == "# Roof\nClear the gutters."
    assert first.weight == third.weight > second.weight
