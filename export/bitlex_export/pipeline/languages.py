"""`language`: a pack that puts another language's words into the English table's space."""

import heapq
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import chain
from typing import Any

from bitlex import blx, info
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted
from bitlex.locate import language_code
from bitlex.stack import Stack
from bitlex.table import load, stack_of
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.preflight import Paths, check_output, listed, using_threads
from bitlex_export.pipeline.sources import cache_folder
from bitlex_export.tables.content import TableContent
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.translations import Pair, read_translations
from bitlex_train.corpus.spool import count_words
from bitlex_train.distill.sentences import split_sentences
from bitlex_train.progress import Progress, silent

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Those that it was trained on, by its model card.
LANGUAGES = (
    *("ar", "bg", "ca", "cs", "da", "de", "el", "es", "et", "fa", "fi", "fr", "gl", "gu", "he"),
    *("hi", "hr", "hu", "hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr"),
    *("ms", "my", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "th", "tr"),
    *("uk", "ur", "vi", "zh"),
)

_LIST_LICENCE, _LIST_CREDIT = "CC BY-SA 4.0", "wordfreq by Robyn Speer, and its sources"
_SIZE, _SIZES = 2_000_000, range(100_000, 8_000_001)  # bytes
_MAX_PAIRS, _MAX_LENGTH = 100_000, 300  # characters. With these a run stays within minutes
_REPORT_BYTES = 320
_MIN_WORDS = 100
_HELD_OUT_SHARE, _HELD_OUT = 0.05, range(20, 1_001)
_SAMPLE = 500  # rows that show which column is English
_ENGLISH_RANK, _ENGLISH_SHARE = 3_000, 0.5  # so much of an English text is among so many words


