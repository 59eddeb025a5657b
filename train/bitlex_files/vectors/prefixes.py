"""Handles keys with a prefix, such as the `/c/en/tea` of ConceptNet Numberbatch."""

import re
from collections import Counter

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.vectors.batches import Batch, Collector
from bitlex_files.vectors.writer import Vectors

_CONCEPT = re.compile(r"/c/[a-z-]{2,12}/(?=.)")
_ENGLISH = "/c/en/"
_NAMESPACE = re.compile(r"(.*[/:|#_]).*\n\1")  # the longest that two keys share
_SAMPLE = 100  # keys that show whether the file is ConceptNet's


class ConceptNetCollector:
    """This `Collector` keeps one of ConceptNet's languages: English, or else the only one.

    The multilingual file is sorted by language, so rows of the first are kept until English comes.
    """

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._collector = Collector(limit)
        self._prefix: str | None = None  # of the rows that are kept; "" if keys are plain
        self._seen: dict[str, None] = {}

    @property
    def full(self) -> bool:
        return self._collector.full and self._prefix in ("", _ENGLISH)

    def add(self, name: str, batch: Batch) -> None:
        if self._prefix is None and batch.words:
            self._prefix = Counter(map(_prefix_of, batch.words[:_SAMPLE])).most_common(1)[0][0]
        if self._prefix:
            prefixes = list(map(_prefix_of, batch.words))
            self._seen |= dict.fromkeys(prefixes)
            if self._prefix != _ENGLISH and _ENGLISH in self._seen:
                self._prefix, self._collector = _ENGLISH, Collector(self._limit)
            rows = [row for row, prefix in enumerate(prefixes) if prefix == self._prefix]
            if not rows or self._collector.full:
                return
            words = [batch.words[row].removeprefix(self._prefix) for row in rows]
            batch = Batch(words, batch.matrix[rows], batch.unit, [batch.positions[r] for r in rows])
        self._collector.add(name, batch)

    def finish(self, name: str) -> Vectors:
        others = [prefix for prefix in self._seen if prefix != self._prefix]
        listed = ", ".join(quoted(prefix) if prefix else "no prefix" for prefix in others[:5])
        listed += " and more" if len(others) > 5 else ""
        if any(others) and self._prefix != _ENGLISH:
            raise BitlexError(
                f'{name}: expected keys in English or in one language, found "{self._prefix}", '
                f"{listed}; keep only the rows of one"
            )
        vectors = self._collector.finish(name)
        if self._prefix:
            rest = f", and left out the rows with {listed}" if others else ""
            warn(f'{name}: took the prefix "{self._prefix}" off the keys{rest}')
        else:
            _warn_of_shared_prefix(name, vectors.words)
        return vectors


def _prefix_of(key: str) -> str:
    return found[0] if (found := _CONCEPT.match(key)) else ""


def _warn_of_shared_prefix(name: str, keys: list[str]) -> None:
    """Warns of any other shared prefix, unless the keys are numbered ids such as `item_12`."""
    shared = _NAMESPACE.match(f"{keys[0]}\n{keys[-1]}")
    if shared and len(keys) > 1 and all(key.startswith(shared[1]) for key in keys):
        word = next(filter(str.isalpha, (key[shared.end(1) :] for key in keys)), None)
        if word:
            warn(
                f"{name}: every key starts with {quoted(shared[1])}, so {quoted(word)} alone will "
                "not be found; remove the prefix if the keys are words"
            )
