"""The examples that the user has taught, and the classifier that they make.

The texts are the source of truth, so they serve any table, and one label can wait for a second.
The stored classifier is a cache, and is discarded unless it is known to match them.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import bitlex
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.folder import CLASSIFIER, TRAINING_SET, Folder, read_json, texts
from bitlex_app.logic.notes.note import digest

Examples = dict[str, list[str]]  # by label

EXAMPLES = {
    "food": ["order a pizza tonight", "we are out of milk and eggs", "book a table for lunch"],
    "travel": ["check in for the flight", "find a hotel near the beach", "buy train tickets"],
    "work": ["send the report to my manager", "move the team meeting", "finish the slides"],
}

_MAX_LABEL_LENGTH = 500  # characters, as for any classifier


def validated(value: Any) -> Examples:
    """Validates examples that were read from a file."""
    if not isinstance(value, dict) or not all(
        label.strip() and texts(some) and all(map(str.strip, some)) for label, some in value.items()
    ):
        raise ValueError("expected a list of texts for each label")
    return value


def _read(path: Path) -> tuple[Examples, list[str]]:
    saved = read_json(path)
    return validated(saved.get("examples")), texts(saved.get("gone", []))


class TrainingSet:
    def __init__(
        self, folder: Folder, table: "bitlex.Table", fingerprint: Callable[[], str]
    ) -> None:
        """`fingerprint` returns the table's fingerprint."""
        self._folder, self._table = folder, table
        self._cache_path = folder.path / CLASSIFIER
        self.examples, gone = folder.read(TRAINING_SET, _read) or ({}, [])
        self._tombstones = set(gone)  # digests of deleted texts
        self._classifier, self._changed = self._load_cached(fingerprint), False

    def classifier(self) -> "bitlex.Classifier | None":
        """Returns None until there are two labels."""
        if len(self.examples) < 2:
            return None
        if self._classifier is None or self._changed:
            self._classifier, self._changed = self._train(), False
            with suppress(bitlex.BitlexError):  # a full disk costs only the time to teach again
                self._classifier.save(self._cache_path, overwrite=True)
        return self._classifier

    def label_of(self, text: str) -> str | None:
        text = text.strip()
        return next((label for label, some in self.examples.items() if text in some), None)

    def relabel(self, text: str, label: str | None) -> str | None:
        """Labels a text, or with None deletes it. Returns its previous label, for undo."""
        before = self.label_of(text)
        self.replace([text], {} if label is None else {label: [text]})
        return before

    def rename(self, label: str, name: str) -> str:
        """Renames a label, or merges it into one of that name. Returns the resulting label."""
        some = self.examples[label]
        self.replace(some, {name: some})
        return self.label_of(some[0]) or name

    def delete(self, label: str) -> Examples:
        """Deletes a label. Returns its examples, which `merge` takes for undo."""
        some = self.examples.get(label, [])
        self.replace(some, {})
        return {label: some}

    def merge(self, new: Mapping[str, Sequence[str]]) -> None:
        self.replace([], new)

    def replace(self, old: Sequence[str], new: Mapping[str, Sequence[str]]) -> None:
        self.save(self.merged(new, without=old))

    def unseen(self, examples: Examples) -> Examples:
        """Returns those of `examples` that have never been taught here, under any label."""
        return _only(examples, _digests(examples) - self._tombstones - _digests(self.examples))

    def deleted(self, examples: Examples) -> Examples:
        """Returns those of `examples` that have been deleted here."""
        return _only(examples, self._tombstones)

    def merged(self, new: Mapping[str, Sequence[str]], without: Sequence[str] = ()) -> Examples:
        """Returns the examples with `new` added. A text has one label, and labels ignore case."""
        dropped = set(map(str.strip, without))
        pairs = ((text, label) for label, some in self.examples.items() for text in some)
        taught = {text: label for text, label in pairs if text.strip() not in dropped}
        labels = {label.casefold(): label for label in taught.values()}
        for name, some in new.items():
            label = labels.setdefault(name.strip().casefold(), name.strip())
            for text in map(str.strip, some):
                self._check(label, text)
                taught.pop(text, None)
                taught[text] = label
        examples: Examples = {label: [] for label in self.examples}  # which keep their order
        for text, label in taught.items():
            examples.setdefault(label, []).append(text)
        return {label: some for label, some in examples.items() if some}

    def save(self, examples: Examples) -> None:
        if examples == self.examples:
            return
        gone = (self._tombstones | _digests(self.examples)) - _digests(examples)
        self._cache_path.unlink(missing_ok=True)  # first, so no kill leaves a removed text in it
        self._folder.write_json(TRAINING_SET, {"examples": examples, "gone": sorted(gone)})
        self.examples, self._tombstones, self._changed = examples, gone, True

    def _check(self, label: str, text: str) -> None:
        if not 0 < len(label) <= _MAX_LABEL_LENGTH:
            raise UserError(f"A label needs 1 to {_MAX_LABEL_LENGTH} characters, so pick another.")
        if not self._table.explain(text):
            raise UserError("An example needs at least one word, so add one.")

    def _train(self) -> "bitlex.Classifier":
        """Trains incrementally where examples were only appended, and otherwise from scratch."""
        known = self._classifier.examples if self._classifier else {}
        unchanged = (
            self.examples.get(label, [])[: len(some)] == some for label, some in known.items()
        )
        if not (self._classifier and all(unchanged)):
            return bitlex.Classifier.teach(self._table, self.examples)
        for label, some in self.examples.items():
            if new := some[len(known.get(label, ())) :]:
                self._classifier.add(label, new)
        return self._classifier

    def _load_cached(self, fingerprint: Callable[[], str]) -> "bitlex.Classifier | None":
        """Returns the cached classifier, if it is intact and matches these examples and table."""
        if not self._cache_path.exists():
            return None
        with suppress(bitlex.BitlexError):
            # `info` checks every section.
            if bitlex.info(self._cache_path).get("table") == fingerprint():
                classifier = bitlex.Classifier.load(self._cache_path, table=self._table)
                if self.examples and classifier.examples == self.examples:
                    return classifier
        self._cache_path.unlink()
        return None


def _only(examples: Examples, digests: set[str]) -> Examples:
    kept = {
        label: [text for text in texts if digest(text.strip()) in digests]
        for label, texts in examples.items()
    }
    return {label: texts for label, texts in kept.items() if texts}


def _digests(examples: Examples) -> set[str]:
    return {digest(text.strip()) for some in examples.values() for text in some}
