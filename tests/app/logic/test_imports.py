"""Notes from files and from other apps' exports."""

import io
import json
import os
import subprocess
import sys
import time
import zipfile
from datetime import UTC, datetime

import pytest

from bitlex_app.logic.errors import UserError
from bitlex_app.logic.files import importing
from bitlex_app.logic.files.documents import Document
from tests.app.logic.reading import imported, texts, titles

MADE, CHANGED, FILED = (datetime(2024, n, 2, 9, tzinfo=UTC).timestamp() for n in (1, 2, 3))
LIST = "Shop\n- [x] eggs\n- [ ] milk"
KEEP = {
    "title": "Shop",
    "listContent": [{"text": "eggs", "isChecked": True}, {"text": "milk", "isChecked": False}],
    "createdTimestampUsec": int(MADE * 1e6),
    "userEditedTimestampUsec": int(CHANGED * 1e6),
}
SIMPLENOTE = {
    "content": LIST.replace("\n", "\r\n"),
    "creationDate": "2024-01-02T09:00:00.000Z",
    "lastModified": "2024-02-02T09:00:00.000Z",
}
BEAR = {"creationDate": "2024-01-02T09:00:00Z", "modificationDate": "2024-02-02T10:00:00+01:00"}
JOPLIN = f"""Shop\n\n- [x] eggs\n- [ ] milk\n\nid: {"a" * 32}
created_time: 2025-05-05T09:00:00.000Z\nupdated_time: 2025-05-05T09:00:00.000Z
user_created_time: 2024-01-02T09:00:00.000Z\nuser_updated_time: 2024-02-02T09:00:00.000Z
todo_due: 0\ntype_: 1"""


def enex(content, more=""):
    dates = "<created>20240102T090000Z</created><updated>20240202T090000Z</updated>"
    body = f"<content><![CDATA[<en-note>{content}</en-note>]]></content>"
    return f"<en-export><note><title>Shop</title>{dates}{body}{more}</note></en-export>"


EXPORTS = {
    "Keep": {"Keep/Shop.json": json.dumps(KEEP), "Keep/Shop.html": "<html>a copy"},
    "Simplenote": {
        "source/notes.json": json.dumps({"activeNotes": [SIMPLENOTE]}),
        "Shop.txt": LIST,
    },
    "Evernote": {
        "a.enex": enex('<div><en-todo checked="true"/>eggs</div><div><en-todo/>milk</div>')
    },
    "Evernote 10": {
        "a.enex": enex(
            '<ul style="--en-todo:true;"><li style="--en-checked:true;"><div>eggs</div></li>'
            '<li style="--en-checked:false;"><div>milk</div></li></ul>'
        )
    },
    "Joplin": {f"{'a' * 32}.md": JOPLIN},
    "Bear": {
        "Shop.textbundle/text.md": LIST,
        "Shop.textbundle/info.json": json.dumps({"net.shinyfrog.bear": BEAR}),
    },
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, time.localtime(FILED)[:6]), content)
    return path


def dates(session):
    return [(note.created, note.edited) for note in session.notebook.notes()]


@pytest.mark.parametrize("app", EXPORTS)
def test_another_apps_export_keeps_its_checklist_and_its_dates(session, tmp_path, app):
    path = zipped(tmp_path / "export.zip", EXPORTS[app] | {"photo.jpg": b"\xff\xd8\xff"})
    assert imported(session, path) == "Added 1 note; left out 1 attachment"
    assert (texts(session), dates(session)) == ([LIST], [(MADE, CHANGED)])
    assert imported(session, path).startswith("Added 0 notes; the app has 1 already")


