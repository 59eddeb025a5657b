"""YAML, with every value as the string that was typed: `no` and `007` are not constants."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bitlex.errors import BitlexError
from bitlex_files.opening import Source

MAX_DEPTH = 20


def yaml_loader() -> Any:
    import yaml

    return getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def too_deep(where: str) -> BitlexError:
    return BitlexError(f"{where}: nested past the limit of {MAX_DEPTH} levels")


@contextmanager
def yaml_errors(name: str) -> Iterator[None]:
    """Around calls into the parser."""
    import yaml

    try:
        yield
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        cause = str(getattr(error, "problem", None) or getattr(error, "reason", ""))
        if "nesting" in cause:  # libyaml looks ahead, and may reach its own limit first
            raise too_deep(f"{name}{where}") from error
        raise BitlexError(f"{name}{where}: not valid YAML: {cause}") from error


def yaml_documents(source: Source) -> list[Any]:
    """The root node of each document. An alias is the very node that it names, not a copy."""
    import yaml

    text, depth = source.text(), 0
    with yaml_errors(source.name):
        events: Iterator[Any] = yaml.parse(text, yaml_loader())
        for event in events:  # first, since the composer recurses
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise too_deep(f"{source.name}, line {event.start_mark.line + 1}")
        return list(yaml.compose_all(text, yaml_loader()))
