"""Words: neighbours to follow, and analogies."""

from typing import Any

from kivy.properties import NumericProperty, ObjectProperty

from bitlex_app.logic import words
from bitlex_app.ui.screens import Screen, load_layout
from bitlex_app.ui.widgets import Pressable


class WordRow(Pressable):
    similarity = NumericProperty(0)
    bits = ObjectProperty(b"")
    tapped = ObjectProperty()


def _rows(answer: words.Answer, tapped: object) -> list[dict[str, Any]]:
    return [
        {"text": word, "similarity": similarity, "bits": bits, "tapped": tapped}
        for word, similarity, bits in answer.words
    ]


class WordsScreen(Screen):
    answer = ObjectProperty(words.Answer(), rebind=True)

    def __init__(self) -> None:
        self._trail: list[str] = []  # what was in the field before each word that was followed
        super().__init__()

    def refresh(self) -> None:
        typed = self.ids.field.text
        self.worker.ask(self, lambda: words.neighbours(self.session.table, typed), self._show)

    def follow(self, word: str) -> None:
        if word != self.ids.field.text:
            self._trail.append(self.ids.field.text)
            self.ids.field.text = word

    def back(self) -> bool:
        if not self._trail:
            return False
        self.ids.field.text = self._trail.pop()
        return True

    def act(self) -> None:
        self.app.root.open(AnalogyScreen(self))

    def _show(self, answer: words.Answer) -> None:
        self.answer = answer
        self.ids.rows.show(_rows(answer, self.follow))


class AnalogyScreen(Screen):
    answer = ObjectProperty(words.Answer(), rebind=True)

    def __init__(self, opener: WordsScreen) -> None:
        super().__init__()
        self._opener = opener
        self._examples = {f"{a} : {b}, {c} : ?": (a, b, c) for a, b, c in words.ANALOGIES}
        self.ids.examples.choices = list(self._examples)

    def refresh(self) -> None:
        a, b, c = (self.ids[name].text for name in "abc")
        self.worker.ask(
            AnalogyScreen, lambda: words.analogy(self.session.table, a, b, c), self._show
        )

    def fill(self, example: str) -> None:
        for name, word in zip("abc", self._examples[example], strict=True):
            self.ids[name].text = word

    def _follow(self, word: str) -> None:
        self._opener.follow(word)
        self.app.root.back()

    def _show(self, answer: words.Answer) -> None:
        self.answer = answer
        self.ids.rows.show(_rows(answer, self._follow))


load_layout(__file__)
