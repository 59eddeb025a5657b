"""Starts the app. Kivy reads its settings on import, so they are made before the UI is imported."""

import gc
import os
import sys
from pathlib import Path

from bitlex import BitlexError
from bitlex_app.logic import memory


def run(data: Path | None = None, size: tuple[int, int] | None = None) -> None:
    """Runs the app. `data` replaces the user's data folder, and `size` sets a desktop's window."""
    android = "ANDROID_ARGUMENT" in os.environ  # python-for-android sets it
    linux = sys.platform == "linux" and not android
    if linux and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise BitlexError("the app needs a screen to open on, but DISPLAY is not set")
    memory.use_one_heap()
    for unwanted in ("ARGS", "CONFIG", "FILELOG"):
        os.environ.setdefault(f"KIVY_NO_{unwanted}", "1")
    if not android:  # there, Kivy's log goes to logcat
        os.environ.setdefault("KIVY_LOG_MODE", "PYTHON")
    from kivy.config import Config

    Config.set("kivy", "exit_on_escape", "0")
    if not android:
        width, height = size or (400, 760)
        window = {"width": width, "height": height, "minimum_width": 320, "minimum_height": 320}
        Config.setall("graphics", window)
        Config.set("input", "mouse", "mouse,disable_multitouch")
    if linux:  # or Kivy would take a laptop's touchpad for a touch screen
        Config.remove_option("input", "%(name)s")

    gc.disable()  # until the first frame: nearly all that is made before it stays
    try:
        from bitlex_app.ui.app import BitlexApp

        BitlexApp(data).run()
    finally:
        gc.enable()
