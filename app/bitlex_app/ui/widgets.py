"""The parts that every screen is made of. widgets.kv gives them their looks."""

from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic
from typing import Any, ClassVar

from kivy.clock import Clock
from kivy.factory import Factory
from kivy.metrics import dp
from kivy.properties import (
    BooleanProperty,
    ListProperty,
    NumericProperty,
    ObjectProperty,
    StringProperty,
)
from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.modalview import ModalView
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget
from kivy.vector import Vector

from bitlex_app.ui.text.label import Text
from bitlex_app.ui.theme import theme

Choices = Mapping[str, Callable[[], object] | None]

_DOUBLE_TAP = 0.35  # seconds


class Tappable(ButtonBehavior):
    """Anything that can be tapped. It is at least 48 dp each way.

    The second half of a double tap is dropped, as it would land on whatever the first brought up.
    """

    repeats = BooleanProperty(False)  # it takes every tap
    danger = BooleanProperty(False)  # it deletes or overwrites something

    _last_tap: ClassVar[tuple[float, Any]] = (0, (0, 0))  # when, and where in the window

    def on_touch_down(self, touch: Any) -> Any:
        when, where = self._last_tap
        if self.collide_point(*touch.pos) and not self.repeats and not touch.is_mouse_scrolling:
            near = Vector(self.to_window(*touch.pos)).distance(where) < dp(24)
            if near and monotonic() - when < _DOUBLE_TAP:
                return True
        return super().on_touch_down(touch)

    def on_release(self) -> None:
        Pressable._last_tap = (monotonic(), self._pressed_at)

    def on_press(self) -> None:
        self._pressed_at = self.to_window(*self.last_touch.pos)


class Pressable(Tappable, BoxLayout):
    text = StringProperty()


class Tile(Pressable):
    """A row of a list, on a card of its own."""


class IconButton(Pressable):
    """Its `text` names the icon."""

    lit = BooleanProperty(False)


class Pill(Tappable, Text):
    strong = BooleanProperty(False)
    icon = StringProperty()
    inset = NumericProperty("5dp")  # the margin above and below its shape, which takes taps too
    widest = NumericProperty("260dp")

    def on_icon(self, *_: object) -> None:
        """Most pills have none, and are the cheaper for it."""
        if not self.children:
            self.add_widget(Factory.PillIcon())


class Chips(Widget):
    """Pills to choose from, in as many rows as they need, or as many of them as fit in `rows`."""

    __events__ = ("on_pick",)

    choices = ListProperty()
    chosen = ListProperty()
    height: float
    rows = NumericProperty(0)
    widest = NumericProperty(0)  # of a pill, if less than a row

    def __init__(self, **options: Any) -> None:
        self._pills: list[Pill] = []  # kept, because choices change with every keystroke
        super().__init__(**options)
        refill = Clock.create_trigger(self._fill, -1)
        self.bind(choices=refill, chosen=refill, size=refill, pos=refill, rows=refill)
        theme.bind(sp=refill)
        refill()

    def on_pick(self, choice: str) -> None:
        pass

    def drop_spares(self) -> None:
        self._pills = [pill for pill in self._pills if pill.parent]

    def _fill(self, _: float) -> None:
        self.clear_widgets(self._pills)
        x, row = 0.0, 1
        for place, choice in enumerate(self.choices):
            if place == len(self._pills):
                self._pills.append(Pill(on_release=lambda p: self.dispatch("on_pick", p.text)))
            pill = self._pills[place]
            pill.text, pill.strong = choice, choice in self.chosen
            pill.widest = self.widest or self.width
            pill.texture_update()  # which settles its width
            if x and x + pill.width > self.width:
                if row == self.rows:
                    break
                x, row = 0, row + 1
            pill.pos = self.x + x, self.y + self.height - row * pill.height
            x += pill.width + dp(8)
            self.add_widget(pill)
        self.height = dp(48) * (self.rows or row * bool(self.choices))


class Column(BoxLayout):
    """A column is as tall as its children."""


class Each(Column):
    """A column with one `view` for each dict of properties in `items`."""

    view = StringProperty()
    items = ListProperty()

    def __init__(self, **options: Any) -> None:
        self._views: list[Widget] = []  # kept, as pills are
        super().__init__(**options)

    def on_items(self, _: object, items: list[dict[str, Any]]) -> None:
        self._views += [Factory.get(self.view)() for _ in items[len(self._views) :]]
        for view, properties in zip(self._views, items, strict=False):
            for name, value in properties.items():
                setattr(view, name, value)
            if not view.parent:
                self.add_widget(view)
        for view in self._views[len(items) :]:
            self.remove_widget(view)

    def drop_spares(self) -> None:
        del self._views[len(self.items) :]


class Field(BoxLayout):
    """One line to type in, with a button that clears it."""

    __events__ = ("on_begin", "on_enter")

    text = StringProperty()
    hint = StringProperty()
    clearable = BooleanProperty(True)
    stays = BooleanProperty(False)  # in focus after Enter

    def on_begin(self) -> None:
        """The field has taken the focus."""

    def on_enter(self) -> None:
        pass

    def focus(self, touch: object = None) -> None:
        """`touch` is the tap that asks for it, which would otherwise take the focus away again."""
        if touch:
            FocusBehavior.ignored_touch.append(touch)
        self.ids.input.focus = True


class Scroller(ScrollView):
    """It scrolls only when it must, so that touches otherwise reach its content at once."""

    def on_touch_down(self, touch: Any) -> Any:
        if self.children and self.children[0].height <= self.height:
            return self.collide_point(*touch.pos) and self.simulate_touch_down(touch)
        return super().on_touch_down(touch)


class When(BoxLayout):
    """Its one child is there only while `shown`."""

    shown = BooleanProperty(True)
    child = ObjectProperty(allownone=True)

    def add_widget(self, widget: Widget) -> None:
        self.child = widget
        self.on_shown(self, self.shown)

    def on_shown(self, _: object, shown: bool) -> None:
        self.clear_widgets()
        if shown and self.child:
            super().add_widget(self.child)


class Sheet(ModalView):
    """A message or a choice, which rises over the screen."""

    title = StringProperty()
    body = StringProperty()

    def offer(self, choices: Choices, chosen: str = "", danger: str = "") -> None:
        """Opens with a row for each choice. One with no action only closes the sheet.

        `chosen` names the choice that stands, and `danger` one that deletes or overwrites.
        """
        for text, action in choices.items():
            row = SheetRow(text=text, chosen=text == chosen, danger=text == danger)
            row.bind(on_release=partial(self._choose, action))
            self.ids.rows.add_widget(row)
        self.open(animation=False)

    def _choose(self, action: Callable[[], object] | None, _: object) -> None:
        self.dismiss(animation=False)
        if action:
            action()


class SheetRow(Pressable):
    chosen = BooleanProperty(False)
