"""Models: the table and the classifier in use, and importing others."""

from functools import partial

from kivy.properties import ObjectProperty

from bitlex_app.logic import models
from bitlex_app.logic.files import importing
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.settings import Settings
from bitlex_app.logic.wording import quoted
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.files import pick_documents
from bitlex_app.ui.widgets import Sheet


class ModelsScreen(Screen):
    facts = ObjectProperty(models.Facts(Settings(), [], []), rebind=True)

    def refresh(self) -> None:
        self.ask(lambda: models.facts(self.session), self.shows("facts"))

    def act(self) -> None:
        def picked(documents: list[Document]) -> None:
            self.app.transfer(partial(importing.receive, self.session, documents))

        pick_documents("Import", picked, folders=False)

    def pick_table(self) -> None:
        chosen = self.facts.settings.table
        self.pick("Table", self.session.tables, chosen, self.session.choose_table)

    def remove(self, kind: str, name: str) -> None:
        def discard() -> None:
            job = partial(importing.discard, self.session, kind, name)
            self.change(job, self.app.root.show_message)

        sheet = Sheet(title=f"Remove {quoted(name)}?", body="Only the app's copy goes.")
        sheet.offer({"Keep": None, "Remove": discard}, danger="Remove")
