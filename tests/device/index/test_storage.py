import os
import random
from pathlib import Path

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, BitlexWarning, TextIndex, blx
from bitlex.index import storage
from bitlex.index.store import Store
from tests.device.stored.test_damage import misshapen

STORED = Path(__file__).parent.parent / "stored" / "index"
SPELLINGS = {"bjorn": 0, "2025550143": 1, "c++": 2, "termin": 3, "🍕": 4}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.blx"


def rewrite(path, change):
    sections = storage.part_of(blx.File.open(path)).sections()
    change(sections)
    blx.write(path, sections)


def test_a_reopened_index_answers_the_same_without_encoding(notes, filler, path, monkeypatch):
    notes.add([*filler[:200], "\n".join(filler[200:240]), "", "naïve 🦷\0"])
    notes.add(["pay 42"], ids=["bills/42"])
    notes.save(path)
    monkeypatch.delattr(Store, "plus")
    again = TextIndex.load(path, notes.table)
    assert list(again.items()) == list(notes.items())
    for query in ("tooth", "42", "ca", filler[220]):
        assert again.search(query, 2) == notes.search(query, 2) != []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["encoding-1.blx", "encoding-2.blx"])
def test_a_stored_index_of_each_encoding_opens_whole_and_finds_every_spelling(name):
    """Release 1.0.0 wrote the first. Both had a sixth note, which was removed."""
    notes = TextIndex.load(STORED / name)
    texts = ["ring Björn", "plumber 202-555-0143", "learn C++", "Zahnarzttermin", "order a pizza"]
    assert dict(notes) == dict(enumerate(texts))
    assert {query: notes.search(query)[0].id for query in SPELLINGS} == SPELLINGS
    assert notes.add(["one more"]) == [6]


def test_a_stored_index_keeps_its_metadata_headings_and_titles():
    notes = TextIndex.load(STORED / "metadata.blx")
    (hit,) = notes.search("radiators", where={"tags": "home", "year": 2026})
    assert (hit.id, hit.heading, hit.start, hit.end) == ("guide", "Heating", 31, 61)
    assert hit.metadata == {"year": 2026, "tags": ["home", "küche"], "by": {"name": None}}
    assert [hit.id for hit in notes.search("house")] == ["guide", 7]
    assert notes.metadata(7) == {}


def test_what_release_1_needs_of_a_new_file_is_as_it_wrote_it(path):
    """It skips optional sections, and encodes the texts again unless the encoding is its own."""
    TextIndex.load(STORED / "encoding-1.blx").save(path)
    old, new = (blx.File.open(name) for name in (STORED / "encoding-1.blx", path))
    required = [{n: e.crc for n, e in file.entries.items() if e.flags} for file in (old, new)]
    assert required[0] | {"index": 0} == required[1] | {"index": 0}
    assert old.content("index").keys() == new.content("index").keys()
    assert old.content("index")["encoding"] != new.content("index")["encoding"]


@pytest.mark.parametrize(
    "ids", [[5, -1], ["a", "küche/1"], ["7", 7], [2**70, 0], ["\ud83e", ""], []]
)
def test_ids_of_any_kind_come_back_as_they_were_given(table, path, ids):
    notes = TextIndex(table)
    notes.add(dict.fromkeys(ids, "milk"))
    notes.save(path)
    again = TextIndex.load(path, table)
    assert [(type(hit.id), hit.id) for hit in again.search("milk")] == [(type(i), i) for i in ids]
    assert again.add({"new": "dog"}) + again.add(["man"]) == ["new", *notes.add(["man"])]
    assert list(again)[:-2] == ids


def test_ids_are_not_reused_after_reopening(notes, path):
    notes.remove([0, 1, 2])
    notes.save(path)
    again = TextIndex.load(path, notes.table)
    assert again.add(["milk"]) == [3]
    assert again.search("cheese")[0].id == 3


def test_the_file_keeps_no_trace_of_a_removed_note(notes, path):
    notes.save(path)
    before = blx.File.open(path).entries
    notes.remove(notes.add({"zxname": "zxsecret 4711-0815 milk"}))
    notes.update(1, "zxdraft")
    notes.update(1, "call the dentist")
    notes.save(path)
    assert blx.File.open(path).entries == before  # with the checksum of each section


