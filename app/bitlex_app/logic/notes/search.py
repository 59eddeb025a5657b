"""The notes' search index. Its file is a cache: it may be missing, damaged or stale."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import bitlex

# Characters of a note that are searched. bitlex takes this many, however NFKC expands them.
MAX_CHARACTERS = 250_000
_SAVE_THRESHOLD = 100_000  # characters that the next start would have to encode


class Search:
    def __init__(self, path: Path, table: "bitlex.Table", texts: Iterable[tuple[int, str]]) -> None:
        self._path = path
        try:
            self.index = bitlex.TextIndex.load(path, table)
        except bitlex.BitlexError:
            self.index = bitlex.TextIndex(table)
        indexed, changed = dict(self.index.items()), {}
        for id, text in texts:
            if indexed.get(id) == text[:MAX_CHARACTERS]:
                del indexed[id]
            else:
                changed[id] = text[:MAX_CHARACTERS]
        self.index.remove(indexed)
        self.index.add(changed.values(), changed.keys())
        self._unsaved = sum(map(len, changed.values()))
        self.save()

    def put(self, id: int, text: str) -> None:
        if id in self.index:
            self.index.update(id, text[:MAX_CHARACTERS])
        else:
            self.index.add([text[:MAX_CHARACTERS]], [id])

    def drop(self, id: int) -> None:
        if id in self.index:
            self.index.remove(id)

    def forget_file(self) -> None:
        """Notes that the file has been deleted, so that the next `save` writes it again."""
        self._unsaved = sum(map(len, self.index.values()))

    def save(self) -> None:
        if self._unsaved > _SAVE_THRESHOLD:
            with suppress(bitlex.BitlexError):  # a full disk costs only the time to encode again
                self.index.save(self._path, overwrite=True)
                self._unsaved = 0
