"""Slots: where they stand in the examples, and what a file says about their values."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from bitlex.arguments import MAX_LABEL
from bitlex.errors import BitlexError, quoted

# The built-in entities of Dialogflow, Snips and LUIS that are read as one of our kinds of value.
_BUILT_IN = {
    "number": "sys.number sys.number-integer sys.cardinal snips/number builtin.number",
    "money": "sys.unit-currency snips/amountOfMoney builtin.money",
    "duration": "sys.duration snips/duration",
    "date": "sys.date snips/date",
    "time": "sys.time snips/time",
    "datetime": "sys.date-time snips/datetime",
}
_KINDS = {entity: kind for kind, entities in _BUILT_IN.items() for entity in entities.split()}


class Span(NamedTuple):
    """A slot stands at these characters of a text without markup."""

    name: str
    start: int
    end: int


class Entity(NamedTuple):
    """An entity is what a file says about a slot's values, beyond its examples."""

    values: tuple[str, ...]
    synonyms: dict[str, str]  # from a wording to its own form
    kind: str | None = None  # such as "date", where the format declares one


class Annotation(NamedTuple):
    """An annotation is a slot as a file gives it."""

    name: str
    start: int
    end: int
    entity: str  # its type, which slots such as `from` and `to` share
    form: str = ""  # the own form, if the example gives one


class Listing(NamedTuple):
    """A listing is some values of an entity. They are synonyms if it has a `form`."""

    entity: str  # empty for Rasa's synonyms, which hold for every entity
    wordings: list[str]
    form: str = ""


Annotated = tuple[str, tuple[Annotation, ...]]


def joined(parts: Iterable[tuple[str, str, str]]) -> Annotated:
    """Joins the parts of a text. Each has its words, its slot's name or none, and its entity."""
    pieces, annotations, start = [], [], 0
    for piece, name, entity in parts:
        if name and piece:
            annotations.append(Annotation(name, start, start + len(piece), entity))
        pieces.append(piece)
        start += len(piece)
    return "".join(pieces), tuple(annotations)


def with_role(entity: str, role: str) -> str:
    return f"{entity}.{role}" if role else entity


def cleaned(where: str, text: str, annotations: Iterable[Annotation]) -> Annotated:
    """Drops NULs, and white space around the text and each slot. Of nested slots the inner stays.

    Raises BitlexError for a slot that lies outside the text.
    """
    whole = text.replace("\0", "")
    if not annotations:
        return whole.strip(), ()
    places = list(accumulate((character != "\0" for character in text), initial=0))
    indent, last_end, kept = len(whole) - len(whole.lstrip()), 0, []
    for slot in sorted(annotations, key=lambda slot: (slot.end, -slot.start)):
        if not 0 < len(slot.name) <= MAX_LABEL:
            raise BitlexError(
                f"{where}: expected a slot's name of 1 to {MAX_LABEL} characters, "
                f"found {quoted(slot.name)}"
            )
        if not 0 <= slot.start < slot.end <= len(text):
            raise BitlexError(
                f"{where}: expected the slot {quoted(slot.name)} within the text's {len(text):,} "
                f"characters, found it from {slot.start:,} to {slot.end:,}"
            )
        if slot.start >= last_end:
            words, last_end = whole[places[slot.start] : places[slot.end]], slot.end
            start = places[slot.end] - len(words.lstrip()) - indent
            kept.append(slot._replace(start=start, end=start + len(words.strip())))
    return whole.strip(), tuple(slot for slot in kept if slot.start < slot.end)


def entities(examples: Iterable[Annotated], listings: list[Listing]) -> dict[str, Entity]:
    """Returns by name the slots that have values, synonyms or a kind.

    A listing belongs to the slots of its entity. Rasa's synonyms have no entity, and its lookup
    tables may have any name, so those belong to the slots with which they share a value. A synonym
    that shares none holds for every slot, as it does in Rasa.
    """
    types: dict[str, dict[str, None]] = defaultdict(dict)
    seen: dict[str, set[str]] = defaultdict(set)
    listed: dict[str, list[Listing]] = defaultdict(list)
    for text, annotations in examples:
        for name, start, end, entity, form in annotations:
            types[name][entity] = None
            seen[name].add(text[start:end].casefold())
            if form and form != text[start:end]:
                listed[entity].append(Listing(entity, [text[start:end], form], form))
    used, loose = {entity for some in types.values() for entity in some if entity}, []
    for listing in listings:
        if listing.entity in used:
            listed[listing.entity].append(listing)
        elif not (listing.entity and listing.form):
            loose.append((listing, {wording.casefold() for wording in listing.wordings}))

    own = {name: [each for entity in types[name] for each in listed[entity]] for name in types}
    for name in own:
        seen[name].update(wording.casefold() for each in own[name] for wording in each.wordings)
    shared = []
    for listing, wordings in loose:
        owners = [name for name in own if not wordings.isdisjoint(seen[name])]
        for name in owners:
            own[name].append(listing)
        shared += [] if owners else [listing]
    found = {name: _entity(types[name], own[name], shared) for name in own}
    return {name: entity for name, entity in found.items() if any(entity)}


def _entity(types: Iterable[str], own: list[Listing], shared: list[Listing]) -> Entity:
    values = dict.fromkeys(wording.strip() for each in own for wording in each.wordings)
    groups = (each for each in shared + own if each.form.strip())
    synonyms = {wording.strip(): each.form.strip() for each in groups for wording in each.wordings}
    synonyms.pop("", None)
    kind, *others = {_KINDS.get(entity) for entity in types}
    return Entity(tuple(filter(None, values)), synonyms, None if others else kind)
