"""Sets, changes or clears a note's due date."""

from kivy.properties import ObjectProperty

from bitlex_app.logic.notes import due
from bitlex_app.logic.notes.notebook import Draft, Status
from bitlex_app.ui.screens import Screen


class DueScreen(Screen):
    status = ObjectProperty(Status(), rebind=True)
    typed = ObjectProperty(None, allownone=True)  # the due date that the field names

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        super().__init__()
        self.worker.do(lambda: due.read("friday at 5"))  # so that the first key waits for no import

    def refresh(self) -> None:
        self.ask(lambda: self.session.notebook.status(self._draft), self.shows("status"))

    def read(self, text: str) -> None:
        self.typed = due.read(text, self.status.due)

    def act(self) -> None:
        if self.typed:
            self.choose(self.typed)

    def choose(self, chosen: due.Due | None) -> None:
        self.worker.do(lambda: self.session.notebook.set_due(self._draft, chosen))
        self.app.root.close(self)
