"""A user of a real window, who reads it through probe.py and types and taps with xdotool."""

import json
import math
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

PROBE = Path(__file__).with_name("probe.py")
PATIENCE = 60  # seconds; only a failure waits that long


@contextmanager
def display():
    """An X server of our own, on a number that it picks."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1700x1700x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class User:
    """`home` holds all that the program writes, so the same one gives a restart."""

    def __init__(self, screen, home, *program, python=sys.executable, **variables):
        home.mkdir(parents=True, exist_ok=True)
        places = {"HOME": home, "XDG_CONFIG_HOME": home / ".config", "KIVY_HOME": home / ".kivy"}
        self.env = os.environ | places | {"DISPLAY": screen, "SDL_VIDEODRIVER": "x11"}
        self.env |= {"KIVY_METRICS_DENSITY": "1", "LP_NUM_THREADS": "0"} | variables
        self.home, self.log = home, home / "log.txt"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [python, PROBE, *(program or ("-m", "bitlex_cli", "app", "--size", "360x640"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=self.env,
            )
        self._last_taps = {}  # of a button, and of a field
        self.window = str(self.ask("Window.get_window_info().window"))
        self._xdotool("windowfocus", self.window)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def ask(self, expression):
        print(json.dumps(expression), file=self.process.stdin, flush=True)
        ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
        line = self.process.stdout.readline() if ready else ""
        assert line, f"the app does not answer:\n{self.log.read_text()}"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def look(self):
        """From top to bottom."""
        return sorted(self.ask("look()"), key=lambda item: -item["box"][3])

    def texts(self):
        return [item["text"] for item in self.look() if item["kind"] != "button" and item["text"]]

    def until(self, condition, wanted):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, f"expected {wanted}, found {self.texts()}"
        return found

    def sees(self, part):
        return self.until(lambda: next((t for t in self.texts() if part in t), None), repr(part))

    def sees_no(self, part):
        self.until(lambda: not any(part in text for text in self.texts()), f"no {part!r}")

    def tap(self, name, nth=0, times=1):
        """A button by its text or icon, or a field by the start of its hint."""

        def found():
            items = [item for item in self.look() if item["kind"] != "text"]
            return [
                item
                for item in items
                if (item["text"] == name if item["hint"] is None else item["hint"].startswith(name))
            ][nth:]

        item = self.until(found, f"{name!r} to tap")[0]
        left, bottom, right, top = item["seen"]
        place = ((left + right) / 2, (bottom + top) / 2)
        for where, when in self._last_taps.values():  # or the app would take it for a double tap
            if math.dist(place, where) < 48:
                time.sleep(max(when + 0.45 - time.monotonic(), 0))
        self._point(*place, "click", "--delay", 120 * (times > 1), "--repeat", times, 1)
        self.ask("0")
        self._last_taps[item["kind"]] = place, time.monotonic()

    def type(self, text):
        self.until(lambda: any(item["focus"] for item in self.look()), "a field in focus")
        self._xdotool("type", "--delay", 2, "--", text.replace("\n", "\r"))

    def paste(self, text):
        """For what no key types."""
        self.until(lambda: any(item["focus"] for item in self.look()), "a field in focus")
        self.ask(f"__import__('kivy.core.clipboard').core.clipboard.Clipboard.copy({text!r})")
        self.press("ctrl+v")

    def fill(self, hint, text):
        self.tap(hint)
        self.until(
            lambda: any(i["focus"] and i["hint"].startswith(hint) for i in self.look()), hint
        )
        self.press("ctrl+a")
        self.type(text)

    def press(self, key):
        self._xdotool("key", key)

    def scroll_to(self, text):
        """With the mouse wheel, downwards."""

        def arrived():
            items = [item for item in self.look() if item["text"] == text]
            if not any(item["box"] == item["seen"] for item in items):
                width, height = self.ask("list(Window.size)")
                return self._point(
                    0.7 * width, 0.4 * height, "click", "--delay", 1, "--repeat", 2, 5
                )
            return True

        self.until(arrived, f"to reach {text!r}")

    def drag(self, x, y, to_y):
        """In one command: Kivy takes a touch that rests for a quarter of a second for a press."""
        height, steps = self.ask("Window.height"), []
        for step in range(1, 5):
            place = (round(x), round(height - y - (to_y - y) * step / 4))
            steps += ["mousemove", "--window", self.window, *place, "sleep", 0.1]
        self._point(x, y, "mousedown", 1, *steps, "mouseup", 1)

    def resize(self, width, height):
        self._xdotool("windowsize", self.window, width, height)
        self.until(lambda: self.ask("list(Window.size)") == [width, height], "a new size")

    def _point(self, x, y, *action):
        y = self.ask("Window.height") - y
        self._xdotool("mousemove", "--window", self.window, round(x), round(y), *action)

    def _xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.env, check=True)
