import gzip
from pathlib import Path

import pytest

from bitlex import BitlexError, BitlexWarning
from bitlex.index.documents import read_documents


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, text, **options):
    Path(name).write_text(text, encoding="utf-8")
    return read_documents([name], **options)


def test_each_line_is_a_note_named_by_its_place():
    assert read("a.txt", "eggs, milk\r\n\r\n tea, rice") == {
        "a.txt:1": "eggs, milk",
        "a.txt:3": "tea, rice",
    }


def test_markdown_is_one_note_unless_lines_are_asked_for():
    assert read("a.MD", "# Plan\n\ngo\n") == {"a.MD": "# Plan\n\ngo"}
    assert list(read("a.md", "# Plan\ngo\n", unit="line").values()) == ["# Plan", "go"]


def test_each_text_file_in_a_folder_is_a_note():
    Path("docs/deep").mkdir(parents=True)
    Path("docs/deep/a.txt").write_text("one\ntwo")
    Path("docs/b.csv.gz").write_bytes(gzip.compress(b"text,n\nthree,3\n"))
    Path("docs/c.png").write_bytes(b"\x89PNG\r\n")
    with pytest.warns(BitlexWarning, match="PNG"):
        texts = read_documents(["docs"])
    assert texts == {
        f"{Path('docs/b.csv.gz')}:2": "three",
        str(Path("docs/deep/a.txt")): "one\ntwo",
    }


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('Date;Title;Body\n1 May;Shop;"eggs;\nmilk"\n', {}, {"a.csv:2": "Shop\neggs;\nmilk"}),
        ("text\neggs, milk\ntea, rice\n", {}, {"a.csv:2": "eggs, milk", "a.csv:3": "tea, rice"}),
        ("home,eggs\nwork,tea\n", {}, {"a.csv:1": "home\neggs", "a.csv:2": "work\ntea"}),
        ("home,eggs\nwork,\n", {"text_column": "2"}, {"a.csv:1": "eggs"}),
        ("key,was\n007,eggs\n", {"id_column": "Key"}, {"007": "eggs"}),
        ("was,wo\neggs,home\n", {"text_column": "was"}, {"a.csv:2": "eggs"}),
    ],
)
def test_each_row_of_a_table_is_a_note(content, options, expected):
    assert read("a.csv", content, **options) == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "a,b\n1,2\n", {"text_column": "c"}, 'line 1: .* column "c", found "a", "b"'),
        ("a.csv", "id,text\n1,x\n1,y\n", {"id_column": "id"}, 'line 3: .* found "1" again'),
        ("a.csv", "id,text\n1,x\n,y\n", {"id_column": "id"}, "line 3: expected an id"),
        ("a.csv", "id,text\n1,x\n", {"id_column": "id", "unit": "file"}, "--by row"),
        ("a.json", '["x"]', {}, "found JSON"),
        ("a.txt", "", {}, "empty"),
    ],
)  # fmt: skip
def test_a_mistake_is_named(name, content, options, message):
    with pytest.raises(BitlexError, match=message):
        read(name, content, **options)
