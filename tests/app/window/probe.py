"""Runs a Kivy program, and evaluates expressions from standard input on its UI thread.

Usage: python probe.py (SCRIPT | -m MODULE) [ARGUMENTS]. It imports nothing of bitlex's.
"""

import json
import os
import runpy
import sys
import threading
import time
import traceback
from pathlib import Path


def visible(widget, box):
    """Each widget in view, with its place in the window and the part of that not scrolled away."""
    from kivy.uix.stencilview import StencilView

    x, y = widget.to_window(*widget.pos)
    bounds = (x, y, x + widget.width, y + widget.height)
    part = (*map(max, bounds[:2], box[:2]), *map(min, bounds[2:], box[2:]))
    if widget.opacity:
        if part[0] < part[2] and part[1] < part[3]:
            yield widget, bounds, part
        for child in reversed(widget.children):
            yield from visible(child, part if isinstance(widget, StencilView) else box)


def look():
    """What the user sees: on a dialog if one is open. Boxes count from the bottom left."""
    from kivy.core.window import Window
    from kivy.uix.behaviors import ButtonBehavior
    from kivy.uix.label import Label
    from kivy.uix.modalview import ModalView
    from kivy.uix.textinput import TextInput

    top = next((w for w in Window.children if isinstance(w, ModalView)), Window.children[-1])
    kinds = ((ButtonBehavior, "button"), (TextInput, "input"), (Label, "text"))
    return [
        {
            "kind": kind,
            "text": widget.text,
            "hint": getattr(widget, "hint_text", None),
            "focus": getattr(widget, "focus", False),
            "danger": getattr(widget, "danger", False),
            "box": bounds,
            "ink": [*getattr(widget, "texture_size", (0, 0))],
            "seen": part,
        }
        for widget, bounds, part in visible(top, (0, 0, *Window.size))
        for base, kind in kinds
        if isinstance(widget, base)
    ]


def serve(answers):
    while not getattr(
        getattr(sys.modules.get("kivy.base"), "EventLoop", None), "event_listeners", 0
    ):
        time.sleep(0.05)
    from kivy.app import App
    from kivy.clock import Clock
    from kivy.core.window import Window

    def answer(expression, quiet_frames=0):
        """Once nothing has been under way for some frames, so that results and layout are in."""
        app = App.get_running_app()
        idle = app.root is not None and not (hasattr(app, "worker") and app.worker.pending)
        Clock._max_fps = 300 if idle and quiet_frames < 3 else 60  # these frames can hurry
        if quiet_frames < 3:
            Clock.schedule_once(lambda _: answer(expression, quiet_frames + 1 if idle else 0))
            return
        try:
            reply = {"value": eval(expression, {"app": app, "Window": Window, "look": look})}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply, default=str), file=answers, flush=True)

    for line in sys.stdin:
        Clock.schedule_once(lambda _, line=line: answer(json.loads(line)))
    os._exit(1)  # whoever asked is gone


if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    threading.Thread(target=serve, args=(answers,), daemon=True).start()
    if sys.argv[1] == "-m":
        del sys.argv[:2], sys.path[0]
        runpy.run_module(sys.argv[0], run_name="__main__")
    else:
        del sys.argv[0]
        sys.path[0] = str(Path(sys.argv[0]).resolve().parent)
        runpy.run_path(sys.argv[0], run_name="__main__")
