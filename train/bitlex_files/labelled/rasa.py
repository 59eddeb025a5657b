"""Reads Rasa's NLU data, as YAML, JSON or the Markdown of Rasa 1.

https://rasa.com/docs/reference/primitives/training-data-format
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import split
from bitlex_files.labelled.examples import Entry, Item
from bitlex_files.labelled.records import offset_of, synonyms_of, text_of, texts_of
from bitlex_files.labelled.slots import Annotation, Listing, with_role
from bitlex_files.labelled.yaml_walker import YamlWalker
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import is_json, json_values, member

_KEY = re.compile(r"""---|%YAML|(- )?["']?\w+["']? *:(\s|$)""")
_NLU = re.compile(r"""^["']?nlu["']? *: *([#\[&]|$)""", re.M)
_JSON = re.compile(r'"rasa_nlu_data"\s*:')
_SECTION = re.compile(r"^## *(intent|synonym|regex|lookup) *:(.*)", re.M)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
_TESTS = re.compile(r"(^|/)(tests?/|test[_.])", re.I)
_KINDS = ("intent", "synonym", "regex", "lookup")


def is_rasa(source: Source) -> bool:
    return _is_yaml(source) or _is_markdown(source) or _is_json(source)


def rasa_items(source: Source) -> Iterator[Item]:
    """Yields one file's examples and lists. Raises BitlexError if it is YAML with no key `nlu`."""
    if _is_json(source):
        return _json_items(source)
    if _is_markdown(source):
        return _markdown_items(source)
    return _yaml_items(YamlWalker(source))


def project_files(path: str, sources: list[Source]) -> list[Source]:
    """Returns the training files, if the sources are a Rasa project or its data folder."""
    found = [source for source in sources if _has_nlu(source)] if len(sources) > 1 else []
    if all(map(_is_json, found)):  # those may lie among any other sets of examples
        return []
    training = [source for source in found if not _TESTS.search(source.relative)] or found
    # Stories, rules, the domain and the settings hold no examples.
    quiet = {s.name for s in sources if _is_yaml(s) or not s.is_data} - {s.name for s in found}
    quiet.update(source.name for source in training)
    if others := [source.relative for source in sources if source.name not in quiet]:
        warn(
            f"{path}: read Rasa's training examples, and left out {len(others)} file(s); "
            f"the first is {quoted(others[0])}"
        )
    return training


def _has_nlu(source: Source) -> bool:
    if not _is_yaml(source):
        return is_rasa(source)
    text = source.in_memory().text()  # the key may come after any number of stories
    source.stream.seek(0)
    return _NLU.search(text) is not None


def _is_yaml(source: Source) -> bool:
    named = source.file_name.endswith((".yml", ".yaml"))
    if source.kind or not (named or _NLU.search(source.start)):
        return False
    first = next((line for line in source.first_lines if not line.lstrip().startswith("#")), "---")
    return _KEY.match(first) is not None


def _is_json(source: Source) -> bool:
    return is_json(source) and _JSON.search(source.start) is not None


def _is_markdown(source: Source) -> bool:
    if source.kind or not source.start.startswith(("#", "<!--")):
        return False
    return _SECTION.search(source.start) is not None and not _is_yaml(source)


def _entry(where: str, text: str, intent: str, slots: tuple[Annotation, ...] = ()) -> Entry:
    """Rasa writes several intents as `greet+order`, and has examples of entities alone."""
    parts = split(intent, r"(?<=\w)\+(?=\w)")
    return Entry(where, text if intent else "", (intent,), parts, slots or None, has_markup=True)


def _section_items(kind: str, name: str, examples: Iterable[tuple[str, str]]) -> Iterator[Item]:
    """Yields what a section gives, from the place and the text of each of its examples."""
    if kind == "intent":
        yield from (_entry(where, text, name) for where, text in examples)
        return
    wordings = [text.strip() for _, text in examples if text.strip()]
    if kind == "lookup":
        yield Listing(name, wordings)
    elif kind == "synonym":
        yield Listing("", [name, *wordings], name)


def _json_items(source: Source) -> Iterator[Item]:
    name = source.name
    for _, document in json_values(source):
        data = member(name, document, "rasa_nlu_data", dict)
        lists = (member(name, data, key, list) for key in ("common_examples", "intent_examples"))
        for number, example in enumerate((item for items in lists for item in items), 1):
            where = f"{name}, record {number}"
            text, intent = (text_of(where, example, key) for key in ("text", "intent"))
            slots = (_annotation(where, each) for each in member(where, example, "entities", list))
            yield _entry(where, text, intent, tuple(slots))
        for record in member(name, data, "entity_synonyms", list):
            yield synonyms_of(name, "", record)
        for record in member(name, data, "lookup_tables", list):
            entity = text_of(name, record, "name")
            if not isinstance(record.get("elements"), str):  # the path of another file
                yield Listing(entity, texts_of(name, record, "elements"))


def _annotation(where: str, fields: Any) -> Annotation:
    entity, role = (text_of(where, fields, key) for key in ("entity", "role"))
    start, end = (offset_of(where, fields, key) for key in ("start", "end"))
    form = text_of(where, fields, "value") if isinstance(fields.get("value"), str) else ""
    return Annotation(with_role(entity, role), start, end, entity, form)


def _markdown_items(source: Source) -> Iterator[Item]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source.text())
    sections: list[tuple[str, str, list[tuple[str, str]]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if section := _SECTION.match(line):
            sections.append((section[1], section[2].strip(), []))
        elif line.startswith("##"):
            sections.append(("intent", "", []))  # misspelt, so its examples are skipped and counted
        elif sections and line and not line.startswith("#"):
            example = line[1:] if line[0] in "-*+" else ""
            sections[-1][2].append((f"{source.name}, line {number}", example))
    for kind, name, examples in sections:
        yield from _section_items(kind, name, examples)


def _yaml_items(yaml: YamlWalker) -> Iterator[Item]:
    pairs = [pair for root in yaml.roots for pair in root.value if pair[0].id == "scalar"]
    sections = [value for key, value in pairs if key.value == "nlu"]
    if not sections:
        keys = ", ".join(quoted(key.value, 30) for key, _ in pairs[:10]) or "no key"
        raise BitlexError(f'{yaml.name}: expected Rasa\'s YAML with the key "nlu", found {keys}')
    for block in (block for each in sections for block in yaml.items(each, "a list of intents")):
        fields = yaml.fields(block, '"intent" and "examples"')
        kind = next((kind for kind in _KINDS if kind in fields), "intent")
        if kind == "intent" or (kind != "regex" and "examples" in fields):
            yaml.require(block, fields, kind, "examples")
            name, examples = yaml.text(fields[kind]), _examples(yaml, fields["examples"])
            yield from _section_items(kind, name, examples)


def _examples(yaml: YamlWalker, node: Any) -> Iterator[tuple[str, str]]:
    """Yields the place and the text of each. They are the lines of a block, or a YAML list."""
    if node.id == "sequence":
        for item in yaml.items(node, "examples"):
            text = yaml.fields(item, "an example", "text")["text"] if item.id == "mapping" else item
            yield yaml.where(item), yaml.text(text)
        return
    if node.id == "scalar" and node.style == ">":  # which joins the lines
        raise yaml.error(node, '"examples: |"', '"examples: >"')
    for offset, line in enumerate(yaml.text(node).split("\n"), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield yaml.where(node, offset), line[1:] if line.startswith("-") else ""
