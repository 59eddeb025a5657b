"""Stores word counts and tokenizer rules beside vectors, since word2vec's formats lack them."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bitlex.arrays import Ints
from bitlex.atomic import StrPath
from bitlex.errors import warn
from bitlex.text.tokenise import WORDS, Tokenizer, ascends
from bitlex_files.vectors.writer import Vectors, write_vectors


def _beside(vectors: StrPath) -> Path:
    return Path(f"{vectors}.json")


def write(path: StrPath, vectors: Vectors, counts: Ints, tokenizer: Tokenizer) -> None:
    """Writes the vectors, and a JSON file of the counts and rules beside them."""
    content = {
        "tokenizer": {"algorithm": WORDS, "ranges": tokenizer.ranges.tolist()},
        "counts": dict(zip(vectors.words, counts.tolist(), strict=True)),
    }
    write_vectors(path, vectors, {_beside(path): json.dumps(content, ensure_ascii=False).encode()})


def read(vectors: StrPath, words: Sequence[str]) -> tuple[Ints, Tokenizer] | None:
    """Returns the counts of these words and the tokenizer, if they lie beside the vectors."""
    path = _beside(vectors)
    if not path.is_file():
        return None
    try:
        content = json.loads(path.read_bytes())
        counts = np.array([content["counts"][word] for word in words], np.int64)
        ranges = np.array(content["tokenizer"]["ranges"], np.uint32).reshape(-1, 2)
        if content["tokenizer"]["algorithm"] == WORDS and ascends(ranges) and counts.min() >= 0:
            return counts, Tokenizer(ranges)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        pass
    warn(f"{path}: not used, because it is damaged or belongs to other vectors")
    return None
