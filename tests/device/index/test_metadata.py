import datetime
import pickle
import random

import numpy as np
import pytest

from bitlex import BitlexError, TextIndex

RECORD = {"year": 2026, "tags": ["a", "b\n"], "by": {"név": None}, "done": True, "cost": 2.0}
VALUES = [1, 1.0, 1.5, 10, "1", "", "a", "ab", 'a"\n', True, None, {"k": 1}]


def found(index, query, **options):
    return [hit.id for hit in index.search(query, **options)]


def test_metadata_comes_back_as_it_was_given(notes, table_beside, tmp_path):
    (id,) = notes.add(["pay the invoice"], metadata=[RECORD])
    notes.save(tmp_path / "notes.blx")
    merged = TextIndex(notes.table)
    merged.add(notes)
    loaded = (TextIndex.load(tmp_path / "notes.blx", each) for each in (notes.table, table_beside))
    for index in (notes, merged, pickle.loads(pickle.dumps(notes)), *loaded):
        (hit,) = index.search("bill")
        hit.metadata["tags"].clear()
        assert repr(hit.metadata) == repr(pickle.loads(pickle.dumps(hit)).metadata) == repr(RECORD)
        assert (index.metadata(id), index.search("milk")[0].metadata) == (RECORD, {})


def test_update_keeps_the_metadata_unless_it_is_given_other(notes):
    notes.update(0, "milk", {"year": np.int64(2025), "secret": "zxq"})
    notes.update(0, "cheese")
    assert found(notes, "dairy", where={"year": 2025}) == [0]
    notes.update(0, "cheese", metadata={"year": 2026})
    assert found(notes, "dairy", where={"year": 2025}) == []
    assert b"zxq" not in pickle.dumps(notes)
    notes.update(0, "cheese", {})
    assert notes.metadata(0) == {}


def test_a_filter_keeps_the_notes_that_a_plain_comparison_keeps(table):
    draw, notes = random.Random(0), TextIndex(table)

    def fields():
        keys = draw.sample(["k", "kk", '"k'], draw.randrange(3))
        return {key: draw.choice([*VALUES, *[draw.sample(VALUES, 2)] * 6, []]) for key in keys}

    def items(value):
        return [(type(v) is bool, v) for v in (value if isinstance(value, list) else [value])]

    records = [fields() for _ in range(200)]
    notes.add(["milk"] * 200, metadata=records)
    notes.remove(range(20))
    for where in (fields() for _ in range(100)):
        expected = [
            id
            for id in range(20, 200)
            if all(
                any(item in items(records[id].get(key, [])) for item in items(where[key]))
                for key in where
            )
        ]
        assert sorted(found(notes, "milk", k=200, where=where)) == expected


@pytest.mark.parametrize("share", [3, 300])
@pytest.mark.parametrize("query", ["milk", "dairy", "buy the milk for a man"])
def test_a_filter_finds_its_best_note_behind_thousands_of_better_ones(notes, filler, share, query):
    notes.add([query] * 2000, metadata=[{"mine": False}] * 2000)
    texts = [*filler[:share], f"{filler[-1]} milk"]
    *_, id = notes.add(texts, metadata=[{"mine": True}] * len(texts))
    assert found(notes, query, where={"mine": True})[:1] == [id]
    assert found(notes, query, where={"mine": True}, ids=[0, id]) == [id]


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"year": 1}, "one dict of metadata for each text"),
        ([{}, {}], "each of 1 texts, found 2"),
        (["work"], "a dict as metadata, found str"),
        ([{"a": {1: 2}}], "expected keys .* found 1"),
        ([{"on": datetime.date.min}], 'under "on".* found date'),
        ([{"cost": float("nan")}], "finite number"),
        ([{"a": "\ud83e"}], "half a character"),
    ],
)
def test_metadata_that_a_file_would_change_is_refused(notes, metadata, message):
    with pytest.raises(BitlexError, match=message):
        notes.add(["dog"], metadata=metadata)
    assert len(notes) == 3


def test_metadata_that_holds_itself_is_refused(notes):
    record = {}
    record["self"] = record
    with pytest.raises(BitlexError, match="limit of 32"):
        notes.search("milk", where=record)
