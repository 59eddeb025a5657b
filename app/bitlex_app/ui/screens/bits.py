"""Bits: a word's neighbours, each with its code."""

from kivy.properties import NumericProperty, ObjectProperty

from bitlex_app.logic import bits
from bitlex_app.ui import rows  # noqa: F401  the layout names its widgets
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Pressable


class WordRow(Pressable):
    similarity = NumericProperty(0)
    bits = ObjectProperty(b"")


class WordList(Screen):
    answer = ObjectProperty(bits.Answer(), rebind=True)

    def show(self, answer: bits.Answer) -> None:
        self.answer = answer
        data = [
            {"text": word, "similarity": similarity, "bits": marks}
            for word, similarity, marks in answer.words
        ]
        self.ids.rows.show(data)

    def follow(self, word: str) -> None:
        """Shows the neighbours of a word that was tapped."""
        self.app.root.open(screen := BitsScreen())
        screen.follow(word)


class BitsScreen(WordList):
    def refresh(self) -> None:
        text = self.ids.field.text
        self.ask(lambda: bits.neighbours(self.session.base, text), self.show)

    def follow(self, word: str) -> None:
        self.ids.field.text = word
