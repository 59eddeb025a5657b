"""The terms that spell a run of characters: exactly, in another form, as a part or as a start."""

import re
from itertools import compress, pairwise
from os.path import commonprefix

import numpy as np

from bitlex.arrays import Ints
from bitlex.index import matching, spelling
from bitlex.index.ranking import Ranker
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import Tensor, minimum, where
from bitlex_export.graphs.index.spelling import LONGEST
from bitlex_export.graphs.text.hashing import hash_strings

EXACT, FOLDED, PART = range(3)  # the kinds of match
STRENGTHS = (matching.EXACT, matching.FOLDED, matching.PART)
FORMS = 4  # the most terms that one run spells

_COMPLETIONS = 48
_THOUSANDS = re.compile("[0-9]+000")  # which a query may write as 60k
_LONGEST_START = 10  # characters. By then the table's guess at a word is its completion
_SYLLABIC = "\u0e00"  # from Thai on, many scripts put no space before an ending
_CHECKS = 251  # a word's hash modulo this prime tells it from its other forms. A part has the prime


class Spellings:
    """It lists the terms' plain forms in order, and finds by a prefix's hash where those start."""

    def __init__(self, ranker: Ranker, numbers: Ints) -> None:
        words = list(map(spelling.bare, ranker.store.terms.words.strings))
        checks = (hash_strings(words) % _CHECKS).tolist()
        whole = [(f, term, checks[term]) for term, w in enumerate(words) for f in spelling.forms(w)]
        parts = [(form, term, _CHECKS) for form, term in _parts(ranker, words)]
        parts += [(f"{f[:-3]}k", term, 0) for f, term, _ in whole if _THOUSANDS.fullmatch(f)]
        entries = {(f[:LONGEST], numbers.item(term)): check for f, term, check in parts + whole}
        # The word itself comes before those that hold it, and the commonest of each first.
        order = sorted(entries, key=lambda key: (key[0], entries[key] == _CHECKS, -key[1]))
        forms, self._missing = [form for form, _ in order], len(words)
        self._terms = np.array([*(term for _, term in order), self._missing])
        self._checks = np.array([*map(entries.get, order), 0])
        self._sizes = np.array([*map(len, forms), 0])
        shared = (len(commonprefix(pair)) for pair in pairwise(forms))  # noqa: RUF071
        self._shared = np.array([0, *shared, 0])  # characters, with the form before

        sizes = range(1, _LONGEST_START + 1)
        prefixes = {f[:n] for f, term, _ in whole if " " not in words[term] for n in sizes}
        keys = sorted(prefixes.union(forms))
        places = np.array(forms, object).searchsorted(np.array(keys, object))
        self._places = HashMap(hash_strings(keys), places, missing=len(forms))

    def find(self, hashes: Tensor) -> Tensor:
        """Returns int32[n]: the place of the first form that starts with each plain run."""
        return self._places[hashes]

    def whole(self, firsts: Tensor, sizes: Tensor, typed: Tensor) -> tuple[Tensor, Tensor]:
        """Returns int32[n, FORMS]: the terms that are or hold each run, and the kinds of match.

        `typed` is each one's hash before it was made plain. The missing term is the padding.
        """
        sizes, check = sizes.reshape(-1, 1), (typed % _CHECKS).astype(np.int32).reshape(-1, 1)
        places, starts = self._window(firsts, sizes, FORMS)
        found, checks = (
            starts & (gather(self._sizes, places) == sizes),
            gather(self._checks, places),
        )
        kinds = where(checks == check, EXACT, FOLDED + (checks == _CHECKS).astype(np.int32))
        return where(found, gather(self._terms, places), self._missing), kinds

    def completions(self, first: Tensor, size: Tensor) -> Tensor:
        """Returns the first few terms that start with one run, padded with the missing term."""
        places, starts = self._window(first, size, _COMPLETIONS)
        found = starts & (gather(self._checks, places) < _CHECKS)
        return where(found, gather(self._terms, places), self._missing).reshape(-1)

    def _window(self, firsts: Tensor, sizes: Tensor, width: int) -> tuple[Tensor, Tensor]:
        """Returns [n, width]: the places from each first, and whether their forms start alike."""
        steps = np.arange(width)
        places = minimum(firsts.reshape(-1, 1) + steps, len(self._terms) - 1)
        differs = (gather(self._shared, places) < sizes) & (steps > 0)
        return places, differs.cumsum(axis=1) == 0


def _parts(ranker: Ranker, words: list[str]) -> list[tuple[str, int]]:
    """Returns each number, syllable or known word that starts or ends a term, with such terms."""
    terms, sizes = ranker.store.terms, range(1, LONGEST)
    pieces = sorted({p for w in words if " " not in w for n in sizes for p in (w[:n], w[-n:])})
    held = {p: matching.compounds(terms, p) for p in pieces if p.isdecimal() or p >= _SYLLABIC}
    for language in ranker.store.stack.languages:
        rows = language.vocabulary.rows(pieces)
        for piece, row in compress(zip(pieces, rows.tolist(), strict=True), rows >= 0):
            found = matching.compounds(terms, piece, language.codes[row], ranker.min_cosine)
            held[piece] = held.get(piece, {}) | found
    return [(spelling.forms(p)[0], term) for p in held for term in [*held[p]][:FORMS]]
