"""Settings: the appearance, the languages, and the user's files."""

from dataclasses import replace
from functools import partial

from kivy.properties import ObjectProperty

from bitlex_app.logic.files import backup, importing
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.settings import LANGUAGE_NAMES, Settings
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.about import AboutScreen
from bitlex_app.ui.screens.files import pick_documents


class SettingsScreen(Screen):
    settings = ObjectProperty(Settings(), rebind=True)
    kept = False

    def refresh(self) -> None:
        self.ask(lambda: self.session.settings, self.shows("settings"))

    def choose_appearance(self, **choice: str) -> None:
        self.settings = chosen = replace(self.settings, **choice)
        self.app.apply_appearance(chosen)
        self.change(partial(self.session.choose_appearance, chosen.theme, chosen.text_size))

    def switch_language(self, name: str) -> None:
        code = next(code for code, own in LANGUAGE_NAMES.items() if own == name)
        self.change(partial(self.session.switch_language, code))

    def import_files(self) -> None:
        def picked(documents: list[Document]) -> None:
            self.app.transfer(partial(importing.receive, self.session, documents))

        pick_documents("Import", picked)

    def export(self) -> None:
        def picked(documents: list[Document]) -> None:
            self.app.transfer(partial(backup.export, self.session, documents[0]))

        pick_documents("Export", picked, backup.NAME)

    def open_about(self) -> None:
        self.app.root.open(AboutScreen())
