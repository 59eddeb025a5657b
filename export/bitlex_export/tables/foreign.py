"""A table in other tools' formats."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from bitlex.arrays import Array
from bitlex.atomic import replacing
from bitlex.codec import signs
from bitlex.errors import BitlexError
from bitlex.stack import Stack
from bitlex_files.vectors.writer import SUFFIXES, Vectors, write_vectors

_CHUNK = 16_384  # rows


def _word2vec(stack: Stack, path: Path) -> None:
    """Writes reconstructed floats, or the bits as ±1 for a table without a decoder."""
    decode, language = stack.codec.decode if stack.has_codec else signs, stack.language
    blocks = map(decode, np.array_split(language.codes, language.count // _CHUNK + 1))
    write_vectors(path, Vectors(list(language.vocabulary.words), np.concatenate(list(blocks))))


def _nlb_text(stack: Stack, path: Path) -> None:
    """Writes `count bits`, then each word with its bits as 64-bit decimals, first bit highest."""
    if stack.bits % 64:
        raise BitlexError(f"{path}: this format needs a multiple of 64 bits, found {stack.bits}")
    # Other tools end a word at a space, and join phrases with underscores.
    words = [word.replace(" ", "_") for word in stack.language.vocabulary.words]
    with replacing(path) as file:
        file.write(f"{len(words)} {stack.bits}\n".encode())
        for word, numbers in zip(words, stack.language.codes.view(">u8"), strict=True):
            file.write(f"{word} {' '.join(map(str, numbers.tolist()))}\n".encode())


def _npy(stack: Stack, path: Path) -> None:
    codes = stack.language.codes
    with replacing(path, _word_list(stack, path)) as file:
        # np.save writes through C's buffer, and loses the error if its last part does not fit.
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(codes))
        file.write(codes.data)


def _faiss(stack: Stack, path: Path) -> None:
    """Writes an IndexBinaryFlat. The bytes are the table's, so any of its codes is a query."""
    codes: Array = stack.language.codes
    trained, metric = True, 1  # faiss stores METRIC_L2 for Hamming distance
    header = (stack.bits, codes.shape[1], len(codes), trained, metric, codes.size)
    with replacing(path, _word_list(stack, path)) as file:
        file.write(b"IBxF" + struct.pack("<iiq?iQ", *header))
        file.write(codes.data)


def _word_list(stack: Stack, path: Path) -> dict[Path, bytes]:
    lines = "".join(f"{word}\n" for word in stack.language.vocabulary.words)
    return {path.with_suffix(".words.txt"): lines.encode()}


WRITERS: dict[str, Callable[[Stack, Path], None]] = {
    **dict.fromkeys(SUFFIXES, _word2vec),
    ".nlb": _nlb_text,
    ".npy": _npy,
    ".faiss": _faiss,
}
