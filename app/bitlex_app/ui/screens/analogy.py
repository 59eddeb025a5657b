"""Analogy: a is to b as c is to what?"""

from kivy.properties import DictProperty

from bitlex_app.logic import bits
from bitlex_app.ui.screens.bits import WordList


class AnalogyScreen(WordList):
    examples = DictProperty({f"{a} : {b}, {c} : ?": (a, b, c) for a, b, c in bits.ANALOGIES})

    def refresh(self) -> None:
        a, b, c = (self.ids[name].text for name in "abc")
        self.ask(lambda: bits.analogy(self.session.table, a, b, c), self.show)
