"""Holds a caller's arguments to their annotations, so that none is silently misread."""

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from types import UnionType
from typing import Any, ParamSpec, TypeVar, get_args

from bitlex.arguments import as_path, as_text
from bitlex.errors import BitlexError
from bitlex_export.pipeline.preflight import Paths, listed

P = ParamSpec("P")
R = TypeVar("R")

_KINDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}


def flag(name: str) -> str:
    """Spell a keyword as the command line does."""
    return "--" + name.replace("_", "-")


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Pass each of the function's arguments through `plain`."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            bound.arguments[name] = plain(name, value, signature.parameters[name].annotation)
        return function(*bound.args, **bound.kwargs)

    return call


def plain(name: str, value: Any, annotation: Any) -> Any:
    """Convert a value to its annotation's type, if that keeps it equal. `Paths` become a list.

    So `numpy.int64(5)` and `5.0` are the whole number 5, but "5" is not, nor is "no" a bool.
    """
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if annotation == Paths:
        return listed(value)
    if value is None:
        return None
    if os.PathLike[str] in kinds:
        as_path(value)
        return value
    if (kind := kinds[0]) not in _KINDS:
        return value
    with suppress(TypeError, ValueError, OverflowError):
        if (converted := kind(as_text(value) if isinstance(value, str) else value)) == value:
            return converted
    raise BitlexError(f"{flag(name)} must be {_KINDS[kind]}, found {value!r:.60}")
