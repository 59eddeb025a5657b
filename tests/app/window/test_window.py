"""Real key presses and taps in a real window. Starting the app is slow, so each test is a story."""

import json
import shutil
import subprocess
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

import bitlex
from bitlex_cli import main
from tests.app.logic.test_versions import FIRST
from tests.app.window.tour import tour
from tests.needs import program

SMALLEST = ("-m", "bitlex_cli", "app", "--size", "320x568")
CLIPBOARD = "__import__('kivy.core.clipboard').core.clipboard.Clipboard.paste()"


def problems(user):
    """Targets that are too small for a finger, and text that leaves its box or meets other text."""
    width, items = user.ask("Window.width"), user.look()
    for item in items:
        left, bottom, right, top = item["box"]
        if item["kind"] != "text" and min(right - left, top - bottom) < 47.5:
            yield "small", item
        if left < -0.5 or right > width + 0.5:
            yield "outside", item
        if item["ink"][0] > right - left + 1 or item["ink"][1] > top - bottom + 1:
            yield "spills", item
    if not user.ask("app.root.message"):  # which lies over the rest
        for a, b in combinations([i for i in items if i["kind"] == "text" and i["text"]], 2):
            low, high = (
                map(max, a["seen"][:2], b["seen"][:2]),
                map(min, a["seen"][2:], b["seen"][2:]),
            )
            if all(end - start > 1 for start, end in zip(low, high, strict=True)):
                yield "overlaps", a, b


def in_view(user, keyboard):
    seen = [item["seen"] for item in user.look() if item["focus"]]
    return any(bottom >= keyboard and top - bottom >= 48 for _, bottom, _, top in seen)


def test_every_screen_fits_the_smallest_phone_at_the_largest_text(start, data):
    (data / "settings.json").write_text('{"text_size": "Largest", "languages": ["ar"]}')
    with start(*SMALLEST) as user:
        for stop in tour(user):
            assert list(problems(user)) == [], stop


def test_long_texts_stay_in_their_boxes_and_nothing_jumps_while_typing(start, data):
    long = "a very long name that goes on and on ✓ " * 9
    (data / "settings.json").write_text('{"text_size": "Largest", "model": "My labels"}')
    (data / "examples.json").write_text(json.dumps({"examples": {"food": ["soup"], long: [long]}}))
    notes = bitlex.TextIndex()
    notes.add([long, f"{long}\n{long} dentist", "x" * 999])
    notes.save(data / "notes.blx")
    with start(*SMALLEST) as user:
        for path, hint, typed, fixed in (
            ([], "A word", ["in", "ternation", "x", " zq"], "scroller"),
            (["Notes"], "Search", ["den", "tsit", " zxqvj"], "rows"),
            (["Classify"], "Type a", ["sou", "p zxqvj"], "field"),
            (["Teach"], "A label", ["fo", "od"], "example"),
        ):
            for name in path:
                user.tap(name)
            box = f"[*(view := app.root.screen.ids.{fixed}).to_window(*view.pos), *view.size]"
            before = user.ask(box)
            user.tap(hint)
            for part in typed:
                user.type(part)
                assert (user.ask(box), list(problems(user))) == (before, []), part
        assert "food" in [item["text"] for item in user.look() if item["box"][0] > 100]  # its chip


def test_words_are_found_followed_and_kept_and_back_retraces_every_step(start):
    with start() as user:
        user.fill("A word", "person who studies birds")
        assert user.ask("app.root.screen.ids.field.ids.input.input_type") == "text"
        assert user.ask("__import__('gc').isenabled()")  # it is off until the first frame
        user.tap("ornithologist")
        user.tap("star")
        user.tap("ornithology")
        user.sees("branch of zoology")
        user.tap("Settings")
        user.tap("Dark")
        user.tap("Large")
        user.scroll_to("Spanish")
        user.tap("Spanish")
        state = "[app.root.screen.title, app.root._tabs['Words'].ids.field.text]"
        for word in ("ornithology", "ornithologist", "person who studies birds", ""):
            user.press("Escape")
            user.until(lambda word=word: user.ask(state) == ["Words", word], word)
        assert not user.ask("app.root.back()")
    with start() as user:
        user.sees("Recent")
        expected = ["Starred", "ornithologist", "Recent", "ornithology", "ornithologist"]
        assert [t for t in user.texts() if t in expected] == expected
        assert user.ask("max(Window.clearcolor[:3]) < 0.2")
        user.fill("A word", "volcano")
        user.scroll_to("volcán")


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
        user.tap("Bin")
        user.tap("[b]Soup[/b] &amp;")
        user.tap("Restore")
        user.tap("back")
        user.fill("Search", "vegetable")
        user.sees_no("dentist")
        user.sees("leeks")
        user.ask("app.shared('from another app')")
        user.sees("from another app")


def test_emoji_are_drawn_in_colour_where_sdl_cannot_read_a_fonts_pngs(start, data, tmp_path):
    stub = tmp_path / "no_png.so"
    source = Path(__file__).with_name("no_png.c")
    subprocess.run([program("cc"), "-shared", "-fPIC", source, "-o", stub], check=True)
    notes = bitlex.TextIndex()
    notes.add(["🟥🟩", "👨\u200d👩\u200d👧🇫🇷"])
    notes.save(data / "notes.blx")
    with start(LD_PRELOAD=stub) as user:
        user.tap("Notes")
        user.sees("🟥🟩")
        widths = {item["text"][:1]: item["ink"][0] for item in user.look()}
        assert 32 < widths["🟥"] == widths["👨"] < 48
        pixels = user.ask("app.root.export_as_image().texture.pixels.hex()")
    red, green, blue, _ = (
        np.frombuffer(bytes.fromhex(pixels), np.uint8).reshape(-1, 4).T.astype(int)
    )
    assert min((red - green > 100).sum(), (green - blue > 80).sum()) > 150


