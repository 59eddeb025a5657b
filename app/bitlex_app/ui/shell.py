"""The frame around the screens: title, tabs, back stack and snackbar."""

from collections.abc import Callable
from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.properties import ListProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from bitlex_app.ui.screens import Screen, new_screen
from bitlex_app.ui.widgets import Chips, Each, Pressable

TABS = ("Ask", "Notes", "Words", "Lab", "Settings")
WORKING = "Working…"


class Tab(Pressable):
    """Its `text` names the tab, and in lower case its icon and its screen's module."""


class Tabs(BoxLayout):
    def on_kv_post(self, _: object) -> None:
        for tab in TABS:
            self.add_widget(Tab(text=tab))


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
        screen = self._tabs.get(tab) or new_screen(tab)  # only now, so that the app starts sooner
        if screen.kept:
            self._tabs[tab] = screen
        if self.message != WORKING:
            self.show_message("")
        self.tab = tab
        self._show([screen])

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
        if self.stack and self.screen not in stack:
            for widget in self.screen.walk(restrict=True):
                if isinstance(widget, Chips | Each):
                    widget.drop_spares()
            App.get_running_app().screen_closed()
        self.stack, self.screen = stack, stack[-1]
        self.ids.tools.clear_widgets()
        if self.screen.tools:
            self.ids.tools.add_widget(self.screen.tools)
        self.ids.body.clear_widgets()
        self.ids.body.add_widget(self.screen)
        self.screen.refresh()
