"""Reads a Snips dataset, as JSON or YAML, and the JSON files of Snips's benchmark.

https://snips-nlu.readthedocs.io/en/latest/dataset.html
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from typing import Any, NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.examples import Entry, Item
from bitlex_files.labelled.records import synonyms_of, text_of
from bitlex_files.labelled.slots import Listing, joined
from bitlex_files.labelled.yaml_walker import YamlWalker
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import member

_TYPE = re.compile(r"""^type *: *["']?(intent|entity)\b""", re.M)
_LIST = re.compile(r"^(utterances|values) *:", re.M)
# [origin:city](Paris), of which the entity and the words may be left out.
_SLOT = re.compile(r"\[([^\[\]:]++)(?::([^\[\]]++))?\](?:\(([^()\[\]]++)\)|(?!\())")


class _Utterance(NamedTuple):
    where: str
    intent: str
    parts: list[tuple[str, str, str]]  # as `joined` takes them


def is_snips_yaml(source: Source) -> bool:
    return not source.kind and all(pattern.search(source.start) for pattern in (_TYPE, _LIST))


def is_snips_json(document: Any) -> bool:
    """Tells whether some intent's first utterance is a list of parts."""
    firsts = (found[0] for found in _utterances(document).values() if found)
    parts = (first.get("data") for first in firsts if isinstance(first, dict))
    return any(
        p and isinstance(p, list) and isinstance(p[0], dict) and "text" in p[0] for p in parts
    )


def snips_json_items(name: str, document: Any) -> Iterator[Item]:
    for intent, utterances in _utterances(document).items():
        for number, utterance in enumerate(utterances, 1):
            where = f"{name}, record {number} of {quoted(intent)}"
            parts = (_part(where, part) for part in member(where, utterance, "data", list))
            text, slots = joined(parts)
            yield Entry(where, text, (text_of(where, {"name": intent}, "name"),), slots=slots)
    entities = member(name, document, "entities", dict) if "intents" in document else {}
    for entity, fields in entities.items():
        where = f"{name}, entity {quoted(entity)}"
        for record in member(where, fields, "data", list):
            listing = synonyms_of(where, entity, record)
            yield listing._replace(form="") if fields.get("use_synonyms") is False else listing


def snips_yaml_items(sources: list[Source]) -> Iterator[Item]:
    """Yields all files' utterances. A slot without words takes its entity's values in turn."""
    utterances: list[_Utterance] = []
    listings: list[Listing] = []
    for yaml in map(YamlWalker, sources):
        for root in yaml.roots:
            fields = yaml.fields(root, "an intent or an entity", "type", "name")
            if yaml.text(fields["type"]) == "entity":
                listings += _listings(yaml, fields)
            else:
                yaml.require(root, fields, "utterances")
                utterances += _intent(yaml, fields)
    values: dict[str, list[str]] = defaultdict(list)
    for entity, wordings, _ in listings:
        values[entity] += filter(None, wordings)
    for words, _, entity in (part for each in utterances for part in each.parts):
        values[entity] += [words] if words and entity else []
    fillers = {entity: cycle(some) for entity, some in values.items() if some}
    templates = []
    for where, intent, parts in utterances:
        if any(name and entity not in fillers for _, name, entity in parts):
            templates.append(where)
            continue
        text, slots = joined((w or next(fillers[e]) if n else w, n, e) for w, n, e in parts)
        yield Entry(where, text, (intent,), slots=slots)
    yield from listings
    if templates:
        warn(
            f"left out {len(templates)} utterance(s) with a slot of which the file gives no value; "
            f"the first is {templates[0]}"
        )


def _utterances(document: Any) -> dict[str, list[Any]]:
    """Returns each intent's. A file of the benchmark has them at its top."""
    if not isinstance(document, dict):
        return {}
    if isinstance(intents := document.get("intents"), dict):
        document = {key: x.get("utterances") for key, x in intents.items() if isinstance(x, dict)}
    return {key: found for key, found in document.items() if isinstance(found, list)}


def _part(where: str, part: Any) -> tuple[str, str, str]:
    words, name, entity = (text_of(where, part, key) for key in ("text", "slot_name", "entity"))
    return words, name or entity, entity


def _listings(yaml: YamlWalker, fields: dict[str, Any]) -> Iterator[Listing]:
    entity, flag = yaml.text(fields["name"]), fields.get("use_synonyms")
    has_synonyms = flag is None or yaml.text(flag).lower() not in ("false", "no")
    for value in yaml.items(fields["values"], "a list of values") if "values" in fields else ():
        nodes = yaml.items(value, "synonyms") if value.id == "sequence" else [value]
        if wordings := [yaml.text(node) for node in nodes]:
            yield Listing(entity, wordings, wordings[0] if has_synonyms else "")


def _intent(yaml: YamlWalker, fields: dict[str, Any]) -> Iterator[_Utterance]:
    intent, entities = yaml.text(fields["name"]), {}
    for node in yaml.items(fields["slots"], "a list of slots") if "slots" in fields else ():
        slot = yaml.fields(node, "a slot", "name", "entity")
        entities[yaml.text(slot["name"])] = yaml.text(slot["entity"])
    nodes = yaml.items(fields["utterances"], "a list of utterances")
    splits = [_SLOT.split(yaml.text(node)) for node in nodes]  # a gap, then a slot's three groups
    for pieces in splits:
        for name, entity in zip(pieces[1::4], pieces[2::4], strict=True):
            if entity:
                entities.setdefault(name, entity)
    for node, pieces in zip(nodes, splits, strict=True):
        if gap := next((gap for gap in pieces[::4] if "[" in gap), None):
            raise BitlexError(
                f"{yaml.where(node)}: expected a slot such as [room](kitchen), found {quoted(gap)}"
            )
        parts = [(pieces[0], "", "")]
        for at in range(1, len(pieces), 4):
            name, entity, words, gap = pieces[at : at + 4]
            parts += [(words or "", name, entity or entities.get(name, name)), (gap, "", "")]
        yield _Utterance(yaml.where(node), intent, parts)
