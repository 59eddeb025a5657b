"""Texts as the search sees them: a note is pages, a page is passages, and a passage is terms.

A store never changes. `plus` and `minus` make another that shares nearly all of its memory, and a
removed note stays in it as dead pages until `select` leaves them out.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import fine_code, sign_code
from bitlex.index import encoding, passages, words
from bitlex.index.chunks import Chunk, by_page
from bitlex.index.columns import Column, take_runs
from bitlex.index.dense import Dense
from bitlex.index.passages import PAGE
from bitlex.index.postings import Segment
from bitlex.index.terms import Numberer, Terms
from bitlex.kernel import inverted, runs
from bitlex.network import Words, weighted_sum
from bitlex.sharing import lazy
from bitlex.stack import Stack

_RECENT_TOKENS, _RECENT_SHARE = 1 << 14, 1 / 32  # past both, the two segments are merged


class Passages(NamedTuple):
    """It holds the passages of some notes, as a file does."""

    sizes: Ints  # int32[notes]: passages in each
    spans: Ints  # int32[passages, 2]: characters of the note
    codes: Codes  # the signs of each one's vector
    fine_codes: Codes  # `fine_code` of it; no bytes where the table has no context layer
    norms: Floats  # float32[passages]: the length of the weighted sum of its terms
    lengths: Ints  # int32[passages]: terms in each
    term_ids: Ints  # int32; the file calls them "tokens"

    def chunks(self, texts: Iterable[str]) -> list[list[Chunk]]:
        """Returns the chunks of each page, given the notes' texts."""
        bounds = pairwise(runs.bounds_of(self.sizes).tolist())
        spans = (self.spans[first:end].tolist() for first, end in bounds)
        return [*chain.from_iterable(map(by_page, texts, spans))]

    @property
    def page_count(self) -> int:
        return len(_paginate(self.sizes)[1])


@dataclass(frozen=True)
class Store:
    """Notes are numbered as they come."""

    stack: Stack
    terms: Terms
    notes: Column  # bounds, in pages
    pages: Column  # bounds, in passages
    passages: Column  # bounds, in `term_ids`
    spans: Column
    codes: Column
    fine_codes: Column
    norms: Column
    term_ids: Column
    live: Column  # bool[pages]
    main_segment: Segment  # of all but the newest pages
    dense: Dense | None = None  # where a teacher has coded it
    dead: int = 0  # pages
    dead_frequencies: "Ints | None" = None  # by term, up to the last term at the last removal

    @classmethod
    def of(
        cls, stack: Stack, terms: Terms, stored: Passages, dense: Dense | None = None
    ) -> "Store":
        pages_of_notes, page_sizes = _paginate(stored.sizes)
        pages, passages = runs.bounds_of(page_sizes), runs.bounds_of(stored.lengths)
        return cls(
            stack,
            terms,
            notes=Column(runs.bounds_of(pages_of_notes)),
            pages=Column(pages),
            passages=Column(passages),
            spans=Column(stored.spans),
            codes=Column(stored.codes),
            fine_codes=Column(stored.fine_codes),
            norms=Column(stored.norms),
            term_ids=Column(stored.term_ids),
            live=Column(np.ones(len(page_sizes), np.bool_)),
            main_segment=Segment(stored.term_ids, passages[pages], len(terms)),
            dense=dense,
        )

    @classmethod
    def empty(cls, stack: Stack) -> "Store":
        return cls.of(stack, *_encode(stack, Terms.empty(stack.bits), ()))

    def __len__(self) -> int:
        """Counts the live pages."""
        return len(self.live) - self.dead

    def holds(self, note: int) -> bool:
        return bool(self.live.values[self.notes.values[note]])

    def plus(self, texts: Sequence[str]) -> "Store":
        """Returns a store with one or more further notes."""
        terms, new = _encode(self.stack, self.terms, texts)
        pages_of_notes, page_sizes = _paginate(new.sizes)
        return replace(
            self,
            terms=terms,
            notes=self.notes.plus_runs(pages_of_notes),
            pages=self.pages.plus_runs(page_sizes),
            passages=self.passages.plus_runs(new.lengths),
            spans=self.spans.plus(new.spans),
            codes=self.codes.plus(new.codes),
            fine_codes=self.fine_codes.plus(new.fine_codes),
            norms=self.norms.plus(new.norms),
            term_ids=self.term_ids.plus(new.term_ids),
            live=self.live.plus(np.ones(len(page_sizes), np.bool_)),
            dense=self.dense and self.dense.plus(self.stack, terms, new.chunks(texts)),
        )._merged()

    def minus(self, notes: Ints) -> "Store":
        pages, _ = runs.select(self.notes.values, notes)
        live = self.live.values.copy()
        live[pages] = False
        starts, ends = (self.passages.values[self.pages.values[at]] for at in (pages, pages + 1))
        frequencies = inverted.frequencies(self.term_ids.values, starts, ends, len(self.terms))
        if self.dead_frequencies is not None:
            frequencies[: len(self.dead_frequencies)] += self.dead_frequencies
        dead = self.dead + len(pages)
        return replace(self, live=Column(live), dead=dead, dead_frequencies=frequencies)

    def select(self, notes: Ints) -> tuple[Terms, Passages, Dense | None]:
        """Returns these notes in this order, with no trace of any other, not even its words."""
        rows, bounds = runs.select(self.pages.values[self.notes.values], notes)
        term_ids, token_bounds = take_runs(self.term_ids.values, self.passages.values, rows)
        used = np.zeros(len(self.terms), np.bool_)
        used[term_ids] = True
        terms, stored = (
            np.flatnonzero(used),
            Passages(
                sizes=np.diff(bounds).astype(np.int32),
                spans=self.spans.values.take(rows, axis=0),
                codes=self.codes.values.take(rows, axis=0),
                fine_codes=self.fine_codes.values.take(rows, axis=0),
                norms=self.norms.values[rows],
                lengths=np.diff(token_bounds).astype(np.int32),
                term_ids=(used.cumsum(dtype=np.int32) - 1)[term_ids],
            ),
        )
        dense = self.dense and self.dense.select(runs.select(self.notes.values, notes)[0], terms)
        return self.terms.select(terms), stored, dense

    @lazy
    def page_bounds(self) -> Ints:
        """int64[pages + 1]: each page's bounds in `term_ids`."""
        return self.passages.values[self.pages.values]

    @lazy
    def segments(self) -> tuple[Segment, ...]:
        first = self.main_segment.end
        if first == len(self.live):
            return (self.main_segment,)
        recent = Segment(self.term_ids.values, self.page_bounds[first:], len(self.terms), first)
        return self.main_segment, recent

    @lazy
    def frequencies(self) -> Ints:
        """int64[terms]: each term's document frequency, among the live pages."""
        counts = np.zeros(len(self.terms), np.int64)
        for segment in self.segments:
            counts[: len(segment.frequencies)] += segment.frequencies
        if self.dead_frequencies is not None:
            counts[: len(self.dead_frequencies)] -= self.dead_frequencies
        return counts

    def _merged(self) -> "Store":
        recent = len(self.term_ids) - self.passages.values[self.pages.values[self.main_segment.end]]
        if recent <= max(_RECENT_TOKENS, _RECENT_SHARE * len(self.term_ids)):
            return self
        main_segment = Segment(self.term_ids.values, self.page_bounds, len(self.terms))
        return replace(self, main_segment=main_segment)