def test_the_table_is_found_beside_the_file(table_beside, path):
    notes = TextIndex(table_beside)
    notes.add(["call the dentist"])
    notes.save(path)
    assert np.array_equal(TextIndex.load(path).table.codes, table_beside.codes)


def test_another_table_encodes_the_texts_again(notes, table_beside, path):
    notes.save(path)
    assert [hit.id for hit in TextIndex.load(path, table_beside).search("tooth")] == [1]


def test_the_bundled_table_stands_in_for_one_that_is_gone(notes, path):
    notes.save(path)
    with pytest.warns(BitlexWarning, match="is gone"):
        again = TextIndex.load(path)
    assert len(again.table) == len(bitlex.load())
    assert again.search("dentists")[0].id == 1


def test_ids_and_texts_are_all_that_a_file_must_hold(notes, path):
    notes.save(path)
    rewrite(path, lambda held: [held.pop(name) for name in list(held) if not held[name].required])
    assert TextIndex.load(path, notes.table).search("tooth") == notes.search("tooth")


def test_a_save_that_fails_leaves_the_old_file(notes, path, monkeypatch):
    notes.save(path)
    notes.remove(0)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BitlexError, match="No space left"):
        notes.save(path)
    assert len(TextIndex.load(path, notes.table)) == 3


def test_damage_in_any_section_is_reported(notes, path):
    notes.save(path)
    whole = path.read_bytes()
    for entry in blx.File(whole).entries.values():
        damaged = bytearray(whole)
        damaged[entry.offset] ^= 1
        path.write_bytes(damaged)
        with pytest.raises(BitlexError, match=r"notes\.blx: the file is damaged"):
            TextIndex.load(path, notes.table)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("index.ids", {"ids": [0, 0, 1]}),
        ("index.ids", {"ids": [0, [], 1]}),
        ("index.id_numbers", np.array([0, 1, 0])),
        ("index.word_weights", np.zeros(9, np.uint8)),
        ("index.sizes", np.array([2, 0, 1], np.int32)),
        ("index.lengths", np.array([6, 0, 3], np.int32)),
        ("index.tokens", np.arange(1, 10, dtype=np.int32)),
        ("index.norms", np.full(3, np.nan, np.float32)),
    ],
)
def test_sections_that_do_not_fit_together_are_refused(notes, path, name, content):
    notes.save(path)
    rewrite(path, lambda sections: sections.pop("index.id_numbers"))
    rewrite(path, lambda sections: sections.update({name: blx.Section(content)}))
    with pytest.raises(BitlexError, match="damaged"):
        TextIndex.load(path, notes.table)


def test_a_wrong_index_with_right_checksums_raises_nothing_but_our_error(notes, filler, path):
    """The kernels trust what the reader lets through; .ci/sanitize watches them here."""
    notes.add([*filler[:100], "", "Müller 1,450. " * 300], metadata=[{"year": 2026}] * 102)
    notes.save(path)
    sections, draw, refused = (
        storage.part_of(blx.File(path.read_bytes())).sections(),
        random.Random(0),
        0,
    )
    for name in 8 * list(sections):
        wrong = blx.Section(misshapen(sections[name].content, draw))
        blx.write(path, sections | {name: wrong})
        try:
            index = TextIndex.load(path, notes.table)
            for query in ("mueller", "the tooth ca", "1450"):
                assert all(
                    0 < hit.score <= 1 and hit.spans is not None for hit in index.search(query)
                )
            assert all(hit.metadata for hit in index.search("1450", where={"year": 2026}))
            index.update(index.add(["Müller milk"])[0], "cheese")
            index.remove(list(index)[:80])
        except BitlexError:
            refused += 1
    assert 0 < refused < 8 * len(sections)


def test_a_table_is_not_an_index(table_beside, tmp_path):
    with pytest.raises(BitlexError, match="expected a text index, found a table"):
        TextIndex.load(tmp_path / "table.blx")


def test_info_gives_the_counts_and_the_tables_credit(notes, path):
    notes.save(path)
    expected = {"kind": "text index", "notes": 3, "words": 9, "licence": "CC0-1.0"}
    assert bitlex.info(path).items() >= (expected | {"credit": "a test"}).items()
