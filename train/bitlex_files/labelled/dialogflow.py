"""Reads a Dialogflow agent's export: the zip of ES or the JSON package of CX, packed or not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.examples import Entry
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import encodable, json_values, member

_LANGUAGE = r"(?P<language>[a-z]{2,3})(?:-\w+)*\.json"
_ES = re.compile(rf"(?P<stem>.+)_usersays_{_LANGUAGE}", re.I)
_CX = re.compile(rf"(?P<stem>.+)/trainingPhrases/{_LANGUAGE}", re.I)
_PLACEHOLDER = re.compile(r"(?<!\w)@\w")  # as in "weather in @sys.geo-city:city"


class _Phrases(NamedTuple):
    source: Source
    intent: str  # the name of the file that describes their intent
    language: str


def is_dialogflow(sources: list[Source]) -> bool:
    return any(map(_phrases, sources))


def dialogflow_entries(path: str, sources: list[Source]) -> Iterator[Entry]:
    """Yields the training phrases in the agent's default language, with their intents' names."""
    by_name = {_name(source): source for source in sources}
    files = list(filter(None, map(_phrases, sources)))
    language = _language(path, by_name, files)
    intents = {name: _intent(name, by_name) for name in dict.fromkeys(f.intent for f in files)}
    templates = []
    for source, intent, _ in (file for file in files if file.language == language):
        label, is_fallback = intents[intent]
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
            text = encodable("".join(member(where, part, "text", str) for part in parts))
            if phrase.get("isTemplate") and _PLACEHOLDER.search(text):
                templates.append(where)
            else:
                yield Entry(where, text, (label,), () if is_fallback else None)
    if templates:
        warn(
            f"left out {len(templates)} template(s), which hold @entities in place of words; "
            f"the first is {templates[0]}"
        )


def _name(source: Source) -> str:
    return source.name.replace("\\", "/")


def _phrases(source: Source) -> _Phrases | None:
    if found := _ES.fullmatch(_name(source)):
        return _Phrases(source, f"{found['stem']}.json", found["language"].lower())
    if found := _CX.fullmatch(_name(source)):
        intent = f"{found['stem']}/{found['stem'].rpartition('/')[2]}.json"
        return _Phrases(source, intent, found["language"].lower())
    return None


def _document(source: Source) -> Any:
    values = [value for _, value in json_values(source)]
    if len(values) != 1:
        raise BitlexError(f"{source.name}: expected one JSON value, found {len(values)}")
    return values[0]


def _intent(name: str, by_name: dict[str, Source]) -> tuple[str, bool]:
    """Returns an intent's name, which its file's name may mangle, and whether it is a fallback."""
    fields = _document(by_name[name]) if name in by_name else {}
    label = member(name, fields, "displayName", str) or member(name, fields, "name", str)
    stem = unicodedata.normalize("NFC", name.rpartition("/")[2].removesuffix(".json"))
    return encodable(label or stem), bool(fields.get("fallbackIntent") or fields.get("isFallback"))


def _language(path: str, by_name: dict[str, Source], files: list[_Phrases]) -> str:
    """Returns the agent's default language, or else the commonest. `en` includes `en-GB`."""
    counts = Counter(file.language for file in files)
    default = ""
    for name in sorted(by_name.keys() - {file.intent for file in files}):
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
