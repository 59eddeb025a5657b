"""The colours and the size of text. Layouts name them as `theme.accent`, and follow any change."""

from kivy.event import EventDispatcher
from kivy.properties import ColorProperty, DictProperty, NumericProperty

from bitlex_app.ui.palette import DARK, LIGHT


class Theme(EventDispatcher):
    page = ColorProperty()
    card = ColorProperty()
    line = ColorProperty()
    text = ColorProperty()
    muted = ColorProperty()
    accent = ColorProperty()
    tint = ColorProperty()
    differ = ColorProperty()
    mark = ColorProperty()
    danger = ColorProperty()
    danger_tint = ColorProperty()
    colours = DictProperty()  # all of them by name; it changes last
    sp = NumericProperty(1)  # pixels to a point of text

    def use(self, *, dark: bool) -> None:
        colours = (DARK if dark else LIGHT)._asdict()
        for name, colour in colours.items():
            setattr(self, name, colour)
        self.colours = colours


theme = Theme()
