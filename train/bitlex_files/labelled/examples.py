"""Turns the entries of any format into single-label or multi-label examples."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bitlex.arguments import MAX_LABEL, MAX_TEXT
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled import brackets
from bitlex_files.labelled.slots import (
    Annotated,
    Annotation,
    Entity,
    Listing,
    Span,
    cleaned,
    entities,
)
from bitlex_files.labelled.spellings import label_key, merge_spellings

_Labels = tuple[str, ...]
_DECIMAL = re.compile(r"\s*-?\d+,(0+|50*|[27]5)\s*")  # a rating, in a locale with decimal commas


class Entry(NamedTuple):
    """An entry is one row, line, record or file. One with no text is skipped and counted."""

    where: str  # for messages
    text: str
    labels: _Labels  # more than one only where the format leaves no doubt
    parts: _Labels | None = None  # the labels, if a label such as `card,food` is to be split
    slots: tuple[Annotation, ...] | None = None  # if they are given beside the text
    has_markup: bool = False  # by its format; otherwise the whole file has to show that


Item = Entry | Listing  # what a format's reader yields


@dataclass(frozen=True)
class Examples:
    texts: list[str]
    label_sets: list[tuple[str, ...]]  # the distinct labels of each text
    multi_label: bool = False  # if not, each text has exactly one
    slots: list[tuple[Span, ...]] = field(default_factory=list)  # of each text, if any has one
    entities: dict[str, Entity] = field(default_factory=dict)  # by the name of a slot

    @property
    def labels(self) -> list[str]:
        """The label of each text. Raises BitlexError for multi-label data."""
        if self.multi_label:
            raise BitlexError("expected one label for each text, found multi-label data")
        return [label for (label,) in self.label_sets]


def collect(
    name: str, found: Iterable[Item], multi_label: bool | None, *, with_slots: bool
) -> Examples:
    """Validates the items of the path `name`. `multi_label` is as for `read_labelled`."""
    items = list(found)
    entries = _without_markup([item for item in items if isinstance(item, Entry)], with_slots)
    entries = _split_joined(name, entries, multi_label)
    is_multi = bool(multi_label) or _is_multi_label(entries, allowed=multi_label is None)
    annotated, raw_labels = _usable(name, entries, is_multi)
    counts: Counter[str] = Counter()
    for labels, count in Counter(raw_labels).items():
        counts.update(dict.fromkeys(labels, count))
    spelling = merge_spellings(name, counts)
    merged = {labels: tuple(spelling[label] for label in labels) for labels in set(raw_labels)}
    label_sets = [merged[labels] for labels in raw_labels]
    if is_multi:
        annotated, label_sets = _merge_by_text(annotated, label_sets)
    texts = [text for text, _ in annotated]
    if multi_label is None and not is_multi:
        _warn_of_conflicts(name, texts, label_sets)
    if not any(slots for _, slots in annotated):
        return Examples(texts, label_sets, is_multi)
    annotated = _respelt(name, annotated)
    spans = [tuple(Span(*slot[:3]) for slot in slots) for _, slots in annotated]
    listings = [item for item in items if isinstance(item, Listing)]
    return Examples(texts, label_sets, is_multi, spans, entities(annotated, listings))


def _without_markup(entries: list[Entry], with_slots: bool) -> list[Entry]:
    """Moves the slots out of the texts, or else drops them."""
    names = brackets.slot_names([entry.text for entry in entries if entry.slots is None])
    plain, unnamed = [], []
    for entry in entries:
        where, text, _, _, slots, has_markup = entry
        if slots is None and (names or has_markup) and ("[" in text or "]" in text):
            unnamed += [where] if with_slots and brackets.has_unnamed(text) else []
            text, slots = brackets.parse(
                where, text, names or (), certain=has_markup, strict=with_slots
            )
        if slots:
            entry = entry._replace(text=text, slots=slots if with_slots else None)
        plain.append(entry)
    if unnamed:
        warn(
            f"{len(unnamed)} text(s) have words in brackets with no slot's name after them, "
            f"which stay text; the first is {unnamed[0]}"
        )
    return plain


def _respelt(name: str, annotated: list[Annotated]) -> list[Annotated]:
    """Gives one name to slots such as `Time` and `time`."""
    counts = Counter(slot.name for _, slots in annotated for slot in slots)
    spelling = merge_spellings(name, counts, "slot")
    return [
        (text, tuple(slot._replace(name=spelling[slot.name]) for slot in slots))
        for text, slots in annotated
    ]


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


def _usable(
    name: str, entries: list[Entry], is_multi: bool
) -> tuple[list[Annotated], list[_Labels]]:
    annotated, label_sets, skipped = [], [], []
    checked: dict[_Labels, _Labels] = {}
    for where, text, labels, parts, slots, _ in entries:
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
        text, slots = cleaned(where, text, slots if slots and text else ())
        if text and (checked[labels] or is_multi):
            annotated.append((text, slots))
            label_sets.append(checked[labels])
        else:
            skipped.append(where)
    if not any(label_sets):
        raise BitlexError(f"{name}: expected texts with labels, found none")
    if skipped:
        warn(f"skipped {len(skipped)} row(s) with no text or no label; the first is {skipped[0]}")
    return annotated, label_sets


def _merge_by_text(
    annotated: list[Annotated], label_sets: list[_Labels]
) -> tuple[list[Annotated], list[_Labels]]:
    """Merges the rows of each distinct text into one example, with the slots of all of them."""
    merged: dict[str, list[Annotation]] = {}
    unions: dict[str, dict[str, None]] = {}
    for (text, slots), labels in zip(annotated, label_sets, strict=True):
        merged.setdefault(text, []).extend(slots)
        unions.setdefault(text, {}).update(dict.fromkeys(labels))
    annotated = [cleaned("", text, slots) for text, slots in merged.items()]
    return annotated, [tuple(labels) for labels in unions.values()]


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
            entry._replace(labels=parts[entry.labels], parts=None)
            if entry.labels in joined
            else entry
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
