"""Keeps a teacher's outputs in SQLite, under their texts' hashes, so that no text is run twice."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from bitlex.arrays import Floats
from bitlex.atomic import writing
from bitlex.errors import BitlexError
from bitlex_train.progress import Progress

_BETWEEN_WRITES = 1 << 16  # characters, which are all that a stopped run loses


def cached_outputs(
    path: Path, texts: Sequence[str], run: Callable[[list[str]], Floats], progress: Progress
) -> Floats:
    """Returns float16[texts, dim], from the database at `path`, or else from `run` and into it."""
    with writing(path):  # an embedding says much of its text, so only its owner may read it
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    keys = [hashlib.sha256(text.encode(errors="replace")).digest() for text in texts]
    outputs = np.empty((len(texts), run(["a"]).shape[1]), np.float16)
    try:
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS outputs (hash BLOB PRIMARY KEY, vector BLOB)")
            select, missing = "SELECT vector FROM outputs WHERE hash = ?", []
            for row, key in enumerate(keys):
                if found := db.execute(select, [key]).fetchone():
                    outputs[row] = np.frombuffer(found[0], "<f2")
                else:
                    missing.append(row)
            missing.sort(key=lambda row: len(texts[row]))  # texts of like length share a batch
            sizes = np.array([len(texts[row]) + 1 for row in missing])
            starts = sizes.cumsum() - sizes
            _, firsts = np.unique(starts // _BETWEEN_WRITES, return_index=True)
            for first, end in pairwise([*firsts.tolist(), len(missing)]):
                progress("teacher", float(starts[first] / sizes.sum()))
                rows = missing[first:end]
                outputs[rows] = run([texts[row] for row in rows])
                records = ((keys[row], outputs[row].astype("<f2").tobytes()) for row in rows)
                with db:
                    db.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", records)
    except sqlite3.Error as error:
        raise BitlexError(f"{path}: cannot use the teacher's cache: {error}") from error
    return outputs
