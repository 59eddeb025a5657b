"""Turns the entries of any format into single-label or multi-label examples."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bitlex.arguments import MAX_LABEL, MAX_TEXT
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.spellings import label_key, merge_spellings

_Labels = tuple[str, ...]
_DECIMAL = re.compile(r"\s*-?\d+,(0+|50*|[27]5)\s*")  # a rating, in a locale with decimal commas


class Entry(NamedTuple):
    """An entry is one row, line, record or file. One with no text is skipped and counted."""

    where: str  # for messages
    text: str
    labels: _Labels  # more than one only where the format leaves no doubt
    parts: _Labels | None = None  # the labels, if a label such as `card,food` is to be split


@dataclass(frozen=True)
class Examples:
    texts: list[str]
    label_sets: list[tuple[str, ...]]  # the distinct labels of each text
    multi_label: bool = False  # if not, each text has exactly one

    @property
    def labels(self) -> list[str]:
        """The label of each text. Raises BitlexError for multi-label data."""
        if self.multi_label:
            raise BitlexError("expected one label for each text, found multi-label data")
        return [label for (label,) in self.label_sets]


def collect(name: str, found: Iterable[Entry], multi_label: bool | None) -> Examples:
    """Validates the entries of the path `name`. `multi_label` is as for `read_labelled`."""
    entries = _split_joined(name, list(found), multi_label)
    is_multi = multi_label or _is_multi_label(entries, allowed=multi_label is None)
    texts, raw_labels = _usable(name, entries, is_multi)
    counts: Counter[str] = Counter()
    for labels, count in Counter(raw_labels).items():
        counts.update(dict.fromkeys(labels, count))
    spelling = merge_spellings(name, counts)
    merged = {labels: tuple(spelling[label] for label in labels) for labels in set(raw_labels)}
    label_sets = [merged[labels] for labels in raw_labels]
    if is_multi:
        return _merge_by_text(texts, label_sets)
    if multi_label is None:
        _warn_of_conflicts(name, texts, label_sets)
    return Examples(texts, label_sets)


def _distinct(labels: _Labels) -> _Labels:
    """Drops empty and repeated labels, and the NULs that pad a fixed width."""
    unpadded = (label.replace("\0", "") for label in labels)
    return tuple({label_key(label): label for label in unpadded if label.strip()}.values())


def _is_multi_label(entries: list[Entry], *, allowed: bool) -> bool:
    lists = (entry for entry in entries if len(entry.labels) > 1)
    first = next((entry for entry in lists if len(_distinct(entry.labels)) > 1), None)
    if first and not allowed:
        raise BitlexError(
            f"{first.where}: expected one label, found {', '.join(map(quoted, first.labels[:5]))}; "
            "multi-label data needs a classifier from `bitlex fit --multi-label`"
        )
    return first is not None


def _usable(name: str, entries: list[Entry], is_multi: bool) -> tuple[list[str], list[_Labels]]:
    texts, label_sets, skipped = [], [], []
    checked: dict[_Labels, _Labels] = {}
    for where, text, labels, parts in entries:
        if len(text) > MAX_TEXT:
            raise BitlexError(
                f"{where}: expected a text within the limit of {MAX_TEXT:,} characters, "
                f"found {len(text):,}"
            )
        if is_multi and parts is not None:
            labels = parts
        if labels not in checked:
            if len(longest := max(labels, key=len, default="")) > MAX_LABEL:
                raise BitlexError(
                    f"{where}: expected a label within the limit of {MAX_LABEL} characters, "
                    f"found {quoted(longest)}"
                )
            checked[labels] = _distinct(labels)
        if (text := text.replace("\0", "").strip()) and (checked[labels] or is_multi):
            texts.append(text)
            label_sets.append(checked[labels])
        else:
            skipped.append(where)
    if not any(label_sets):
        raise BitlexError(f"{name}: expected texts with labels, found none")
    if skipped:
        warn(f"skipped {len(skipped)} row(s) with no text or no label; the first is {skipped[0]}")
    return texts, label_sets


def _merge_by_text(texts: list[str], label_sets: list[_Labels]) -> Examples:
    """Merges the rows of each distinct text into one example."""
    unions: dict[str, dict[str, None]] = {}
    for text, labels in zip(texts, label_sets, strict=True):
        unions.setdefault(text, {}).update(dict.fromkeys(labels))
    return Examples(list(unions), [tuple(labels) for labels in unions.values()], multi_label=True)


def _split_joined(name: str, entries: list[Entry], multi_label: bool | None) -> list[Entry]:
    """Splits labels such as `card,food`, if the file shows that their parts are labels too.

    A shared part does not show that: "Paris, France" and "Lyon, France" are names, and so is
    "Yes, later" beside "Yes".
    """
    parts = {entry.labels: entry.parts or entry.labels for entry in entries if entry.labels}
    keys = {labels: tuple(map(label_key, parts[labels])) for labels in parts}
    joined = {labels for labels in parts if len(parts[labels]) > len(labels)}
    if all(_DECIMAL.fullmatch(labels[0]) for labels in joined):
        return entries
    uses = Counter(key for found in set(keys.values()) for key in set(found))
    shared = {labels for labels in joined if any(uses[key] > 1 for key in keys[labels])}
    spaced = {labels for labels in joined if ", ".join(parts[labels]) == labels[0].strip()}
    distinct = set(keys.values())
    firsts = {found[0] for found in distinct}
    if any(firsts.intersection(keys[labels][1:]) for labels in shared) or any(
        keys[labels][:1] in distinct for labels in shared - spaced
    ):
        if not shared & spaced:  # "Arts, crafts" beside `card,food`
            parts |= {labels: labels for labels in spaced}
        return [
            Entry(entry.where, entry.text, parts[entry.labels]) if entry.labels in joined else entry
            for entry in entries
        ]
    if shared and not multi_label:
        warn(
            f"{name}: read {quoted(min(shared)[0])} and any like it as one label; "
            "`bitlex fit --multi-label` reads them as several"
        )
    return entries


def _warn_of_conflicts(name: str, texts: list[str], label_sets: list[_Labels]) -> None:
    firsts: dict[str, _Labels] = {}
    pairs = zip(texts, label_sets, strict=True)
    others = {text: labels for text, labels in pairs if firsts.setdefault(text, labels) != labels}
    if others:
        text = next(iter(others))
        warn(
            f"{name}: {len(others)} text(s) come again with another label, such as {quoted(text)} "
            f"with {quoted(firsts[text][0])} and {quoted(others[text][0])}; "
            "`bitlex fit --multi-label` gives such a text all its labels"
        )
