"""One note, and the uid that identifies it in every export."""

import os
import time
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

_UID_BYTES = 12


class Note(NamedTuple):
    uid: str
    created: float  # in seconds since 1970, as are the other times
    edited: float
    pinned: bool
    text: str  # its first line is its title
    due: str | None = None  # as `due.to_iso` writes it
    done: bool = False
    planned: float = 0  # when `due` or `done` last changed

    @classmethod
    def new(cls, text: str, due: str | None = None) -> "Note":
        uid, now = os.urandom(_UID_BYTES).hex(), time.time()
        return cls(uid, now, now, False, without_surrogates(text), due, False, now if due else 0)


def from_texts(texts: Iterable[str], dated: float) -> list[Note]:
    """Makes notes from a file that has only their texts, as version 1 wrote them.

    Their uids are hashes of the texts, so such a note is known again in any such file, even once it
    has been edited or deleted here.
    """
    copies, notes = Counter[str](), []
    for text in texts:
        notes.append(Note(digest(f"{copies[text]} {text}"), dated, dated, False, text))
        copies[text] += 1
    return notes


def without_surrogates(text: str) -> str:
    """Replaces lone surrogates, which a keyboard or another app can send."""
    return text.encode(errors="replace").decode()


def digest(text: str) -> str:
    return sha256(text.encode()).digest()[:_UID_BYTES].hex()
