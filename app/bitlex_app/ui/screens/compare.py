"""Compare: two words or texts."""

from kivy.properties import DictProperty, ObjectProperty

from bitlex_app.logic import bits
from bitlex_app.ui.screens import Screen


class CompareScreen(Screen):
    result = ObjectProperty(bits.Comparison(), rebind=True)
    examples = DictProperty({" · ".join(pair): pair for pair in bits.PAIRS})

    def refresh(self) -> None:
        a, b = self.ids.a.text, self.ids.b.text
        self.ask(lambda: bits.compare(self.session.table, a, b), self.shows("result"))
