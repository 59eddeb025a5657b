"""One module for each tab or the like, with its layout in the .kv file of the same name."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar

from kivy.app import App
from kivy.clock import Clock
from kivy.lang import Builder
from kivy.properties import BooleanProperty, NumericProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from bitlex_app.ui.widgets import Sheet

T = TypeVar("T")


@cache
def _load_layout(module_file: str) -> None:
    Builder.load_file(str(Path(module_file).with_suffix(".kv")))


class Screen(BoxLayout):
    title = StringProperty()
    action = StringProperty()  # the button at the bottom right, which calls `act`
    action_icon = StringProperty()
    action_danger = BooleanProperty(False)
    floats = BooleanProperty(False)  # that button lies over the screen, and not below it
    footer = NumericProperty(0)  # the height of its own controls there, which no message may cover
    kept = True  # a tab's screen stays in memory, with what was typed, while another is in view

    def __init_subclass__(cls) -> None:
        _load_layout(getfile(cls))

    def __init__(self, **options: Any) -> None:
        self.app = App.get_running_app()
        self.session, self.worker = self.app.session, self.app.worker
        super().__init__(**options)
        self.tools = None  # what the layout names so stands beside the title
        if "tools" in self.ids:
            self.tools = self.ids.tools.__self__
            self.remove_widget(self.tools)

    def refresh(self) -> None:
        """Queries again what the screen shows: on coming into view, and when its input changes."""

    def save(self) -> None:
        """The app is about to pause or stop."""

    def leave(self) -> None:
        """Another screen takes its place."""

    def back(self) -> bool:
        """Handles Back. Returns False if the screen has no step of its own to go back."""
        return False

    def start_typing(self, input: Any) -> None:
        """Focuses a field after the tap that opened the screen, which clears any focus."""
        Clock.schedule_once(lambda _: setattr(input, "focus", bool(self.parent)))

    def shows(self, name: str) -> Callable[[object], None]:
        """Returns a callback that stores its result in one of the screen's properties."""
        return partial(setattr, self, name)

    def ask(self, job: Callable[[], T], done: Callable[[T], object]) -> None:
        """Runs a query on the worker, and cancels the last one from this kind of screen."""
        self.worker.ask(type(self), job, done)

    def change(self, job: Callable[[], T], done: Callable[[T], object] | None = None) -> None:
        """Changes the user's data, then refreshes whichever screen is in view."""
        self.worker.do(job, done)
        self.app.root.screen.refresh()

    def pick(
        self, title: str, names: Callable[[], list[str]], chosen: str, choose: Callable[[str], None]
    ) -> None:
        """Offers a choice. `names` and `choose` run on the worker."""

        def offer(found: list[str]) -> None:
            choices = {name: partial(self.change, partial(choose, name)) for name in found}
            Sheet(title=title).offer(choices, chosen)

        self.worker.ask(Sheet, names, offer)


def new_screen(name: str) -> Screen:
    """Imports a screen's module only now, and makes the screen: "Lab" is `lab.LabScreen`."""
    return getattr(import_module(f"{__name__}.{name.lower()}"), f"{name}Screen")()
