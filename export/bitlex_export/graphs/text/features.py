"""Each token's hashes, punctuation, shape and capitals, as `token_features` gives them."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from bitlex.arrays import Array
from bitlex.text import features
from bitlex.text.features import CLASS, EDGE, MOST_DIGITS, MOST_LETTERS, RANGES, SPACINGS
from bitlex.text.language import Language
from bitlex.text.reader import Reader
from bitlex.text.tokens import JOINED, UNKNOWN
from bitlex_export.graphs.builder.lookup import gather, gather_paged
from bitlex_export.graphs.builder.sequences import owners, prefix_sums
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, maximum, minimum, where
from bitlex_export.graphs.text import utf8
from bitlex_export.graphs.text.tokens import Spans, Tokens


def token_features(reader: Reader, tokens: Tokens) -> list[Tensor]:
    """Returns the bits of each column as int32[tokens]. A graph holds only those that it uses."""
    word, stem, ending = _hashes(tokens.spans)
    words = np.concatenate([word_hashes(language) for language in reader.languages])
    lemmas = gather(words.view(np.int32), minimum(tokens.lemmas, len(words) - 1))
    meant = where(tokens.lemmas < len(words), lemmas, word)

    by_point = RANGES.values(np.arange(RANGES.array[-1, 0] + 1))
    classes = gather_paged(by_point, tokens.spans.points)
    before, after = _gaps(tokens.spans, classes)
    return [word, before, after, meant, stem, ending, _shapes(tokens, classes), _cases(tokens)]


def stacked(columns: Sequence[Tensor]) -> Tensor:
    """Returns int32[tokens, columns], which a token network takes."""
    return concatenate([column.reshape(-1, 1) for column in columns], axis=1)


def word_hashes(language: Language) -> Array:
    """Returns uint32[words], by frequency: the feature that each word stands for as a lemma."""
    if (hashes := language.translations) is None:
        hashes = np.array([crc32(word.encode()) for word in language.vocabulary.words], np.uint32)
    return hashes[language.by_frequency]


def _hashes(spans: Spans) -> tuple[Tensor, Tensor, Tensor]:
    """Returns those of the word, its stem and its ending, from one loop over their bytes."""
    data, offsets = utf8.encode(spans.points)
    starts, ends, count = offsets[spans.starts], offsets[spans.ends], len(spans.starts)
    # Stems and endings are read from a second copy of the text, whose digits are zeros.
    zeroed, copy = where((data >= ord("0")) & (data <= ord("9")), ord("0"), data), len(data)
    stem_ends = minimum(ends, starts + features.STEM_BYTES)
    ending_starts = maximum(starts, ends - features.ENDING_BYTES)
    checksums = utf8.crc32(
        concatenate([data, zeroed]),
        concatenate([starts, starts + copy, ending_starts + copy]),
        concatenate([ends, stem_ends + copy, ends + copy]),
        np.repeat([0, features.STEM_SEED, features.ENDING_SEED], count),
    )
    return checksums[:count], checksums[count : 2 * count], checksums[2 * count :]


def _gaps(spans: Spans, classes: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the number of the gap before each token, by its last mark, and of the one after."""
    size, is_mark = len(classes), classes != CLASS["space"]
    marks, counts = concatenate([classes, 0])[owners(is_mark, size + 1)], prefix_sums(is_mark)
    # One gap more than there are tokens. Each holds the marks from `first` to `end`.
    lefts, rights = concatenate([0, spans.ends]), concatenate([spans.starts, size])
    first, end = counts[lefts], counts[rights]
    is_edge = (lefts == 0) | (rights == size)
    spacings = where(is_edge, EDGE, (rights - lefts > end - first).astype(np.int32))
    before, after = (
        SPACINGS * where(first < end, marks[nearest], CLASS["space"]) + spacings
        for nearest in (maximum(end - 1, 0), first)
    )
    return features.FIRST_BEFORE + before[:-1], features.FIRST_AFTER + after[1:]


def _shapes(tokens: Tokens, classes: Tensor) -> Tensor:
    spans, counts = tokens.spans, prefix_sums(classes == CLASS["digit"])
    digits = counts[spans.ends] - counts[spans.starts]
    kinds = where(tokens.joined, -JOINED, tokens.unknown.astype(np.int32) * -UNKNOWN)
    kinds = kinds * (MOST_LETTERS + 1) + minimum(spans.sizes - digits, MOST_LETTERS)
    return features.FIRST_SHAPE + kinds * (MOST_DIGITS + 1) + minimum(digits, MOST_DIGITS)


def _cases(tokens: Tokens) -> Tensor:
    """bitlex marks a capital in a token's first byte and in its last, which may be the same."""
    spans, capitals = tokens.spans, tokens.typed.capitals
    is_ascii = concatenate([spans.points, 0])[spans.starts] <= utf8.LAST_ASCII
    return features.FIRST_CASE + where((spans.sizes == 1) & is_ascii & (capitals > 0), 3, capitals)
