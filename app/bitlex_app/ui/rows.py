"""A recycled list whose cost does not grow with its length."""

from collections import defaultdict
from math import ceil
from typing import Any

from kivy.properties import NumericProperty
from kivy.uix.recycleview import RecycleView
from kivy.uix.recycleview.layout import RecycleLayoutManagerBehavior
from kivy.uix.widget import Widget

Viewport = tuple[float, float, float, float]


class Rows(RecycleView):
    """Each dict in `data` sets the properties of one row."""

    __events__ = ("on_near_end",)

    scroll_y: float

    def on_near_end(self) -> None:
        """The last row is about to come into view."""

    def show(self, data: list[dict[str, Any]], *, from_top: bool = True) -> None:
        layout = self.layout_manager
        above = 0 if from_top else (1 - self.scroll_y) * max(layout.height - self.height, 0)
        self.data = data
        layout.height = len(data) * layout.row_height
        self.effect_y.velocity = 0
        self.scroll_y = min(max(1 - above / max(layout.height - self.height, 1), 0), 1)


class EqualRows(RecycleLayoutManagerBehavior, Widget):
    """Kivy's own layouts measure every row on each change. Rows of one height need no measuring."""

    row_height = NumericProperty(1)

    def on_row_height(self, *_: object) -> None:
        if self.recycleview:
            self.recycleview.refresh_from_data()

    def compute_sizes_from_data(self, data: list[Any], flags: object) -> None:
        self.clear_layout()
        self.height = len(data) * self.row_height

    def compute_visible_views(self, data: list[Any], viewport: Viewport) -> range:
        _, bottom, _, height = viewport
        first = int((self.height - bottom - height) // self.row_height)
        return range(max(first, 0), min(ceil((self.height - bottom) / self.row_height), len(data)))

    def set_visible_views(self, indices: range, data: list[Any], viewport: Viewport) -> None:
        adapter = self.recycleview.view_adapter
        adapter.set_visible_views(indices, data, defaultdict(lambda: {"viewclass": self.viewclass}))
        for view in set(self.children).difference(adapter.views.values()):
            self.remove_widget(view)
        for index, view in adapter.views.items():
            view.size = self.recycleview.width, self.row_height
            view.pos = 0, self.height - (index + 1) * self.row_height
            if view.parent is not self:
                if view.parent:  # Kivy shares spare rows between lists
                    view.parent.remove_widget(view)
                self.add_widget(view)
        if indices and indices.stop >= len(data) - 1:
            self.recycleview.dispatch("on_near_end")
