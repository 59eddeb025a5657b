"""An app's own texts, kept under ids and searched by meaning."""

import numbers
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from copy import copy
from typing import Any, TypeVar

import numpy as np

from bitlex import blx
from bitlex.arguments import as_count, as_list, as_ordered, as_path, as_storable, as_text
from bitlex.arrays import Ints
from bitlex.atomic import StrPath, refuse_input
from bitlex.errors import BitlexError, quoted, warn
from bitlex.index import duplicates, passages, storage
from bitlex.index.hit import Hit
from bitlex.index.metadata import Metadata, decode, encode, matching
from bitlex.index.notes import Id, Notes
from bitlex.index.operators import apply_operators
from bitlex.index.search import search
from bitlex.revisions import Revisions
from bitlex.sharing import ProcessLock, commit
from bitlex.stack import find_stack, nearest_stack
from bitlex.table import Table, load, stack_of
from bitlex.text.normalise import folded_bytes

T = TypeVar("T")


class UnknownIdError(BitlexError, KeyError):
    __str__ = BitlexError.__str__  # a KeyError would put its message in quotes


class TextIndex(Mapping[Id, str]):
    """Texts to search by meaning. It reads like a dict from id to text, in the order of adding.

    A call that raises changes nothing. Threads may share an index, and it pickles and copies.

    Args:
        table: Gives the words their meaning. The default is the bundled one.

    Raises:
        BitlexError: If `table` is not a table.
    """

    def __init__(self, table: Table | None = None) -> None:
        self._table = load() if table is None else table
        self._notes = Notes.empty(stack_of(self._table))  # a change replaces it whole
        self._changing, self._revisions = ProcessLock(), Revisions()

    @classmethod
    def load(cls, path: StrPath, table: Table | None = None) -> "TextIndex":
        """Read a saved index. The file is not kept open.

        Args:
            path: A file that `save` wrote, in this release or any other.
            table: The default is the one that it was saved with, from beside the file or from the
                package. With another, the texts are encoded again.

        Returns:
            The index.

        Raises:
            BitlexError: If the file is missing, damaged or not an index.
        """
        file = blx.File.open(path)
        part = storage.part_of(file)
        file.verify()
        if table is None:
            made_with = part.field("table", str)
            if not (stack := find_stack(file, made_with)):
                warn(f"{file.name}: its table or one of its packs is gone; it is encoded again")
                stack = nearest_stack(as_path(path).absolute())
            table = Table(stack)
        index = cls(table)
        index._notes, index._revisions = storage.read(part, stack_of(table)), Revisions.of(file)
        return index

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the whole index, with no trace of a removed text.

        Args:
            path: The file to replace. If the save fails or is killed, it stays as it was.
            overwrite: Replace it even if it has changed since this index read or wrote it.

        Raises:
            BitlexError: If something else has changed it, or it cannot be written, is the table's
                own, or would pass 4 GB of text.
        """
        refuse_input(path, *stack_of(self._table).paths)
        with self._revisions.lock():
            self._revisions.save(path, storage.sections(self._notes), overwrite)

    @property
    def table(self) -> Table:
        """The table that encodes the texts and the queries."""
        return self._table

    def __len__(self) -> int:
        return self._notes.count

    def __iter__(self) -> Iterator[Id]:
        return iter(self._notes.listed_ids())

    def __getitem__(self, id: Id) -> str:
        notes = self._notes
        return notes.texts.strings[_number(notes, id)]

    def __contains__(self, id: object) -> bool:
        return self._notes.number(id) is not None

    def items(self) -> ItemsView[Id, str]:
        """Returns the ids and texts as they are now; later changes do not show in it."""
        return self._as_dict().items()

    def values(self) -> ValuesView[str]:
        """Returns the texts as they are now; later changes do not show in it."""
        return self._as_dict().values()

    def metadata(self, id: Id) -> dict[str, Any]:
        """Give a copy of a text's metadata.

        Args:
            id: One that the index has.

        Returns:
            The metadata; `{}` if there is none.

        Raises:
            BitlexError: If the id is unknown; it is also a `KeyError`.
        """
        notes = self._notes
        return decode(notes.metadata.strings.raw(_number(notes, id)))

    def __repr__(self) -> str:
        return f"<bitlex.TextIndex of {len(self):,} texts>"

    def __copy__(self) -> "TextIndex":
        other = object.__new__(type(self))
        vars(other).update(vars(self), _changing=ProcessLock(), _revisions=copy(self._revisions))
        return other

    def __getstate__(self) -> dict[str, Any]:
        file = blx.File.of(storage.sections(self._notes))
        return vars(self) | {"_notes": file, "_changing": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        notes = storage.read(storage.part_of(state["_notes"]), stack_of(state["_table"]))
        vars(self).update(state, _notes=notes, _changing=ProcessLock())

    def add(
        self,
        texts: Iterable[str] | Mapping[Id, str],
        ids: Iterable[Id] | None = None,
        metadata: Iterable[Metadata | None] | None = None,
    ) -> list[Id]:
        """Add all of the texts, or none.

        Args:
            texts: The texts, or a mapping from id to text.
            ids: A whole number or a string for each text. The default is numbers never used before.
            metadata: For each text, a dict of what JSON can hold, for `search` to filter by.
                Another index brings its own.

        Returns:
            The ids.

        Raises:
            BitlexError: If an id is taken, the arguments do not pair up, a text is too long, or
                JSON cannot hold the metadata.
        """
        if isinstance(texts, TextIndex) and metadata is None:
            texts = copy(texts)
            metadata = map(texts.metadata, texts)
        if isinstance(texts, Mapping):
            if ids is not None:
                raise BitlexError("a mapping gives its own ids; pass its values() to give others")
            mapping = dict(texts.items())
            texts, ids = mapping.values(), mapping.keys()
        if ids is None:
            listed, given = _as_notes(texts), None
        else:
            listed = _as_notes(as_ordered("texts", texts))
            given = [_as_id(id) for id in as_ordered("ids", _keys(ids))]
        records = _as_records(metadata, len(listed))

        def change(notes: Notes) -> tuple[Notes, list[Id]]:
            fresh = range(notes.next_id, notes.next_id + len(listed))
            new: list[Id] = [*fresh] if given is None else _unused_ids(notes, given, len(listed))
            return notes.plus(new, listed, records), new

        return self._commit(change)

    def update(self, id: Id, text: str, metadata: Metadata | None = None) -> None:
        """Give an id another text. It keeps its place in the order.

        Args:
            id: One that the index has.
            text: The new text.
            metadata: Takes the place of all the old metadata. The default keeps that.

        Raises:
            BitlexError: As for `add`, or if the id is unknown; then it is also a `KeyError`.
        """
        (text,) = _as_notes([text])
        record = None if metadata is None else encode(metadata)
        self._commit(lambda notes: (notes.updated(_number(notes, id), text, record), None))

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Remove all of some texts, or none.

        Args:
            ids: One id or several.

        Raises:
            BitlexError: If an id is unknown; it is also a `KeyError`.
        """
        several = isinstance(ids, Iterable) and not isinstance(ids, str)
        gone = as_list("ids", _keys(ids)) if several else [ids]
        self._commit(lambda notes: (notes.minus(_numbers(notes, gone)), None))

    def search(
        self,
        text: str,
        k: int = 10,
        *,
        ids: Iterable[Id] | None = None,
        where: Metadata | None = None,
        operators: bool = True,
    ) -> list[Hit]:
        """Find texts by meaning and by spelling.

        Args:
            text: The query, as it was typed. Unless a space or a mark follows it, the last word
                also matches words that it starts.
            k: The most hits to give.
            ids: The only texts to search. The default is all of them.
            where: What a text's metadata must have under each key: the value, or one of a list of
                values. A list in the metadata, such as tags, has each of its items.
            operators: Whether `-word` leaves out the texts with that word, and `"a phrase"` keeps
                to those with these words together.

        Returns:
            The related texts, best first; `[]` if there is none.

        Raises:
            BitlexError: If the query is too long, `k` is negative, an id is unknown, or JSON
                cannot hold `where`.
        """
        text, k, notes = _within_limit(as_text(text)), as_count("k", k), self._notes
        text, masks = apply_operators(notes, text) if operators else (text, [])
        if where is not None:
            masks += matching(notes.metadata, where)
        among = None if ids is None else _numbers(notes, as_list("ids", _keys(ids)))
        if masks:
            allowed = np.logical_and.reduce([notes.live, *masks])
            among = np.flatnonzero(allowed) if among is None else among[allowed[among]]
        return search(notes, text, k, among)

    def near_duplicates(self, threshold: float = duplicates.COPIES) -> list[list[Id]]:
        """Find the texts that are copies of each other, but for typos and a few everyday words.

        Texts that differ in a number, a negation or the order of their words are never grouped.

        Args:
            threshold: How alike each must be to the longest of its group, on the scale of
                `Table.text_similarity`. Below the default, a word may also take the place of
                another, even of its opposite.

        Returns:
            Groups of two or more ids, in the index's order.

        Raises:
            BitlexError: Unless the threshold is above 0.5 and at most 1.
        """
        real = isinstance(threshold, numbers.Real) and not isinstance(threshold, bool)
        if not real or not 0.5 < threshold <= 1:
            raise BitlexError(f"expected a threshold above 0.5 and up to 1, found {threshold!r}")
        items = self._as_dict()
        groups = duplicates.groups(stack_of(self._table), [*items.values()], float(threshold))
        ids = list(items)
        return [[ids[at] for at in group] for group in groups]

    def _commit(self, change: Callable[[Notes], tuple[Notes, T]]) -> T:
        return commit(self._changing, self, "_notes", change)

    def _as_dict(self) -> dict[Id, str]:
        notes = self._notes
        return dict(zip(notes.listed_ids(), notes.listed_texts(), strict=True))


