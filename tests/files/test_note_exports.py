"""Notes as apps export them. The layouts are those of Takeout and of Simplenote's own source."""

import json
from pathlib import Path

import pytest

from bitlex import BitlexWarning
from bitlex_files.notes import read_documents
from tests.archives import zipped


@pytest.fixture(params=["folder", "zip"])
def exported(request, file):
    """Reads some files as one export, and gives its notes by their ids inside it."""

    def read(members, **options):
        if request.param == "zip":
            root = file(zipped(members), "export.zip")
        else:
            root = file("", "export/.hidden").parent
            for name, content in members.items():
                file(content, f"export/{name}")
        notes = read_documents([root], **options)
        return {Path(id).as_posix().removeprefix(f"{root.as_posix()}/"): notes[id] for id in notes}

    return read


def only(path, **options):
    return list(read_documents([path], **options).values())


def test_a_markdown_files_name_is_its_title_and_an_empty_file_is_a_note(exported):
    assert exported(
        {
            "Dentist.md": "Tuesday at 3\n",
            "Passport renewal.md": "",
            "Lasagne.md": "# Lasagne\nbake",
            "trips/Zu\u0308rich v1.2.MD": "by train",
            f"Plan {'0a' * 16}.md": "go",
            ".trash/Old.md": "gone",
        }
    ) == {
        "Dentist.md": "Dentist\nTuesday at 3",
        "Passport renewal.md": "Passport renewal",
        "Lasagne.md": "# Lasagne\nbake",
        "trips/Zu\u0308rich v1.2.MD": "Zürich v1.2\nby train",
        f"Plan {'0a' * 16}.md": "Plan\ngo",
    }


def test_markdown_files_that_are_named_one_by_one_have_titles_too(file):
    notes = read_documents([file("at 3", "Dentist.md"), file("", "Passport.md")])
    assert list(notes.values()) == ["Dentist\nat 3", "Passport"]


def keep(**fields):
    return json.dumps({"color": "DEFAULT", "isTrashed": False, "title": "", **fields})


def test_takeout_gives_each_keep_note_once_and_no_trash(exported):
    notes = {
        "Locker": keep(
            textContent="code 48213",
            title="Locker",
            textContentHtml="<p>code <b>48213</b></p>",
            isArchived=True,
            createdTimestampUsec=1690514425701000,
            sharees=[{"email": "a@example.org", "type": "WRITER"}],
        ),
        "v1.2": keep(
            title="Shop",
            listContent=[{"textHtml": "<p>eggs</p>", "text": "eggs", "isChecked": True}],
            labels=[{"name": "Home"}],
        ),
        "Link": keep(annotations=[{"title": "Paint", "source": "WEBLINK", "description": ""}]),
        "Photo": keep(attachments=[{"filePath": "1.png", "mimetype": "image/png"}]),
        "Old": keep(textContent="bank letter", isTrashed=True),
    }
    members = {f"Takeout/Keep/{name}.json": note for name, note in notes.items()}
    members |= {f"Takeout/Keep/{name}.html": "<html>a copy" for name in notes}
    members |= {"Takeout/Keep/Labels.txt": "Home", "Takeout/Keep/1.png": b"\x89PNG"}
    with pytest.warns(BitlexWarning, match="1.png"):
        assert exported(members | {"Takeout/archive_browser.html": "<html>Your archive"}) == {
            "Takeout/Keep/Locker.json": "Locker\ncode 48213",
            "Takeout/Keep/v1.2.json": "Shop\n- [x] eggs\nHome",
            "Takeout/Keep/Link.json": "Paint",
        }


def test_a_keep_page_in_the_trash_is_left_out(exported):
    page = '<html><body><div class="note DEFAULT"><div class="meta-icons">{}</div>text</div>'
    members = {"a.html": page.format(""), "b.html": page.format('<span class="trashed"></span>')}
    assert exported(members) == {"a.html": "a\ntext"}


SIMPLENOTE = json.dumps(
    {
        "activeNotes": [
            {"id": "a1", "content": "Dentist\r\nthe crown", "tags": ["health"]},
            {"id": "a2", "content": "Shop", "creationDate": "2024-06-14T06:24:41.000Z"},
            {"id": "a3", "content": "Shop"},
            {"id": "a4", "content": "No copy"},
        ],
        "trashedNotes": [{"id": "a5", "content": "bank"}, {"id": "a6", "content": "Shop"}],
    }
)


def test_simplenotes_export_gives_each_note_once_under_its_files_name(exported):
    assert exported(
        {
            "source/notes.json": SIMPLENOTE,
            "Dentist.txt": "Dentist\r\nthe crown\n\nTags:\n  health",
            "Shop.txt": "Shop",
            "Shop (1).txt": "Shop",
            "trash/bank.txt": "bank",
            "trash/Shop.txt": "Shop",
            "mine.txt": "added later",
        }
    ) == {
        "Dentist.txt": "Dentist\nthe crown\nhealth",
        "Shop.txt": "Shop",
        "Shop (1).txt": "Shop",
        "source/notes.json:4": "No copy",
        "mine.txt": "added later",
    }


