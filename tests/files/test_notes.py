import gzip
import shutil
import zipfile
from pathlib import Path

import pytest

from bitlex import BitlexError, BitlexWarning
from bitlex_files.notes import read_documents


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


def test_the_only_file_of_an_archive_is_read_as_it_would_be_unpacked():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.txt", "one\ntwo")
    assert list(read_documents(["a.zip"]).values()) == ["one", "two"]
    with zipfile.ZipFile("a.zip", "a") as archive:
        archive.writestr("b.txt", "three")
    assert list(read_documents(["a.zip"]).values()) == ["one\ntwo", "three"]


def test_full_rows_above_a_header_are_not_dropped_silently():
    with pytest.warns(BitlexWarning, match="took line 2 for the header"):
        assert read("a.csv", "Exported,May\nid,text\n1,eggs\n") == {"a.csv:3": "eggs"}


def test_each_text_file_in_a_folder_is_a_note():
    Path("docs/deep").mkdir(parents=True)
    Path("docs/deep/a.txt").write_text("one\ntwo")
    Path("docs/b.csv.gz").write_bytes(gzip.compress(b"text,n\nthree,3\n"))
    Path("docs/c.png").write_bytes(b"\x89PNG\r\n")
    with pytest.warns(BitlexWarning, match="PNG"):
        texts = read_documents(["docs"])
    assert texts == {
        f"{Path('docs/b.csv.gz')}:2": "three\n3",
        str(Path("docs/deep/a.txt")): "one\ntwo",
    }


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('Date;Title;Body\n1 May;Shop;"a;\nb"\n', {}, {"a.csv:2": "Shop\na;\nb\n1 May"}),
        ("name,amount,note\nAnna,1450,rent\n", {}, {"a.csv:2": "rent\nAnna\n1450"}),
        ("id,note\n4711,rent\n", {}, {"a.csv:2": "rent\n4711"}),
        ("text\neggs, milk\ntea, rice\n", {}, {"a.csv:2": "eggs, milk", "a.csv:3": "tea, rice"}),
        ("home,eggs\nwork,tea\n", {}, {"a.csv:1": "home\neggs", "a.csv:2": "work\ntea"}),
        ("home,eggs\nwork,\n", {"text_column": "2"}, {"a.csv:1": "eggs"}),
        ("key,was\n007,eggs\n", {"id_column": "Key"}, {"007": "eggs"}),
        ("Export\n\nid,Note:\n1,eggs\n", {}, {"a.csv:4": "eggs"}),
        ("Notes,\nid,text\n7,eggs\n", {"id_column": "id"}, {"7": "eggs"}),
        ("Notes\nid,text\n0,eggs\n1,tea", {}, {"a.csv:3": "eggs", "a.csv:4": "tea"}),
        ("text,#\neggs,1\ntext,#\ntea,2\n", {}, {"a.csv:2": "eggs", "a.csv:4": "tea"}),
        ("title,more,by\nShop,get a few eggs,Al\n", {}, {"a.csv:2": "Shop\nget a few eggs\nAl"}),
        ("note,eggs\nnote,tea\n", {}, {"a.csv:1": "note\neggs", "a.csv:2": "note\ntea"}),
        ("Nr,Was\n7,eggs\n", {}, {"a.csv:2": "7\neggs"}),
        ("a, b\nc, d, e\n", {}, {"a.csv:1": "a, b", "a.csv:2": "c, d, e"}),
        ("id,text\n7,eggs\0\n,\0\n", {"id_column": "id"}, {"7": "eggs"}),
        ("# Exported\n# in May\nnote\neggs\n", {}, {"a.csv:4": "eggs"}),
        ("id,text\n", {}, {}),
        ("was,wo\neggs,home\n", {"text_column": "was"}, {"a.csv:2": "eggs"}),
    ],
)
def test_each_row_of_a_table_is_a_note(content, options, expected):
    assert read("a.csv", content, **options) == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "a,b\n1,2\n", {"text_column": "c"}, 'line 1: .* column "c", found 1 "a", 2 "b"'),
        ("a.csv", "id,text\n1,x\n1,y\n", {"id_column": "id"}, 'line 3: .* found "1" again'),
        ("a.csv", "id,text\n1,x\n,y\n", {"id_column": "id"}, "line 3: expected an id"),
        ("a.csv", "id,text\n1,x\n", {"id_column": "id", "unit": "file"}, "--by row"),
        ("a.json", '["x"', {}, "line 1: not valid JSON"),
        ("a.json", '[{"text": "x"}]', {"text_column": "body"}, 'the key "body"'),
        ("a.xml", "<?xml version='1.0'?><a/>", {}, "found XML"),
        ("a.txt", "", {}, "empty"),
    ],
)  # fmt: skip
def test_a_mistake_is_named(name, content, options, message):
    with pytest.raises(BitlexError, match=message):
        read(name, content, **options)


@pytest.mark.parametrize("name", ["b.txt.gz", "b.csv.gz", "b.zip", "b.tar.gz"])
def test_a_damaged_archive_in_a_folder_is_named_and_left_out(tmp_path, name):
    rows = "".join(f"note {number},{number * 7919}\n" for number in range(60_000))
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.txt").write_text("milk"), (folder / "c.txt").write_text("eggs")
    (tmp_path / "rows.csv").write_text(rows)
    whole = gzip.compress(rows.encode(), 1)
    if kind := {"b.zip": "zip", "b.tar.gz": "gztar"}.get(name):
        whole = Path(shutil.make_archive(tmp_path / "b", kind, tmp_path, "rows.csv")).read_bytes()
    for damaged in (whole[:20], whole[:100] + whole[200:], whole[: len(whole) // 2]):
        (folder / name).write_bytes(damaged)
        with pytest.warns(BitlexWarning, match=rf"left out .*{name}.*damaged or cut short"):
            assert list(read_documents([folder]).values()) == ["milk", "eggs"]
    with pytest.raises(BitlexError, match="damaged or cut short"):
        read_documents([folder / name, folder / "a.txt"])
