"""Scores pages against a query, by words or by a teacher's codes: ranking.c's calls and twins."""

import math
from array import array
from itertools import chain
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.kernel import hamming, runs
from bitlex.kernel.binding import Struct, library, pointer

WORD_BITS = 6
MOST_WORDS = 1 << WORD_BITS  # of a query
DIM = 256  # of a teacher's code. All of MiniLM's 384 dimensions rank no better

_QUERY_LENGTH = 1 << 14  # of a query's vector as whole numbers, so that each fits 16 bits
_BLOCK = 128  # pages at a time in the twin, so that its matrices stay small


class Corpus:
    """It holds pages of passages of terms, as contiguous arrays that the caller has checked."""

    def __init__(self, *arrays: Array) -> None:
        (
            self.pages,  # int64[pages + 1]: bounds in the passages
            self.passages,  # int64[passages + 1]: bounds in `term_ids`
            self.norms,  # float32[passages]: the length of each one's sum
            self.term_ids,  # int32[occurrences]
            self.codes,  # uint8[terms, bytes]
            self.weights,  # uint8[terms]
            self.importance,  # float32[terms], above zero
        ) = arrays
        self.struct = Struct(*arrays, self.codes.shape[1])


class Word(NamedTuple):
    """It describes one distinct word of a query."""

    weight: float  # in the query's sum
    boost: float  # its fraction of the query's importance
    importance: float
    semantic: float  # scales its cosine with a term that no word of the query spells
    min_cosine: float  # the cosine with a term that makes a page related
    previous: int  # the number of the word before it, or -1


class PackedQuery(NamedTuple):
    words: list[Word]
    codes: Codes  # uint8[words, bytes]
    keys: "array[int]"  # int64, ascending: `term << WORD_BITS | word`, where the term spells it
    strengths: "array[float]"  # float32: how well it does, up to 1 for the word itself


class Formula(NamedTuple):
    """The first five weigh the parts of the score, each of which is from 0 to 1."""

    cosine: float  # between the query and the page's passages, on average
    bm25: float  # of the page, in which a like word counts as part of an occurrence
    recall: float  # how much of the query the best passage covers
    precision: float  # how much of that passage the query covers
    order: float  # neighbours that stay neighbours; for one word, how exactly it is spelt
    floor: float  # the cosine at which two words start to match
    synonym: float  # their match at a cosine of 1
    common: float  # what is taken off it, as the term's importance falls from the word's to zero
    folded: float  # the match of the same word in another spelling
    k1: float
    b: float
    mean_page: float  # of a page, in terms
    query_bm25: float  # of the query as a page
    norm: float  # the length of the query's sum, over the bits
    min_passage_cosine: float  # with a passage, that makes its page related
    min_before_last: float  # with the last word but one, that does so where the last follows


def score(corpus: Corpus, query: PackedQuery, formula: Formula, pages: Ints) -> tuple[Floats, Ints]:
    """Returns each page's score, which is 0 unless the page is related, and its best passage."""
    if not (native := library()) or not len(pages):
        return score_numpy(corpus, query, formula, pages)
    scores, passages = np.empty(len(pages), np.float32), np.empty(len(pages), np.int64)
    words = array("f", chain(*query.words)).tobytes()
    codes, keys, strengths = query.codes.tobytes(), query.keys.tobytes(), query.strengths.tobytes()
    native.bitlex_score(
        *(corpus.struct, array("f", formula).tobytes()),
        *(words, codes, len(query.words), keys, strengths, len(query.keys)),
        *(pages.astype(np.int64).tobytes(), len(pages), pointer(scores), pointer(passages)),
        hamming.has_avx2(),
    )
    return scores, passages


def compare(
    corpus: Corpus, query: PackedQuery, formula: Formula, terms: Ints
) -> tuple[Floats, Floats]:
    """Returns two float32[words, terms] for ascending terms: cosines, and matches from 0 to 1."""
    rows = hamming.Rows(corpus.codes[terms])
    distances = np.array([hamming.distances(rows, code) for code in query.codes], np.float32)
    cosines = 1 - distances / (4 * corpus.codes.shape[1])

    present = np.isin(np.asarray(query.keys) >> WORD_BITS, terms)
    keys, strengths = np.asarray(query.keys)[present], np.asarray(query.strengths)[present]
    spelt = (keys & MOST_WORDS - 1, terms.searchsorted(keys >> WORD_BITS))
    _, _, importance, semantic, _, _ = np.array(query.words, np.float32).T[:, :, None]
    cosines *= np.where(np.bincount(spelt[1], minlength=len(terms)), np.float32(1), semantic)

    commoner = (1 - corpus.importance[terms] / importance).clip(min=0)
    matches = (cosines - formula.floor).clip(min=0) * (formula.synonym / (1 - formula.floor))
    matches *= 1 - formula.common * commoner
    np.maximum.at(cosines, spelt, strengths)
    np.maximum.at(matches, spelt, strengths)
    return cosines, matches


def score_numpy(
    corpus: Corpus, query: PackedQuery, formula: Formula, pages: Ints
) -> tuple[Floats, Ints]:
    scores, passages = np.zeros(len(pages), np.float32), corpus.pages[pages]
    lengths = corpus.passages[corpus.pages[pages + 1]] - corpus.passages[passages]
    with_terms = np.flatnonzero(lengths)
    for at in range(0, len(with_terms), _BLOCK):
        block = with_terms[at : at + _BLOCK]
        scored = _score_block(corpus, query, formula, pages[block], lengths[block])
        scores[block], passages[block] = scored
    return scores, passages