def test_keys_may_name_a_records_id_and_text(file):
    notes = read_documents([file(SIMPLENOTE, "notes.json")], None, "Content", "id")
    assert notes == {"a1": "Dentist\nthe crown", "a2": "Shop", "a3": "Shop", "a4": "No copy"}


RECORDS = [{"id": 7, "body": "eggs", "Title": "Shop"}, {"text": "<p>tea &amp; milk</p>"}]


@pytest.mark.parametrize("name", ["notes.json", "notes"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"title": "Backup", "version": 2, "notes": RECORDS}),
        json.dumps(dict(enumerate(RECORDS))),
        json.dumps(
            [*RECORDS, {"text": "old", "deleted": True}, {"text": "x", "deleted_at": "May"}]
        ),
        json.dumps({"items": [{"content": record, "deleted": False} for record in RECORDS]}),
        json.dumps(["Shop\neggs", "tea & milk"]),
    ],
)
def test_other_json_gives_titles_and_texts(file, name, content):
    assert only(file(content, name)) == ["Shop\neggs", "tea & milk"]


def test_a_record_with_a_title_loses_no_text_under_another_key(file):
    records = [{"title": "Shop", "memo": "eggs"}, {"title": "Trip", "notes": ["pack", "go"]}]
    assert only(file(json.dumps(records), "a.json")) == ["Shop\neggs", "Trip\npack\ngo"]


def test_json_with_unknown_keys_gives_its_values_with_a_warning(file):
    with pytest.warns(BitlexWarning, match="indexed every value; --text-column"):
        found = only(file('[{"wer": "Al", "tel": 5550143}, {"wer": "Bo"}]', "a.json"))
    assert found == ["Al\n5550143", "Bo"]


def test_a_records_other_values_are_searched_but_not_its_metadata(file):
    records = [
        {"id": 1, "payer": "Anna", "amount": 1450, "note": "rent", "createdAt": "2025-05-01"},
        {"id": 2, "payer": "Björn", "amount": 20, "note": None, "receipt": "QUJD" * 100},
        {"id": 3, "title": "Leave", "body_html": "<b>two</b> weeks"},
    ]
    expected = ["rent\nAnna\n1450", "Björn\n20", "Leave\ntwo weeks"]
    assert only(file(json.dumps(records), "a.json")) == expected


@pytest.mark.parametrize("tag", ["b", "i", "strong", 'span class="x"', 'a href="menu.html"'])
def test_a_json_note_that_starts_with_inline_html_loses_its_markup(file, tag):
    html = f"<{tag}>Fish &amp; chips</{tag.split()[0]}> on Friday<br>bring cash"
    records = [{"text": html}, {"text": "<bob> said that a <b is true"}]
    expected = ["Fish & chips on Friday\nbring cash", "<bob> said that a <b is true"]
    assert only(file(json.dumps(records), "a.json")) == expected


def test_broken_json_is_indexed_as_it_is_with_a_warning(exported, file):
    with pytest.warns(BitlexWarning, match="indexed as it is"):
        assert exported({"a.json": '{"a":', "b.txt": "b"}) == {"a.json": '{"a":', "b.txt": "b"}
    with pytest.warns(BitlexWarning, match="indexed as it is"):
        assert only(file('{"a":', "a.json"), unit="line") == ['{"a":']


def test_xml_among_other_notes_loses_its_tags(exported):
    xml = "<?xml version='1.0'?><memo><to>Anna</to><say><![CDATA[rent is due]]></say></memo>"
    assert exported({"a.xml": xml, "b.txt": "b"})["a.xml"] == "a\nAnna rent is due"


def test_a_text_file_that_only_opens_like_json_is_read_by_line(file):
    with pytest.warns(BitlexWarning, match="not valid JSON.*indexed as it is"):
        assert only(file('{"a": 1} is JSON\ntea', "a.txt")) == ['{"a": 1} is JSON', "tea"]


@pytest.mark.parametrize("text", ["[[Home]] is a link", "[12, 13] are the days", "{x} marks it"])
def test_text_that_opens_with_a_bracket_is_text(file, text):
    assert only(file(text, "a.txt")) == [text]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<html><body><div>demande de cong&eacute;</div>", "Leave\ndemande de congé"),
        ("<title>Plan</title><style>p { color: red }</style><script>a<b</script>go", "Plan\ngo"),
        ("<title>Plan</title><h1>Plan</h1><p>one\n<b>t</b>wo<br>three", "# Plan\none two\nthree"),
        ("<table><tr><td>a</td><td>b<tr><td>c</table><pre>d\ne</pre>", "Leave\na b\nc\nd\ne"),
        ("<![if x]><![odd]><!-- no -->1 < 2 &amp; AT&T", "Leave\n1 < 2 & AT&T"),
        ("a" + "<a " * 100_000, "Leave\na"),
    ],
    ids=range(6),
)
def test_a_page_is_its_title_and_the_text_that_a_browser_shows(file, page, text):
    assert only(file(page, "Leave.html")) == [text]


