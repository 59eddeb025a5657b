"""Strong and weak pairs, from who appears in whose definition.

Two words in each other's definitions are a strong pair. If only one is in the other's, they are
a weak pair.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array as Matrix  # noqa: N812

from bitlex.arrays import Floats, Ints
from bitlex.text.normalise import fold
from bitlex_train.dict2vec.definitions import Definitions
from bitlex_train.numerics.nearest import nearest

# Chosen, with no tuning on record.
_INFLECTION_WEIGHT = 4  # a word and its inflection: about a first sense's first word
_NEIGHBOUR_WORDS = 40_000  # the most frequent, whose vectors can be trusted
_DIRECT_WEIGHT = 2  # of a word's strong partners, against those that neighbours add


@dataclass(frozen=True)
class Pairs:
    """Row w of each [words, words] matrix holds w's partners, with their sampling weights."""

    words: Sequence[str]
    strong: Matrix
    weak: Matrix

    @classmethod
    def of(cls, words: Sequence[str], strong: Matrix, weak: Matrix) -> "Pairs":
        """No word is its own partner, and no strong pair is also weak."""
        strong = _without(strong, sparse.eye_array(len(words)))
        return cls(words, strong, _without(weak, strong + sparse.eye_array(len(words))))

    @classmethod
    def from_definitions(cls, definitions: Definitions) -> "Pairs":
        mentions, lemmas = definitions.mentions(), definitions.lemmas
        # A word that defines thousands of others is weak evidence about any of them.
        doc_frequencies = (mentions > 0).sum(axis=0)
        idf = np.log((2 + doc_frequencies.max(initial=0)) / (1 + doc_frequencies))
        mentions = Matrix(mentions @ sparse.diags_array(idf))
        strong = mentions.multiply(mentions.T).power(0.5) + _INFLECTION_WEIGHT * (lemmas + lemmas.T)
        weak = normalised(mentions) + normalised(mentions.T)
        return cls.of(list(definitions.words), strong, weak)

    @classmethod
    def from_lists(
        cls, strong: Iterable[tuple[str, str]], weak: Iterable[tuple[str, str]]
    ) -> "Pairs":
        words: dict[str, int] = {}
        numbered = [
            np.fromiter((words.setdefault(fold(w), len(words)) for pair in kind for w in pair), int)
            for kind in (strong, weak)
        ]
        links = (_adjacency(ids[::2], ids[1::2], len(words), len(words)) for ids in numbered)
        return cls.of(list(words), *(_symmetric(matrix) for matrix in links))

    @property
    def all(self) -> Matrix:
        return self.strong + self.weak

    def counts(self) -> tuple[int, int]:
        strong, weak = self._upper_triangles()
        return strong.nnz, weak.nnz

    def listed(self) -> Iterator[Iterator[tuple[str, str]]]:
        """Yields the strong pairs and then the weak ones, each pair once."""
        word = self.words.__getitem__
        for kind in map(Matrix.tocoo, self._upper_triangles()):
            yield zip(map(word, kind.row.tolist()), map(word, kind.col.tolist()), strict=True)

    def _upper_triangles(self) -> tuple[Matrix, Matrix]:
        strong, weak = (Matrix(sparse.triu(_symmetric(kind))) for kind in (self.strong, self.weak))
        return strong.sorted_indices(), _without(weak, strong)

    def among(self, words: Sequence[str]) -> "Pairs":
        """Returns the pairs with both words in another vocabulary, numbered by that one."""
        row_of = {word: row for row, word in enumerate(self.words)}
        rows = np.array([row_of.get(fold(word), -1) for word in words])
        selection = _adjacency(np.flatnonzero(rows >= 0), rows[rows >= 0], len(words), len(row_of))
        return Pairs.of(
            words, selection @ self.strong @ selection.T, selection @ self.weak @ selection.T
        )

    def merged(self, other: "Pairs") -> "Pairs":
        words = list(dict.fromkeys([*self.words, *other.words]))
        a, b = self.among(words), other.among(words)
        return Pairs.of(words, a.strong + b.strong, a.weak + b.weak)

    def inherited(self, lemmas: Matrix) -> "Pairs":
        """Give each inflected form its lemma's partners too."""
        strong, weak = (normalised(kind) for kind in (self.strong, self.weak))
        return Pairs.of(self.words, strong + lemmas @ strong, weak + lemmas @ weak)

    def extended(self, words: Sequence[str], vectors: Floats, neighbours: int) -> "Pairs":
        """If a and b are a strong pair, then so are b and each of a's nearest neighbours.

        At least two of the `words`, whose `vectors` these are, must be among this one's.
        """
        row_of = {word: row for row, word in enumerate(self.words)}
        rows = np.array([row_of.pop(fold(word), -1) for word in words])
        matrix, rows = vectors[np.flatnonzero(rows >= 0)[:_NEIGHBOUR_WORDS]], rows[rows >= 0]
        near = rows[nearest(matrix, matrix, neighbours + 1)[:, 1:]]
        size = len(self.words)
        links = _adjacency(np.repeat(rows[: len(near)], near.shape[1]), near.ravel(), size, size)
        added = normalised(self.strong @ links + links.T @ self.strong)
        return Pairs.of(self.words, _DIRECT_WEIGHT * normalised(self.strong) + added, self.weak)


def _adjacency(rows: Ints, columns: Ints, *shape: int) -> Matrix:
    return Matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _symmetric(matrix: Matrix) -> Matrix:
    return (matrix + matrix.T > 0).astype(np.float32)


def normalised(matrix: Matrix) -> Matrix:
    """Scale each row to add up to one."""
    return Matrix(sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-12)) @ matrix)


def _without(matrix: Matrix, others: Matrix) -> Matrix:
    rest = Matrix(matrix - matrix.multiply(others > 0))
    rest.eliminate_zeros()
    return rest.sorted_indices().astype(np.float32)
