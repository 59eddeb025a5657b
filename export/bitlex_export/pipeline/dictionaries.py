"""From the files that `--dictionary` names to pairs."""

from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import Path

import numpy as np

from bitlex.arrays import Array
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, warn
from bitlex.text.normalise import fold
from bitlex_files.dictionaries.pairs import PairFile, pair_files, read_pairs
from bitlex_files.dictionaries.reader import Entry, read_dictionary
from bitlex_files.opening import read_lines
from bitlex_files.vectors.writer import Vectors
from bitlex_train.dict2vec.definitions import Definitions
from bitlex_train.dict2vec.pairs import Pairs
from bitlex_train.progress import Progress


class Dictionaries:
    """These files hold definitions, ready-made pairs, or both."""

    def __init__(
        self,
        paths: list[StrPath],
        stop_words: StrPath | None,
        encoding: str | None,
        progress: Progress,
    ) -> None:
        self.name, self._encoding = ", ".join(map(str, paths)), encoding
        found = [pair_files(path, encoding=_pair_encoding(path, encoding)) for path in paths]
        self._pair_files = [files for files in found if files]  # each (strong, weak)
        others = [path for path, files in zip(paths, found, strict=True) if not files]
        stop = " ".join(read_lines(stop_words, encoding=encoding)).split() if stop_words else None
        self.definitions = Definitions(self._entries(others, progress), stop)

    def pairs(self, inherit: bool = True) -> Pairs:
        """With `inherit`, an inflected form gets its lemma's partners too."""
        pairs = Pairs.from_definitions(self.definitions)
        if inherit:
            pairs = pairs.inherited(self.definitions.lemmas)
        if self._pair_files:
            strong, weak = map(self._listed, zip(*self._pair_files, strict=True))
            pairs = pairs.merged(Pairs.from_lists(strong, weak))
        return pairs

    def pairs_among(self, words: list[str], in_corpus: Array | None = None) -> Pairs:
        """Returns the pairs within a vocabulary.

        In training, `in_corpus` marks the words that did not come from the definitions alone. It
        is then enough that the corpus has a defining word, since `binarize` can add the terms.
        """
        every = self.pairs()
        pairs = every.among(words)
        paired = np.diff(pairs.all.indptr) > 0
        if (paired if in_corpus is None else paired & in_corpus).any():
            return pairs
        problem = f"{self.name}: no word of it makes a pair with the vocabulary"
        defining = set(compress(every.words, np.diff(every.all.indptr)))
        if in_corpus is None or defining.isdisjoint(compress(words, in_corpus)):
            raise BitlexError(
                f"{problem}; check that both are in one language, or lower --min-count"
            )
        warn(f"{problem}, so the vectors learn nothing from it; a table can still hold its terms")
        return pairs

    def _entries(self, paths: list[StrPath], progress: Progress) -> Iterator[Entry]:
        for done, path in enumerate(paths):
            progress("dictionaries", done / len(paths))
            yield from read_dictionary(path, encoding=self._encoding)

    def _listed(self, files: Iterable[PairFile | None]) -> Iterator[tuple[str, str]]:
        for file in filter(None, files):
            yield from read_pairs(file, encoding=_pair_encoding(file.path, self._encoding))


def _pair_encoding(path: StrPath, encoding: str | None) -> str | None:
    """The folder that `pairs` writes is in UTF-8, whatever the user's other files are in."""
    return None if Path(path, "strong.txt").is_file() else encoding


def read_definitions(paths: list[StrPath], encoding: str | None) -> list[list[Entry]]:
    """Returns the entries of each path that is no pair file."""
    others = (
        path for path in paths if not pair_files(path, encoding=_pair_encoding(path, encoding))
    )
    return [list(read_dictionary(path, encoding=encoding)) for path in others]


def with_neighbours(pairs: Pairs, vectors: Vectors, neighbours: int) -> Pairs:
    """Extend the strong pairs to each word's nearest `neighbours`."""
    if len(set(map(fold, vectors.words)).intersection(pairs.words)) < 2:
        raise BitlexError("--vectors shares no words with the dictionary")
    return pairs.extended(vectors.words, vectors.matrix, neighbours)
