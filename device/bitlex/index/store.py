"""Texts as the search sees them: a note is pages, a page is passages, and a passage is terms.

A store never changes. `plus` and `minus` make another that shares nearly all of its memory, and a
removed note stays in it as dead pages until `select` leaves them out.
"""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import fine_code, sign_code
from bitlex.index import meanings, passages, words
from bitlex.index.columns import Column, bounds_of, runs, take_runs
from bitlex.index.postings import Postings
from bitlex.index.terms import Numberer, Terms
from bitlex.kernel import inverted
from bitlex.network import Words, weighted_sum
from bitlex.sharing import lazy
from bitlex.stack import Stack
from bitlex.text.tokens import Tokens

PAGE = 8  # passages: about as much as a printed page. Words of a query count together within one

_RECENT_TOKENS, _RECENT_SHARE = 1 << 14, 1 / 32  # past both, all postings are made again


class Passages(NamedTuple):
    """The passages of some notes, as a file holds them."""

    sizes: Ints  # int32[notes]: passages in each
    spans: Ints  # int32[passages, 2]: characters of the note
    codes: Codes  # the signs of each one's vector
    fine_codes: Codes  # `fine_code` of it; no bytes where the table has no context layer
    norms: Floats  # float32[passages]: the length of the weighted sum of its terms
    lengths: Ints  # int32[passages]: tokens in each
    tokens: Ints  # int32: terms


@dataclass(frozen=True)
class Store:
    """Notes are numbered as they come."""

    stack: Stack
    terms: Terms
    notes: Column  # bounds, in pages
    pages: Column  # bounds, in passages
    passages: Column  # bounds, in tokens
    spans: Column
    codes: Column
    fine_codes: Column
    norms: Column
    tokens: Column
    live: Column  # bool[pages]
    settled: Postings  # of all but the newest pages
    dead: int = 0  # pages
    dead_frequencies: "Ints | None" = None  # by term, for the terms that there were at the time

    @classmethod
    def of(cls, stack: Stack, terms: Terms, held: Passages) -> "Store":
        pages_of_notes, page_sizes = _paginate(held.sizes)
        pages, passages = bounds_of(page_sizes), bounds_of(held.lengths)
        return cls(
            stack,
            terms,
            notes=Column(bounds_of(pages_of_notes)),
            pages=Column(pages),
            passages=Column(passages),
            spans=Column(held.spans),
            codes=Column(held.codes),
            fine_codes=Column(held.fine_codes),
            norms=Column(held.norms),
            tokens=Column(held.tokens),
            live=Column(np.ones(len(page_sizes), np.bool_)),
            settled=Postings(held.tokens, passages[pages], len(terms)),
        )

    @classmethod
    def empty(cls, stack: Stack) -> "Store":
        return cls.of(stack, *_encode(stack, Terms.empty(stack.bits), ()))

    def __len__(self) -> int:
        """The live pages."""
        return len(self.live) - self.dead

    def holds(self, note: int) -> bool:
        return bool(self.live.values[self.notes.values[note]])

    def plus(self, texts: Sequence[str]) -> "Store":
        """With one or more further notes."""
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
            tokens=self.tokens.plus(new.tokens),
            live=self.live.plus(np.ones(len(page_sizes), np.bool_)),
        )._settle()

    def minus(self, notes: Ints) -> "Store":
        pages, _ = runs(self.notes.values, notes)
        live = self.live.values.copy()
        live[pages] = False
        starts, ends = (self.passages.values[self.pages.values[at]] for at in (pages, pages + 1))
        frequencies = inverted.frequencies(self.tokens.values, starts, ends, len(self.terms))
        if self.dead_frequencies is not None:
            frequencies[: len(self.dead_frequencies)] += self.dead_frequencies
        dead = self.dead + len(pages)
        return replace(self, live=Column(live), dead=dead, dead_frequencies=frequencies)

    def select(self, notes: Ints) -> tuple[Terms, Passages]:
        """These notes in this order, with no trace of any other, not even its words."""
        rows, bounds = runs(self.pages.values[self.notes.values], notes)
        tokens, token_bounds = take_runs(self.tokens.values, self.passages.values, rows)
        used = np.zeros(len(self.terms), np.bool_)
        used[tokens] = True
        return self.terms.select(np.flatnonzero(used)), Passages(
            sizes=np.diff(bounds).astype(np.int32),
            spans=self.spans.values.take(rows, axis=0),
            codes=self.codes.values.take(rows, axis=0),
            fine_codes=self.fine_codes.values.take(rows, axis=0),
            norms=self.norms.values[rows],
            lengths=np.diff(token_bounds).astype(np.int32),
            tokens=(used.cumsum(dtype=np.int32) - 1)[tokens],
        )

    @lazy
    def page_tokens(self) -> Ints:
        """int64[pages + 1]: their bounds in the tokens."""
        return self.passages.values[self.pages.values]

    @lazy
    def postings(self) -> tuple[Postings, ...]:
        first = self.settled.end
        if first == len(self.live):
            return (self.settled,)
        recent = Postings(self.tokens.values, self.page_tokens[first:], len(self.terms), first)
        return self.settled, recent

    @lazy
    def frequencies(self) -> Ints:
        """int64[terms]: the live pages that hold each."""
        counts = np.zeros(len(self.terms), np.int64)
        for postings in self.postings:
            counts[: len(postings.frequencies)] += postings.frequencies
        if self.dead_frequencies is not None:
            counts[: len(self.dead_frequencies)] -= self.dead_frequencies
        return counts

    def _settle(self) -> "Store":
        recent = len(self.tokens) - self.passages.values[self.pages.values[self.settled.end]]
        if recent <= max(_RECENT_TOKENS, _RECENT_SHARE * len(self.tokens)):
            return self
        settled = Postings(self.tokens.values, self.page_tokens, len(self.terms))
        return replace(self, settled=settled)


