"""The terms that spell a query's words: exactly, in another form, or as a part."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from bitlex.arrays import Codes, Ints
from bitlex.index import spelling
from bitlex.index.encoding import KNOWN
from bitlex.index.terms import Terms
from bitlex.kernel import inverted

# How well a term matches. A synonym reaches 0.9, so another form of the word itself beats any.
EXACT, FOLDED, PART = 1.0, 0.92, 0.62

SHORT_QUERY = 4  # words. A longer one has words enough to do without the slower kinds of match
_MOST_GROUPS = 6  # of one number, as in +33 1 23 45 67 89
_SHORTEST_PART = 4  # letters, or one fewer at the end of a word. Shorter ones are there by chance
_ENDING = 3  # letters that a word may go on for, and be a longer word and not a compound
_SYLLABIC = re.compile(f"{spelling.UNSPACED.pattern}|[가-힣]")  # where two letters make a word


Matches: TypeAlias = dict[int, float]  # by term


def whole(terms: Terms, word: str) -> Matches:
    """Returns the terms that are the word, in any form."""
    typed = spelling.bare(word)
    return {
        term: EXACT if spelling.bare(terms.words.strings[term]) == typed else FOLDED
        for form in spelling.forms(word)
        for term in terms.with_form(form)
    }


def without_false_friends(
    terms: Terms, found: Matches, word: str, code: Codes, min_cosine: float
) -> Matches:
    """Makes a partial match of a term that is spelt so in another language and means otherwise."""

    def is_false(term: int) -> bool:
        foreign = spelling.language_of(terms.words.strings[term]) != spelling.language_of(word)
        return foreign and _cosine(terms, term, code) < min_cosine

    return {term: PART if is_false(term) else strength for term, strength in found.items()}


def compounds(
    terms: Terms, word: str, code: "Codes | None" = None, min_cosine: float = 0
) -> Matches:
    """Returns the terms that hold the word as a compound does, or as text with no spaces does.

    `code` is the word's, if the table has it. Then a term that the table also has must have a
    cosine of `min_cosine` with it, or "parent" would hold "rent".
    """
    found, sources = {}, terms.sources.values.data
    for form in spelling.forms(word):
        shortest = 2 if (syllabic := _SYLLABIC.match(form)) else _SHORTEST_PART
        if len(form) < max(shortest - 1, 2):
            continue
        needle = form if len(form) >= shortest else f"{form}\n"
        for term in inverted.containing(terms.spellings.haystack, needle.encode()).tolist():
            if code is None or sources[term] != KNOWN or _cosine(terms, term, code) >= min_cosine:
                forms = terms.spellings.strings.raw(term).decode(errors="replace").split()
                if syllabic or any(_is_part(form, other) for other in forms):
                    found[term] = PART
    return found


def completions(terms: Terms, start: str) -> Ints:
    """Returns the terms that have this prefix, in any form."""
    needles = (f"\n{form}".encode() for form in spelling.forms(start))
    haystack = terms.spellings.haystack
    return np.concatenate([inverted.containing(haystack, needle) for needle in needles])


def joins(words: Sequence[str]) -> Iterator[tuple[slice, bool]]:
    """Yields neighbours that a note may have as one word, and whether a number is among them.

    They are pairs, as in dark mode and BA 2490, and the groups of a number, as in 202 555 0143.
    """
    numbers = [word.isdecimal() for word in words]
    for first in range(len(words) - 1):
        number = numbers[first] or numbers[first + 1]
        if number or len(words) <= SHORT_QUERY:
            yield slice(first, first + 2), number
        for end in range(first + 3, min(first + _MOST_GROUPS, len(words)) + 1):
            if not all(numbers[first:end]):
                break
            yield slice(first, end), True


def _cosine(terms: Terms, term: int, code: Codes) -> float:
    theirs = terms.codes.values.data[term : term + 1]
    return 1 - (int.from_bytes(code.data) ^ int.from_bytes(theirs)).bit_count() / (4 * len(code))


def _is_part(part: str, whole: str) -> bool:
    inside = len(part) >= _SHORTEST_PART and part in whole[1:]
    return inside or (part in whole and len(whole) - len(part) > _ENDING)
