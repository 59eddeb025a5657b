"""A table in other tools' formats."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from bitlex.arrays import Array
from bitlex.atomic import replacing
from bitlex.codec import signs
from bitlex.errors import BitlexError
from bitlex.lexicon import Lexicon
from bitlex_files.vectors.writer import SUFFIXES, Vectors, write_vectors

_CHUNK = 16_384  # rows


def _word2vec(lexicon: Lexicon, path: Path) -> None:
    """Reconstructed floats, or the bits as ±1 for a table without a decoder."""
    decode = lexicon.codec.decode if lexicon.has_codec else signs
    blocks = np.array_split(lexicon.codes, lexicon.count // _CHUNK + 1)
    write_vectors(
        path, Vectors(list(lexicon.vocabulary.words), np.concatenate([*map(decode, blocks)]))
    )


def _nlb_text(lexicon: Lexicon, path: Path) -> None:
    """`count bits`, then each word with its bits as 64-bit decimals, first bit highest."""
    if lexicon.bits % 64:
        raise BitlexError(f"{path}: this format needs a multiple of 64 bits, found {lexicon.bits}")
    with replacing(path) as file:
        file.write(f"{lexicon.count} {lexicon.bits}\n".encode())
        for word, numbers in zip(_spaceless(lexicon), lexicon.codes.view(">u8"), strict=True):
            file.write(f"{word} {' '.join(map(str, numbers.tolist()))}\n".encode())


def _npy(lexicon: Lexicon, path: Path) -> None:
    with replacing(path, _word_list(lexicon, path)) as file:
        # np.save writes through C's buffer, and loses the error if its last part does not fit.
        np.lib.format.write_array_header_1_0(
            file, np.lib.format.header_data_from_array_1_0(lexicon.codes)
        )
        file.write(lexicon.codes.data)


def _faiss(lexicon: Lexicon, path: Path) -> None:
    """An IndexBinaryFlat. The bytes are the table's, so any of its codes works as a query."""
    codes: Array = lexicon.codes
    trained, metric = True, 1  # faiss stores METRIC_L2 for Hamming distance
    header = (lexicon.bits, codes.shape[1], lexicon.count, trained, metric, codes.size)
    with replacing(path, _word_list(lexicon, path)) as file:
        file.write(b"IBxF" + struct.pack("<iiq?iQ", *header))
        file.write(codes.data)


def _word_list(lexicon: Lexicon, path: Path) -> dict[Path, bytes]:
    lines = "".join(f"{word}\n" for word in lexicon.vocabulary.words)
    return {path.with_suffix(".words.txt"): lines.encode()}


def _spaceless(lexicon: Lexicon) -> list[str]:
    """Other tools end a word at a space, and join phrases with underscores."""
    return [word.replace(" ", "_") for word in lexicon.vocabulary.words]


WRITERS: dict[str, Callable[[Lexicon, Path], None]] = {
    **dict.fromkeys(SUFFIXES, _word2vec),
    ".nlb": _nlb_text,
    ".npy": _npy,
    ".faiss": _faiss,
}
