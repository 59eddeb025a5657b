"""An index's ids in its file.

Every release reads them as JSON, which takes as long as all the rest of opening. So ids that are
all numbers or all strings are written once more, as arrays.
"""

from array import array
from contextlib import suppress

import numpy as np

from bitlex import blx
from bitlex.arrays import Array
from bitlex.index.columns import Column, TextColumn
from bitlex.index.notes import Id
from bitlex.sharing import lazy
from bitlex.strings import Strings

ARRAYS = ("ids", "id_numbers", "id_strings", "id_strings.offsets")


class _StringIds(Column):
    """A search reads a few of them. The JSON is read, and checked, when all are needed."""

    def __init__(self, part: blx.Part) -> None:
        self._part, self._spare = part, []
        self._strings = Strings.read(part, "id_strings", part.field("notes", int))

    def __len__(self) -> int:
        return len(self._strings)

    def item(self, row: int) -> str:
        return self._strings[row]

    @lazy
    def values(self) -> Array:
        return np.array(_from_json(self._part), object)


def sections(ids: list[Id]) -> blx.Sections:
    arrays = {}
    with suppress(TypeError, OverflowError):
        arrays["id_numbers"] = np.asarray(array("q", ids))  # type: ignore[type-var]
    with suppress(AttributeError, UnicodeEncodeError):
        arrays |= TextColumn.empty().plus(ids).arrays("id_strings")  # type: ignore[arg-type]
    optional = {f"index.{name}": blx.Section(a, required=False) for name, a in arrays.items()}
    return {"index.ids": blx.Section({"ids": ids}), **optional}


def read(part: blx.Part) -> tuple[Column, int]:
    """Returns the ids, and the greatest number among them or -1."""
    if "id_numbers" in part:
        numbers = part.array("id_numbers", np.int64, part.field("notes", int))
        if not np.diff(np.sort(numbers)).all():
            raise part.file.damaged(f"expected {len(numbers):,} distinct ids")
        return Column(numbers), int(numbers.max(initial=-1))
    if "id_strings" in part:
        return _StringIds(part), -1
    ids = _from_json(part)
    return Column(np.array(ids, object)), max([id for id in ids if type(id) is int], default=-1)


def _from_json(part: blx.Part) -> list[Id]:
    count, listed = part.field("notes", int), part.file.content("index.ids")
    ids = listed.get("ids") if isinstance(listed, dict) else None
    if (
        not isinstance(ids, list)
        or not set(map(type, ids)) <= {int, str}
        or not count == len(ids) == len(set(ids))
    ):
        raise part.file.damaged(f"expected {count:,} distinct ids")
    return ids