def _score_block(
    corpus: Corpus, query: PackedQuery, formula: Formula, pages: Ints, lengths: Ints
) -> tuple[Floats, Ints]:
    passages, bounds = runs.select(corpus.pages, pages)
    owners = np.arange(len(pages)).repeat(np.diff(bounds).astype(np.intp))
    with_terms = corpus.passages[passages] < corpus.passages[passages + 1]
    passages, owners = passages[with_terms], owners[with_terms]
    places, bounds = runs.select(corpus.passages, passages)
    starts, firsts = bounds[:-1].astype(np.intp), np.flatnonzero(np.diff(owners, prepend=-1))
    term_ids, norms = corpus.term_ids[places], corpus.norms[passages]
    terms, columns = np.unique(term_ids, return_inverse=True)
    cosines, matches = (matrix[:, columns] for matrix in compare(corpus, query, formula, terms))
    weight, boost, _, _, min_cosine, previous = np.array(query.words, np.float32).T[:, :, None]

    # By occurrence of a term.
    follows = np.bincount(starts, minlength=len(places)) == 0
    pairs = matches * np.roll(matches[previous[:, 0].astype(int)], 1, axis=1)
    pairs *= follows & (previous >= 0)
    related = (cosines >= min_cosine).any(axis=0)
    if len(weight) > 1:
        before = np.roll(cosines[-2], 1) >= formula.min_before_last
        related |= follows & before & (matches[-1] >= 1)

    # By passage.
    best = np.maximum.reduceat(matches, starts, axis=1)
    products = np.add.reduceat((weight * cosines).sum(axis=0) * corpus.weights[term_ids], starts)
    related = np.logical_or.reduceat(related, starts)
    related |= products > formula.min_passage_cosine * formula.norm * norms
    importance = corpus.importance[term_ids]
    precision = np.add.reduceat(importance * matches.max(axis=0), starts)
    precision /= np.add.reduceat(importance, starts)
    if len(weight) > 1:
        order = np.maximum.reduceat(pairs, starts, axis=1).sum(axis=0) / (len(weight) - 1)
    else:
        order = 0.5 * (best[0] >= 1) + 0.5 * (best[0] >= np.float32(formula.folded))
    local = formula.recall * (boost * best).sum(axis=0)
    local += formula.precision * precision + formula.order * order
    top = np.lexsort((-local, owners))[firsts]

    # By page.
    best = np.maximum.reduceat(best, firsts, axis=1)
    squares = np.add.reduceat(matches**2, starts[firsts], axis=1)
    length_norm = formula.k1 * (1 - formula.b + formula.b * lengths / formula.mean_page)
    bm25 = (boost * best * squares / (squares + length_norm * best**2).clip(min=1e-30)).sum(axis=0)
    cosine = np.add.reduceat(products, firsts)
    cosine /= (formula.norm * np.add.reduceat(norms, firsts)).clip(min=1e-9)
    scores = local[top] + formula.cosine * cosine.clip(0, 1)
    scores += formula.bm25 * (bm25 / formula.query_bm25).clip(max=1)
    return scores.clip(max=1) * np.logical_or.reduceat(related, firsts), passages[top]


class Projection:
    """It holds a student's arrays, which are contiguous and which the caller has checked."""

    def __init__(self, matrix: Array, codes: Codes, scales: Floats) -> None:
        self.matrix, self.codes, self.scales = matrix, codes, scales
        self.struct = Struct(matrix, codes, scales, len(matrix))


def project(projection: Projection, vector: Ints, terms: list[int]) -> Floats:
    """Returns float32[DIM]: the vector times the matrix, plus the terms' scaled signs."""
    if not (native := library()):
        return project_numpy(projection, vector, terms)
    out, given = np.empty(DIM, np.float32), vector.astype(np.int32, copy=False).tobytes()
    rows = array("i", terms).tobytes(), len(terms)
    native.bitlex_project(projection.struct, given, *rows, pointer(out), hamming.has_avx2())
    return out


def project_numpy(projection: Projection, vector: Ints, terms: list[int]) -> Floats:
    signs = np.unpackbits(projection.codes[terms], axis=1) * np.float32(2) - 1
    own = np.einsum("t,td->d", projection.scales[terms], signs)
    return own + np.einsum("b,bd->d", vector.astype(np.float32), projection.matrix)


def levels(codes: Codes) -> Floats:
    """Returns float32[n, DIM] from -7.5 to 7.5: each code's high nibbles, and then its low ones."""
    return np.hstack([codes >> 4, codes & 15]) - np.float32(7.5)


def scan(codes: Codes, scales: Floats, bounds: Ints, query: Floats) -> Floats:
    """Returns the greatest cosine with a query in each run of codes, or 0 if that is greater."""
    whole = (query * (_QUERY_LENGTH / (math.sqrt(query @ query) or 1))).astype(np.int16)
    if not (native := library()):
        return scan_numpy(codes, scales, bounds, whole)
    best = np.empty(len(bounds) - 1, np.float32)
    arrays = (array.ctypes.data for array in (codes, scales, bounds))
    native.bitlex_scan(*arrays, len(best), whole.tobytes(), pointer(best), hamming.has_avx2())
    return best


def scan_numpy(codes: Codes, scales: Floats, bounds: Ints, query: Ints) -> Floats:
    blocks = np.split(codes, range(_BLOCK, len(codes), _BLOCK))
    products = np.concatenate([np.einsum("cd,d->c", levels(block), query) for block in blocks])
    cosines = (products * scales / _QUERY_LENGTH).clip(min=0)
    return np.maximum.reduceat(cosines, bounds[:-1].astype(np.intp))