def test_an_export_offers_back_a_deleted_note_and_label(start, data, tmp_path):
    (tmp_path / "old.json").write_text('{"notes": ["pin 4471"], "examples": {"mine": ["soup"]}}')
    with start() as user:
        assert data.stat().st_mode & 0o777 == 0o700

        def import_it():
            user.tap("Settings")
            user.scroll_to("Import")
            user.tap("Import")
            user.tap("old.json")

        import_it()
        user.sees("Added 1 note and 1 example")
        user.ask("app.worker.do(lambda: app.session.training_set.delete('mine'))")
        user.tap("Notes")
        user.tap("more")
        user.tap("Delete")
        for choice, examples in (("Leave deleted", {}), ("Restore", {"mine": ["soup"]})):
            import_it()
            user.sees("1 note, 1 label and 1 example that you deleted")
            assert list(problems(user)) == []
            user.tap(choice)
            user.sees_no("that you deleted")
            assert user.ask("app.session.training_set.examples") == examples
        user.sees("Restored 1 note")
        user.tap("Notes")
        user.sees("pin 4471")


def test_labels_are_taught_mended_and_kept(start):
    with start() as user:
        user.tap("Classify")
        user.tap("Teach")
        for label, text in (("pets", "walk the dgo"), ("cash", "pay the rent"), ("x", "a slip")):
            user.fill("A label", label)
            user.fill("An example", text + "\n")
            user.sees(f"1 example: {text}")
        user.tap("x", nth=-1)
        user.tap("Delete label")
        user.tap("Delete")
        user.sees_no("a slip")
        user.tap("cash", nth=-1)
        user.tap("Rename")
        user.fill("The label's name", "money\n")
        user.sees("pay the rent")
        user.tap("back")
        user.tap("pets", nth=-1)
        user.tap("walk the dgo")
        user.fill("Its text", "walk the dog")
        user.sees("walk the dog")
        user.tap("Done")
        user.sees("Rename")
    with start() as user:
        user.tap("Classify")
        user.fill("Type a message", "feed the dog")
        user.sees("dog")
        user.tap("money")
        user.sees("Learnt as “money”")
        taught = {"pets": ["walk the dog"], "money": ["pay the rent", "feed the dog"]}
        assert user.ask("app.session.training_set.examples") == taught


def test_the_keyboard_never_hides_the_field(start):
    with start() as user:
        for size, keyboard in (((320, 568), 300), ((568, 320), 200)):
            user.resize(*size)
            for path, hint in (
                (["Words", "Analogy"], "woman"),
                (["Compare"], "Another one"),
                (["Notes", "New note"], "A title"),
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


def test_files_go_in_and_out_errors_are_plain_and_about_runs_the_benchmark(start, data, tmp_path):
    (data / "notes.blx").write_bytes(b"not an index")
    (tmp_path / "backup.json").write_text('{"notes": ["a"], "examples": {"mine": ["soup"]}}')
    (tmp_path / "b.md").write_text("# Soup\nleeks")
    with start() as user:
        user.sees("notes.blx.damaged-1")
        user.tap("OK")
        user.tap("Settings")
        user.scroll_to("Import")
        user.tap("Import")
        user.fill("A file", "~/missing.txt\n")
        user.sees("does not exist, so check its name")
        assert user.ask("app.root.message") == ""
        user.tap("OK")
        for name, added in (("b.md", "Added 1 note"), ("backup.json", "1 note and 1 example")):
            user.tap("Import")
            user.tap(name)
            user.sees(added)
            user.tap("OK")
        user.tap("Export")
        user.tap("Save")
        user.sees("Exported 2 notes and 1 example")
        user.tap("Classify")
        user.sees("My labels")
        user.tap("Settings")
        user.tap("About")
        user.tap("Run benchmark")
        user.sees("Note search")
        assert list(problems(user)) == []
        user.tap("Copy")
        user.sees("Copied")
        assert json.loads(user.ask(CLIPBOARD))["latency_us"]["search"]["median"] > 0
    assert json.loads((tmp_path / "bitlex-notes.json").read_text())["notes"] == [
        "# Soup\nleeks",
        "a",
    ]


def test_a_new_project_starts_in_an_empty_home_and_keeps_what_it_is_given(start, tmp_path):
    main(["app", "--new", str(tmp_path / "mine")])
    with start(tmp_path / "mine/main.py") as user:
        user.sees("Wiktionary contributors")
        user.fill("Try", "tooth doctor\n")
        user.sees_no("milk")
        user.tap("Delete")
        user.sees_no("call the dentist")
        user.ask("[app.keep(f'note {number}') for number in range(12)]")
        user.fill("Add a note", "water the plants\n")
        user.sees("note 11")
    with start(tmp_path / "mine/main.py") as user:
        user.sees("water the plants")
        user.scroll_to("buy oat milk")
        other = bitlex.TextIndex.load(path := user.ask("app.path"))
        other.add(["from a second window"])
        other.save(path)
        user.fill("Add a note", "from the first\n")
        user.until(lambda: user.ask("len(app.notes)") == 16, "the notes of both windows")
        assert Path(path).parent.stat().st_mode & 0o777 == 0o700
