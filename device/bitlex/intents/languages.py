"""The request model for a table: the words of its languages, and its files' own negators."""

from functools import cache
from zlib import crc32

import bitlex_assets
from bitlex.blx import Part
from bitlex.intents.requests import RequestModel, bundle
from bitlex.locate import ENGLISH
from bitlex.stack import Stack
from bitlex.text.language import Language

_FORBIDDING = ("before", "within", "verb")  # kinds of pattern in a file of 1.1.0
_MOST_NEGATORS = 1_000
# A table is in a language if this word is among its commonest.
_MARKERS = {
    "es": "que", "fr": "pas", "de": "nicht", "pt": "não", "ru": "не",
    "zh": "的", "ja": "の", "hi": "है", "ar": "في",
}  # fmt: skip
_COMMONEST = 1_000


def requests_for(stack: Stack) -> RequestModel:
    """Returns the request model with the words of the stack's languages, as its graph has it."""
    parts, learnt = (*stack.parts, *(other.part for other in stack.others)), bundle().codes
    tokens = (stack.tokenizer(word) for part in parts for word in negators_of(part))
    negators = [crc32(first.encode()) for each in tokens for first in each[:1]]
    codes = {ENGLISH, *(other.name for other in stack.others), *_languages_of(stack.language)}
    if negators or not codes.issubset(learnt):  # a new language may share words with any
        return bundle().model.for_new_language(negators)
    return _reading(frozenset(map(learnt.index, codes)))


@cache
def _reading(languages: frozenset[int]) -> RequestModel:
    model, kept = bundle().model, bundle().languages & sum(1 << each for each in languages) > 0
    return RequestModel(model.network, model.words[kept], model.codes[kept])


def _languages_of(table: Language) -> list[str]:
    commonest = table.by_frequency[:_COMMONEST].tolist()
    return [code for code, word in _MARKERS.items() if table.row(word) in commonest]


def negators_of(part: Part) -> list[str]:
    """Returns those that a file lists, or else the narrowest part of each of its patterns."""
    words = part.field("negators", list) if "negators" in part.fields else []
    if "negation" in part.fields and not _is_bundled_language(part):
        kinds = [part.field("negation", dict).get(kind, []) for kind in _FORBIDDING]
        if not all(
            isinstance(some, list) and all(isinstance(p, str) for p in some) for some in kinds
        ):
            raise part.file.damaged("expected lists of patterns as its negation")
        words = [word for some in kinds for pattern in some for word in _narrowest(pattern)]
    if len(words) > _MOST_NEGATORS or not all(isinstance(word, str) for word in words):
        raise part.file.damaged(f"expected at most {_MOST_NEGATORS:,} words as its negators")
    return words


def _is_bundled_language(part: Part) -> bool:
    code = Part(part.file, "table.language", ()).fields.get("code") if "language" in part else None
    return isinstance(code, str) and code in bitlex_assets.LANGUAGES


def _narrowest(pattern: str) -> list[str]:
    """`|` parts alternatives, `?` ends a part that may be missing, and `^` is the text's start."""
    needed = (part.split("|") for part in pattern.split() if not part.endswith("?"))
    return min((part for part in needed if "^" not in part), key=len, default=[])
