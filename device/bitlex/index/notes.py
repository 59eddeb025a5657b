"""All that an index holds at one moment: its entries and their store. It never changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.index import headings
from bitlex.index.columns import Column, Numbering, TextColumn
from bitlex.index.dense import Dense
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
    metadata: TextColumn
    titles: Column
    next_id: int
    terms: Terms
    passages: Passages
    dense: Dense | None


@dataclass(frozen=True)
class Notes:
    """The columns go by the store's numbers, so an updated note is a dead row and a live one."""

    ids: Column  # of objects, or int64 as it was read
    texts: TextColumn
    metadata: TextColumn  # as `metadata.encode` writes it
    titles: Column  # uint32[numbers, 2]: see `title_hashes`
    places: Column  # int64: in the order that users see
    next_id: int
    store: Store
    count: int  # of live notes
    inherited: Numbering | None = None

    @classmethod
    def of(cls, stack: Stack, contents: Contents) -> "Notes":
        ids, texts, metadata, titles, next_id, terms, passages, dense = contents
        places, store = Column(np.arange(len(ids))), Store.of(stack, terms, passages, dense)
        return cls(ids, texts, metadata, titles, places, next_id, store, len(ids))

    @classmethod
    def empty(cls, stack: Stack, next_id: int = 0) -> "Notes":
        ids, places = Column(np.empty(0, object)), Column(np.empty(0, np.int64))
        texts, titles = TextColumn.empty(), Column(title_hashes([]))
        return cls(ids, texts, texts, titles, places, next_id, Store.empty(stack), 0)

    @lazy
    def live(self) -> Array:
        """bool[numbers]: which notes are live."""
        return self.store.live.values[self.store.notes.values[:-1]]

    @lazy
    def order(self) -> Ints:
        """int[count]: the numbers of the live notes, in the order that users see."""
        live = np.flatnonzero(self.live)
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

    def titled(self, text: str) -> Iterator[int]:
        """Yields the numbers of the live notes whose title is this text."""
        if len(text) <= headings.LONGEST and (key := headings.title_key(text)):
            (places,) = (self.titles.values.reshape(-1) == headings.title_hash(key)).nonzero()
            for number in dict.fromkeys((places // 2).tolist()):
                if self.store.holds(number) and key in headings.titles(self.texts.strings[number]):
                    yield number

    def plus(
        self,
        ids: Sequence[Id],
        texts: Sequence[str],
        metadata: Sequence[str],
        place: int | None = None,
    ) -> "Notes":
        """Adds notes at the end of the order, or from a place in it."""
        if not ids:
            return self
        first = len(self.ids)
        return Notes(
            self.ids.plus(np.array(ids, object)),
            self.texts.plus(texts),
            self.metadata.plus(metadata),
            self.titles.plus(title_hashes(texts)),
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

    def updated(self, number: int, text: str, metadata: str | None) -> "Notes":
        id, place = self.ids.item(number), self.places.item(number)
        metadata = self.metadata.strings[number] if metadata is None else metadata
        return self.plus([id], [text], [metadata], place).minus(np.array([number]))

    def contents(self) -> Contents:
        ids, texts = Column(self.ids.values[self.order]), self.texts.select(self.order)
        metadata, titles = self.metadata.select(self.order), Column(self.titles.values[self.order])
        return Contents(ids, texts, metadata, titles, self.next_id, *self.store.select(self.order))


def title_hashes(texts: Iterable[str]) -> Array:
    """Returns uint32[texts, 2]: the hashes of each one's titles, which are 0 where it has none."""
    keys = chain.from_iterable(map(headings.titles, texts))
    return np.fromiter(map(headings.title_hash, keys), np.uint32).reshape(-1, 2)
