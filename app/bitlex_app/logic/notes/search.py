"""The notes' search index. Its file only saves time: it may be missing, damaged or out of date."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import bitlex

# Characters of a note that are searched. However Unicode unfolds them, bitlex takes this many.
LONGEST = 250_000
_WORTH_SAVING = 100_000  # characters that the next start would have to encode


class Search:
    def __init__(self, path: Path, table: "bitlex.Table", texts: Iterable[tuple[int, str]]) -> None:
        self._path = path
        try:
            self.index = bitlex.TextIndex.load(path, table)
        except bitlex.BitlexError:
            self.index = bitlex.TextIndex(table)
        held, changed = dict(self.index.items()), {}
        for id, text in texts:
            if held.get(id) == text[:LONGEST]:
                del held[id]
            else:
                changed[id] = text[:LONGEST]
        self.index.remove(held)
        self.index.add(changed.values(), changed.keys())
        self._unsaved = sum(map(len, changed.values()))
        self.save()

    def put(self, id: int, text: str) -> None:
        if id in self.index:
            self.index.update(id, text[:LONGEST])
        else:
            self.index.add([text[:LONGEST]], [id])

    def drop(self, id: int) -> None:
        if id in self.index:
            self.index.remove(id)

    def forget_file(self) -> None:
        """It has been deleted, and the next `save` writes it again."""
        self._unsaved = sum(map(len, self.index.values()))

    def save(self) -> None:
        if self._unsaved > _WORTH_SAVING:
            with suppress(bitlex.BitlexError):  # a full disk costs only the time to encode again
                self.index.save(self._path, overwrite=True)
                self._unsaved = 0
