"""Pictures of the app.

Usage: python -m tests.app.window.screenshots [FOLDER [WxH [Light|Dark [TEXT_SIZE [TAB...]]]]]
With a folder it saves every stop of the tour there. Without, it redraws those in docs/images.
"""

import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from tests.app.window.driver import User, display
from tests.app.window.tour import tour
from tests.needs import ROOT

DENSITY = 2
SHOWN = {
    "Light": ("ask", "checklist", "words-described", "words-form"),
    "Dark": ("ask-first", "notes", "today", "compare"),
}


def pictures(size, theme, text_size="Normal", *tabs):
    pixels = "x".join(str(DENSITY * int(side)) for side in size.split("x"))
    program = ("-m", "bitlex_cli", "app", "--size", pixels)
    with (
        display() as screen,
        tempfile.TemporaryDirectory() as home,
        User(screen, Path(home), *program, KIVY_METRICS_DENSITY=str(DENSITY)) as user,
    ):
        user.ask(f"app.session.choose_appearance({theme!r}, {text_size!r})")
        user.ask("app.apply_appearance(app.session.settings)")
        for name in tour(user, tabs):
            user.ask("app.stop_typing()")
            time.sleep(1.2 * (name in SHOWN.get(theme, ())))  # for scroll bars to fade
            with Image.open(user.ask(f"Window.screenshot({home + '/shot.png'!r})")) as picture:
                yield name, picture.convert("RGB")


def save_all(folder, size="360x720", theme="Light", text_size="Normal", *tabs):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, (name, picture) in enumerate(pictures(size, theme, text_size, *tabs)):
        picture.save(Path(folder) / f"{number:02}-{name}.png")


def redraw_docs(gap=24):
    for theme, names in SHOWN.items():
        taken = dict(pictures("360x720", theme))
        width, height = taken[names[0]].size
        strip = Image.new("RGB", (len(names) * (width + gap) + gap, height + 2 * gap), "#8b8d98")
        for place, name in enumerate(names):
            strip.paste(taken[name], (gap + place * (width + gap), gap))
        path = ROOT / f"docs/images/app-{theme.lower()}.png"
        path.parent.mkdir(exist_ok=True)
        strip.reduce(DENSITY).save(path, optimize=True)


if __name__ == "__main__":
    save_all(*sys.argv[1:]) if sys.argv[1:] else redraw_docs()
