import random
import shutil
import sqlite3
import time

import pytest

from bitlex_app.logic.errors import user_message
from bitlex_app.logic.notes import search
from bitlex_app.logic.notes.note import Note
from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.notes.store import DAY
from tests.app.logic.reading import holders, texts, titles


@pytest.fixture
def wait(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda seconds: now.append(now.pop() + seconds)


def written(session, *notes):
    drafts = [Draft() for _ in notes]
    for draft, text in zip(drafts, notes, strict=True):
        session.notebook.write(draft, text)
    return drafts


def marked(part):
    return [part.text[start:end] for start, end in part.spans]


def test_pinned_notes_come_first_and_then_the_latest_edits(session, restart, wait):
    a, b, _ = written(session, "a", "# b\nmore", "c")
    wait(60)
    session.notebook.write(b, "# b\nstill more")
    session.notebook.pin(a, True)
    session = restart()
    assert titles(session) == ["a", "b", "c"]
    assert [note.edited - note.created for note in session.notebook.notes()] == [0, 60, 0]


@pytest.mark.parametrize(
    ("text", "title", "excerpt"),
    [
        ("  See the\n\nDentist,  my dentist\n", [], ["Dentist", "dentist"]),
        ("Dentist\nat nine", ["Dentist"], []),
        ("Diary\n" + "Rain all day long. " * 200 + "\n\nThen the dentist.", [], ["dentist"]),
        ("Rain all day long. " * 200 + "Then the dentist.", ["dentist"], []),
    ],
)
def test_a_found_note_shows_the_passage_with_its_words_marked(session, text, title, excerpt):
    written(session, text)
    (row,) = session.notebook.listing("dentist", 5).rows
    assert (marked(row.title), marked(row.excerpt)) == (title, excerpt)


@pytest.mark.parametrize(
    ("text", "title", "excerpt"),
    [
        (
            "---\ntitle: 'Porto: day 1'\ntags: [a]\n---\n# Porto: Day 1\nTiles",
            "Porto: day 1",
            "Tiles",
        ),
        ("---\ndate: 2024-01-02\n---\n\n## **Porto** ##\nTiles", "Porto", "Tiles"),
        ("notes-17\n---\nkind: city\n---\n# Porto\nTiles", "Porto", "Tiles"),
        ("Porto\n---\nkind: city\n---\nTiles", "Porto", "Tiles"),
        ("![](a.png)\nPorto\n=====\n> *Very* ~~flat~~ `steep`\n***", "Porto", "Very flat steep"),
        ("A\n[map](http://a.org/b_(c)) [[Braga|north]] <b>now</b><!-- x -->", "A", "map north now"),
        (
            "A\n- [x] one\n  * two\n1. [ ] ***three***\n```py\nf()\n```",
            "A",
            "one · two · three f()",
        ),
        (
            "2*3*4 snake_case_name\n#1 [b] a < b, 5 * 3",
            "2*3*4 snake_case_name",
            "#1 [b] a < b, 5 * 3",
        ),
    ],
)
def test_a_row_shows_no_markdown_or_front_matter(session, text, title, excerpt):
    written(session, text)
    (row,) = session.notebook.listing("", 5).rows
    assert (row.title.text, row.excerpt.text) == (title, excerpt)


def test_a_match_is_marked_whatever_markup_is_around_it(session):
    draw = random.Random(0)
    parts = [
        "**a**",
        "*",
        "[b](c)",
        "[",
        "](",
        "`",
        "\n",
        "\n- [ ] ",
        "\n# ",
        "<!--",
        "-->",
        "x" * 90,
    ]
    for _ in range(40):
        before, after = (" ".join(draw.choices(parts, k=draw.randrange(40))) for _ in "ab")
        session.notebook.write(Draft(), f"Title\n{before} dentist {after}")
    rows = session.notebook.listing("dentist", 99).rows
    assert [marked(row.excerpt) for row in rows] == [["dentist"]] * 40


def test_a_search_finds_its_note_at_every_key_while_operators_are_typed(session):
    written(session, "apple pie recipe", "apple laptop repair", "pie with apple")
    query = "apple -laptop “apple pie”"
    for end in range(len("apple"), len(query)):
        assert "apple pie recipe" in titles(session, query[:end])
    assert titles(session, query) == ["apple pie recipe"]


def test_deleted_notes_wait_in_the_bin_for_thirty_days(session, restart, wait):
    first, second = written(session, "my zanzibar affair", "milk")
    session.notebook.delete(first)
    wait(2 * DAY)
    session.notebook.delete(second)
    wait(27.5 * DAY)
    session = restart()
    assert [row.date for row in session.notebook.bin()] == ["3 days left", "1 day left"]
    assert titles(session) == titles(session, "milk") == []
    wait(DAY)
    session = restart()
    session.notebook.restore(first), session.notebook.restore(second)
    assert (titles(session, "milk"), holders(session, "zanzibar")) == (["milk"], set())


def test_a_note_that_is_deleted_for_good_is_in_no_file(session, monkeypatch):
    monkeypatch.setattr(search, "_SAVE_THRESHOLD", 0)
    (draft, _) = written(session, "zanzibar, first", "milk")
    session.notebook.write(Draft(draft.id), "zanzibar, second")
    titles(session, "milk")
    assert holders(session, "zanzibar") == {"notes.sqlite", "search.blx"}
    session.notebook.delete(draft)
    session.notebook.purge([draft.id])
    session.save()
    assert (holders(session, "zanzibar"), holders(session, "milk")) == (
        set(),
        {"notes.sqlite", "search.blx"},
    )


def test_undo_goes_back_by_bursts_and_large_cuts_even_after_a_restart(session, restart, wait):
    long = "a list of things that took a long time to write"
    (draft,) = written(session, "a")
    for pause, text in ((1, "a list"), (9, "a list of"), (1, long), (1, "x"), (1, "xy")):
        wait(pause)
        session.notebook.write(draft, text)
    notebook = restart().notebook
    assert [notebook.undo(draft) for _ in range(3)] == [long, "a list", "a list"]
    assert not notebook.status(draft).can_undo


def test_a_full_disk_keeps_the_edit_until_there_is_room(session, restart):
    (draft,) = written(session, "milk")
    database, text = session.notebook._store._database, "milk " * 9000
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.Error) as caught:
        session.notebook.write(draft, text)
    assert user_message(caught.value).startswith("There is no room")
    assert session.notebook.text(Draft(draft.id)) == text
    database.execute("PRAGMA max_page_count = 9999")
    session.save()
    assert texts(restart()) == [text]


