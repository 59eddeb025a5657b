"""About: the benchmark, what is loaded, and the licences."""

from functools import partial

from kivy.core.clipboard import Clipboard
from kivy.properties import BooleanProperty, ObjectProperty

from bitlex_app.logic import about
from bitlex_app.logic.files import importing
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.settings import Settings
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.files import pick_documents
from bitlex_app.ui.widgets import Sheet


class AboutScreen(Screen):
    facts = ObjectProperty(about.Facts(Settings(), [], [], []), rebind=True)
    timings = ObjectProperty(about.Timings([], [], ""), rebind=True)
    running = BooleanProperty(False)

    def refresh(self) -> None:
        self.ask(lambda: about.facts(self.session), self.shows("facts"))

    def run_benchmark(self, graph: Document | None = None) -> None:
        self.running, background = True, self.app.background
        background.do(partial(about.benchmark, self.session, graph), self.shows("timings"))
        background.do(lambda: False, self.shows("running"))  # whether or not that failed

    def time_graph(self) -> None:
        pick_documents("Time a graph", lambda found: self.run_benchmark(found[0]), folders=False)

    def copy(self) -> None:
        Clipboard.copy(self.timings.report)
        self.app.root.show_message("Copied the full result")

    def pick_table(self) -> None:
        chosen = self.facts.settings.table
        self.pick("Table", self.session.tables, chosen, self.session.choose_table)

    def remove(self) -> None:
        def discard(kind: str, name: str) -> None:
            job = partial(importing.discard, self.session, kind, name)
            self.change(job, self.app.root.show_message)

        choices = {f"{n} ({kind})": partial(discard, kind, n) for kind, n in self.facts.imported}
        Sheet(title="Remove which?", body="Only the app's copy goes.").offer(choices)