def notes_of(index: TextIndex) -> Notes:
    """Returns the inside of an index, for the rest of bitlex."""
    return index._notes


def _as_notes(texts: Iterable[str]) -> list[str]:
    return [_within_limit(text) for text in as_storable(texts)]


def _as_records(metadata: Iterable[Metadata | None] | None, count: int) -> list[str]:
    if metadata is None:
        return [""] * count
    if isinstance(metadata, Mapping):
        raise BitlexError("expected a list with one dict of metadata for each text, found a dict")
    listed = as_ordered("dicts of metadata", metadata)
    if len(listed) != count:
        raise BitlexError(f"expected metadata for each of {count} texts, found {len(listed)}")
    return ["" if each is None else encode(each) for each in listed]


def _within_limit(text: str) -> str:
    """Texts are folded a passage at a time, so the limit after NFKC has to be asked for."""
    if len(text) > passages.LONGEST and not text.isascii():
        folded_bytes(text)
    return text


def _as_id(id: object) -> Id:
    if isinstance(id, str):
        return as_text(id)
    if isinstance(id, int | np.integer) and not isinstance(id, bool):
        return int(id)
    raise BitlexError(f"expected a whole number or a string as an id, found {type(id).__name__}")


def _keys(ids: Any) -> Any:
    """Where ids are expected, a mapping such as an index means its keys."""
    return list(ids) if isinstance(ids, Mapping) else ids


def _number(notes: Notes, id: object) -> int:
    if (number := notes.number(checked := _as_id(id))) is None:
        raise UnknownIdError(f"the index has no text with the id {_shown(checked)}")
    return number


def _numbers(notes: Notes, ids: Iterable[object]) -> Ints:
    return np.array(sorted({_number(notes, id) for id in ids}), np.int64)


def _unused_ids(notes: Notes, ids: list[Id], count: int) -> list[Id]:
    """Returns the ids, if they are unused and there is one for each new text."""
    if len(ids) != count:
        raise BitlexError(f"expected {count} ids, one for each text, found {len(ids)}")
    seen: set[Id] = set()
    for id in ids:
        if id in seen or notes.number(id) is not None:
            raise BitlexError(f"the id {_shown(id)} is taken; use update to change its text")
        seen.add(id)
    return ids


def _shown(id: Id) -> str:
    return quoted(id) if isinstance(id, str) else str(id)