def test_the_search_follows_any_history_whatever_became_of_its_file(restart, monkeypatch, tmp_path):
    monkeypatch.setattr(search, "_SAVE_THRESHOLD", 20)
    draw, session, live, binned = random.Random(0), restart(), {}, {}
    index, old = session.folder.path / "search.blx", tmp_path / "old"
    for step in range(80):
        notebook, id = session.notebook, draw.choice([None, *live])
        match draw.randrange(7):
            case 0 | 1 | 2:
                notebook.write(draft := Draft(id), text := f"parcel {draw.randrange(1000, 9999)}")
                live[draft.id] = text
            case 3 if id:
                notebook.delete(Draft(id))
                binned[id] = live.pop(id)
            case 4 if binned:
                id, live[id] = binned.popitem()
                notebook.restore(Draft(id))
            case 5 if id:
                live[id] = notebook.undo(Draft(id))
            case 6:
                if index.exists():
                    shutil.copy(
                        *draw.choice([(index, old), (old if old.exists() else __file__, index)])
                    )
                session = restart()
        if step % 3 == 0:
            assert dict(session.notebook.search.index) == live
    assert {note.text for note in session.notebook.notes()} == set(live.values())


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_database_is_kept_and_most_of_its_notes_are_rescued(session, restart, seed):
    notes = [f"note {number} " + "words " * 40 for number in range(200)]
    session.notebook.merge([*map(Note.new, notes)])
    path, draw = session.folder.path / "notes.sqlite", random.Random(seed)
    data = bytearray(path.read_bytes())
    page = 2048 * draw.randrange(10, len(data) // 2048)
    data[page : page + 2048 if seed % 3 else len(data)] = draw.randbytes(2048 * (seed % 3 > 0))
    path.write_bytes(data)
    session = restart()
    whole = [text for text in notes if text.encode() in data]
    assert set(whole) == set(texts(session))
    assert path.with_name("notes.sqlite.damaged-1").read_bytes() == data
    assert len(session.folder.notices) == 1


def test_a_note_too_long_to_search_whole_is_kept_whole(session, restart):
    text = "milk " + "ﷺ" * 300_000 + "\0\ud83e"
    written(session, text)
    assert len(titles(session, "milk")) == 1
    assert texts(restart()) == [text[:-1] + "?"]
