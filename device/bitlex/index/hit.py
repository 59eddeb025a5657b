"""What a search gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from bitlex.index import headings, metadata
from bitlex.index.notes import Id
from bitlex.index.words import Spans


class Source(NamedTuple):
    """It holds what a search knows of a hit, beyond its fields."""

    start: int
    metadata: bytes = b""  # as it is stored
    spans: Callable[[], Spans] = list


class _Sourced:
    """It keeps the source out of a hit's fields, which programs unpack and compare."""

    __slots__ = ("_found",)
    _found: Source


@dataclass(frozen=True)
class Hit(_Sourced):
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
    def start(self) -> int:
        """Where the passage starts: `text[start:end]` is `passage`."""
        return self._source.start

    @property
    def end(self) -> int:
        """Where the passage ends."""
        return self.start + len(self.passage)

    @property
    def heading(self) -> str:
        """The Markdown heading that the passage stands under, without its marks, or ""."""
        return headings.heading_at(self.text, self.start)

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of the note's metadata, which is empty if it has none."""
        return metadata.decode(self._source.metadata)

    @property
    def spans(self) -> Spans:
        """`(start, end)` in `text` of each word that matched, by spelling or by meaning.

        They ascend and do not overlap. They are found when first asked for, and until then the hit
        keeps the index's arrays alive. They are no field: a hit that no search made has none.
        """
        spans = self._source.spans()
        found(self, self._source._replace(spans=partial(list, spans)))
        return list(spans)

    @property
    def _source(self) -> Source:
        return getattr(self, "_found", None) or Source(max(self.text.find(self.passage), 0))

    def __getstate__(self) -> dict[str, Any]:
        spans: Callable[[], Spans] = partial(list, self.spans)  # and nothing of the index
        return vars(self) | {"_found": self._source._replace(spans=spans)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)


def found(hit: Hit, source: Source) -> Hit:
    object.__setattr__(hit, "_found", source)
    return hit
