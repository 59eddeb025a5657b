"""The frame around the screens: title, tabs, the way back, and passing messages."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.properties import ListProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Pressable

TABS = ("Words", "Compare", "Notes", "Classify", "About")


class Tab(Pressable):
    pass


class Shell(BoxLayout):
    tab = StringProperty()
    stack = ListProperty()  # the tab's screen, then those opened from it
    screen = ObjectProperty(rebind=True)  # the last of them
    message = StringProperty()
    undo = ObjectProperty(None, allownone=True)

    def __init__(self, **options: Any) -> None:
        self.screen = Screen()
        super().__init__(**options)
        self._tabs: dict[str, Screen] = {}
        self._expiry = Clock.create_trigger(lambda _: self.say(""))

    def go(self, tab: str) -> None:
        if tab not in self._tabs:  # built on the first visit, so that the app starts sooner
            module = import_module(f"bitlex_app.ui.screens.{tab.lower()}")
            self._tabs[tab] = getattr(module, f"{tab}Screen")()
        self.tab = tab
        self._show([self._tabs[tab]])

    def open(self, screen: Screen) -> None:
        self._show([*self.stack, screen])

    def back(self) -> bool:
        """One step back. False when there is none left, and the system may take over."""
        if self.screen.back():
            return True
        if len(self.stack) > 1:
            self._show(self.stack[:-1])
            return True
        if self.tab != TABS[0]:
            self.go(TABS[0])
            return True
        return False

    def say(self, message: str, undo: Callable[[], object] | None = None) -> None:
        self.message, self.undo = message, undo
        self._expiry.cancel()
        if message:
            self._expiry.timeout = 8 if undo else 4
            self._expiry()

    def take_back(self) -> None:
        undo = self.undo
        self.say("")
        if undo:
            undo()

    def _show(self, stack: list[Screen]) -> None:
        App.get_running_app().stop_typing()
        self.screen.leave()
        self.stack, self.screen = stack, stack[-1]
        self.ids.body.clear_widgets()
        self.ids.body.add_widget(self.screen)
        self.screen.refresh()
