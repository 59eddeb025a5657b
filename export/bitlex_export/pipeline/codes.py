"""`binarize`: from float vectors to a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bitlex import blx
from bitlex.arrays import Array
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, warn
from bitlex.stack import Stack
from bitlex.text.normalise import fold
from bitlex.text.tokenise import Tokenizer
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.dictionaries import read_definitions
from bitlex_export.pipeline.options import binarizing_settings
from bitlex_export.pipeline.preflight import Paths, check_output, listed, using_threads
from bitlex_export.pipeline.sources import load_vectors, w11_sets
from bitlex_export.tables.content import TableContent, prioritised
from bitlex_export.tables.extension import is_glossary, with_every_term
from bitlex_export.tables.report import loss_report
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.dictionaries.reader import Entry
from bitlex_files.vectors import sidecar
from bitlex_files.vectors.writer import Vectors
from bitlex_train.codes import methods
from bitlex_train.corpus import frequency
from bitlex_train.corpus.spool import count_words
from bitlex_train.progress import Progress, silent
from bitlex_train.settings import Binarizing

_REPORT_BYTES = 400  # of a size limit, reserved for the report
_COLUMNS = 16  # that are reordered at a time


@checked
def binarize(
    vectors: StrPath,
    output: StrPath,
    *,
    words: StrPath | None = None,
    corpus: Paths = (),
    dictionaries: Paths = (),
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, Any]:
    """Make a table from float vectors.

    Args:
        vectors: A word2vec, fastText, GloVe or numpy file, with the most frequent words first.
        output: The `.blx` file.
        words: The word list of a numpy matrix, if it does not lie beside it.
        corpus: Text to count the words in. By default, the counts that `train` wrote, or else
            estimates from the order of the rows.
        dictionaries: Every term of the glossaries among these is in the table, whatever its limit
            or size. Its code follows its definition.
        encoding: Of the text files. By default it is detected.
        threads: By default one for each core.
        progress: Called with a stage's name and the share of it that is done.
        settings: Fields of `bitlex_train.settings.Binarizing`, such as `bits=128`.

    Returns:
        `path`, `words`, `bits`, `size`, and a `report` of what was saved and lost. That has W11
        only if BITLEX_DATA names a folder with its sets.

    Raises:
        BitlexError: A file cannot be read or written, a setting is out of range, the corpus
            shares no word with the vectors, or the glossaries' terms do not fit.
    """
    binarizing = binarizing_settings(settings)
    path = check_output(output, [vectors, words, corpus, dictionaries], ".blx")
    entries = read_definitions(listed(dictionaries), encoding)
    source = load_vectors(vectors, encoding, progress, None if entries else binarizing.limit, words)
    glossary = [entry for some in entries if is_glossary(some, source.words) for entry in some]
    del entries
    if not glossary:  # definitions are read with all the words, and the limit comes after that
        source = Vectors(source.words[: binarizing.limit], source.matrix[: binarizing.limit])
    counts: Array
    counts, tokenizer = sidecar.read(vectors, source.words) or (np.empty(0), Tokenizer.default())
    if corpus:
        seen = count_words(read_corpus(listed(corpus), progress, encoding=encoding))
        counts = np.array([seen.get(fold(word), 0) for word in source.words])
        source, counts = _by_count(source, counts)
    elif not len(counts):
        warn(f"{vectors}: no word counts, so frequency is estimated from row order (see --corpus)")
        counts = frequency.zipf_counts(len(source.words))
    with using_threads(threads) as threads:
        weights = frequency.word_weights(counts)
        table = make_table(source, weights, tokenizer, binarizing, threads, progress, glossary)
    return save_table(table, path)


def make_table(
    source: Vectors,
    weights: Array,
    tokenizer: Tokenizer,
    settings: Binarizing,
    threads: int,
    progress: Progress,
    glossary: Sequence[Entry] = (),
    *,
    whiten: bool = True,
) -> TableContent:
    """Binarize, learn to guess, add the glossary, cut to size and measure the loss."""
    dim = source.matrix.shape[1]
    bits = settings.bits_for(dim)
    if settings.method == "sign" and bits >= dim + 8:
        raise BitlexError(f"--method sign gives a bit for each of {dim} dimensions, not {bits}")
    if settings.method == "sign" and bits < dim:
        warn(f"--method sign keeps the first {bits} of {dim} dimensions")
    binarized = methods.binarize(source.matrix, settings, threads, progress, whiten=whiten)
    about = {"method": settings.method, "licence": settings.licence, "credit": settings.credit}
    table = TableContent(
        source.words, binarized.codes, weights, tokenizer, about, binarized.codec, binarized.extra
    )
    trained = table = table.with_guessing()
    terms: list[int] = []
    if glossary:
        table, terms = with_every_term(Stack(trained.open()), glossary)
        table = replace(table, about=about, space=None)
    rows = prioritised(terms, len(table.words))[: settings.limit]
    if settings.max_size:
        table = table.within(settings.max_size - _REPORT_BYTES, rows)
        rows = rows[: len(table.words)]
    elif len(rows) < len(table.words):
        table = table.select(rows)
    if len(rows) <= len(terms):
        flag = "--limit" if len(rows) == settings.limit else "--max-size"
        raise BitlexError(f"{flag} leaves no room beside the glossary's {len(terms):,} terms")
    # The report is of binarizing alone. A slice saves a copy of vectors that may fill the memory.
    rows = np.sort(rows[rows < len(trained.words)])
    floats = source.matrix[: len(rows)] if rows[-1] < len(rows) else source.matrix[rows]
    report = loss_report(floats, trained.select(rows), w11_sets())
    return replace(table, about=about | {"report": report})


def save_table(
    table: TableContent,
    path: Path,
    sections: Callable[[TableContent], blx.Sections] = TableContent.sections,
) -> dict[str, Any]:
    """Write the table, and return the result of each command that makes one."""
    blx.write(path, sections(table))
    return {
        "path": str(path),
        "words": len(table.words),
        "bits": 8 * table.codes.shape[1],
        "size": path.stat().st_size,
        "report": table.about.get("report"),
    }


def _by_count(source: Vectors, counts: Array) -> tuple[Vectors, Array]:
    """Sort the words, most frequent first. The matrix is huge, so it is sorted in place."""
    if not counts.any():
        raise BitlexError("--corpus shares no word with the vectors")
    order = np.argsort(-counts, kind="stable")
    for first in range(0, source.matrix.shape[1], _COLUMNS):
        columns = slice(first, first + _COLUMNS)
        source.matrix[:, columns] = source.matrix[order, columns]
    return Vectors([source.words[row] for row in order.tolist()], source.matrix), counts[order]
