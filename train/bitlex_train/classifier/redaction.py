"""Takes out of the training texts what could be one person's secret, before anything is learnt.

A model stores hashes of words and pairs, and a short secret is found by trying every hash. A
number or an out-of-vocabulary word with a document frequency of one is therefore redacted. Texts
with the same tokens are one document, whatever their labels, case and punctuation.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bitlex.kernel.text import UNKNOWN
from bitlex.lexicon import Lexicon
from bitlex.words.tokenizer import folded_bytes

_DIGIT = re.compile(r"\d")
_NUMBER_WORD = re.compile(
    "zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|forty"
    "|(thir|four|fif|six|seven|eigh|nine)(teen|ty)|hundred|thousand"
)
_GAP = "*"  # neither a token nor the end of a clause


class Redacted(NamedTuple):
    texts: list[str]
    token_counts: list[int]  # of each text as it was given
    known_tokens: int  # those that the table has, and that are not redacted


class _Candidate(NamedTuple):
    """An out-of-vocabulary word, or a number. "4 8 2 1" and "four eight" are one number each."""

    first: int  # token
    end: int
    key: str

    @property
    def shape(self) -> str:
        return _DIGIT.sub("0", self.key)


def redact(lexicon: Lexicon, texts: Sequence[str]) -> Redacted:
    """Replace each secret by its shape, such as "0000", or by nothing if that is unique too."""
    documents: dict[str, list[_Candidate]] = {}
    rows = []
    for bags in lexicon.read_batches(texts):
        tokens, is_unknown = bags.tokens(), (bags.rows == UNKNOWN).tolist()
        for first, end in pairwise(bags.bounds.tolist()):
            words, unknown = tokens[first:end], is_unknown[first:end]
            candidates = documents.setdefault(" ".join(words), [*_candidates(words, unknown)])
            rows.append((candidates, unknown))
    by_key = Counter(key for some in documents.values() for key in {c.key for c in some})
    by_shape = Counter(shape for some in documents.values() for shape in {c.shape for c in some})

    redacted, known_tokens = [], 0
    for text, (candidates, unknown) in zip(texts, rows, strict=True):
        secrets = [candidate for candidate in candidates if by_key[candidate.key] == 1]
        masks = {s: s.shape if by_shape[s.shape] > 1 else _GAP for s in secrets}
        redacted.append(_masked(lexicon, text, masks) if masks else text)
        known_tokens += unknown.count(False)
        known_tokens -= sum(unknown[first:end].count(False) for first, end, _ in secrets)
    return Redacted(redacted, [len(unknown) for _, unknown in rows], known_tokens)


def _candidates(tokens: list[str], unknown: list[bool]) -> Iterator[_Candidate]:
    end = 0
    for numeric, group in groupby(tokens, _is_numeric):
        run = list(group)
        first, end = end, end + len(run)
        if numeric and (len(run) > 1 or not run[0].isalpha()):  # a lone "one" is a plain word
            yield _Candidate(first, end, " ".join(run))
        else:
            yield from (_Candidate(i, i + 1, tokens[i]) for i in range(first, end) if unknown[i])


def _is_numeric(token: str) -> bool:
    return token[0].isdecimal() or _NUMBER_WORD.fullmatch(token) is not None


def _masked(lexicon: Lexicon, text: str, masks: dict[_Candidate, str]) -> str:
    folded = folded_bytes(text)
    spans, parts, done = lexicon.tokenizer.spans(folded), [], 0
    for secret, mask in masks.items():
        parts += [folded[done : spans[secret.first, 0]].decode(), mask]
        done = spans[secret.end - 1, 1]
    return "".join(parts) + folded[done:].decode()
