"""Chooses the example of a synset that suits one of its words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from bitlex.dictionary.forms import regular_lemmas
from bitlex.dictionary.meanings import Lemma, key
from bitlex_export.bundled.dictionary.drafts import Draft

_LONGEST = 120  # characters
_WORD = re.compile(r"[^\W_]+")
_PLACEHOLDERS = {"one", "s", "oneself", "someone", "something"}  # as in "make up one's mind"


def best(
    sense: Draft, texts: Iterable[str], inflections: Mapping[str, Sequence[Lemma]]
) -> str | None:
    """Returns the first that has the word itself, or else a form of it."""
    wanted = _WORD.findall(sense.key)
    wanted = [word for word in wanted if word not in _PLACEHOLDERS] or wanted

    def spellings(token: str) -> set[str]:
        lemmas = (*inflections.get(token, ()), *regular_lemmas(token))
        return {token, *(word for word, part in lemmas if part == sense.part)}

    def has_word(text: str, read: Callable[[str], set[str]]) -> bool:
        tokens = map(read, _WORD.findall(key(text)))  # in order, with any others between them
        return all(any(word in token for token in tokens) for word in wanted)

    texts = [text for text in texts if len(text) <= _LONGEST]
    readers = (lambda token: {token}, spellings)
    return next((text for read in readers for text in texts if has_word(text, read)), None)
