"""What the user has taught Ask, which can be forgotten."""

from functools import partial

from kivy.properties import ObjectProperty

from bitlex_app.logic.ask.corrections import Correction
from bitlex_app.logic.ask.jobs import JOBS
from bitlex_app.ui import rows  # noqa: F401  the layout names its widgets
from bitlex_app.ui.screens import Screen


class CorrectionsScreen(Screen):
    corrections = ObjectProperty(None)  # None until they have been read

    def refresh(self) -> None:
        self.ask(lambda: [*self.session.corrections.kept.values()], self._show)

    def act(self) -> None:
        self.forget(self.corrections)

    def forget(self, some: list[Correction]) -> None:
        corrections = self.session.corrections
        self.change(partial(corrections.forget, some))
        self.app.root.show_message(
            "Forgotten", partial(self.change, partial(corrections.add, *some))
        )

    def _show(self, corrections: list[Correction]) -> None:
        self.corrections = corrections
        data = [
            {"text": each.text, "job": JOBS[each.job].name, "forget": partial(self.forget, [each])}
            for each in reversed(corrections)
        ]
        self.ids.rows.show(data, from_top=False)
