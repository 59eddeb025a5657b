"""The inverted index's loops: the calls into inverted.c, and their twins.

Page i has the terms `ids[starts[i]:ends[i]]`, of int32[n] and two int[pages], all contiguous.
"""

from array import array
from bisect import bisect_right

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.kernel import hamming, runs
from bitlex.kernel.binding import library, pointer


class Haystack:
    """String i is `data[offsets[i]:offsets[i + 1]]`, of contiguous uint8 and ascending offsets."""

    def __init__(self, data: Array, offsets: Ints) -> None:
        offsets = np.asarray(offsets, np.int64)
        self.data, self.offsets, self.count = data, offsets, len(offsets) - 1
        self.addresses = (data.ctypes.data, offsets.ctypes.data)  # slow to ask numpy for


def frequencies(ids: Ints, starts: Ints, ends: Ints, terms: int) -> Ints:
    """Returns int64[terms]: each term's document frequency among the pages."""
    counts = np.zeros(terms, np.int64)
    _tally(ids, starts, ends, counts, None)
    return counts


def invert(ids: Ints, starts: Ints, ends: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Returns `offsets` and `pages`: term t is on the pages `pages[offsets[t]:offsets[t + 1]]`.

    `counts` is what `frequencies` gave for these pages, but with zeros for terms to leave out.
    """
    offsets = runs.bounds_of(counts)
    pages = np.empty(offsets[-1], np.int32)
    _tally(ids, starts, ends, np.where(counts, offsets[:-1], -1), pages)
    return offsets, pages


def _tally(ids: Ints, starts: Ints, ends: Ints, counts: Ints, postings: "Ints | None") -> None:
    if not (native := library()):
        tally_numpy(ids, starts, ends, counts, postings)
        return
    seen = np.zeros(len(counts), np.int32)
    starts, ends = np.asarray(starts, np.int64), np.asarray(ends, np.int64)
    native.bitlex_tally(
        *(array.ctypes.data for array in (ids, starts, ends)),
        len(starts),
        *(array if array is None else array.ctypes.data for array in (seen, counts, postings)),
    )


def tally_numpy(ids: Ints, starts: Ints, ends: Ints, counts: Ints, postings: "Ints | None") -> None:
    for first in range(0, len(starts), 1024):  # so that the temporaries stay small
        block = slice(first, first + 1024)
        sizes = (ends[block] - starts[block]).astype(np.intp)
        places = runs.places(starts[block], ends[block])
        pages = np.arange(first, first + len(sizes)).repeat(sizes)
        pairs = np.sort(ids[places].astype(np.int64) << 32 | pages)
        pairs = pairs[(np.diff(pairs, prepend=-1) > 0) & (counts[pairs >> 32] >= 0)]
        terms = pairs >> 32
        if postings is not None:
            ranks = np.arange(len(terms)) - terms.searchsorted(terms)
            postings[counts[terms] + ranks] = pairs & 0xFFFFFFFF
        np.add.at(counts, terms, 1)


def accumulate(
    offsets: Ints, postings: Ints, gains: dict[int, float], factors: Floats
) -> tuple[Ints, Floats]:
    """Scores term at a time: returns the terms' pages, each with its gains' sum times its factor.

    `offsets` and `postings` are as `invert` gives them, and `factors` is float32[all pages]. A term
    whose gain is not above zero is left out, and so is a page whose factor is zero.
    """
    if not (native := library()) or not gains or not len(postings):
        return accumulate_numpy(offsets, postings, gains, factors)
    totals = np.zeros(len(factors), np.float32)
    pages, scores = np.empty(len(factors) + 1, np.int64), np.empty(len(factors), np.float32)
    count = native.bitlex_accumulate(
        *(pointer(offsets), pointer(postings)),
        *(array("q", gains).tobytes(), array("f", gains.values()).tobytes(), len(gains)),
        *map(pointer, (factors, totals, pages, scores)),
    )
    return pages[:count], scores[:count]


def accumulate_numpy(
    offsets: Ints, postings: Ints, gains: dict[int, float], factors: Floats
) -> tuple[Ints, Floats]:
    totals, touched = np.zeros(len(factors), np.float32), [np.empty(0, np.int64)]
    for term, gain in gains.items():
        if np.float32(gain) > 0:
            pages = postings[offsets[term] : offsets[term + 1]]
            touched.append(pages[totals[pages] == 0])
            totals[pages] += np.float32(gain)
    pages = np.concatenate(touched)
    scores = totals[pages] * factors[pages]
    return pages[scores > 0], scores[scores > 0]


def totals(ids: Array, lengths: Array, values: Array, factors: Floats) -> Floats:
    """Returns float32[runs]: the sum of a value for each id of a run, times the run's factor.

    `ids` are uint16, in runs of the uint8 `lengths`, none of them empty. They index the uint16
    `values`. All are contiguous.
    """
    if not (native := library()):
        return totals_numpy(ids, lengths, values, factors)
    found = np.empty(len(lengths), np.float32)
    first, second, *rest = (each.ctypes.data for each in (ids, lengths, values, factors, found))
    native.bitlex_totals(first, second, len(lengths), *rest)
    return found


def totals_numpy(ids: Array, lengths: Array, values: Array, factors: Floats) -> Floats:
    starts = lengths.cumsum(dtype=np.intp) - lengths
    return np.add.reduceat(values[ids], starts, dtype=np.int32).astype(np.float32) * factors


def containing(haystack: Haystack, needle: bytes) -> Ints:
    """Returns int32[n], ascending: the strings in which a needle of one byte or more starts."""
    if not (native := library()):
        return containing_numpy(haystack, needle)
    found = np.empty(haystack.count + 1, np.int32)
    arguments = (*haystack.addresses, haystack.count, needle, len(needle), pointer(found))
    return found[: native.bitlex_containing(*arguments, hamming.has_avx2())].copy()


def containing_numpy(haystack: Haystack, needle: bytes) -> Ints:
    data, offsets, found = haystack.data.tobytes(), haystack.offsets.data, []
    at = offsets[0]
    while (at := data.find(needle, at)) >= 0:
        found.append(bisect_right(offsets, at) - 1)
        at = offsets[found[-1] + 1]
    return np.array(found, np.int32)
