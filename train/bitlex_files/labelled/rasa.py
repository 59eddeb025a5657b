"""Reads Rasa's NLU data, as YAML, JSON or the Markdown of Rasa 1.

https://rasa.com/docs/reference/primitives/training-data-format
"""

import re
from collections.abc import Iterator
from typing import Any

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import split
from bitlex_files.labelled.examples import Entry
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import encodable, is_json, json_values, member
from bitlex_files.rows.yaml_nodes import yaml_documents

_KEY = re.compile(r"""---|%YAML|(- )?["']?\w+["']? *:(\s|$)""")
_NLU = re.compile(r"""^["']?nlu["']? *: *([#\[&]|$)""", re.M)
_JSON = re.compile(r'"rasa_nlu_data"\s*:')
_SECTION = re.compile(r"^## *(intent|synonym|regex|lookup) *:(.*)", re.M)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
# [Rome](city), [Rome]{"entity": "city"} and [Rome][{"entity": "city"}, {"entity": "to"}]
_ENTITY = re.compile(r"\[([^\[\]]++)\](?:\([^()]++\)|\{[^{}]++\}|\[\s*+\{[^\[\]]++\])")
_TESTS = re.compile(r"(^|/)(tests?/|test[_.])", re.I)
_NOT_INTENTS = {"synonym", "regex", "lookup"}


def is_rasa(source: Source) -> bool:
    return _is_yaml(source) or _is_markdown(source) or _is_json(source)


def rasa_entries(source: Source) -> Iterator[Entry]:
    """Yields one file's examples. Raises BitlexError if it is YAML with no key `nlu`."""
    if _is_json(source):
        return _json_entries(source)
    if _is_markdown(source):
        return _markdown_entries(source)
    return _Yaml(source).entries()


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


def _entry(where: str, example: str, intent: str) -> Entry:
    """Rasa writes several intents as `greet+order`, and has examples of entities alone."""
    text = _ENTITY.sub(r"\1", example) if intent else ""
    return Entry(where, text, (intent,), split(intent, r"(?<=\w)\+(?=\w)"))


def _json_entries(source: Source) -> Iterator[Entry]:
    for _, document in json_values(source):
        data = member(source.name, document, "rasa_nlu_data", dict)
        lists = (member(source.name, data, k, list) for k in ("common_examples", "intent_examples"))
        for number, example in enumerate((item for items in lists for item in items), 1):
            where = f"{source.name}, record {number}"
            text, intent = (member(where, example, key, str) for key in ("text", "intent"))
            yield _entry(where, encodable(text), encodable(intent))


def _markdown_entries(source: Source) -> Iterator[Entry]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source.text())
    intent = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if section := _SECTION.match(line):
            intent = section[2].strip() if section[1] == "intent" else None
        elif line.startswith("##"):
            intent = ""  # a misspelt heading, whose examples are skipped and counted
        elif intent is not None and line and not line.startswith("#"):
            example = line[1:] if line[0] in "-*+" else ""
            yield _entry(f"{source.name}, line {number}", example, intent)


class _Yaml:
    """Walks the nodes of one file, each at most once, so that aliases cannot multiply them."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._visited: set[Any] = set()

    def entries(self) -> Iterator[Entry]:
        roots = [root for root in yaml_documents(self._source) if root.id == "mapping"]
        pairs = [pair for root in roots for pair in root.value if pair[0].id == "scalar"]
        sections = [value for key, value in pairs if key.value == "nlu"]
        if not sections:
            keys = ", ".join(quoted(key.value, 30) for key, _ in pairs[:10]) or "no key"
            raise BitlexError(
                f'{self._source.name}: expected Rasa\'s YAML with the key "nlu", found {keys}'
            )
        for section in sections:
            for block in self._take(section, "sequence", "a list of intents"):
                yield from self._block(block)

    def _block(self, block: Any) -> Iterator[Entry]:
        fields = self._fields(block, '"intent" and "examples"')
        if fields.keys() & _NOT_INTENTS and "intent" not in fields:
            return
        if not fields.keys() >= {"intent", "examples"}:
            found = ", ".join(map(quoted, list(fields)[:5])) or "nothing"
            raise self._error(block, '"intent" and "examples"', found)
        intent, examples = self._text(fields["intent"]), fields["examples"]
        if examples.id == "sequence":
            for item in self._take(examples, "sequence", "examples"):
                yield _entry(self._where(item), self._item_text(item), intent)
            return
        if examples.id == "scalar" and examples.style == ">":  # which joins the lines
            raise self._error(examples, '"examples: |"', '"examples: >"')
        for offset, line in enumerate(self._text(examples).split("\n"), 1):
            if (line := line.strip()) and not line.startswith("#"):
                example = line[1:] if line.startswith("-") else ""
                yield _entry(self._where(examples, offset), example, intent)

    def _item_text(self, item: Any) -> str:
        """Returns the text of an example that has metadata, or stands in a YAML list."""
        if item.id != "mapping":
            return self._text(item)
        fields = self._fields(item, "an example")
        if "text" not in fields:
            raise self._error(item, 'the key "text"', quoted(next(iter(fields), "")))
        return self._text(fields["text"])

    def _text(self, node: Any) -> str:
        return encodable(self._take(node, "scalar", "text"))

    def _fields(self, node: Any, expected: str) -> dict[str, Any]:
        fields = {}
        for key, value in self._take(node, "mapping", expected):
            if key.id != "scalar":
                raise self._error(key, "a key", f"a {key.id}")
            if key.value in fields:
                raise self._error(key, "each key once", f"{quoted(key.value)} again")
            fields[key.value] = value
        return fields

    def _take(self, node: Any, kind: str, expected: str) -> Any:
        """Returns a node's value. Raises BitlexError unless the node is of this kind or empty."""
        if node in self._visited:
            raise self._error(node, "intents and examples written out", "an alias of this line")
        self._visited.add(node)
        if node.id != kind and node.value:
            found = quoted(node.value) if node.id == "scalar" else f"a {node.id}"
            raise self._error(node, expected, found)
        return node.value or ""

    def _where(self, node: Any, offset: int = 0) -> str:
        return f"{self._source.name}, line {node.start_mark.line + 1 + offset}"

    def _error(self, node: Any, expected: str, found: str) -> BitlexError:
        return BitlexError(f"{self._where(node)}: expected {expected}, found {found}")