def test_a_rows_or_records_short_values_are_its_metadata_unless_columns_are_named(file):
    table = file("text,Status,year,code\nfix it,open,2026,007\n", "a.csv")
    record = {"text": "fix it", "Status": "open", "year": 2026, "code": "007", "id": 5}
    for path in (table, file(json.dumps([record]), "a.json")):
        own, fields = {"file": path.name}, {"Status": "open", "year": 2026, "code": "007"}
        assert read_documents([path]).metadata == [own | fields]
        assert read_documents([path], None, "text").metadata == [own]
        named = read_documents([path], None, "text", metadata_columns=["status"])
        assert named.metadata == [own | {"Status": "open"}]


ENEX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE en-export SYSTEM "evernote-export4.dtd">
<en-export><note><title>Boiler &amp; pipes</title><created>20240102T090000Z</created><tag>home</tag>
<note-attributes><latitude>1.5</latitude></note-attributes>
<content><![CDATA[<?xml version="1.0"?><!DOCTYPE en-note SYSTEM "enml2.dtd"><en-note><div><en-todo/>
Bleed&nbsp;them\b</div><en-media hash="ab"/><en-crypt>RU5DMA</en-crypt></en-note>]]></content>
<task><title>Call Al</title></task><resource><data>QUJD</data></resource></note>
<note><title>Old</title><deleted>20240102T090000Z</deleted></note>
<note><title>Visa</title></note></en-export>"""


def test_evernote_gives_each_note_with_its_title_and_no_attachment(file):
    found = read_documents([file(ENEX, "a.enex")])
    assert list(found.values()) == ["Boiler & pipes\n- [ ] Bleed them\n- [ ] Call Al\nhome", "Visa"]
    fields = {"title": "Boiler & pipes", "tags": ["home"], "created": "2024-01-02"}
    assert found.metadata[0] == {"file": "a.enex"} | fields
    with pytest.warns(BitlexWarning, match="from note 3 on: the export is damaged"):
        assert len(only(file(ENEX[:-30], "a.enex"))) == 1


def test_joplin_gives_its_notes_and_none_of_its_other_items(exported):
    def item(id, content, kind, **fields):
        lines = [f"{key}: {value}" for key, value in {"id": id * 32, **fields}.items()]
        return {
            f"{id * 32}.md": "\n".join(
                [*[f"{content}\n"] * bool(content), *lines, f"type_: {kind}"]
            )
        }

    assert exported(
        item("1", f"Boiler\n\nsee: [plan](:/{'7' * 32})", 1, latitude=0, deleted_time=0)
        | item("2", "Clip\n\n<p>a &amp; b</p>", 1, markup_language=2)
        | item("3", "Old\n\nlease", 1, deleted_time=1704186000000)
        | item("4", "Home", 2)
        | item("5", "urgent", 5)
        | item("6", "", 6, note_id="1" * 32, tag_id="5" * 32)
        | item("7", "plan.txt", 4)
        | {f"resources/{'7' * 32}.txt": "attached"}
    ) == {f"{'1' * 32}.md": "Boiler\nsee: [plan]\nurgent", f"{'2' * 32}.md": "Clip\na & b"}


def test_bear_gives_nothing_from_its_bin(exported):
    def bundle(name, file, text, trashed):
        info = json.dumps({"version": 2, "net.shinyfrog.bear": {"trashed": trashed, "archived": 1}})
        files = {file: text, "info.json": info, "assets/a.txt": "attached"}
        return {f"B.bear2bk/{name}.textbundle/{file}": files[file] for file in files}

    assert exported(
        bundle("Boiler 2", "text.md", "# Boiler\nbleed", 0)
        | bundle("Visa", "text.txt", "photos", 0)
        | bundle("Old", "text.markdown", "# Old\nlease", 1)
        | {"B.bear2bk/tags.json": '[{"title": "lease"}]'}
    ) == {
        "B.bear2bk/Boiler 2.textbundle/text.md": "# Boiler\nbleed",
        "B.bear2bk/Visa.textbundle/text.txt": "Visa\nphotos",
    }


@pytest.mark.parametrize("folder", ["Chores", f"Chores {'a' * 32}"])
def test_notion_gives_a_row_once_as_its_page_if_it_has_one(exported, folder):
    page, table = f"{folder}/Roof tiles {'b' * 32}.md", f"Chores {'a' * 32}"
    assert exported(
        {
            f"{table}.csv": "\ufeffName,Status\nVisa,Open",
            f"{table}_all.csv": "\ufeffName,Status\nRoof: tiles,Done\nVisa,Open",
            page: "# Roof: tiles\n\nStatus: Done",
        }
    ) == {page: "# Roof: tiles\n\nStatus: Done", f"{table}_all.csv:3": "Visa\nOpen"}
