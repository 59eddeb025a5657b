"""The words that the user has starred, and those that they looked up last."""

from collections.abc import Sequence
from pathlib import Path

from bitlex_app.logic.folder import WORDS, Folder, read_json, texts

_RECENT = 20


class WordLists:
    """Both lists have the latest word first."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.starred, self.recent = folder.read(WORDS, _read) or ([], [])

    def visit(self, word: str) -> None:
        self._save(self.starred, [*dict.fromkeys([word, *self.recent])][:_RECENT])

    def clear_recent(self) -> None:
        self._save(self.starred, [])

    def star(self, words: Sequence[str]) -> int:
        """Stars the words. Returns how many of them are new."""
        starred = set(self.starred)
        new = [word for word in dict.fromkeys(words) if word not in starred]
        self._save([*new, *self.starred], self.recent)
        return len(new)

    def unstar(self, word: str) -> None:
        self._save([each for each in self.starred if each != word], self.recent)

    def _save(self, starred: list[str], recent: list[str]) -> None:
        if (starred, recent) != (self.starred, self.recent):
            self._folder.write_json(WORDS, {"starred": starred, "recent": recent})
            self.starred, self.recent = starred, recent


def _read(path: Path) -> tuple[list[str], list[str]]:
    saved = read_json(path)
    return texts(saved.get("starred")), texts(saved.get("recent"))
