"""Classify: a model's answer and its reasons; and teaching labels of one's own."""

from functools import partial

from kivy.properties import BooleanProperty, ObjectProperty
from kivy.uix.boxlayout import BoxLayout

import bitlex
from bitlex_app.logic import classify
from bitlex_app.logic.settings import Settings
from bitlex_app.logic.wording import quoted
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.teach import TeachScreen, relabel


class LabelBar(BoxLayout):
    prediction = ObjectProperty(None, allownone=True, rebind=True)
    applies = BooleanProperty(False)


class ClassifyScreen(Screen):
    settings = ObjectProperty(Settings(), rebind=True)
    result = ObjectProperty(None, allownone=True, rebind=True)  # None without a model to ask

    def refresh(self) -> None:
        text = self.ids.field.text

        def query() -> tuple[classify.Result | None, Settings]:
            model = self.session.classifier()
            result = None if model is None else classify.predict(model, self.session.table, text)
            return result, self.session.settings

        self.ask(query, lambda found: self._show(*found))

    def leave(self) -> None:
        self.worker.do(self.session.close_classifier)

    def act(self) -> None:
        self.app.root.open(TeachScreen())

    def pick_model(self) -> None:
        self.pick("Model", self.session.models, self.settings.model, self.session.choose_model)

    def pick_backend(self) -> None:
        choose = partial(self.session.choose_model, self.settings.model)
        self.pick("Back end", bitlex.installed_backends, self.settings.backend, choose)

    def correct(self, label: str) -> None:
        relabel(self, self.ids.field.text, label, f"Learnt as {quoted(label)}")

    def _show(self, result: classify.Result | None, settings: Settings) -> None:
        self.result, self.settings = result, settings
