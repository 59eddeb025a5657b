"""Benchmark: speed and memory on this device."""

from functools import partial

from kivy.core.clipboard import Clipboard
from kivy.properties import BooleanProperty, ObjectProperty

from bitlex_app.logic import models
from bitlex_app.logic.files.documents import Document
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.files import pick_documents


class BenchmarkScreen(Screen):
    timings = ObjectProperty(models.Timings([], [], ""), rebind=True)
    running = BooleanProperty(False)

    def act(self, graph: Document | None = None) -> None:
        if not self.running:
            self.running, background = True, self.app.background
            background.do(partial(models.benchmark, self.session, graph), self.shows("timings"))
            background.do(lambda: False, self.shows("running"))  # whether or not that failed

    def time_graph(self) -> None:
        pick_documents("Time a graph", lambda found: self.act(found[0]), folders=False)

    def copy(self) -> None:
        Clipboard.copy(self.timings.report)
        self.app.root.show_message("Copied the full result")
