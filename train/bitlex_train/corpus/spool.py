"""Tokenises a corpus once, to disk, so that memory does not depend on its length."""

import tempfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.text.normalise import fold
from bitlex.text.tokenise import Tokenizer
from bitlex_train.corpus.counting import WordCounter
from bitlex_train.corpus.token_file import BREAK, TokenFile

MAX_WORDS = 10_000_000  # distinct words held while counting; past it the rarest are forgotten
_BLOCK = 16_384  # tokens: the unit that training shuffles and hands to a thread
_DROPPED = -2

T = TypeVar("T")


@dataclass(frozen=True)
class Corpus:
    words: list[str]  # most frequent first
    counts: Ints
    blocks: TokenFile
    checksum: int  # of the text, to recognise it when a run is resumed
    in_corpus: Array  # bool[words]: those that occur outside the added text


@contextmanager
def tokenised(
    chunks: Iterable[str],
    min_count: int,
    folder: Path | None = None,
    threads: int = 1,
    added: Iterable[str] = (),
    max_words: int = MAX_WORDS,
) -> Iterator[Corpus]:
    """Yields a corpus whose tokens lie in a nameless file in `folder`, which even a kill removes.

    Its words occur `min_count` times in the `chunks` and the `added` text. There may be none.
    """
    with tempfile.TemporaryFile(dir=folder) as file:
        with tempfile.TemporaryFile(dir=folder) as raw_file:
            raw, counter, checksum = TokenFile(raw_file), WordCounter(), 0
            prunings: dict[int, Array] = {}  # packed masks of the ids kept after a raw block
            for texts in (chunks, added):
                corpus_words = len(counter)  # ids are given in order, so these come first
                for folded, spans in _prefetched(map(_split, texts), threads):
                    checksum = zlib.crc32(folded, checksum)
                    raw.append(counter.add(folded, spans))
                    if len(counter) > max_words:
                        kept = counter.prune()
                        prunings[len(raw) - 1] = np.packbits(kept)
                        corpus_words = int(kept[:corpus_words].sum())
            order = np.argsort(-counter.counts, kind="stable")
            order = order[counter.counts[order] >= min_count]
            words = [counter.word(index).decode() for index in order.tolist()]
            rows = np.full(len(counter), _DROPPED, np.int32)
            rows[order] = np.arange(len(order))
            blocks = _renumber(raw, rows, prunings, TokenFile(file))
            counts = counter.counts[order]
            del counter
        yield Corpus(words, counts, blocks, checksum, order < corpus_words)


def count_words(chunks: Iterable[str]) -> dict[str, int]:
    """Returns the count of every word of a text, most frequent first."""
    counter = WordCounter()
    for folded, spans in map(_split, chunks):
        counter.add(folded, spans)
        if len(counter) > MAX_WORDS:
            counter.prune()
    order = np.argsort(-counter.counts, kind="stable").tolist()
    return {counter.word(index).decode(): int(counter.counts[index]) for index in order}


def _renumber(
    raw: TokenFile, rows: Array, prunings: dict[int, Array], blocks: TokenFile
) -> TokenFile:
    """Turn ids into rows. Going backwards undoes each pruning in turn."""
    rows = np.append(rows, np.int32(BREAK))  # so that rows[BREAK] is BREAK
    for block in reversed(range(len(raw))):
        if block in prunings:
            kept = np.flatnonzero(np.unpackbits(prunings[block]))
            later, rows = rows, np.full(8 * len(prunings[block]) + 1, _DROPPED, np.int32)
            rows[kept], rows[BREAK] = later[: len(kept)], BREAK
        tokens = rows.take(raw[block])
        tokens = tokens[tokens != _DROPPED]
        for start in range(0, len(tokens), _BLOCK):
            blocks.append(tokens[start : start + _BLOCK])
    return blocks


def _split(text: str) -> tuple[bytes, Ints]:
    # Line by line, because most lines are ASCII and fold at once.
    folded = "\n".join(map(fold, text.split("\n"))).encode(errors="replace")
    return folded, Tokenizer.default().spans(folded)


def _prefetched(source: Iterator[T], threads: int) -> Iterator[T]:
    """Given a second thread, it reads and splits the next texts while this one is counted."""
    if threads == 1:
        yield from source
        return
    with ThreadPoolExecutor(1) as pool:
        pending = deque(pool.submit(next, source, None) for _ in range(2))
        while (text := pending.popleft().result()) is not None:
            pending.append(pool.submit(next, source, None))
            yield text
