"""The Kivy app beside an empty one, under Xvfb: first frame, memory and keystrokes.

Usage: python -m tests.benchmarks.app
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

STARTS, NOTES = 21, 100_000
READING = 1.5  # seconds for which each screen stays in view before its memory is read
REQUESTS = [
    "note that the boiler code is 4412",
    "add milk and eggs to my shopping list",
    "remind me to call Ana on friday at 5",
    "what is due on friday",
    "show my shopping list",
    "tick off milk",
    "take eggs off my shopping list",
    "find my note about the boiler",
    "what does ephemeral mean",
    "house in Spanish",
    "word for fear of heights",
]
# In order: a row's name, the screens on the way to its field, and the texts that are typed there.
TYPED = (
    ("Ask, Enter", "Ask", REQUESTS),
    ("Notes", "Notes", ["my card has not arrived", "cash machine fee", "exchnage rate"]),
    ("Words", "Words", ["guitar", "dentsit", "volcano", "happiness", "restaurant", "computer"]),
    ("Words, a description", "Words", ["fear of heights", "person who studies birds"]),
    ("Compare", "Lab Compare", ["a cheap flight to the mountains", "where is the nearest bakery"]),
    ("Classify", "Lab Classify", ["wake me up at seven tomorrow", "is it going to rain in london"]),
    ("Bits", "Lab Bits", ["guitar", "volcano", "happiness"]),
    ("Analogy", "Lab Analogy", ["woman", "girl", "mother"]),
    ("", "Settings", []),
    ("", "Words", ["someone who always thinks they are ill"]),
    ("Ask, Enter", "Ask", REQUESTS),
)
# Where it is not the screen's one `field`: the field to type in, and what the others hold.
FILLED = {
    "Ask": ("input", {}),
    "Lab Compare": ("b", {"a": "low airfare"}),
    "Lab Analogy": ("c", {"a": "man", "b": "king"}),
}


def megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6


def after_each_frame(script):
    """Advance a generator whenever a frame has been drawn, and exit with what it returns."""
    from kivy.core.window import Window

    flip, steps = Window.flip, script(Window)

    def flipped():
        flip()
        try:
            next(steps)
        except StopIteration as end:
            print(json.dumps(end.value), flush=True)
            os._exit(0)
        Window.canvas.ask_update()

    Window.flip = flipped


def first_frame(window):
    drawn = time.time()
    for _ in range(20):  # so that the table has been opened and searched
        yield
    return {"drawn": drawn, "memory": megabytes()}


def in_use(window):
    from kivy.app import App
    from kivy.clock import Clock

    app, times, memory = App.get_running_app(), {}, []
    post, pressed, ready = app.worker._post, [], []
    app.worker._post = lambda call: (ready.append(time.perf_counter()), post(call))

    def settle():
        yield
        while app.worker.pending:
            yield

    def press(key, _):
        pressed.append(time.perf_counter())
        window.dispatch("on_textinput", key)

    for row, path, texts in TYPED:
        tab, *tool = path.split()
        app.root.go(tab)
        if tool:
            app.root.screen.open(*tool)
        ids, (name, others) = app.root.screen.ids, FILLED.get(path, ("field", {}))
        for other, text in others.items():
            ids[other].text = text
        for text in texts:
            field = ids[name].ids.get("input", ids[name])
            before, keys = (text, "\n") if tab == "Ask" else ("", text)  # Ask waits for Enter
            field.focus, field.text = True, before
            yield from settle()
            for key in keys:
                Clock.schedule_once(partial(press, key))  # at the start of the next frame
                yield from settle()
                spent = (ready[-1] - pressed[-1], time.perf_counter() - pressed[-1])
                times.setdefault(row, []).append([1000 * each for each in spent])
            assert field.text == ("" if before else text)
        paused = time.perf_counter()
        while time.perf_counter() < paused + READING:
            yield
        memory.append(megabytes())
    del times[""]
    return {"keys": times, "memory": memory}


def child(program, script):
    from kivy.config import Config

    Config.setall("graphics", {"width": 400, "height": 760})
    Config.remove_option("input", "%(name)s")
    after_each_frame({"first_frame": first_frame, "in_use": in_use}[script])
    if program == "empty":
        from kivy.app import App

        App().run()
    else:
        from bitlex_cli import main

        main(["app", "--data", program])


def measure(env, program, script):
    start = time.time()
    command = [sys.executable, "-m", "tests.benchmarks.app", str(program), script]
    result = json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)
    return result | {"seconds": result.get("drawn", start) - start}


def main():
    from bitlex_app.logic.notes.note import Note
    from bitlex_app.logic.session import Session
    from tests import needs
    from tests.app.window.driver import display
    from tests.benchmarks.notes import many_notes

    texts = many_notes()
    for source in ("app", "assets", "device"):
        compileall.compile_dir(needs.ROOT / source, quiet=1)  # as pip did for Kivy
    with display() as screen, tempfile.TemporaryDirectory() as home:
        env = os.environ | {"DISPLAY": screen, "KIVY_HOME": home, "KIVY_NO_ARGS": "1"}
        env |= {"KIVY_LOG_MODE": "PYTHON", "KIVY_NO_FILELOG": "1"}
        data = Path(home) / "data"
        turns = [[measure(env, p, "first_frame") for p in ("empty", data)] for _ in range(STARTS)]
        (bare, bare_memory), (ours, memory) = (
            [statistics.median(run[key] for run in runs) for key in ("seconds", "memory")]
            for runs in zip(*turns, strict=True)
        )
        after = measure(env, data, "in_use")["memory"]
        uses = {"at the start": memory, "after every tab": max(after)}
        with closing(Session(data)) as session:
            session.notebook.merge([*map(Note.new, texts)])
            session.notebook.listing("index", 1)  # as an import's first search leaves it
        used = measure(env, data, "in_use")
        uses[f"with {NOTES:,} notes too"] = max(used["memory"])

    print("| | Empty app | bitlex | Difference |\n| --- | --- | --- | --- |")
    print(f"| First frame | {bare:.2f} s | {ours:.2f} s | {ours / bare:.2f} times |")
    for name, used_memory in uses.items():
        added = used_memory - bare_memory
        print(f"| Memory {name} | {bare_memory:.0f} MB | {used_memory:.0f} MB | {added:+.0f} MB |")
    print("\n| From a keystroke, ms | Result ready, median | Slowest | On screen, median |")
    print("| --- | --- | --- | --- |")
    for tab, times in used["keys"].items():
        ready, shown = zip(*times, strict=True)
        cells = (statistics.median(ready), max(ready), statistics.median(shown))
        print(f"| {tab} | {' | '.join(f'{cell:.1f}' for cell in cells)} |")


if __name__ == "__main__":
    child(*sys.argv[1:]) if sys.argv[1:] else main()
