"""Writes the file that `bitlex.Dictionary` reads."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, cycle, pairwise, starmap
from typing import Any

import numpy as np

from bitlex.blx import Section, Sections
from bitlex.dictionary import meanings as stored
from bitlex.dictionary.meanings import Details, Lemma, Meaning
from bitlex.errors import BitlexError, quoted
from bitlex.strings import Strings

_WORD = re.compile(r" ?[^\W\d_]+| ?.", re.S)
_PIECES, _LONGEST = 1 << 16, 255  # as a token has 16 bits, and a meaning's length 8
# The least count of a pair in each round. A rarer pair costs more as a piece than it saves.
_JOINS = (1000, 200, 50, 20, 12)
_FRAGMENTS, _FRAGMENT_LENGTHS = 6000, range(2, 8)  # of which the rarest words are spelt


def sections(
    meanings: Sequence[Meaning],
    order: Mapping[str, Sequence[int]],
    familiarity: Sequence[int],
    about: dict[str, Any],
    originals: Sequence[int] = (),
    forms: Mapping[str, Sequence[Lemma]] | None = None,
) -> Sections:
    """`order` has the numbers of each `key`'s meanings, commonest first.

    The last meanings may be second wordings, which are searched and never shown. `originals` has
    the meaning that each stands for, which must have its words. `forms` has some keys' readings.
    """
    if (count := len(meanings)) > 1 << stored.NUMBER_BITS:
        raise BitlexError(f"a dictionary holds 262,144 meanings, found {count:,}")
    pieces, tokens = _tokenised([*map(_text, meanings), *map(_details, meanings)])
    if long := next((m for m, t in zip(cycle(meanings), tokens) if t[_LONGEST:]), None):
        raise BitlexError(f"the definition of {quoted(long.words[0])} has over {_LONGEST} pieces")
    lines = sorted(starmap(_form, (forms or {}).items()))
    parts = sorted({meaning.part_of_speech for meaning in meanings})
    kinds = [parts.index(m.part_of_speech) + stored.OFFENSIVE * m.offensive for m in meanings]
    keys = sorted(order, key=stored.hashed)
    index = np.array([(*stored.hashed(key), number) for key in keys for number in order[key]])
    fields = {"words": len(order), "meanings": count, "pieces": len(pieces), "forms": len(lines)}
    optional = {
        **_runs("dictionary.details", "dictionary.details.lengths", tokens[count:]),
        **Strings.pack(lines).sections("dictionary.forms"),
        "dictionary.originals": Section(np.array(originals, np.uint32)),
    }
    return {
        "dictionary": Section(fields | {"parts_of_speech": parts, "about": about}),
        **Strings.pack(pieces).sections("dictionary.pieces"),
        **_runs("dictionary.tokens", "dictionary.lengths", tokens[:count]),
        "dictionary.kinds": Section(np.array(kinds, np.uint8)),
        "dictionary.familiarity": Section(np.array(familiarity, np.uint8)),
        "dictionary.index": Section((index[:, 0] + index[:, 2]).astype(np.uint32)),
        "dictionary.checks": Section(index[:, 1].astype(np.uint8)),
        **{name: section._replace(required=False) for name, section in optional.items()},
    }


def _runs(name: str, lengths_name: str, runs: Sequence[Sequence[int]]) -> Sections:
    return {
        name: Section(np.fromiter(chain.from_iterable(runs), np.uint16)),
        lengths_name: Section(np.array([*map(len, runs)], np.uint8)),
    }


def _text(meaning: Meaning) -> str:
    """Each word has a space before it, so that it is one piece wherever it stands."""
    words = stored.BETWEEN_WORDS.join(f" {word}" for word in meaning.words)
    return f"{words}{stored.BETWEEN_FIELDS} {meaning.definition}"


def _details(meaning: Meaning) -> str:
    def joined(details: Details) -> str:
        lists = ([details.example] if details.example else (), details.labels, details.opposites)
        fields = (stored.BETWEEN_ITEMS.join(f" {item}" for item in items) for items in lists)
        return stored.BETWEEN_FIELDS.join(fields).rstrip()

    return stored.BETWEEN_WORDS.join(map(joined, meaning.details))


def _form(form: str, lemmas: Sequence[Lemma]) -> str:
    return stored.BETWEEN_FIELDS.join([form, *map(stored.BETWEEN_WORDS.join, lemmas)])


def _tokenised(texts: Sequence[str]) -> tuple[list[str], list[list[int]]]:
    """Returns a vocabulary of pieces, and each text as their numbers."""
    words = [*map(_WORD.findall, texts)]
    spell = cache(partial(_spelt, pieces=_pieces(Counter(chain.from_iterable(words)))))
    spelt = [[*chain.from_iterable(map(spell, some))] for some in words]
    for least in _JOINS:
        spelt = _joined(spelt, least)
    pieces = sorted(set(chain.from_iterable(spelt)))
    numbers = {piece: number for number, piece in enumerate(pieces)}
    return pieces, [[numbers[piece] for piece in text] for text in spelt]


def _pieces(counts: Counter[str]) -> set[str]:
    """Returns every character, the commonest words, and fragments for the other words."""
    characters = set(chain.from_iterable(counts))
    free_ids = _PIECES - _FRAGMENTS - len(characters)
    whole = [word for word, count in counts.most_common(free_ids) if count > 2]
    fragments = Counter(
        word[at : at + size]
        for word in counts.keys() - whole
        for size in _FRAGMENT_LENGTHS
        for at in range(len(word) - size + 1)
    )
    best = sorted(fragments, key=lambda piece: (-fragments[piece] * (len(piece) - 1), piece))
    return {*characters, *whole, *(p for p in best[:_FRAGMENTS] if fragments[p] > 2)}


def _spelt(word: str, pieces: set[str]) -> list[str]:
    """Splits a word into pieces by the longest match from the left."""
    end = next(end for end in range(len(word), 0, -1) if word[:end] in pieces)
    return [word[:end], *(_spelt(word[end:], pieces) if word[end:] else ())]


def _joined(texts: list[list[str]], least: int) -> list[list[str]]:
    """Merges each pair of pieces that occurs so often, as byte-pair encoding does."""
    free_ids = _PIECES - len(set(chain.from_iterable(texts)))
    counts = Counter(chain.from_iterable(map(pairwise, texts)))
    pairs = {pair for pair, count in counts.most_common(free_ids) if count >= least}

    def join(text: list[str]) -> Iterator[str]:
        at = 0
        while at < len(text):
            size = 1 + (tuple(text[at : at + 2]) in pairs)
            yield "".join(text[at : at + size])
            at += size

    return [[*join(text)] for text in texts]
