"""Compare: two words or texts."""

from kivy.properties import ObjectProperty

from bitlex_app.logic import bits
from bitlex_app.ui.screens import Screen, load_layout


class CompareScreen(Screen):
    result = ObjectProperty(bits.Comparison(), rebind=True)

    def __init__(self) -> None:
        super().__init__()
        self._examples = {" · ".join(pair): pair for pair in bits.PAIRS}
        self.ids.examples.choices = list(self._examples)

    def refresh(self) -> None:
        a, b = self.ids.a.text, self.ids.b.text
        self.worker.ask(self, lambda: bits.compare(self.session.table, a, b), self.shows("result"))

    def fill(self, example: str) -> None:
        self.ids.a.text, self.ids.b.text = self._examples[example]


load_layout(__file__)
