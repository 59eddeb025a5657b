"""Locks and caches that a forked child can use.

A child gets a copy of every lock, but not the thread that may hold it, and would wait for ever.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from threading import RLock
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class ProcessLock:
    """`with lock():` makes the threads of one process take turns. Each process has its own.

    A child may be forked at any line, so what the lock guards must change in one assignment.
    """

    def __init__(self) -> None:
        self._locks: dict[int, AbstractContextManager[bool]] = {}

    def __call__(self) -> AbstractContextManager[bool]:
        # In one step. A defaultdict would let two threads each make a lock, and both go in.
        return self._locks.setdefault(os.getpid(), RLock())


def commit(lock: ProcessLock, owner: object, name: str, change: Callable[[T], tuple[T, R]]) -> R:
    """Replace an attribute by what `change` makes of it, and return the change's result.

    If this raises, at whatever line, the attribute is as it was.
    """
    after = None
    try:
        with lock():
            before = getattr(owner, name)
            after, result = change(before)
            setattr(owner, name, after)
        return result
    except BaseException:
        if getattr(owner, name) is after:  # an interrupt came as the lock was released
            setattr(owner, name, before)
        raise


class lazy(Generic[T]):  # noqa: N801
    """`functools.cached_property` without the lock that it takes in Python 3.11."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._name, self._compute(instance))