def _paginate(sizes: Ints) -> tuple[Ints, Ints]:
    """Returns the pages in each note, and the passages on each page, from the notes' sizes."""
    if sizes.max(initial=0) <= PAGE:
        return np.ones_like(sizes), sizes
    counts = (sizes + (PAGE - 1)) // PAGE
    ends = counts.cumsum()
    page_sizes = np.full(ends[-1], PAGE)
    page_sizes[ends - 1] = sizes - PAGE * (counts - 1)
    return counts, page_sizes


def _encode(stack: Stack, terms: Terms, texts: Sequence[str]) -> tuple[Terms, Passages]:
    sizes, spans = array("i"), array("i")

    def passage_texts() -> Iterator[str]:
        for text in texts:
            sizes.append(0)
            for span in passages.split(text):
                sizes[-1] += 1
                spans.extend(span)
                yield passages.with_overlap(text, *span)

    batches = []
    for tokens in stack.reader.read_batches(passage_texts(), guess=words.needs_guesses(stack)):
        numberer, found = Numberer(terms), [each.all for each in words.split(stack, tokens)]
        term_ids = np.fromiter(map(numberer.__getitem__, chain.from_iterable(found)), np.int32)
        lengths = np.fromiter(map(len, found), np.int32, len(found))
        terms = terms.plus(stack, numberer.new)
        batches.append(
            (*_vectors(stack, terms, tokens.typed, term_ids, lengths), lengths, term_ids)
        )
    columns = map(np.concatenate, zip(*batches, strict=True)) if batches[1:] else batches[0]
    return terms, Passages(np.asarray(sizes), np.asarray(spans).reshape(-1, 2), *columns)


def _vectors(
    stack: Stack, terms: Terms, texts: Sequence[str], term_ids: Ints, lengths: Ints
) -> tuple[Codes, Codes, Floats]:
    """Returns the codes, fine codes and norms of some passages, from their texts and terms."""
    codes, weights = terms.codes.values.take(term_ids, 0), terms.weights.values[term_ids]
    sums = weighted_sum(Words(codes, weights, runs.bounds_of(lengths)))
    vectors, floats = encoding.contextual_vectors(stack, texts, sums), sums.astype(np.float32)
    coarse = sign_code(vectors)
    fine = fine_code(vectors) if stack.encoder.context else coarse[:, :0]
    return coarse, fine, np.sqrt(np.einsum("pb,pb->p", floats, floats))
