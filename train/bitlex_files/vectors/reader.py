"""Reads word vectors of any known format."""

from collections.abc import Callable, Iterator
from pathlib import Path

from bitlex.arrays import Array
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex_files.opening import Source, data_sources
from bitlex_files.opening.source import FASTTEXT, NUMPY
from bitlex_files.vectors import arrays
from bitlex_files.vectors.batches import Batch
from bitlex_files.vectors.binary import binary_batches, is_word2vec_binary
from bitlex_files.vectors.prefixes import ConceptNetCollector
from bitlex_files.vectors.text import text_batches
from bitlex_files.vectors.writer import Vectors


def read_vectors(
    path: StrPath,
    limit: int | None = None,
    words: StrPath | None = None,
    progress: Callable[[str, float], None] = lambda stage, done: None,
    *,
    encoding: str | None = None,
) -> Vectors:
    """Reads the first `limit` usable rows, or all, of a file, folder or archive.

    `words` is a NumPy matrix's word list, and `encoding` that of the keys. `progress` is called
    with a stage and the share done. Numberbatch's `/c/en/tea` is read as `tea`. Raises BitlexError
    for a file that is damaged, holds no vectors or is past a limit.
    """
    if limit is not None and limit < 1:
        raise BitlexError(f"expected a limit of 1 word or more, found {limit}")
    collector = ConceptNetCollector(limit)
    for source, batch in _batches(path, words, encoding):
        collector.add(source.name, batch)
        progress("reading", source.done())
        if collector.full:
            break
    progress("reading", 1.0)
    return collector.finish(str(path))


def _batches(
    path: StrPath, words: StrPath | None, encoding: str | None
) -> Iterator[tuple[Source, Batch]]:
    """Yields the rows. An archive is first scanned to its end, since the words may come last."""
    matrices: dict[str, tuple[Source, Array]] = {}
    lists: dict[str, Array] = {}
    models: list[str] = []
    others: list[str] = []
    for source in data_sources(path, encoding):
        if source.signature == NUMPY:
            array = arrays.load_array(source)
            if arrays.is_matrix(array) or not source.relative:
                matrices[source.relative] = source, array
            elif arrays.is_words(array):
                lists[source.relative] = array
        elif source.relative:
            (models if source.signature == FASTTEXT else others).append(source.relative)
        else:
            yield from ((source, batch) for batch in _keyed(source, words))
            return
    chosen = _only(path, "one file of vectors", list(matrices) or others or models)
    if not matrices:
        for source in _member(path, chosen, encoding):
            yield from ((source, batch) for batch in _keyed(source, words))
        return
    source, matrix = matrices[chosen]
    if words or not (lists or others):
        keys = arrays.read_words(data_sources(words or arrays.words_beside(path), encoding))
    elif (listed := _only(path, "one word list", list(lists) or others)) in lists:
        keys = arrays.array_words(source.name, lists[listed], encoding)
    else:
        keys = arrays.read_words(_member(path, listed, encoding))
    yield from ((source, batch) for batch in arrays.matrix_batches(source.name, matrix, keys))


def _only(path: StrPath, expected: str, names: list[str]) -> str:
    if len(names) != 1:
        found = ", ".join(names[:10]) or "none"
        advice = "name" if Path(path).is_dir() else "unpack it and name"
        raise BitlexError(
            f"{path}: expected {expected} in it, found {found}; {advice} the one to read"
        )
    return names[0]


def _member(path: StrPath, relative: str, encoding: str | None) -> Iterator[Source]:
    if not (Path(path).is_file() or Path(path).is_dir()):  # it cannot be read twice
        raise BitlexError(f"{path}: expected one file of vectors in a pipe, found an archive")
    return (source for source in data_sources(path, encoding) if source.relative == relative)


def _keyed(source: Source, words: StrPath | None) -> Iterator[Batch]:
    if source.signature == FASTTEXT:
        raise BitlexError(
            f"{source.name}: expected word vectors, found fastText's own model; "
            f"use the .vec file that comes with it, {Path(source.file_name).stem}.vec"
        )
    if words is not None:
        raise BitlexError(f"{source.name}: --words goes with a NumPy matrix, and this is none")
    if is_word2vec_binary(source):
        return binary_batches(source)
    if source.kind:
        raise BitlexError(f"{source.name}: expected word vectors, found {source.kind}")
    return text_batches(source)
