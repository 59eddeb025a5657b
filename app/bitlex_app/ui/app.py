"""The application: its session, its workers, and its Android life cycle."""

import gc
import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from kivy.app import App
from kivy.clock import Clock, mainthread
from kivy.core.window import Window
from kivy.lang import Builder
from kivy.metrics import dp, sp
from kivy.properties import BooleanProperty, NumericProperty, ObjectProperty
from kivy.utils import platform

from bitlex import BitlexError
from bitlex_app.logic import memory
from bitlex_app.logic.errors import user_message
from bitlex_app.logic.files.backup import Offer
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.folder import PRIVATE
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import TEXT_SIZES, Settings
from bitlex_app.logic.worker import Worker
from bitlex_app.ui import android, pictures  # noqa: F401  the layouts name their widgets
from bitlex_app.ui.shell import TABS, WORKING, Shell
from bitlex_app.ui.text.input import Input
from bitlex_app.ui.theme import theme
from bitlex_app.ui.widgets import Scroller, Sheet

_HERE = Path(__file__).parent
_IDLE = 1.2  # seconds after the last result, by when Kivy's animations have let go of a screen
_BACK = 27  # Android's back, and Escape


class BitlexApp(App):
    title = "bitlex"
    icon = str(_HERE / "icon-64.png")  # the window keeps it in memory: the launcher's takes 2 MB

    root = ObjectProperty(None, rebind=True)
    wide = BooleanProperty(False)
    keyboard = NumericProperty(0)  # how much of the window it covers

    def __init__(self, data: Path | None = None) -> None:
        super().__init__()
        if data is None and platform == "linux":  # Kivy makes only the last folder of the path
            config = Path(os.environ.get("XDG_CONFIG_HOME", "~/.config"))
            config.expanduser().mkdir(parents=True, exist_ok=True)
            Path(self.user_data_dir).chmod(PRIVATE)
        self.session = Session(data or Path(self.user_data_dir))
        self.worker = Worker(self._post, self.show_error)
        self.background = Worker(self._post, self.show_error)  # so that a benchmark delays no save
        self._has_garbage = False
        self._idle = Clock.create_trigger(self._free_memory, _IDLE)
        self._input: Input | None = None

    def build(self) -> Shell:
        self.apply_appearance(self.session.settings)
        for name in ("widgets.kv", "shell.kv"):
            Builder.load_file(str(_HERE / name))
        Window.bind(size=self._resized, on_keyboard=self._key)
        self._resized()
        return Shell()

    def on_start(self) -> None:
        self.root.go(TABS[0])
        Window.bind(on_flip=self._first_frame)
        if platform == "android":
            android.avoid_system_bars()
            android.find_litert()
            android.receive_shares(mainthread(self.shared))
            Clock.schedule_interval(self._measure_keyboard, 0.2)

    def on_pause(self) -> bool:
        """Saves, since Android may kill a paused app without notice."""
        self._save(seconds=3)
        return True

    def on_resume(self) -> None:
        self.apply_appearance(self.session.settings)

    def on_stop(self) -> None:
        self._save()
        self.session.close()

    def open_settings(self, *_: object) -> bool:
        """Kivy's own panel, on F1 and the menu key, is no part of this app."""
        return False

    def apply_appearance(self, settings: Settings) -> None:
        at_night = settings.theme == "System" and platform == "android" and android.is_dark()
        theme.use(dark=settings.theme == "Dark" or at_night)
        theme.sp = sp(1) * TEXT_SIZES.get(settings.text_size, 1)
        Window.clearcolor = theme.page

    def show_error(self, error: Exception) -> None:
        if not isinstance(error, BitlexError | OSError | sqlite3.Error):
            logging.getLogger(__name__).error("unexpected error", exc_info=error)
        if self.root.message == WORKING:
            self.root.show_message("")
        self.alert("That did not work", user_message(error))

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Reports an error of the UI thread's, as the workers do theirs."""
        try:
            yield
        except BitlexError as error:
            self.show_error(error)

    def transfer(self, job: Callable[[], str | Offer]) -> None:
        """Runs an import or an export, and says how it went."""

        def report(result: str | Offer) -> None:
            if isinstance(result, str):
                self.root.show_message(result)
                return
            self.root.show_message("")
            body = f"{result.message}. {result.question}"
            choices = {"Restore": partial(self.transfer, result.accept), "Leave deleted": None}
            Sheet(title="Restore what was deleted?", body=body).offer(choices)

        self.root.show_message(WORKING)
        self.root.screen.change(job, report)

    def alert(self, title: str, body: str) -> None:
        """Shows a modal message, unless the same one is showing."""
        if not any(isinstance(sheet, Sheet) and sheet.body == body for sheet in Window.children):
            self.stop_typing()
            Sheet(title=title, body=body).offer({"OK": None}, chosen="OK")

    def shared(self, what: str | Document) -> None:
        """Makes a note of a text or a file that another app has shared."""
        from bitlex_app.logic.files import texts

        self.root.go("Notes")
        self.root.screen.show_latest()
        if isinstance(what, str):
            self.transfer(lambda: texts.add(self.session, [what]))
        else:
            self.transfer(lambda: texts.add_files(self.session, [what]))

    def screen_closed(self) -> None:
        """Collects its megabytes of cycles before the next screen fills, and again when idle."""
        Clock.schedule_once(lambda _: gc.collect())
        self._has_garbage = True

    def typing_in(self, field: Input, focused: bool) -> None:
        if focused or field is self._input:
            self._input = field if focused else None
            self.on_keyboard()

    def stop_typing(self) -> None:
        if self._input:
            self._input.focus = False

    def on_keyboard(self, *_: object) -> None:
        Clock.schedule_once(self._reveal_input, 0.05)  # once the layout has made room

    def _first_frame(self, *_: object) -> None:
        Window.unbind(on_flip=self._first_frame)
        Clock.schedule_once(self._warm_up)

    def _warm_up(self, _: float) -> None:
        """Does the work that would have delayed the first frame."""
        gc.collect()
        gc.freeze()  # what is there now stays, so later collections need not walk it
        gc.enable()
        self.worker.do(lambda: self.session.english.most_similar("word"))
        self.worker.do(lambda: self.session.notebook)  # which migrates, and empties the bin

    def _free_memory(self, _: float) -> None:
        if self._has_garbage:
            self._has_garbage = False
            gc.collect()
        memory.trim()

    def _save(self, seconds: float | None = None) -> None:
        self.root.screen.save()
        self.worker.do(self.session.save)
        self.worker.finish(seconds)

    def _reveal_input(self, _: float) -> None:
        widget = self._input
        while widget and widget.parent is not Window:
            if isinstance(widget, Scroller) and widget.viewport_size[1] > widget.height:
                widget.scroll_to(self._input, padding=0, animate=False)
            widget = widget.parent

    def _measure_keyboard(self, _: float) -> None:
        covered = android.keyboard_height(Window.height) if self._input else 0
        if self.keyboard and not covered:  # the user has put it away
            self.stop_typing()
        self.keyboard = covered

    def _resized(self, *_: object) -> None:
        self.wide = Window.width > Window.height and Window.width >= dp(480)
        self.on_keyboard()

    def _key(self, _: object, key: int, *rest: Any) -> bool:
        return key == _BACK and self.root.back()

    def _post(self, call: Callable[[], None]) -> None:
        def run(_: float) -> None:
            call()
            self._idle.cancel()
            self._idle()
            while self.session.folder.notices:
                self.alert("A file needs your attention", self.session.folder.notices.pop(0))

        Clock.schedule_once(run)
