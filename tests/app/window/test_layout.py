"""The whole app in a real window: small screens, long texts, emoji and the keyboard."""

import json
import re
import subprocess
from functools import partial
from pathlib import Path

import numpy as np

import bitlex
from tests.app.window.layout import SMALLEST, problems
from tests.app.window.tour import tour
from tests.needs import program

JARGON = re.compile(r"(?i)\b(numpy|blx|onnx|tflite|tables?|bits|classifiers?|back ends?|kernel)\b")


def in_view(user, keyboard):
    seen = [item["seen"] for item in user.look() if item["focus"]]
    return any(bottom >= keyboard and top - bottom >= 48 for _, bottom, _, top in seen)


def test_every_screen_fits_a_small_phone_with_large_text_and_only_the_lab_has_jargon(start, data):
    (data / "settings.json").write_text('{"text_size": "Largest", "languages": ["ar"]}')
    with start(*SMALLEST) as user:
        for stop in tour(user):
            assert list(problems(user)) == [], stop
            if user.ask("app.root.tab") != "Lab" and stop != "about":  # which has the licences
                assert [*filter(JARGON.search, user.texts())] == [], stop


def test_long_texts_stay_in_their_boxes_and_nothing_jumps_while_typing(start, data):
    long = "a very long name that goes on and on ✓ " * 9
    (data / "settings.json").write_text('{"text_size": "Largest", "model": "My labels"}')
    (data / "examples.json").write_text(json.dumps({"examples": {"food": ["soup"], long: [long]}}))
    notes = bitlex.TextIndex()
    notes.add([long, f"{long}\n{long} dentist", "x" * 999])
    notes.save(data / "notes.blx")
    with start(*SMALLEST) as user:
        for path, hint, typed, fixed in (
            (["Words"], "A word", ["in", "ternation", "x", " zq"], "scroller"),
            (["Notes"], "Search", ["den", "tsit", " zxqvj"], "rows"),
            (["Lab", "Classify"], "Type a", ["sou", "p zxqvj"], "field"),
            (["Teach"], "A label", ["fo", "od"], "example"),
        ):
            for name in path:
                user.tap(name)
            box = f"[*(view := app.root.screen.ids.{fixed}).to_window(*view.pos), *view.size]"
            user.tap(hint)
            user.until(lambda: any(item["focus"] for item in user.look()), "a field in focus")
            before = user.ask(box)
            for part in typed:
                user.type(part)
                assert (user.ask(box), list(problems(user))) == (before, []), part
        assert "food" in [item["text"] for item in user.look() if item["box"][0] > 100]  # its chip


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


def test_the_keyboard_never_hides_the_field(start):
    with start() as user:
        for size, keyboard in (((320, 568), 300), ((568, 320), 200)):
            user.resize(*size)
            for tab, button, hint in (
                ("Lab", "Compare", "Another one"),
                ("Lab", "Teach", "An example"),
                ("Lab", "Analogy", "woman"),
                ("Notes", "New note", "A title"),
            ):
                user.tap(tab)
                if tab == "Lab":  # whose list a short window cuts off
                    user.ask(f"app.root.screen.open({button!r})")
                else:
                    user.tap(button)
                user.tap(hint)
                user.until(lambda: any(item["focus"] for item in user.look()), "a field in focus")
                user.ask(f"setattr(app, 'keyboard', {keyboard})")  # as Android would report it

                user.until(partial(in_view, user, keyboard), f"{hint!r} above the keyboard")
                user.ask("setattr(app, 'keyboard', 0)")
            assert list(problems(user)) == []