@checked
def language(
    code: str,
    output: StrPath,
    *,
    parallel: Paths = (),
    corpus: Paths = (),
    teacher: StrPath = TEACHER,
    max_size: int = _SIZE,
    licence: str | None = None,
    credit: str | None = None,
    cache: StrPath | None = None,
    encoding: str | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Make a pack for a language, in the bundled table's space. It needs the extra `torch`.

    Args:
        code: The language's, such as "it".
        output: The `.blx` file.
        parallel: Files with English and its translation in two columns.
        corpus: Texts in the language, whose words are added to those of wordfreq's list.
        teacher: A multilingual sentence encoder, as for `distill`.
        max_size: Of the file, in bytes.
        licence, credit: Those of your files, to keep in the pack.
        cache: The folder for the teacher's outputs; `~/.cache/bitlex` by default.
        encoding: Of the text files. By default it is detected.
        seed: Of every random choice.
        threads: By default one for each core.
        progress: Called with a stage's name and the share of it that is done.

    Returns:
        What `bitlex.info` says of the pack. Its `report` has the figures of held-out sentences.

    Raises:
        BitlexError: The language is unknown, a file cannot be read or written, there are too few
            words, or the teacher cannot be fetched or run.
    """
    if (name := language_code(code)) not in LANGUAGES:
        raise BitlexError(f"expected one of {', '.join(LANGUAGES)}; found {quoted(code)}")
    if max_size not in _SIZES:
        raise BitlexError(f"--max-size must be from 100KB to 8MB, found {max_size:,} bytes")
    if not all(map(find_spec, ("torch", "wordfreq", "tokenizers"))):
        raise BitlexError('this needs PyTorch; install it with: pip install "bitlex[torch]"')
    import torch

    from bitlex_export.languages import making, quality, words
    from bitlex_export.teacher.model import Teacher

    path = check_output(output, [parallel, corpus], ".blx")
    if not (parallel or corpus or words.has_list(name)):
        raise BitlexError(f"wordfreq has no list for {quoted(name)}; add --corpus or --parallel")
    table = stack_of(load())
    pairs, held_out = _split(_read_pairs(table, listed(parallel), encoding))

    def sentences() -> Iterator[str]:
        texts = read_corpus(listed(corpus), progress, encoding=encoding) if corpus else ()
        return filter(str.strip, split_sentences(texts))

    test_texts = [text for _, text in held_out] or _held_out(sentences())
    excluded, letters = set(test_texts), words.respelling_of(name)
    own = chain((text for _, text in pairs), sentences())
    tokens = count_words(f"{text}\n" for text in own if text not in excluded)
    frequencies = words.frequencies(name, tokens, letters, table)
    if len(frequencies) < _MIN_WORDS:
        raise BitlexError(f"expected {_MIN_WORDS} distinct words, found {len(frequencies)}")

    about: dict[str, Any] = {
        "licence": _joined(_LIST_LICENCE, licence),
        "credit": _joined(_LIST_CREDIT, credit),
    }
    codes, weights = table.language.codes[:0], table.language.weights[:0]
    empty = TableContent([], codes, weights, table.tokenizer, about, space=table.space)
    empty = replace(empty, language=name, respelling=letters)
    with using_threads(threads) as threads:
        torch.set_num_threads(threads)
        model = Teacher(teacher, cache_folder(cache), threads, bfloat16=True)
        encode = partial(model.encode, progress=progress)
        builder = making.PackBuilder(table, empty, encode, progress)
        pack, embeddings = builder.from_words(frequencies, max_size - _REPORT_BYTES)
        if pairs:
            pack = builder.from_translations(pack, embeddings, pairs, seed)
        texts = test_texts or quality.synthetic_sentences(frequencies, seed)
        english = [text for text, _ in held_out]
        report = quality.report(
            builder.stack(pack), encode, texts, english, synthetic=not test_texts
        )
    about |= {"report": {"translations": len(pairs)} | report}
    blx.write(path, replace(pack, about=about).sections_as_pack())
    return info(path)


def _read_pairs(table: Stack, paths: Sequence[StrPath], encoding: str | None) -> list[Pair]:
    """Returns distinct pairs, English first. Of too many, those with the lowest hashes stay."""

    def english_share(texts: Iterable[str]) -> float:
        rows = table.reader.read(text[:_MAX_LENGTH] for text in texts).rows
        ranks = table.language.ranks[rows[rows >= 0]]
        return int((ranks < _ENGLISH_RANK).sum()) / max(len(rows), 1)

    found: set[Pair] = set()
    for path in paths:
        for pairs in read_translations(path, encoding=encoding):
            sample = pairs[:: len(pairs) // _SAMPLE + 1]
            first, second = map(english_share, zip(*sample, strict=True))
            if max(first, second) < _ENGLISH_SHARE:
                raise BitlexError(f"{path}: expected English in one of its first two columns")
            ordered = pairs if first >= second else [(b, a) for a, b in pairs]
            found.update(pair for pair in ordered if max(map(len, pair)) <= _MAX_LENGTH)
    if paths and not found:
        raise BitlexError(f"--parallel: expected sentences of at most {_MAX_LENGTH} characters")
    return heapq.nsmallest(_MAX_PAIRS, found, key=lambda pair: (_hash(pair[0]), pair))


def _split(pairs: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Split into training and held-out pairs. No sentence is in both, or held out twice."""
    english = dict(pairs[: min(int(_HELD_OUT_SHARE * len(pairs)), _HELD_OUT[-1])])
    held_out = {text: original for original, text in english.items()}
    if len(held_out) not in _HELD_OUT:
        return pairs, []
    rest = [(a, b) for a, b in pairs if a not in english and b not in held_out]
    return rest, [(a, b) for b, a in held_out.items()]


def _held_out(sentences: Iterable[str]) -> list[str]:
    """Hold out the lowest twentieth by hash, unless that is too few to judge by."""
    low = (s for s in sentences if len(s) <= _MAX_LENGTH and _hash(s) < _HELD_OUT_SHARE * 2**32)
    chosen = list(dict.fromkeys(heapq.nsmallest(_HELD_OUT[-1], low, key=_hash)))
    return chosen if len(chosen) in _HELD_OUT else []


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _joined(*parts: str | None) -> str:
    return "; ".join(dict.fromkeys(filter(None, parts)))
