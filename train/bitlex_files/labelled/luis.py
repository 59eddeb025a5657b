"""Reads a LUIS app's JSON export.

https://learn.microsoft.com/azure/ai-services/luis/app-schema-definition
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from bitlex.errors import quoted, warn
from bitlex.text.normalise import fold
from bitlex_files.labelled.examples import Entry, Item
from bitlex_files.labelled.records import offset_of, synonyms_of, text_of
from bitlex_files.labelled.slots import Annotation, with_role
from bitlex_files.rows.json_values import check_depth, member

# Kana and Han have no spaces. Loose accents and the vowel signs of India belong to their words.
_UNSPACED, _MARKS = "\u3040-\u9fff", "\u0300-\u036f\u0900-\u0963\u0980-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[{_MARKS}])++")
_LONGEST_VALUE = 8  # words of a list's value that are looked for in an utterance


def is_luis(document: Any) -> bool:
    return isinstance(document, dict) and "luis_schema_version" in document


def luis_items(name: str, app: Any) -> Iterator[Item]:
    """Yields the utterances and the lists. An export marks no list's values, so they are found."""
    lists: dict[tuple[str, ...], str] = {}
    for fields in member(name, app, "closedLists", list):
        entity = text_of(name, fields, "name")
        for record in member(name, fields, "subLists", list):
            yield (listing := synonyms_of(name, entity, record, ("canonicalForm", "list")))
            for wording in listing.wordings:
                lists.setdefault(tuple(map(fold, _WORD.findall(wording))), entity)
    prebuilt = [text_of(name, each, "name") for each in member(name, app, "prebuiltEntities", list)]
    unmarked = dict.fromkeys(prebuilt)
    for number, utterance in enumerate(member(name, app, "utterances", list), 1):
        where = f"{name}, record {number}"
        text, intent = (text_of(where, utterance, key) for key in ("text", "intent"))
        # LUIS counts UTF-16's units, of which an emoji has two.
        units = list(accumulate((1 + (character > "\uffff") for character in text), initial=0))
        slots = []
        for slot in _leaves(where, member(where, utterance, "entities", list), "", 0):
            unmarked.pop(slot.entity, None)
            start, end = (bisect_left(units, at) for at in (slot.start, slot.end))
            entity = f"builtin.{slot.entity}" if slot.entity in prebuilt else slot.entity
            slots.append(Annotation(slot.name, start, end, entity))
        yield Entry(where, text, (intent,), slots=(*slots, *_listed(text, slots, lists)))
    if unmarked:
        warn(
            f"{name}: no utterance marks the prebuilt entities {', '.join(map(quoted, unmarked))}, "
            "so they are no slots"
        )


def _leaves(where: str, labels: list[Any], parent: str, depth: int) -> Iterator[Annotation]:
    """Yields the innermost labels, each with a name such as `order.size`."""
    check_depth(where, depth)
    for label in labels:
        entity, role = (text_of(where, label, key) for key in ("entity", "role"))
        name = parent + with_role(entity, role)
        if children := member(where, label, "children", list):
            yield from _leaves(where, children, f"{name}.", depth + 1)
        else:
            start, last = (offset_of(where, label, key) for key in ("startPos", "endPos"))
            yield Annotation(name, start, last + 1, entity)


def _listed(
    text: str, marked: list[Annotation], lists: dict[tuple[str, ...], str]
) -> Iterator[Annotation]:
    """Yields the longest values of lists, from left to right, outside the marked slots."""
    changes = [0] * (len(text) + 2)
    for slot in marked:
        changes[slot.start] += 1
        changes[slot.end] -= 1
    depths, words = list(accumulate(changes)), list(_WORD.finditer(text))
    keys, at = [" " if depths[word.start()] else fold(word[0]) for word in words], 0
    while lists and at < len(words):
        ends = range(min(at + _LONGEST_VALUE, len(words)), at, -1)
        if end := next((end for end in ends if tuple(keys[at:end]) in lists), 0):
            entity = lists[tuple(keys[at:end])]
            yield Annotation(entity, words[at].start(), words[end - 1].end(), entity)
        at = end or at + 1
