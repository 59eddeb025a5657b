"""All that an index holds at one moment: its ids, its texts and their store. It never changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from bitlex.arrays import Ints
from bitlex.index.columns import Column, Numbering, TextColumn
from bitlex.index.ranking import Ranker
from bitlex.index.store import Passages, Store
from bitlex.index.terms import Terms
from bitlex.sharing import lazy
from bitlex.stack import Stack

Id: TypeAlias = int | str

_DEAD_SHARE, _DEAD_PAGES = 0.5, 64  # of the live pages; past both, the dead ones are dropped


class Contents(NamedTuple):
    """It holds the live notes in their order, as a file does."""

    ids: Column  # of objects, or int64
    texts: TextColumn
    next_id: int
    terms: Terms
    passages: Passages


@dataclass(frozen=True)
class Notes:
    """The columns go by the store's numbers, so an updated note is a dead row and a live one."""

    ids: Column  # of objects, or int64 as it was read
    texts: TextColumn
    places: Column  # int64: in the order that users see
    next_id: int
    store: Store
    count: int  # of live notes
    inherited: Numbering | None = None

    @classmethod
    def of(cls, stack: Stack, contents: Contents) -> "Notes":
        ids, texts, next_id, terms, passages = contents
        places, store = Column(np.arange(len(ids))), Store.of(stack, terms, passages)
        return cls(ids, texts, places, next_id, store, len(ids))

    @classmethod
    def empty(cls, stack: Stack, next_id: int = 0) -> "Notes":
        ids, places = Column(np.empty(0, object)), Column(np.empty(0, np.int64))
        return cls(ids, TextColumn.empty(), places, next_id, Store.empty(stack), 0)

    @lazy
    def order(self) -> Ints:
        """int[count]: the numbers of the live notes, in the order that users see."""
        live = np.flatnonzero(self.store.live.values[self.store.notes.values[:-1]])
        return live[self.places.values[live].argsort(kind="stable")]

    @lazy
    def ranker(self) -> Ranker:
        return Ranker(self.store)

    @lazy
    def _numbers(self) -> Numbering:
        return self.inherited or Numbering.of(self.ids.values.tolist())

    def number(self, id: object) -> int | None:
        number = self._numbers.get(id)
        return number if number is not None and self.store.holds(number) else None

    def listed_ids(self) -> list[Id]:
        return self.ids.values[self.order].tolist()

    def listed_texts(self) -> Iterator[str]:
        return iter(self.texts.select(self.order).strings)

    def plus(self, ids: Sequence[Id], texts: Sequence[str], place: int | None = None) -> "Notes":
        """Adds notes at the end of the order, or from a place in it."""
        if not ids:
            return self
        first = len(self.ids)
        return Notes(
            self.ids.plus(np.array(ids, object)),
            self.texts.plus(texts),
            self.places.plus(np.arange(len(ids)) + (first if place is None else place)),
            max([self.next_id, *(id + 1 for id in ids if isinstance(id, int))]),
            self.store.plus(texts),
            self.count + len(ids),
            self._numbers.plus(ids, first),
        )

    def minus(self, numbers: Ints) -> "Notes":
        """Removes some distinct live notes, and compacts the store once enough of it is dead."""
        store = self.store.minus(numbers)
        notes = replace(self, store=store, count=self.count - len(numbers), inherited=self._numbers)
        if store.dead > max(_DEAD_SHARE * len(store), _DEAD_PAGES):
            return Notes.of(store.stack, notes.contents())
        return notes

    def updated(self, number: int, text: str) -> "Notes":
        place = int(self.places.values[number])
        return self.plus([self.ids.item(number)], [text], place).minus(np.array([number]))

    def contents(self) -> Contents:
        ids, texts = Column(self.ids.values[self.order]), self.texts.select(self.order)
        return Contents(ids, texts, self.next_id, *self.store.select(self.order))
