"""Real key presses and taps in a real window. Starting the app is slow, so each test is a story."""

import json
from functools import partial

import bitlex
from bitlex_cli import main
from tests.app.window.tour import tour


def problems(user):
    """Targets that are too small for a finger, and things that stick out sideways."""
    width = user.ask("Window.width")
    for item in user.look():
        left, bottom, right, top = item["box"]
        if item["kind"] != "text" and min(right - left, top - bottom) < 47.5:
            yield "small", item
        if left < -0.5 or right > width + 0.5:
            yield "outside", item


def in_view(user, keyboard):
    seen = [item["seen"] for item in user.look() if item["focus"]]
    return any(bottom >= keyboard and top - bottom >= 48 for _, bottom, _, top in seen)


def test_every_screen_fits_the_smallest_phone(start):
    with start("-m", "bitlex_app", "app", "--size", "320x568") as user:
        assert {stop: found for stop in tour(user) if (found := list(problems(user)))} == {}


def test_words_can_be_followed_and_back_retraces_every_step(start):
    with start() as user:
        user.fill("Type a word", "volca")
        assert user.ask("app.root.screen.ids.field.ids.input.input_type") == "text"
        user.tap("volcano")
        assert user.ask("__import__('gc').isenabled()")  # it is off until the first frame
        nearest = bitlex.load().most_similar("volcano", topn=30, forms=False)[0][0]
        user.until(lambda: "volcanic" in user.texts(), "its neighbours")
        user.tap(nearest, nth=-1)
        user.until(lambda: user.ask("app.root.screen.ids.field.text") == nearest, nearest)
        user.tap("Notes")
        user.tap("New note")
        user.sees("Done")
        user.until(lambda: any(item["focus"] for item in user.look()), "the keyboard")
        state = "[app.root.screen.title, app.root._tabs['Words'].ids.field.text]"
        user.press("Escape")  # puts the keyboard away
        for expected in (["Notes", nearest], ["Words", nearest], ["Words", "volcano"]):
            user.press("Escape")
            user.until(lambda expected=expected: user.ask(state) == expected, expected)
        assert user.ask("[app.root.back() for _ in range(3)]") == [True, False, False]


def test_notes_and_lessons_survive_a_kill(start):
    with start() as user:
        user.tap("Notes")
        for text in ("see the dentist", "[b]milk[/b] &amp; eggs", "a mistake"):
            user.tap("New note")
            user.type(text)
            user.sees(text)
            user.tap("Done")
            user.sees("New note")
        user.tap("delete", nth=1)
        user.sees_no("milk")
        user.tap("Undo")
        user.sees("milk")
        user.tap("delete")
        user.sees_no("a mistake")

        user.tap("Classify")
        user.tap("Teach")
        for label, text in (("pets", "walk the dog"), ("money", "pay the rent")):
            user.fill("A label", label)
            user.fill("An example", text)
            user.press("Return")
            user.until(lambda: not user.ask("app.root.screen.ids.example.text"), "an empty field")
            user.sees(text)
        user.tap("Try it")
        user.fill("Type a message", "feed the dog")
        user.sees("feed the dog")
        user.tap("money")
        user.sees("Learnt as “money”")

        user.tap("Notes")
        user.tap("see the dentist")
        user.fill("Write a note", "see the dentist on Monday")
        user.sees("on Monday")
        user.ask("app.dispatch('on_pause')")  # and leaving this block kills it

    with start() as user:
        user.tap("Notes")
        user.sees("see the dentist on Monday")
        user.sees("[b]milk[/b] &amp; eggs")
        user.sees_no("a mistake")
        user.fill("Search", "tooth doctor")
        user.sees_no("milk")
        user.sees("on Monday")
        user.tap("Classify")
        user.sees("My labels")
        user.fill("Type a message", "feed the dog")
        user.sees("feed the dog")
        assert user.ask("app.root.screen.verdict.top[0].label") == "money"


def test_the_keyboard_never_hides_the_field(start):
    with start() as user:
        for size, keyboard in (((320, 568), 300), ((568, 320), 200)):
            user.resize(*size)
            for path, hint in (
                (["Words", "Analogy"], "woman"),
                (["Compare"], "Another one"),
                (["Notes", "New note"], "Write a note"),
                (["Classify", "Teach"], "An example"),
            ):
                for name in path:
                    user.tap(name)
                user.tap(hint)
                user.until(lambda: any(item["focus"] for item in user.look()), "a field in focus")
                user.ask(f"setattr(app, 'keyboard', {keyboard})")  # as Android would report it

                user.until(partial(in_view, user, keyboard), f"{hint!r} above the keyboard")
                user.ask("setattr(app, 'keyboard', 0)")
            assert list(problems(user)) == []


def test_ten_thousand_notes_take_one_screen_of_widgets(start, data):
    notes = bitlex.TextIndex()
    notes.add(f"parcel number {number}" for number in range(10_000, 20_000))
    notes.add(["a long note that goes on " * 10])
    notes.save(data / "notes.blx")
    with start() as user:
        user.tap("Notes")
        user.sees("parcel number 19999")
        rows = "app.root.screen.ids.rows.children[0].children"
        assert user.ask(f"all(r.children[1].texture_size[1] <= r.height for r in {rows})")
        user.drag(180, 120, 480)
        user.sees_no("parcel number 19999")
        user.until(lambda: user.ask("not app.root.screen.ids.rows.effect_y.velocity"), "a rest")
        user.ask("setattr(app.root.screen.ids.rows, 'scroll_y', 0)")
        user.sees("parcel number 10000")
        assert user.ask(f"len({rows})") <= 8
        user.tap("delete", nth=-1)
        user.sees("Note deleted")
        user.fill("Search", "14471")
        user.until(
            lambda: [t for t in user.texts() if "parcel" in t] == ["parcel number 14471"], "it"
        )


def test_about_benchmarks_exports_imports_and_reports_damage(start, data, tmp_path):
    (data / "notes.blx").write_bytes(b"not an index")
    (tmp_path / "backup.json").write_text('{"notes": ["from a backup"]}')
    with start() as user:
        user.tap("Notes")
        user.sees("notes.blx.damaged-1")
        user.tap("OK")
        user.tap("About")
        user.tap("Run benchmark")
        user.sees("Note search")
        assert list(problems(user)) == []
        user.tap("Copy")
        user.sees("Copied")
        copied = user.ask("__import__('kivy.core.clipboard').core.clipboard.Clipboard.paste()")
        assert json.loads(copied)["latency_us"]["search"]["median"] > 0
        user.tap("OK")
        user.scroll_to("Dark")
        user.tap("Import")
        user.tap("backup.json")
        user.sees("Read 1 note")
        user.tap("OK")
        user.tap("Dark")
        user.tap("Export")
        user.tap("Save")
        user.sees("Exported 1 note")
    assert json.loads((tmp_path / "bitlex-notes.json").read_text())["notes"] == ["from a backup"]
    assert json.loads((data / "settings.json").read_text())["theme"] == "Dark"
    assert (data / "notes.blx.damaged-1").read_bytes() == b"not an index"


def test_a_new_project_runs(start, data, tmp_path):
    main(["app", "--new", str(tmp_path / "mine")])
    with start(tmp_path / "mine/main.py") as user:
        user.fill("Try", "tooth doctor")
        user.sees_no("milk")
        user.sees("call the dentist")
