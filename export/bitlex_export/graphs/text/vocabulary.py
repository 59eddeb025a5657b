"""A table's rows, found by the hash of their keys. The words themselves stay out of the graph."""

from functools import cached_property

import numpy as np

from bitlex.text.language import Language
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import Tensor
from bitlex_export.graphs.text.hashing import hash_strings


class Vocabulary:
    """Its rows are the language's by frequency, and then `missing`, whose code and weight are 0."""

    def __init__(self, language: Language) -> None:
        self._language, self.missing, order = language, language.count, language.by_frequency
        self._codes = np.pad(language.codes[order], [(0, 1), (0, 0)])
        self._weights = np.pad(language.weights[order], (0, 1))

    @cached_property
    def keys(self) -> list[str]:
        raw, order = self._language.vocabulary.keys.raw, self._language.by_frequency
        return [raw(row).decode(errors="replace") for row in order.tolist()]

    @cached_property
    def _rows(self) -> HashMap:
        hashes = hash_strings(self.keys)
        rows = np.flatnonzero(hashes)  # a key that folds to nothing would match padding
        return HashMap(hashes[rows], rows, self.missing)

    def rows(self, hashes: Tensor) -> Tensor:
        """Returns the first row with each key, or `missing`."""
        return self._rows[hashes]

    def codes(self, rows: Tensor) -> Tensor:
        """Returns int32[n, bytes]."""
        return gather(self._codes, rows)

    def weights(self, rows: Tensor) -> Tensor:
        return gather(self._weights, rows)
