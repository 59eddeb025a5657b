"""Reads NumPy's .npy and .npz files and their word lists. Nothing is unpickled."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from bitlex.arrays import Array
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, printable
from bitlex_files.opening import Source
from bitlex_files.opening.source import BLOCK, NUMPY
from bitlex_files.rows.json_values import encodable, is_json, json_values
from bitlex_files.vectors.batches import Batch, check_dim

_LIST_NAMES = ("words", "vocab", "vocabulary", "keys", "tokens")
_LIST_SUFFIXES = (".txt", ".json", ".npy", ".tsv", "")


def load_array(source: Source) -> Array:
    """Loads an array, memory-mapped if it lies unpacked on disk."""
    if b"'|O'" in source.head.partition(b"\n")[0]:
        raise BitlexError(
            f"{source.name}: holds pickled objects, which are unsafe to load; save numbers as "
            "floats, and words as text or with dtype=str"
        )
    try:
        with warnings.catch_warnings(action="ignore"):  # of headers from Python 2
            if source.file:
                array = np.load(source.file, mmap_mode="r", allow_pickle=False)
                more = source.size > array.offset + array.nbytes
            else:  # np.load needs a stream that can seek
                array = np.lib.format.read_array(source.stream, allow_pickle=False)
                more = source.stream.read(1)
    except BitlexError:
        raise
    except Exception as error:  # numpy hands the header to Python's own tokenizer and parser
        raise BitlexError(
            f"{source.name}: the NumPy array is damaged, cut short or too large for the memory "
            f"({printable(str(error)[:200])})"
        ) from error
    if more:
        raise BitlexError(f"{source.name}: expected one array of shape {array.shape}, found more")
    return np.asarray(array)


def is_matrix(array: Array) -> bool:
    return array.ndim == 2 and array.dtype.kind in "fiu"


def is_words(array: Array) -> bool:
    return array.ndim == 1 and array.dtype.kind in "US" and array.itemsize > 0


def matrix_batches(name: str, matrix: Array, words: list[str]) -> Iterator[Batch]:
    if not is_matrix(matrix):
        raise _unexpected(name, "a matrix with a row of numbers for each word", matrix)
    count, dim = matrix.shape
    check_dim(name, dim)
    if len(words) != count:
        raise BitlexError(
            f"{name}: expected a word for each of its {count:,} rows, found {len(words):,} words"
        )
    # A mapped file is read a block at a time. What is in memory goes whole, to need no copy.
    step = max(count, 1) if matrix.flags.writeable else BLOCK // (4 * dim)
    for start in range(0, count, step):
        rows = slice(start, start + step)
        yield Batch(words[rows], matrix[rows], "row", range(1, count + 1)[rows])


def array_words(name: str, array: Array, encoding: str | None) -> list[str]:
    if not is_words(array):
        raise _unexpected(name, "a list of words", array)
    if array.dtype.kind == "U":  # decoded here, since numpy does not check its code points
        encoding = "utf-32-be" if array.dtype.byteorder == ">" else "utf-32-le"
    items = array.view(f"V{array.itemsize}").tolist()
    return [item.decode(encoding or "utf-8", "replace").rstrip("\0") for item in items]


def _unexpected(name: str, expected: str, array: Array) -> BitlexError:
    return BitlexError(
        f"{name}: expected {expected}, found an array of {array.dtype} with shape {array.shape}"
    )


def _listed_words(source: Source) -> list[str]:
    """Reads one word to a line, with or without a count, a JSON list or JSON's {word: row}."""
    if source.kind == NUMPY:
        return array_words(source.name, load_array(source), source.encoding)
    if is_json(source):
        return _json_words(source)
    lines = list(source.lines())
    while lines and not lines[-1]:
        lines.pop()
    if all(re.search(r".[ \t]\d+$", line) for line in lines):
        words = [line.rstrip("0123456789")[:-1] for line in lines]
        if 2 * len(set(words)) > len(words):  # not "item 1", "item 2"
            return words
    return [line.strip(" \t") or line for line in lines]


def _json_words(source: Source) -> list[str]:
    value = next(json_values(source), (1, None))[1]
    if isinstance(value, dict):
        by_row = {str(row): word for word, row in value.items()}
        value = [by_row.get(str(row)) for row in range(len(value))]
    if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
        raise BitlexError(
            f"{source.name}: expected a list of words, or an object that numbers them from 0"
        )
    return list(map(encodable, value))


def read_words(lists: Iterable[Source]) -> list[str]:
    return [word for source in lists for word in _listed_words(source)]


def words_beside(path: StrPath) -> Path:
    """Finds a matrix's word list: one that shares its name, or else words.txt or the like."""
    path = Path(path)
    stem = re.sub(r"(\.np[yz])?(\.(gz|bz2|xz|zip))?$", "", path.name, count=1, flags=re.I)
    stems = [f"{stem}{joiner}{name}" for name in _LIST_NAMES for joiner in "._-"]
    for name in (*stems, stem, *_LIST_NAMES):
        for suffix in _LIST_SUFFIXES:
            found = path.parent / f"{name}{suffix}"
            if found != path and (suffix or name != stem) and found.is_file():
                return found
    raise BitlexError(
        f"{path}: expected a word list beside it, such as {stem}.words.txt or vocab.txt, "
        "found none; name one with --words"
    )
