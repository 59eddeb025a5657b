"""What a search gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from bitlex.index.notes import Id
from bitlex.index.words import Spans


class _Marked:
    """It keeps the spans out of a hit's fields, which programs unpack and compare."""

    __slots__ = ("_spans",)
    _spans: Callable[[], Spans]


@dataclass(frozen=True)
class Hit(_Marked):
    """A note that a search found.

    Attributes:
        id: The note's id.
        text: All of its text.
        score: From 0 to 1. It orders the hits of one query, and is not a probability.
        passage: The part of the text that matched best; all of a short one.
    """

    id: Id
    text: str
    score: float
    passage: str = ""

    @property
    def spans(self) -> Spans:
        """`(start, end)` in `text` of each word that matched, by spelling or by meaning.

        They ascend and do not overlap. They are found when first asked for, and until then the hit
        keeps the index's arrays alive. They are no field: a hit that no search made has none.
        """
        spans: Spans = getattr(self, "_spans", list)()
        marked(self, partial(list, spans))
        return list(spans)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spans": partial(list, self.spans)}  # and nothing of the index

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)


def marked(hit: Hit, spans: Callable[[], Spans]) -> Hit:
    object.__setattr__(hit, "_spans", spans)
    return hit
