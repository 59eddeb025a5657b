"""Classify: a model's answer and its reasons; and teaching labels of one's own."""

from functools import partial

from kivy.properties import BooleanProperty, ListProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

import bitlex
from bitlex_app.logic import classify, lessons
from bitlex_app.logic.session import TAUGHT, Settings
from bitlex_app.ui.screens import Screen, load_layout


class LabelBar(BoxLayout):
    prediction = ObjectProperty(None, allownone=True, rebind=True)
    first = BooleanProperty(False)


class ExampleRow(BoxLayout):
    label = StringProperty()
    text = StringProperty()
    screen = ObjectProperty()


class ClassifyScreen(Screen):
    settings = ObjectProperty(Settings(), rebind=True)
    verdict = ObjectProperty(None, allownone=True, rebind=True)  # None without a model to ask

    def refresh(self) -> None:
        text = self.ids.field.text

        def ask() -> tuple[classify.Verdict | None, Settings]:
            model = self.session.classifier()
            verdict = None if model is None else classify.judge(model, self.session.table, text)
            return verdict, self.session.settings

        self.worker.ask(self, ask, lambda found: self._show(*found))

    def act(self) -> None:
        self.app.root.open(TeachScreen())

    def pick_model(self) -> None:
        self.pick("Model", self.session.models, self.settings.model, self.session.choose_model)

    def pick_backend(self) -> None:
        choose = partial(self.session.choose_model, self.settings.model)
        self.pick("Back end", bitlex.installed_backends, self.settings.backend, choose)

    def correct(self, label: str) -> None:
        _relabel(self, self.ids.field.text, label, f"Learnt as “{label}”")

    def _show(self, verdict: classify.Verdict | None, settings: Settings) -> None:
        self.verdict, self.settings = verdict, settings


class TeachScreen(Screen):
    labels = ListProperty()

    def refresh(self) -> None:
        self.worker.ask(TeachScreen, lambda: self.session.lessons.listing(), self._show)

    def add(self) -> None:
        label, text = self.ids.label.text, self.ids.example.text

        def added(_: object) -> None:
            if self.ids.example.text == text:
                self.ids.example.text = ""

        if label.strip() and text.strip():
            self.change(partial(self._teach, {label: [text]}), added)

    def add_examples(self) -> None:
        self.change(partial(self._teach, lessons.EXAMPLES))

    def delete(self, text: str) -> None:
        _relabel(self, text, None, "Example deleted")

    def act(self) -> None:
        self.change(lambda: self.session.choose_model(TAUGHT))
        self.app.root.back()

    def _teach(self, examples: dict[str, list[str]]) -> None:
        self.session.lessons.merge(examples)
        self.session.choose_model(TAUGHT)

    def _show(self, examples: list[tuple[str, str]]) -> None:
        self.labels = list(dict.fromkeys(label for label, _ in examples))
        rows = [{"label": label, "text": text, "screen": self} for label, text in examples]
        self.ids.rows.show(rows, from_top=False)


def _relabel(screen: Screen, text: str, label: str | None, message: str) -> None:
    def relabel(to: str | None) -> str | None:
        return screen.session.lessons.relabel(text, to)

    def offer_undo(before: str | None) -> None:
        screen.app.root.say(message, partial(screen.change, partial(relabel, before)))

    screen.change(partial(relabel, label), offer_undo)


load_layout(__file__)
