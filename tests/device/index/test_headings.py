import base64
import pickle
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitlex import Hit, TextIndex
from bitlex.index import passages
from tests.device.index.test_storage import rewrite

GUIDE = """Call a man.

# Guide

## Food ##
Buy oat milk.
```sh
# dog
```
Then cheese.

Travel
------
Book a flight.

## To do
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("query", "heading", "start"),
    [("man", "", "Call"), ("dog", "Food", "# Guide"), ("plane", "Travel", "Travel")],
)
def test_a_hit_gives_its_passages_heading_and_offsets(table, newline, query, heading, start):
    notes, text = TextIndex(table), GUIDE.replace("\n", newline)
    notes.add([text])
    (found,) = notes.search(query)
    for hit in (found, pickle.loads(pickle.dumps(found)), Hit(**vars(found))):
        assert (hit.heading, hit.start) == (heading, text.index(start))
        assert text[hit.start : hit.end] == hit.passage


def test_offsets_tell_two_like_passages_apart(table):
    notes = TextIndex(table)
    notes.add(["# A\nno milk\n# B\nmilk"])
    assert [(hit.start, hit.end) for hit in notes.search("milk")] == [(12, 20)]


PIECES = ["# Head\n", f"## {'Long head ' * 9}\n", "\n", "word\n", "End. " * 70 + "\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_a_passage_is_never_a_heading_alone_and_stays_in_one_section(pieces):
    text = "".join(pieces)
    found = [text[start:end] for start, end in passages.split(text)]
    assert "".join(found) == text
    assert all(len(passage) <= 3 * passages.LONGEST for passage in found)
    assert not any(re.search(r"(word|End\. )\n+#.*(word|End)", p, re.S) for p in found)
    runs = re.findall(r"(?:#.*|\n)+", text)
    if re.search("word|End", text) and max(map(len, runs)) <= passages.LONGEST:
        assert all(re.search("word|End", passage) for passage in found)


@pytest.mark.parametrize("title", ["Roof\n", "# roof\n\n", "Rôof:\r\n", "# index\n# Roof\n"])
def test_a_query_that_is_a_title_finds_that_note_first(notes, filler, title, tmp_path):
    links = notes.add([f"car\nroof, then roof to {word}" for word in filler[0].split() * 30])
    (id,) = notes.add([title + "\n".join(filler[:20])])
    notes.save(tmp_path / "notes.blx")
    for index in (notes, TextIndex.load(tmp_path / "notes.blx", notes.table)):
        first, second = index.search("roof", 2)
        assert (first.id, second.id in links) == (id, True)
        assert 1 >= first.score >= second.score
    assert notes.search("roof", ids=links)[0].id in links
    notes.remove(id)
    assert notes.search("roof")[0].id in links


def test_a_file_from_before_titles_were_stored_has_them(notes, tmp_path):
    _, id = notes.add(["car\nroof, then roof", "Roof\nbuy oat milk for a man"])
    notes.save(path := tmp_path / "notes.blx")
    rewrite(path, lambda sections: sections.pop("index.titles"))
    assert TextIndex.load(path, notes.table).search("roof")[0].id == id


def test_an_embedded_image_is_never_matched(table):
    image = base64.b64encode(random.Random(0).randbytes(3000)).decode() + "/dog+car/"
    notes = TextIndex(table)
    notes.add([f"milk ![roof](data:image/png;base64,{image}) plane", "![](data:;base64,/dog/)"])
    assert [len(notes.search(word)) for word in ("milk", "roof", "plane")] == [1, 1, 1]
    assert notes.search("dog") == notes.search("car") == notes.search("base64") == []
