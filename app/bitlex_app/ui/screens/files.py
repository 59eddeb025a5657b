"""Picks files: with Android's own picker, or on a desktop with a screen of ours."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.app import App
from kivy.clock import mainthread
from kivy.properties import BooleanProperty, ObjectProperty
from kivy.utils import platform

from bitlex_app.logic.files import documents
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.wording import counted, quoted
from bitlex_app.ui import android, rows  # noqa: F401  the layout names the rows
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Pressable, Sheet

Picked = Callable[[list[Document]], None]


def pick_documents(title: str, picked: Picked, save_as: str = "", *, folders: bool = True) -> None:
    """Opens a file picker. With `folders`, a desktop's user may take all the notes in one."""
    app = App.get_running_app()
    if platform == "android":
        with app.showing_errors():
            android.pick(mainthread(picked), save_as)
    else:
        app.root.open(FilesScreen(title, picked, save_as, folders))


class FileRow(Pressable):
    path = ObjectProperty()
    screen = ObjectProperty()


class FilesScreen(Screen):
    folders = BooleanProperty(False)

    def __init__(self, title: str, picked: Picked, save_as: str, folders: bool) -> None:
        self._picked, self._save_as = picked, save_as
        action = "Save" if save_as else "Open"
        super().__init__(title=title, action=action, folders=folders and not save_as)
        self.visit(Path.home())

    def refresh(self) -> None:
        self.ask(partial(documents.browse, self.ids.field.text), self._show)

    def visit(self, path: Path) -> None:
        if documents.is_folder(path):
            self.ids.field.text = f"{str(path).rstrip(os.sep)}{os.sep}{self._save_as}"
        else:
            self.ids.field.text = str(path)
            self.act()

    def act(self) -> None:
        path = documents.typed_path(self.ids.field.text)
        choose = partial(self._choose, [Document.at(path)])
        if documents.is_folder(path):
            self.visit(path)
        elif self._save_as and os.path.lexists(path):
            choices = {"Replace it": choose, "Keep it": None}
            Sheet(title="That file exists", body=path.name).offer(choices, danger="Replace it")
        else:
            choose()

    def take_folder(self) -> None:
        path = documents.typed_path(self.ids.field.text)

        def confirm(found: list[Document]) -> None:
            question = f"Import {counted(len(found), 'file')} from {quoted(path.name)}?"
            choices = {"Import": partial(self._choose, found), "Cancel": None}
            Sheet(body=question).offer(choices) if found else self._choose(found)

        self.worker.ask(Sheet, partial(documents.texts_in, path), confirm)

    def _choose(self, chosen: list[Document]) -> None:
        self.app.root.close(self)
        self._picked(chosen)

    def _show(self, entries: list[tuple[str, Path]]) -> None:
        self.ids.rows.show([{"text": name, "path": path, "screen": self} for name, path in entries])
