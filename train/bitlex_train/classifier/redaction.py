"""Takes out of the training texts what could be one person's secret, before anything is learnt.

A model stores hashes of words and pairs, and a short secret is found by trying every hash. A
number or an out-of-vocabulary word with a document frequency of one is therefore redacted. Texts
with the same tokens are one document, whatever their labels, case and punctuation.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from bitlex.stack import Stack
from bitlex.text.normalise import folded_bytes
from bitlex.text.tokens import UNKNOWN

_DIGIT = re.compile(r"\d")
_NUMBER_WORD = re.compile(
    "zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|forty"
    "|(thir|four|fif|six|seven|eigh|nine)(teen|ty)|hundred|thousand"
)
_GAP = "*"  # neither a token nor the end of a clause


class Redacted(NamedTuple):
    texts: list[str]
    placeholders: set[str]  # the shapes that stand in the texts, and that no example really holds
    token_counts: list[int]  # of each text as it was given
    known_tokens: int  # those that the table has, and that are not redacted
    masks: list[dict[int, str]]  # for each text: what stands for a token, by its position


# An out-of-vocabulary word or a number, as its tokens by position. "4 8 2 1" is one number.
_Candidate = dict[int, str]


def redact(stack: Stack, texts: Sequence[str]) -> Redacted:
    """Replace each secret by its shape, such as "0000", or by nothing if that is unique too."""
    documents: dict[str, list[_Candidate]] = {}
    rows = []
    for tokens in stack.reader.read_batches(texts):
        strings, is_unknown = list(tokens.strings()), (tokens.rows == UNKNOWN).tolist()
        for first, end in pairwise(tokens.bounds.tolist()):
            words, unknown = strings[first:end], is_unknown[first:end]
            candidates = documents.setdefault(" ".join(words), [*_candidates(words, unknown)])
            rows.append((candidates, unknown))
    by_tokens, by_shape = Counter[tuple[str, ...]](), Counter[str]()
    for candidates in documents.values():
        by_tokens.update({tuple(candidate.values()) for candidate in candidates})
        by_shape.update({_shape(token) for some in candidates for token in some.values()})
    shapes = {shape for shape, count in by_shape.items() if count > 1 and "0" in shape}

    redacted, all_masks, known_tokens = [], [], 0
    for text, (candidates, unknown) in zip(texts, rows, strict=True):
        secrets = (some.items() for some in candidates if by_tokens[tuple(some.values())] == 1)
        masks = {at: _shape(x) if _shape(x) in shapes else _GAP for at, x in chain(*secrets)}
        redacted.append(_masked(stack, text, masks) if masks else text)
        all_masks.append(masks)
        known_tokens += unknown.count(False) - sum(not unknown[at] for at in masks)
    placeholders = shapes.difference(*(some for some, count in by_tokens.items() if count > 1))
    counts = [len(unknown) for _, unknown in rows]
    return Redacted(redacted, placeholders, counts, known_tokens, all_masks)


def _candidates(tokens: list[str], unknown: list[bool]) -> Iterator[_Candidate]:
    for numeric, group in groupby(enumerate(tokens), lambda item: is_numeric(item[1])):
        run = list(group)
        if numeric and (len(run) > 1 or not run[0][1].isalpha()):  # a lone "one" is a plain word
            yield dict(run)
        else:
            yield from ({at: token} for at, token in run if unknown[at])


def is_numeric(token: str) -> bool:
    return token[0].isdecimal() or _NUMBER_WORD.fullmatch(token) is not None


def _shape(token: str) -> str:
    return _DIGIT.sub("0", token)


def _masked(stack: Stack, text: str, masks: dict[int, str]) -> str:
    folded = folded_bytes(text)
    spans, parts, done = stack.tokenizer.spans(folded), [], 0
    for at, mask in masks.items():
        parts += [folded[done : spans[at, 0]].decode(), mask]
        done = spans[at, 1]
    return "".join(parts) + folded[done:].decode()
