"""A query's operators: `-word`, `"a phrase"` and `-"a phrase"`. Whatever is half typed is text."""

import re
from collections.abc import Iterator

import numpy as np

from bitlex.arrays import Array, Ints, distinct
from bitlex.index import matching, passages, spelling, words
from bitlex.index.notes import Notes
from bitlex.kernel import inverted
from bitlex.text.normalise import fold, unaccented

QUOTES = '"“”„'  # phones type the curly ones
_END_OF_SPEECH = (".", "?", "!", ",")
_OPERATOR = re.compile(
    rf"(?<!\S)(?:(?P<not>-)?[{QUOTES}](?P<phrase>[^{QUOTES}]+)[{QUOTES}](?!\w)"
    r"|-(?P<word>[^\W\d_]\S*))"
)
_GAP = r"""[\s!"&-*,-/:-?\[-`{-~\u2000-\u206f\u3000-\u3003]"""  # between a phrase's words
_LETTER = r"[0-9a-z\u00df-\u0963]"  # of the scripts that put spaces between words
_BOUNDARY = rf"(?!(?<={_LETTER}){_LETTER})"


def apply_operators(notes: Notes, query: str) -> tuple[str, list[Array]]:
    """Returns the query without what it excludes, and bool[notes] for each operator: who passes."""
    masks: list[Array] = []
    # A longer query was pasted, with whatever marks it had.
    if len(query) > passages.LONGEST or not _OPERATOR.search(query) or not notes.count:
        return query, masks
    is_sentence = len(_OPERATOR.sub("", query).split()) > matching.SHORT_QUERY

    def apply(operator: re.Match[str]) -> str:
        text = operator["word"] or operator["phrase"]
        if (candidates := _candidates(notes, text)) is None:
            return operator[0]
        pattern = _pattern(text)
        if operator["word"] and _is_option(notes, candidates, pattern):
            return operator[0]
        is_word = re.fullmatch(f"{_LETTER}+", fold(text))
        found = np.zeros(len(notes.ids), np.bool_)
        found[candidates] = True if is_word else [*_having(notes, candidates, pattern)]
        if operator["word"] or operator["not"]:
            masks.append(~found)
            return ""
        # Speech has quotes too, and a question may quote what its answer words otherwise.
        is_speech = text.endswith(_END_OF_SPEECH) or query.startswith(",", operator.end())
        if found.any() or not (is_sentence or is_speech):
            masks.append(found)
        return operator[0]

    return _OPERATOR.sub(apply, query), masks


def _candidates(notes: Notes, text: str) -> "Ints | None":
    """Returns the live notes with the text's rarest word, in any form; None if it has none."""
    store, spellings = notes.store, []
    passage = words.read(store.stack, text)
    for word in passage.simple or passage.all:
        parts = matching.compounds(store.terms, word) if spelling.UNSPACED.match(word) else {}
        spellings.append([*parts, *matching.whole(store.terms, word)])
    if not spellings:
        return None
    gains = dict.fromkeys(min(spellings, key=lambda terms: store.frequencies[terms].sum()), 1.0)
    live = store.live.values.astype(np.float32)
    pages = [page for segment in store.segments for page in segment.best(gains, live, len(live))]
    return distinct(store.notes.values.searchsorted(pages, "right") - 1)


def _pattern(text: str) -> str:
    """Returns a regular expression for these words, whole and next to each other."""
    pieces = filter(None, re.split(_GAP, unaccented(fold(text))))
    return _BOUNDARY + f"{_GAP}++".join(map(re.escape, pieces)) + _BOUNDARY


def _is_option(notes: Notes, numbers: Ints, pattern: str) -> bool:
    """Tells whether one of these notes has the word with its hyphen, as in rm -rf."""
    hyphenated = np.intersect1d(numbers, inverted.containing(notes.texts.haystack, b"-"))
    return any(_having(notes, hyphenated, rf"(?<![\w-])-+{pattern}"))


def _having(notes: Notes, numbers: Ints, pattern: str) -> Iterator[bool]:
    search, texts = re.compile(pattern).search, notes.texts.strings
    return (search(unaccented(fold(texts[number]))) is not None for number in numbers.tolist())
