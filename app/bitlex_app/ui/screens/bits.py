"""A word's neighbours with their bits, and analogies."""

from collections.abc import Callable

from kivy.properties import NumericProperty, ObjectProperty

from bitlex_app.logic import bits
from bitlex_app.ui import rows  # noqa: F401  the layout names its widgets
from bitlex_app.ui.screens import Screen, load_layout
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
        self.ids.rows.show(
            [
                {"text": word, "similarity": similarity, "bits": marks, "tapped": self._tapped}
                for word, similarity, marks in answer.words
            ]
        )


class BitsScreen(_WordList):
    def __init__(self, follow: Callable[[str], None], word: str) -> None:
        self._word = word
        super().__init__(follow)

    def refresh(self) -> None:
        self.worker.ask(
            _WordList, lambda: bits.neighbours(self.session.base, self._word), self._show
        )


class AnalogyScreen(_WordList):
    def __init__(self, follow: Callable[[str], None]) -> None:
        super().__init__(follow)
        self._examples = {f"{a} : {b}, {c} : ?": (a, b, c) for a, b, c in bits.ANALOGIES}
        self.ids.examples.choices = list(self._examples)

    def refresh(self) -> None:
        a, b, c = (self.ids[name].text for name in "abc")
        self.worker.ask(_WordList, lambda: bits.analogy(self.session.table, a, b, c), self._show)

    def fill(self, example: str) -> None:
        for name, word in zip("abc", self._examples[example], strict=True):
            self.ids[name].text = word


load_layout(__file__)
