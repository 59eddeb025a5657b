"""The examples that the user has taught, and the classifier that they make.

The texts are the record, so they serve any table, and one label can wait for a second. The
classifier is stored only to save teaching it again, and is thrown away on any doubt.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import bitlex
from bitlex_app.logic.folder import CLASSIFIER, LESSONS, Folder, read_json, unmap

EXAMPLES = {
    "food": ["order a pizza tonight", "we are out of milk and eggs", "book a table for lunch"],
    "travel": ["check in for the flight", "find a hotel near the beach", "buy train tickets"],
    "work": ["send the report to my manager", "move the team meeting", "finish the slides"],
}


def checked(value: Any) -> dict[str, list[str]]:
    """Examples as they come from a file."""
    if not isinstance(value, dict) or not all(
        label.strip() and isinstance(texts, list) and texts and all(map(_is_text, texts))
        for label, texts in value.items()
    ):
        raise bitlex.BitlexError("expected a list of texts for each label")
    return value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


class Lessons:
    def __init__(self, folder: Folder, table: bitlex.Table, fingerprint: str) -> None:
        """`fingerprint` is the table's."""
        self._folder, self._table = folder, table
        self._stored = folder.path / CLASSIFIER
        saved = folder.read(LESSONS, lambda path: checked(read_json(path).get("examples")))
        self.examples = saved or {}
        self._classifier, self._changed = self._restore(fingerprint), False

    def classifier(self) -> "bitlex.Classifier | None":
        """None until there are two labels."""
        if len(self.examples) < 2:
            return None
        if self._classifier is None or self._changed:
            self._classifier, self._changed = self._learnt(), False
            with suppress(bitlex.BitlexError):  # a full disk costs only the time to teach again
                self._classifier.save(self._stored)
        return self._classifier

    def listing(self) -> list[tuple[str, str]]:
        """Labels and texts, the latest first."""
        return [(label, text) for label, texts in self.examples.items() for text in texts][::-1]

    def label_of(self, text: str) -> str | None:
        text = text.strip()
        return next((label for label, texts in self.examples.items() if text in texts), None)

    def relabel(self, text: str, label: str | None) -> str | None:
        """Teach a text, or with None forget it. Returns the label it had, which undoes that."""
        before = self.label_of(text)
        if label is not None:
            self.merge({label: [text]})
        elif before is not None:
            rest = self.examples | {before: [t for t in self.examples[before] if t != text.strip()]}
            self.keep({name: texts for name, texts in rest.items() if texts})
        return before

    def merge(self, new: Mapping[str, Sequence[str]]) -> None:
        self.keep(self.merged(new))

    def merged(self, new: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """A text has one label, so teaching it again corrects it. "Work" and "work" are one."""
        labels = {label.casefold(): label for label in self.examples}
        taught = {text: label for label, texts in self.examples.items() for text in texts}
        for name, texts in new.items():
            label = labels.setdefault(name.strip().casefold(), name.strip())
            for text in map(str.strip, texts):
                if not label or not self._table.explain(text):
                    raise bitlex.BitlexError("An example needs a label and at least one word.")
                taught.pop(text, None)
                taught[text] = label
        examples: dict[str, list[str]] = {}
        for text, label in taught.items():
            examples.setdefault(label, []).append(text)
        return examples

    def keep(self, examples: dict[str, list[str]]) -> None:
        self._stored.unlink(missing_ok=True)  # first, so that no kill leaves a removed text in it
        self._folder.write_json(LESSONS, {"examples": examples})
        self.examples, self._changed = examples, True

    def _learnt(self) -> "bitlex.Classifier":
        """Examples that only come on top of those that it knows are added, which is far quicker."""
        known = self._classifier.examples if self._classifier else {}
        stay = (self.examples.get(label, [])[: len(some)] == some for label, some in known.items())
        if not (self._classifier and all(stay)):
            return bitlex.Classifier.teach(self._table, self.examples)
        for label, texts in self.examples.items():
            if new := texts[len(known.get(label, ())) :]:
                self._classifier.add(label, new)
        return self._classifier

    def _restore(self, fingerprint: str) -> "bitlex.Classifier | None":
        """The stored classifier, if it is sound and was taught these examples on this table."""
        if not self._stored.exists():
            return None
        with suppress(bitlex.BitlexError):
            if bitlex.info(self._stored).get("table") == fingerprint:  # it checks every section
                classifier = bitlex.Classifier.load(self._stored, table=self._table)
                if self.examples and classifier.examples == self.examples:
                    return classifier
        unmap()
        self._stored.unlink()
        return None
