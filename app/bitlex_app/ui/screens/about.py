"""About: the version and the licences."""

from kivy.properties import ListProperty

from bitlex_app.logic import about
from bitlex_app.ui.screens import Screen


class AboutScreen(Screen):
    licences = ListProperty()

    def refresh(self) -> None:
        self.ask(lambda: about.licences(self.session), self.shows("licences"))
