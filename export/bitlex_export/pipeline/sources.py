"""Inputs that several commands share: files of vectors, and the data folder."""

import os
from pathlib import Path

from bitlex.atomic import StrPath
from bitlex_files.judgements import read_similarity
from bitlex_files.vectors.reader import read_vectors
from bitlex_files.vectors.writer import Vectors
from bitlex_train.evaluation.words import W11, Judgements
from bitlex_train.progress import Progress


def load_vectors(
    path: StrPath,
    encoding: str | None,
    progress: Progress,
    limit: int | None = None,
    words: StrPath | None = None,
) -> Vectors:
    """Vectors that `train` wrote are in UTF-8, whatever the `encoding` of the other files."""
    trained = Path(f"{path}.json").is_file()
    return read_vectors(path, limit, words, progress, encoding=None if trained else encoding)


def cache_folder(asked: StrPath | None) -> Path:
    """Returns the folder for teachers' outputs."""
    return Path(asked or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bitlex"))


def data_folder() -> Path | None:
    """Returns the folder that BITLEX_DATA names, of evaluation sets and training data."""
    name = os.environ.get("BITLEX_DATA")
    return Path(name) if name else None


def w11_sets() -> list[Judgements]:
    """Read the eleven word-similarity sets, or none unless the data folder holds them all."""
    folder = data_folder()
    paths = [folder / "eval" / "wordsim" / f"{name}.txt" for name in sorted(W11)] if folder else []
    return [read_similarity(path) for path in paths] if all(map(Path.is_file, paths)) else []
