"""Notes, by real key presses and taps."""

import shutil

import bitlex
from tests.app.logic.test_versions import FIRST
from tests.app.window.layout import CLIPBOARD


def test_no_note_is_lost_to_a_slip_or_a_kill(start, data):
    shutil.copy(FIRST / "folder/notes.blx", data)
    with start() as user:
        user.tap("Notes")
        user.tap("New note")
        user.type("[b]Soup[/b] &amp;\nleeks")
        user.sees("leeks")
        user.tap("Done")
        for title in ("[b]Soup", "café"):
            user.sees(title)
            user.tap("more")
            user.tap("Delete")
            user.sees_no(title)
        user.tap("Undo", times=2)
        user.sees("café")
        assert {"call the dentist", "buy milk"} < set(user.texts())
        user.tap("more", nth=2)
        user.tap("Pin to the top")
        user.tap("call the dentist")
        user.fill("A title", "a slip")
        user.sees("a slip")
        user.ask("app.dispatch('on_pause')")  # and leaving this block kills it
    with start() as user:
        user.tap("Notes")
        user.sees("a slip")
        assert [t for t in user.texts() if t in ("buy milk", "a slip")] == ["buy milk", "a slip"]
        user.tap("a slip")
        user.tap("undo")
        user.sees("call the dentist\nat 9")
        user.tap("Redo")
        user.sees("a slip")
        user.tap("undo")
        user.tap("more")
        user.tap("Copy")
        user.sees("Copied")
        assert user.ask(CLIPBOARD) == "call the dentist\nat 9"
        user.tap("Done")
        user.tap("bin")
        user.tap("[b]Soup[/b] &amp;")
        user.tap("Restore")
        user.tap("back")
        user.fill("Search", "vegetable")
        user.sees_no("dentist")
        user.sees("leeks")
        user.ask("app.shared('from another app')")
        user.sees("from another app")


def test_ten_thousand_notes_take_one_screen_of_widgets(start, data):
    notes = bitlex.TextIndex()
    notes.add(f"parcel number {number}" for number in range(10_000, 20_000))
    notes.save(data / "notes.blx")
    with start() as user:
        user.tap("Notes")
        user.sees("parcel number 19999")
        user.drag(180, 120, 480)
        user.sees_no("parcel number 19999")
        user.scroll_to("parcel number 19975")
        assert user.ask("len(app.root.screen.ids.rows.children[0].children)") <= 8
        user.fill("Search", "14471")
        user.until(
            lambda: [t for t in user.texts() if "parcel" in t] == ["parcel number 14471"], "it"
        )


def boxes(user):
    """Each row of the open checklist, with the checkbox that it draws."""
    rows = "sorted(app.root.screen.ids.rows.children[0].children, key=lambda row: -row.y)"
    icons = "[w.name for w in row.walk(restrict=True) if 'ticked' in getattr(w, 'name', '')]"
    return user.ask(f"[' '.join([*{icons}, row.text]) for row in {rows}]")


def test_a_checklist_is_made_ticked_and_dated_with_kills_between(start):
    can_undo = "not app.root.screen.tools.children[1].disabled"
    with start() as user:
        user.tap("Notes")
        user.tap("New note")
        assert not user.ask(can_undo)
        user.type("a slip")
        user.until(lambda: user.ask(can_undo), "Undo")
        user.tap("undo")
        user.sees_no("a slip")
        assert not user.ask(can_undo)
        user.fill("A title", "Picnic\nbread")
        user.tap("checklist")
        user.fill("Add an item", "figs\nwine\n")
        user.tap("figs")
        user.tap("Due date")
        user.sees("Nothing rings")
        user.tap("Tomorrow")
        user.fill("Add an item", "cups")  # with no Enter
        user.sees("cups")
        user.ask("app.dispatch('on_pause')")
    with start() as user:
        user.tap("Notes")
        user.sees("Due: Tomorrow · 1 of 4 done")
        user.tap("Picnic")
        user.sees("cups")
        assert boxes(user) == [
            "Picnic",
            "unticked bread",
            "ticked figs",
            "unticked wine",
            "unticked cups",
        ]
        user.tap("figs")
        user.tap("more", nth=3)
        user.tap("Remove")
        user.tap("edit")
        user.type("\nplates\n\nBring a rug")
        user.sees("Picnic\n- [ ] bread\n- [ ] figs\n- [ ] cups\n- [ ] plates\nBring a rug")
        user.tap("Tomorrow")
        user.fill("Type a day", "at 5\n")
        user.tap("Done")
        user.tap("Today")
        user.sees("Tomorrow 17:00 · 0 of 4 done")
        days_later = "setattr(time, 'time', lambda now=time.time: now() + 3 * 86400)"
        user.ask(f"(lambda time: {days_later})(__import__('time'))")
        user.sees("Overdue")
        user.tap("unticked")
        user.sees("Done today")
    with start() as user:
        user.tap("Notes")
        user.sees("Done · 0 of 4 done")
        user.tap("more")
        user.tap("Due date")
        user.tap("No due date")
        user.tap("Today")
        user.sees("Nothing is due")
