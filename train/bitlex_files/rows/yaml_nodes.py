"""Parses YAML with every value as the string that was typed: `no` and `007` are not constants."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bitlex.errors import BitlexError
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import MAX_DEPTH, check_depth


def yaml_loader() -> Any:
    import yaml

    return getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@contextmanager
def yaml_errors(name: str) -> Iterator[None]:
    """Turns the parser's exceptions into BitlexError."""
    import yaml

    try:
        yield
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        cause = str(getattr(error, "problem", None) or getattr(error, "reason", ""))
        if "nesting" in cause:  # libyaml looks ahead, and may reach its own limit first
            check_depth(f"{name}{where}", MAX_DEPTH + 1)
        raise BitlexError(f"{name}{where}: not valid YAML: {cause}") from error


def yaml_documents(source: Source) -> list[Any]:
    """Returns each document's root node. An alias is the node that it names, not a copy."""
    import yaml

    text, depth = source.text(), 0
    with yaml_errors(source.name):
        events: Iterator[Any] = yaml.parse(text, yaml_loader())
        for event in events:  # first, since the composer recurses
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            check_depth(f"{source.name}, line {event.start_mark.line + 1}", depth)
        return list(yaml.compose_all(text, yaml_loader()))
