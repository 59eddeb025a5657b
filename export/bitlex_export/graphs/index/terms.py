"""The term dictionary. A graph numbers the terms from the rarest, and then comes `missing`."""

import numpy as np

from bitlex.arrays import Ints
from bitlex.index import spelling
from bitlex.index.encoding import KNOWN
from bitlex.index.ranking import Ranker
from bitlex.index.store import Store
from bitlex.text.language import Language
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.tensor import Tensor, maximum, minimum
from bitlex_export.graphs.text.vocabulary import Vocabulary


def numbering(store: Store) -> Ints:
    """Returns the graph's number for each of a store's terms."""
    return store.frequencies.argsort(kind="stable").argsort()


def ranks(store: Store, language: Language) -> Ints:
    """Returns the ranks of a language's words that are terms."""
    rows = language.vocabulary.rows(list(map(spelling.bare, store.terms.words.strings)))
    return np.flatnonzero(np.isin(language.by_frequency, rows))


class Terms:
    """It holds a term's code only if the graph's table, whose words `language` has, lacks that."""

    def __init__(self, ranker: Ranker, language: Language) -> None:
        terms, order = ranker.store.terms, numbering(ranker.store).argsort()
        self.missing, self._step = len(order), float(ranker.corpus.importance.max()) / 254
        self._weights = np.pad(terms.weights.values[order], (0, 1))
        self._is_known = np.pad(terms.sources.values[order] == KNOWN, (0, 1))
        self._importance = np.pad(np.ceil(ranker.corpus.importance[order] / self._step), (0, 1))

        self._vocabulary, codes = Vocabulary(language), terms.codes.values[order]
        table = language.codes[language.by_frequency]
        rows = {code.tobytes(): row for row, code in enumerate(table)}
        self._rows = np.array([*(rows.get(code.tobytes(), -1) for code in codes), len(table)])
        own = np.flatnonzero(self._rows < 0)
        self._rows[own] = len(table) + 1 + np.arange(len(own))
        self._codes = np.pad(codes[own], [(1, 0), (0, 0)])

    def codes(self, terms: Tensor) -> Tensor:
        """Returns int32[n, bytes]. Of the two tables, the one that lacks a code gives zeros."""
        rows, last = gather(self._rows, terms), self._vocabulary.missing
        shared = self._vocabulary.codes(minimum(rows, last))
        return shared + gather(self._codes, maximum(rows - last, 0))

    def weights(self, terms: Tensor) -> Tensor:
        return gather(self._weights, terms)

    def importance(self, terms: Tensor) -> Tensor:
        return gather(self._importance, terms).astype(np.float32) * self._step

    def is_known(self, terms: Tensor) -> Tensor:
        """Returns bool[n]: its code is the table's, and no guess."""
        return gather(self._is_known, terms) > 0
