"""Writes word vectors in word2vec's binary and text formats."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bitlex.arrays import Floats
from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError, quoted, warn

SUFFIXES = (".bin", ".vec", ".txt")

_BATCH = 4096  # rows


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    matrix: Floats  # float32[len(words), dim]


def write_vectors(path: StrPath, vectors: Vectors, beside: dict[Path, bytes] | None = None) -> None:
    """Writes word2vec's binary or text format, by the path's suffix. Neither loses precision."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise BitlexError(
            f"{path}: expected a name that ends in .bin (word2vec binary), or in .vec or .txt "
            f"(text), found {quoted(suffix)}"
        )
    count, dim = vectors.matrix.shape
    if count != len(vectors.words):
        raise BitlexError(f"{path}: expected {count} words, found {len(vectors.words)}")
    keys = _keys(path, vectors.words)
    numbers = b" ".join([b"%.9g"] * dim)  # nine digits give back the same float32
    with replacing(path, beside) as file:
        file.write(b"%d %d\n" % (count, dim))
        for start in range(0, count, _BATCH):
            rows = vectors.matrix[start : start + _BATCH].astype("<f4")
            if not np.isfinite(rows).all():
                word = vectors.words[start + int(np.isfinite(rows).all(axis=1).argmin())]
                raise BitlexError(f"{path}: the vector of {quoted(word)} holds NaN or infinity")
            for key, row in zip(keys[start : start + _BATCH], rows, strict=True):
                values = row.tobytes() if suffix == ".bin" else numbers % tuple(row.tolist())
                file.write(b"%b %b\n" % (key.encode(errors="replace"), values))


def _keys(path: StrPath, words: list[str]) -> list[str]:
    """Joins phrases with underscores, as word2vec does, since a space ends a key."""
    keys = [re.sub(r"[ \t\r\n]", "_", word) for word in words]
    if changed := [word for word, key in zip(words, keys, strict=True) if word != key]:
        warn(f"{path}: wrote _ for the spaces in {len(changed)} key(s), as in {quoted(changed[0])}")
    return keys
