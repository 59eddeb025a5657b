"""The readings that the user has corrected. docs/app.md specifies their file."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from bitlex_app.logic.ask.jobs import JOBS
from bitlex_app.logic.folder import CORRECTIONS, Folder, read_json, texts
from bitlex_app.logic.notes.note import digest


class Correction(NamedTuple):
    text: str
    job: str
    note: str = ""  # the uid of the note that took its words, with which it is deleted


def validated(value: Any) -> list[Correction]:
    """Validates corrections that were read from a file. A later release may have more jobs."""
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise ValueError("expected a list of corrections")
    found = (texts([each.get("text"), each.get("job"), each.get("note", "")]) for each in value)
    return [
        Correction(text, job, note) for text, job, note in found if job in JOBS and text.strip()
    ]


def key(text: str) -> str:
    """Case, spacing and a final mark do not tell two texts apart."""
    return digest(" ".join(text.casefold().split()).rstrip(".!?"))


class Corrections:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        kept, gone = folder.read(CORRECTIONS, _read) or ([], [])
        self.kept = {key(each.text): each for each in kept}  # the latest last. It is never mutated
        self._tombstones = set(gone)  # the keys of those that were forgotten

    def add(self, *corrections: Correction) -> None:
        new = {key(each.text) for each in corrections}
        self._save([*(each for known, each in self.kept.items() if known not in new), *corrections])

    def merge(self, corrections: Iterable[Correction]) -> int:
        """Adds those that have never been made here. Returns their number."""
        known, before = self._tombstones | self.kept.keys(), len(self.kept)
        self._save(
            [*(each for each in corrections if key(each.text) not in known), *self.kept.values()]
        )
        return len(self.kept) - before

    def forget(self, corrections: Collection[Correction]) -> None:
        self._save(each for each in self.kept.values() if each not in corrections)

    def forget_notes(self, uids: Collection[str]) -> None:
        self._save(each for each in self.kept.values() if each.note not in uids)

    def _save(self, corrections: Iterable[Correction]) -> None:
        if (kept := {key(each.text): each for each in corrections}) != self.kept:
            gone = (self._tombstones | self.kept.keys()) - kept.keys()
            listed = [each._asdict() for each in kept.values()]
            self._folder.write_json(CORRECTIONS, {"corrections": listed, "gone": sorted(gone)})
            self.kept, self._tombstones = kept, gone


def _read(path: Path) -> tuple[list[Correction], list[str]]:
    saved = read_json(path)
    return validated(saved.get("corrections")), texts(saved.get("gone", []))
