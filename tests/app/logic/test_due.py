import json
import time
from datetime import date, datetime

import pytest

from bitlex_app.logic.files import backup
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.notes import due
from bitlex_app.logic.notes.notebook import Draft
from tests.app.logic.reading import imported

pytestmark = pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs tzset")
LONDON, TOKYO = "GMT0BST,M3.5.0/1,M10.5.0", "JST-9"


@pytest.fixture
def clock():
    """Each call sets the local time, in a zone."""
    with pytest.MonkeyPatch.context() as patch:

        def set_to(local, zone=LONDON):
            patch.setenv("TZ", zone)
            time.tzset()
            patch.setattr(time, "time", datetime.fromisoformat(local).timestamp)

        yield set_to
    time.tzset()


def today(session):
    return [(row.title.text, row.group, row.due) for row in session.notebook.today()]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("monday", "2027-03-29"),
        ("monday at 5", "2027-03-29T17:00"),
        ("monday at 5am", "2027-03-29T05:00"),
        ("monday at 5 in the morning", "2027-03-29T05:00"),
        ("monday 05:30", "2027-03-29T05:30"),
        ("tomorrow at 9", "2027-03-28T09:00"),
        ("at 9", "2027-03-27T21:00"),
        ("at 1", "2027-03-28T13:00"),
        ("midnight", "2027-03-28T00:00"),
        ("in 13 hours", "2027-03-28T04:00"),  # the clocks go forward that night
        ("whenever", None),
        ("", None),
    ],
)
def test_words_are_read_as_a_reminder_means_them(clock, words, expected):
    clock("2027-03-27T14:00:30")  # a Saturday
    assert due.to_iso(due.read(words)) == expected


def test_a_time_alone_keeps_the_day_that_is_set(clock):
    clock("2027-03-27T14:00")
    found = [due.read(words, date(2027, 5, 4)) for words in ("at 5", "9:30", "5 may", "monday 5pm")]
    assert [*map(due.to_iso, found)] == [
        "2027-05-04T17:00",
        "2027-05-04T09:30",
        "2027-05-05",
        "2027-03-29T17:00",
    ]


def test_the_today_list_turns_over_at_local_midnight_in_any_zone(session, clock):
    clock("2027-06-01T23:59")
    dues = {
        "c": date(2027, 6, 2),
        "b": datetime(2027, 6, 1, 9),
        "a": date(2027, 6, 1),
        "none": None,
    }
    ids = {text: session.changes.add_note(text, when).id for text, when in dues.items()}
    expected = [
        ("b", "Overdue", "Today 09:00"),
        ("a", "Today", "Today"),
        ("c", "Coming up", "Tomorrow"),
    ]
    assert (today(session), session.notebook.listing("", 1).due) == (expected, 2)
    clock("2027-06-01T23:59", TOKYO)
    assert today(session) == expected
    session.notebook.set_done(ids["b"], True)
    assert today(session)[-1] == ("b", "Done today", "Today 09:00")
    clock("2027-06-02T00:00", TOKYO)
    assert today(session)[:2] == [("a", "Overdue", "Yesterday"), ("c", "Today", "Today")]
    clock("2027-06-03T00:00", TOKYO)
    assert [title for title, _, _ in today(session)] == ["a", "c"]


def test_an_export_carries_due_dates_and_no_older_one_takes_them_back(session, clock, tmp_path):
    def exported(name):
        backup.export(session, Document.at(tmp_path / name))
        return tmp_path / name

    clock("2027-06-01T09:00")
    session.changes.add_note("call Ana", date(2027, 6, 4))
    first = exported("first.json")
    clock("2027-06-01T10:00")
    session.notebook.set_due(Draft(1), datetime(2027, 6, 5, 17))
    saved = json.loads(exported("second.json").read_bytes())
    assert saved["details"][0]["due"] == "2027-06-05T17:00"

    # Release 1.1.0 imports that, and exports a later edit without the keys that it does not know.
    details = {key: saved["details"][0][key] for key in ("uid", "created", "pinned")}
    edited = {"notes": ["call Ana back"], "details": [details | {"edited": time.time() + 60}]}
    (tmp_path / "old.json").write_text(json.dumps(edited))
    imported(session, first), imported(session, tmp_path / "old.json")
    assert today(session) == [("call Ana back", "Coming up", "Saturday 17:00")]

    saved["details"][0] |= {"due": None, "planned": time.time() + 90}
    first.write_text(json.dumps(saved))
    assert (imported(session, first), today(session)) == ("Updated 1 note", [])