@pytest.mark.parametrize(
    "items",
    [
        '<li><input type="checkbox" checked> eggs<li><input type="checkbox"> milk',
        '<li><div class="checkbox checkbox-on"></div> <span>eggs</span></li>'
        '<li><div class="checkbox checkbox-off"></div> <span>milk</span></li>',
        "<li><span>&#9745;</span>\n<span>eggs</span><li><span>&#9744;</span> milk",
    ],
    ids=["GitHub", "Notion", "Keep"],
)
def test_a_page_keeps_its_checklist_and_the_date_in_its_archive(session, tmp_path, items):
    page = f'<html><title>Shop</title><input type="checkbox" id="menu"><ul>{items}</ul>'
    imported(session, zipped(tmp_path / "pages.zip", {"a.html": page}))
    assert (texts(session), dates(session)) == ([LIST], [(FILED, FILED)])


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("created: 2024-01-02T09:00Z\nupdated: '2024-02-02 10:00:00 +0100'", (MADE, CHANGED)),
        ("date: 2024-01-02", (datetime(2024, 1, 2).timestamp(),) * 2),
        ("Date created: January 2, 2024", (datetime(2024, 1, 2).timestamp(),) * 2),
        *[(f"date: {vague}", (FILED, FILED)) for vague in ("01/02/2024", "soon", "2024-13-45")],
    ],
)
def test_a_file_is_dated_by_its_front_matter_or_else_by_the_disk(
    session, tmp_path, header, expected
):
    text = f"---\ntitle: Porto\n{header}\n---\n## A *sunny* [day](https://example.org)"
    (path := tmp_path / "2024.md").write_text(text)
    os.utime(path, (FILED, FILED))
    imported(session, path)
    assert (titles(session), dates(session)) == (["Porto"], [expected])
    assert texts(session)[0].endswith(text)


def test_a_reminder_becomes_a_due_date(session, tmp_path):
    reminder = "<note-attributes><reminder-time>20240302T090000Z</reminder-time></note-attributes>"
    (tmp_path / "a.enex").write_text(enex("", reminder))
    (tmp_path / "b.md").write_text("---\ndue: 2024-03-01\n---\n# Tax")
    imported(session, tmp_path / "a.enex", tmp_path / "b.md")
    local = f"{datetime.fromtimestamp(FILED):%Y-%m-%dT%H:%M}"
    assert [note.due for note in session.notebook.notes()] == [local, "2024-03-01"]
    assert [row.title.text for row in session.notebook.today()] == ["Tax", "Shop"]


def test_picked_documents_are_read_together_and_leave_no_copy(session):
    files = [("Shop.json", json.dumps(KEEP)), ("Shop.html", "<html>a copy"), ("../a.txt", "one")]
    files += [("../a.txt", "two"), ("mine.json", '{"notes": ["x"]}'), ("cut.zip", "PK\3\4 half")]
    picked = [Document(n, lambda t=t: io.BytesIO(t.encode()), modified=FILED) for n, t in files]
    assert importing.receive(session, picked) == "Added 3 notes; 2 could not be read"
    assert texts(session) == [LIST, "a\none", "a\ntwo"]
    assert dates(session) == [(MADE, CHANGED), (FILED, FILED), (FILED, FILED)]
    assert "import it by itself" in session.folder.notices[0]
    assert {path.name for path in session.folder.path.iterdir()} == {".lock", "notes.sqlite"}


def test_json_that_holds_no_notes_is_refused(session, tmp_path):
    (tmp_path / "package.json").write_text('{"dependencies": {"left-pad": "1.0"}}')
    with pytest.raises(UserError, match="cannot read “package"):
        imported(session, tmp_path / "package.json")


def test_the_readers_need_no_library_that_the_apk_lacks(tmp_path):
    members = {f"{app}/{n}": text for app in EXPORTS for n, text in EXPORTS[app].items()}
    path = zipped(tmp_path / "all.zip", members | {"a.md": "---\ntitle: A\n---\n# B"})
    code = (
        "import sys\nsys.modules |= dict.fromkeys('yaml markdown_it docutils lzma bz2'.split())"
        "\nfrom bitlex_files.notes import read_notes; print(len(read_notes(sys.argv[1:]).notes))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path]).strip() == b"7"
