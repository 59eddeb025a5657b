"""Ask: a field for any request, under the answers of this run of the app."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, ListProperty, NumericProperty

from bitlex_app.ui.screens import Screen, new_screen
from bitlex_app.ui.text.input import Input

if TYPE_CHECKING:  # imported with the first answer, so that the app starts sooner
    from bitlex_app.logic.ask.answers import Answer, Assistant

_CARDS = 4  # that are kept in view, since each takes about half a megabyte
# The jobs whose examples are offered.
_ICONS = {
    "note": "notes",
    "add": "checklist",
    "remind": "calendar",
    "due": "done",
    "find": "search",
}
_ICONS |= {"define": "words", "translate": "translate", "describe": "ask"}


class RequestInput(Input):
    """It takes any number of lines from the clipboard, but Enter sends them."""

    def insert_text(self, substring: str, from_undo: bool = False) -> Any:
        if substring == "\n":
            return self.dispatch("on_text_validate")
        return super().insert_text(substring, from_undo)


class AskScreen(Screen):
    answers = ListProperty()
    shown = NumericProperty(_CARDS)  # the latest of them
    has_corrections = BooleanProperty(False)
    icons = _ICONS

    def __init__(self) -> None:
        self._revising: set[Answer] = set()
        self._revealed: Answer | None = None
        super().__init__()

    @cached_property
    def assistant(self) -> "Assistant":
        from bitlex_app.logic.ask.answers import Assistant

        return Assistant(self.session)

    def refresh(self) -> None:
        self.ask(lambda: bool(self.session.corrections.kept), self.shows("has_corrections"))

    def prepare(self) -> None:
        """Opens the model while the user types."""
        self.worker.do(lambda: self.session.reader)

    def submit(self) -> None:
        if (text := self.ids.input.text).strip():
            self.ids.input.text = ""
            if self.app.keyboard:  # which would hide the answer
                self.app.stop_typing()
            self.send(text)

    def send(self, text: str) -> None:
        assistant = self.assistant
        self.change(lambda: assistant.ask(text), self._show)

    def revise(self, old: "Answer", job: Callable[[], "Answer"]) -> None:
        """Replaces an answer. Meanwhile its buttons do nothing, so that nothing is done twice."""

        def show(new: "Answer") -> None:
            self.answers[self.answers.index(old)] = new
            self._reveal(new)

        if old in self.answers and old not in self._revising:
            self._revising.add(old)
            self.change(job, show)
            self.worker.do(lambda: old, self._revising.discard)  # whether or not that failed

    def show_earlier(self) -> None:
        self.shown += _CARDS

    def keep_in_view(self) -> None:
        """The keyboard has come or gone, which on a phone may be after the answer."""
        if self._revealed:
            self._reveal(self._revealed)

    def open_corrections(self) -> None:
        self.app.root.open(new_screen("Corrections"))

    def leave(self) -> None:
        if self.app.root.tab not in (self.title, "Words"):  # the other tabs get its memory
            self.worker.do(self.session.close_dictionary)

    def _show(self, answers: list["Answer"]) -> None:
        import_module("bitlex_app.ui.screens.answer")  # the layout names its card
        self.shown = _CARDS * (1 + (len(answers) > _CARDS))
        self.answers.extend(answers)
        self._reveal(answers[-self.shown :][0])

    def _reveal(self, answer: "Answer") -> None:
        """Scrolls as far down as leaves the top of its card in view, once that is laid out."""
        self._revealed = answer

        def scroll(_: float) -> None:
            scroller = self.ids.scroller
            hidden = scroller.viewport_size[1] - scroller.height
            for card in self.ids.cards.children:
                if card.answer is answer and hidden > 0:
                    scroller.effect_y.velocity = 0
                    scroller.scroll_y = min(max(card.top - scroller.height, 0) / hidden, 1)

        Clock.schedule_once(lambda _: Clock.schedule_once(scroll))
