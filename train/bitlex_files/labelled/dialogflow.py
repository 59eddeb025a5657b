"""Reads a Dialogflow agent's export: the zip of ES or the JSON package of CX, packed or not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.examples import Entry, Item
from bitlex_files.labelled.records import synonyms_of, text_of
from bitlex_files.labelled.slots import Listing, joined
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import encodable, json_values, member

_LANGUAGE = r"(?P<language>[a-z]{2,3})(?:-\w+)*\.json"
_ES = re.compile(rf"(?P<stem>.+)_usersays_{_LANGUAGE}", re.I)
_CX = re.compile(rf"(?P<stem>.+)/trainingPhrases/{_LANGUAGE}", re.I)
_ES_VALUES = re.compile(rf"(?P<stem>.+)_entries_{_LANGUAGE}", re.I)
_CX_VALUES = re.compile(rf"(?P<stem>.+)/entities/{_LANGUAGE}", re.I)
_PLACEHOLDER = re.compile(r"(?<!\w)@\w")  # as in "weather in @sys.geo-city:city"


class _File(NamedTuple):
    """A file has the phrases of an intent, or the values of an entity, in one language."""

    source: Source
    owner: str  # the name of the file that describes the intent or the entity
    language: str


def is_dialogflow(sources: list[Source]) -> bool:
    return bool(_files(sources, _ES, _CX))


def dialogflow_items(path: str, sources: list[Source]) -> Iterator[Item]:
    """Yields the training phrases and the entities' values in the agent's default language."""
    by_name = {_name(source): source for source in sources}
    files = _files(sources, _ES, _CX)
    language = _language(path, by_name, files)
    intents = _owners(files, by_name)
    templates = []
    for source, intent, _ in (file for file in files if file.language == language):
        label, fields = intents[intent]
        is_fallback = fields.get("fallbackIntent") or fields.get("isFallback")
        parameters = member(intent, fields, "parameters", list)  # of CX
        types = {text_of(intent, p, "id"): text_of(intent, p, "entityType") for p in parameters}
        phrases = _document(source)
        if not isinstance(phrases, list):
            phrases = member(source.name, phrases, "trainingPhrases", list)
        if is_fallback and phrases:
            warn(
                f"{source.name}: {quoted(label)} is a fallback intent; name it with --none-label. "
                "With --multi-label its phrases have no label"
            )
        for number, phrase in enumerate(phrases, 1):
            where = f"{source.name}, record {number}"
            parts = member(where, phrase, "data", list) or member(where, phrase, "parts", list)
            text, slots = joined(_part(where, part, types) for part in parts)
            if phrase.get("isTemplate") and _PLACEHOLDER.search(text):
                templates.append(where)
            else:
                yield Entry(where, text, (label,), () if is_fallback else None, slots)
    if templates:
        warn(
            f"left out {len(templates)} template(s), which hold @entities in place of words; "
            f"the first is {templates[0]}"
        )
    values = _files(sources, _ES_VALUES, _CX_VALUES)
    yield from _listings([file for file in values if file.language == language], by_name)


def _part(where: str, part: Any, types: dict[str, str]) -> tuple[str, str, str]:
    name = text_of(where, part, "alias") or text_of(where, part, "parameterId")
    entity = text_of(where, part, "meta") or types.get(name, name)
    return text_of(where, part, "text"), name, entity.removeprefix("@")


def _listings(files: list[_File], by_name: dict[str, Source]) -> Iterator[Listing]:
    """Yields the values that are words, and not patterns or other entities."""
    entities = _owners(files, by_name)
    for source, owner, _ in files:
        entity, fields = entities[owner]
        if fields.get("isRegexp") or fields.get("kind") == "KIND_REGEXP":
            continue
        records = _document(source)
        if not isinstance(records, list):
            records = member(source.name, records, "entities", list)
        for record in records:
            listing = synonyms_of(source.name, entity, record)
            if not _PLACEHOLDER.search(listing.form):
                yield listing


def _name(source: Source) -> str:
    return source.name.replace("\\", "/")


def _files(sources: list[Source], es: re.Pattern[str], cx: re.Pattern[str]) -> list[_File]:
    files = []
    for source in sources:
        if found := es.fullmatch(_name(source)):
            files.append(_File(source, f"{found['stem']}.json", found["language"].lower()))
        elif found := cx.fullmatch(_name(source)):
            owner = f"{found['stem']}/{found['stem'].rpartition('/')[2]}.json"
            files.append(_File(source, owner, found["language"].lower()))
    return files


def _document(source: Source) -> Any:
    values = [value for _, value in json_values(source)]
    if len(values) != 1:
        raise BitlexError(f"{source.name}: expected one JSON value, found {len(values)}")
    return values[0]


def _owners(files: list[_File], by_name: dict[str, Source]) -> dict[str, tuple[str, Any]]:
    """Returns each owner's name, which its file's name may mangle, and its fields."""
    owners = {}
    for name in dict.fromkeys(file.owner for file in files):
        fields = _document(by_name[name]) if name in by_name else {}
        label = member(name, fields, "displayName", str) or member(name, fields, "name", str)
        stem = unicodedata.normalize("NFC", name.rpartition("/")[2].removesuffix(".json"))
        owners[name] = encodable(label or stem), fields
    return owners


def _language(path: str, by_name: dict[str, Source], files: list[_File]) -> str:
    """Returns the agent's default language, or else the commonest. `en` includes `en-GB`."""
    counts = Counter(file.language for file in files)
    default = ""
    for name in sorted(by_name.keys() - {file.owner for file in files}):
        if name.rpartition("/")[2] == "agent.json":
            agent = _document(by_name[name])
            keys = ("language", "defaultLanguageCode")
            default = "".join(member(name, agent, key, str) for key in keys).split("-")[0].lower()
            break
    language = max(counts, key=lambda code: (code == default, counts[code], code == "en"))
    if others := ", ".join(quoted(code) for code in counts if code != language):
        warn(
            f"{path}: read the phrases in {quoted(language)}, and left out {others}; "
            "the default language in agent.json chooses"
        )
    return language