def _paginate(sizes: Ints) -> tuple[Ints, Ints]:
    """For notes of so many passages: the pages in each, and the passages on each page."""
    if sizes.max(initial=0) <= PAGE:
        return np.ones_like(sizes), sizes
    counts = (sizes + (PAGE - 1)) // PAGE
    ends = counts.cumsum()
    page_sizes = np.full(ends[-1], PAGE)
    page_sizes[ends - 1] = sizes - PAGE * (counts - 1)
    return counts, page_sizes


def _encode(stack: Stack, terms: Terms, texts: Sequence[str]) -> tuple[Terms, Passages]:
    sizes, spans = array("i"), array("i")

    def readings() -> Iterator[str]:
        for text in texts:
            sizes.append(0)
            for span in passages.split(text):
                sizes[-1] += 1
                spans.extend(span)
                yield passages.reading(text, *span)

    batches = []
    for batch in stack.reader.read_batches(readings()):
        numberer, found = Numberer(terms), [each.words for each in words.split(stack, batch)]
        tokens = np.fromiter(map(numberer.__getitem__, chain.from_iterable(found)), np.int32)
        lengths = np.fromiter(map(len, found), np.int32, len(found))
        terms = terms.plus(stack, numberer.new)
        batches.append((*_vectors(stack, terms, batch, tokens, lengths), lengths, tokens))
    columns = map(np.concatenate, zip(*batches, strict=True)) if batches[1:] else batches[0]
    return terms, Passages(np.asarray(sizes), np.asarray(spans).reshape(-1, 2), *columns)


def _vectors(
    stack: Stack, terms: Terms, batch: Tokens, tokens: Ints, lengths: Ints
) -> tuple[Codes, Codes, Floats]:
    """Returns the codes, fine codes and norms of some passages, from their texts and terms."""
    codes, weights = terms.codes.values.take(tokens, 0), terms.weights.values[tokens]
    sums = weighted_sum(Words(codes, weights, bounds_of(lengths)))
    vectors, floats = meanings.in_context(stack, batch, sums), sums.astype(np.float32)
    coarse = sign_code(vectors)
    fine = fine_code(vectors) if stack.encoder.context else coarse[:, :0]
    return coarse, fine, np.sqrt(np.einsum("pb,pb->p", floats, floats))
