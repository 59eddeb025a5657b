"""Walks the nodes of an assistant's YAML file, with errors that name the line."""

from typing import Any

from bitlex.errors import BitlexError, quoted
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import encodable
from bitlex_files.rows.yaml_nodes import yaml_documents


class YamlWalker:
    """It takes each node at most once, so that aliases cannot multiply them."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self.roots = [root for root in yaml_documents(source) if root.id == "mapping"]
        self._visited: set[Any] = set()

    def text(self, node: Any) -> str:
        return encodable(self._take(node, "scalar", "text"))

    def items(self, node: Any, expected: str) -> list[Any]:
        return list(self._take(node, "sequence", expected))

    def fields(self, node: Any, expected: str, *required: str) -> dict[str, Any]:
        fields = {}
        for key, value in self._take(node, "mapping", expected):
            if key.id != "scalar":
                raise self.error(key, "a key", f"a {key.id}")
            if key.value in fields:
                raise self.error(key, "each key once", f"{quoted(key.value)} again")
            fields[key.value] = value
        self.require(node, fields, *required)
        return fields

    def require(self, node: Any, fields: dict[str, Any], *keys: str) -> None:
        if not fields.keys() >= set(keys):
            expected = f"the key{'s' * (len(keys) > 1)} {' and '.join(map(quoted, keys))}"
            raise self.error(node, expected, ", ".join(map(quoted, list(fields)[:5])) or "nothing")

    def where(self, node: Any, offset: int = 0) -> str:
        return f"{self.name}, line {node.start_mark.line + 1 + offset}"

    def error(self, node: Any, expected: str, found: str) -> BitlexError:
        return BitlexError(f"{self.where(node)}: expected {expected}, found {found}")

    def _take(self, node: Any, kind: str, expected: str) -> Any:
        """Returns a node's value. Raises BitlexError unless the node is of this kind or empty."""
        if node in self._visited:
            raise self.error(node, "intents and examples written out", "an alias of this line")
        self._visited.add(node)
        if node.id != kind and node.value:
            found = quoted(node.value) if node.id == "scalar" else f"a {node.id}"
            raise self.error(node, expected, found)
        return node.value or ""
