"""A recycled list whose cost does not grow with its length."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from kivy.properties import NumericProperty
from kivy.uix.recycleview import RecycleView
from kivy.uix.recycleview.layout import RecycleLayoutManagerBehavior
from kivy.uix.widget import Widget

Viewport = tuple[float, float, float, float]


class Rows(RecycleView):
    """Each dict in `data` sets the properties of one row."""

    __events__ = ("on_near_end",)

    footer = NumericProperty(0)  # the space below the last row, for a floating button
    scroll_y: float

    def on_near_end(self) -> None:
        """The last row is about to come into view."""

    def show(self, data: list[dict[str, Any]], *, from_top: bool = True) -> None:
        layout = self.layout_manager
        above = 0 if from_top else (1 - self.scroll_y) * max(layout.height - self.height, 0)
        self.data = data
        layout.measure(data)
        self._scroll(above)

    def reveal(self, index: int) -> None:
        """Scrolls so that a row is the lowest in view, as far as it can be."""
        edges = self.layout_manager.edges
        self._scroll(edges[min(index + 1, len(edges) - 1)] - self.height)

    def _scroll(self, above: float) -> None:
        self.effect_y.velocity = 0
        hidden = max(self.layout_manager.height - self.height, 1)
        self.scroll_y = min(max(1 - above / hidden, 0), 1)


class EqualRows(RecycleLayoutManagerBehavior, Widget):
    """Kivy's own layouts measure every row on each change. Rows of one height need no measuring."""

    row_height = NumericProperty(1)
    edges: Sequence[int] = (0,)  # from the top: where each row starts, and where the last ends

    def on_row_height(self, *_: object) -> None:
        if self.recycleview:
            self.recycleview.refresh_from_data()

    def compute_sizes_from_data(self, data: list[Any], flags: object) -> None:
        self.clear_layout()
        self.measure(data)

    def measure(self, data: list[Any]) -> None:
        self.edges = self._edges(data)
        self.height = self.edges[-1] + self.recycleview.footer

    def _edges(self, data: list[Any]) -> Sequence[int]:
        return range(0, (len(data) + 1) * self.row_height, self.row_height)

    def compute_visible_views(self, data: list[Any], viewport: Viewport) -> range:
        _, bottom, _, height = viewport
        first = bisect_right(self.edges, self.height - bottom - height) - 1
        return range(max(first, 0), min(bisect_left(self.edges, self.height - bottom), len(data)))

    def set_visible_views(self, indices: range, data: list[Any], viewport: Viewport) -> None:
        adapter = self.recycleview.view_adapter
        adapter.set_visible_views(indices, data, defaultdict(lambda: {"viewclass": self.viewclass}))
        for view in set(self.children).difference(adapter.views.values()):
            self.remove_widget(view)
        for index, view in adapter.views.items():
            view.size = self.recycleview.width, self.edges[index + 1] - self.edges[index]
            view.pos = 0, self.height - self.edges[index + 1]
            if view.parent is not self:
                if view.parent:  # Kivy shares spare rows between lists
                    view.parent.remove_widget(view)
                self.add_widget(view)
        if indices and indices.stop >= len(data) - 1:
            self.recycleview.dispatch("on_near_end")


class UnequalRows(EqualRows):
    """Each row's data has its `row_height`."""

    def _edges(self, data: list[Any]) -> Sequence[int]:
        return [*accumulate((row["row_height"] for row in data), initial=0)]
