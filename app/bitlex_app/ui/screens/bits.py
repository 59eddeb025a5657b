"""A word's neighbours with their bits, and analogies."""

from collections.abc import Callable

from kivy.properties import DictProperty, NumericProperty, ObjectProperty

from bitlex_app.logic import bits
from bitlex_app.ui import rows  # noqa: F401  the layout names its widgets
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Pressable


class WordRow(Pressable):
    similarity = NumericProperty(0)
    bits = ObjectProperty(b"")
    tapped = ObjectProperty()


class _WordList(Screen):
    """A tap on a word goes back to the dictionary, and has it `follow` that word."""

    answer = ObjectProperty(bits.Answer(), rebind=True)

    def __init__(self, follow: Callable[[str], None]) -> None:
        self._follow = follow
        super().__init__()

    def _tapped(self, word: str) -> None:
        self.app.root.back()
        self._follow(word)

    def _show(self, answer: bits.Answer) -> None:
        self.answer = answer
        data = [
            {"text": word, "similarity": similarity, "bits": marks, "tapped": self._tapped}
            for word, similarity, marks in answer.words
        ]
        self.ids.rows.show(data)


class BitsScreen(_WordList):
    def __init__(self, follow: Callable[[str], None], word: str) -> None:
        self._word = word
        super().__init__(follow)

    def refresh(self) -> None:
        self.ask(lambda: bits.neighbours(self.session.base, self._word), self._show)


class AnalogyScreen(_WordList):
    examples = DictProperty({f"{a} : {b}, {c} : ?": (a, b, c) for a, b, c in bits.ANALOGIES})

    def refresh(self) -> None:
        a, b, c = (self.ids[name].text for name in "abc")
        self.ask(lambda: bits.analogy(self.session.table, a, b, c), self._show)
