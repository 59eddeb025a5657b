"""The frame around the screens: title, tabs, back stack and snackbar."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.properties import ListProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from bitlex_app.ui.screens import Screen

TABS = ("Words", "Notes", "Compare", "Classify", "Settings")
WORKING = "Working…"


class Bar(BoxLayout):
    """A bar lets no touch through to what is beneath it."""

    def on_touch_down(self, touch: Any) -> Any:
        return super().on_touch_down(touch) or self.collide_point(*touch.pos)


class Shell(BoxLayout):
    tab = StringProperty()
    stack = ListProperty()  # the tab's screen, then those opened from it
    screen = ObjectProperty(rebind=True)  # the last of them
    message = StringProperty()
    offer = StringProperty()  # the button beside the message

    def __init__(self, **options: Any) -> None:
        self.screen = Screen()
        super().__init__(**options)
        self._undo: Callable[[], object] | None = None
        self._tabs: dict[str, Screen] = {}
        self._expiry = Clock.create_trigger(lambda _: self.show_message(""))

    def go(self, tab: str) -> None:
        if tab not in self._tabs:  # built on the first visit, so that the app starts sooner
            module = import_module(f"bitlex_app.ui.screens.{tab.lower()}")
            self._tabs[tab] = getattr(module, f"{tab}Screen")()
        if self.message != WORKING:
            self.show_message("")
        self.tab = tab
        self._show([self._tabs[tab]])

    def open(self, screen: Screen) -> None:
        self._show([*self.stack, screen])

    def close(self, screen: Screen) -> None:
        if screen is self.screen and len(self.stack) > 1:
            self._show(self.stack[:-1])

    def back(self) -> bool:
        """Goes one step back. Returns False if there is none, so that the system takes over."""
        if self.screen.back():
            return True
        if len(self.stack) > 1:
            self.close(self.screen)
            return True
        if self.tab != TABS[0]:
            self.go(TABS[0])
            return True
        return False

    def show_message(
        self, message: str, undo: Callable[[], object] | None = None, offer: str = "Undo"
    ) -> None:
        self.message, self._undo, self.offer = message, undo, offer if undo else "OK"
        self._expiry.cancel()
        if message and message != WORKING:
            self._expiry.timeout = 8 if undo else 4
            self._expiry()

    def run_action(self) -> None:
        """Runs the snackbar's action. The bar stays, so that a slow second tap lands on no note."""
        undo = self._undo
        self.show_message({"Undo": "Undone", "Redo": "Redone"}.get(self.offer, ""))
        if undo:
            undo()

    def _show(self, stack: list[Screen]) -> None:
        App.get_running_app().stop_typing()
        self.screen.leave()
        self.stack, self.screen = stack, stack[-1]
        self.ids.tools.clear_widgets()
        if self.screen.tools:
            self.ids.tools.add_widget(self.screen.tools)
        self.ids.body.clear_widgets()
        self.ids.body.add_widget(self.screen)
        self.screen.refresh()
