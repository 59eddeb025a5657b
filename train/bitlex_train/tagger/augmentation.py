"""Rewrites an example a little each time that it is used, so that the tagger cannot memorise it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random

from bitlex.stack import Stack
from bitlex_train.tagger import examples as stand_ins
from bitlex_train.tagger.examples import Example, Piece, Pieces
from bitlex_train.tagger.schema import Schema
from bitlex_train.tagger.wordings import wording

# The chance of each change at full strength, chosen on development rows with ten examples a label.
_SWAP = 0.6  # of a value, for another of its slot
_EDIT = 0.15  # of a word outside the slots: it is dropped, or another is put before it
_PAD = 0.3  # of words before or after the text
_GENERAL = 0.5  # of such a word being from the language at large, and not from the examples
# These make up for what users type and few examples have. They were chosen on model-written texts.
_RECASE = ((str.lower, 0.2), (str.upper, 0.02), (str.title, 0.02), (str.capitalize, 0.06))
_PUNCTUATE = 0.2
_UNKNOWN, _JOIN = 0.05, 0.05  # of a name's word being invented, and of two names being one value
_CONTRAST = 0.1  # of a value that is not meant, as in "at 7, not at 8"
_LENGTHEN = 0.4  # of free text growing once more
_COURTESIES = "please|please|thanks|thank you|hey|hi|ok|can you|could you|for me|I want to|and"
_EMOJI = "🙂😀😊😉🙏👍🎉❤✅⏰☀💸"

_ENOUGH_VALUES = 10  # of a number, a time or the like, with which half are still made up
_FREE_TEXT = 3  # words in a slot's mean value, from which it is taken for free text

_INVENTED_WORDS, _WORD_RANKS = 300, 20_000  # the second are the table's commonest
_WORD = re.compile(r"[^\W\d_]+(?:'\w+)?")
_STAND_IN = re.compile(f"[{stand_ins.STAND_INS}]")
_PREPOSITION = re.compile(r"(?:(?:at|on|for|by|to|in|from|until|till|after|before|of) )?", re.I)


class Augmenter:
    """`listed` has the values that a file lists, by a slot's name. `strength` is up to 1."""

    def __init__(
        self,
        stack: Stack,
        schema: Schema,
        examples: Sequence[Example],
        listed: Mapping[str, Sequence[str]],
        strength: float,
        seed: int,
    ) -> None:
        self._kind, self._listed, self._strength = schema.kind, listed, strength
        self._random = random = Random(seed)
        values: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._fillers: list[str] = []
        for example in examples:
            for words, name in example.pieces:
                if name:
                    values[name, self._kind(example.labels, name)][words] = None
                else:
                    self._fillers += _WORD.findall(words)
        self._fillers = self._fillers or ["the"]
        self._values = {key: list(distinct) for key, distinct in values.items()}
        self._values_of_any = [value for some in values.values() for value in some]
        self._free_text = {
            name
            for (name, kind), some in values.items()
            if kind == "text" and len(" ".join(some).split()) >= _FREE_TEXT * len(some)
        }
        known, rows = stack.language.vocabulary.words, stack.language.by_frequency[:_WORD_RANKS]
        self._words = [word for row in rows.tolist() if (word := known[row]).isalpha()] or ["a"]
        pairs = (random.choices(self._words, k=2) for _ in range(_INVENTED_WORDS))
        self._invented = [(head[:4] + tail[-3:]).lower() for head, tail in pairs]

    def filled(self, pieces: Pieces) -> Pieces:
        """Draws a number or an invented word for each stand-in."""
        return [(_STAND_IN.sub(self._for_stand_in, words), name) for words, name in pieces]

    def __call__(self, example: Example) -> Pieces:
        random, pieces = self._random, []
        for words, name in example.pieces:
            if name:
                pieces.append((self._value(words, name, self._kind(example.labels, name)), name))
            else:
                pieces.append((_WORD.sub(self._edited, words), name))
        if self._happens(_CONTRAST):
            pieces = self._contrasted(pieces, example.labels)
        if self._happens(_PAD):
            pieces = self._padded(pieces)
        if random.random() < _PUNCTUATE:
            pieces = self._punctuated(pieces)
        filled, draw = self.filled(pieces), random.random()
        for recase, chance in _RECASE:
            if (draw := draw - chance) < 0:
                return [(recase(words), name) for words, name in filled]
        return filled

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance * self._strength

    def _value(self, words: str, name: str, kind: str) -> str:
        random, values = self._random, self._values[name, kind]
        if not self._happens(_SWAP):
            return words
        if (listed := self._listed.get(name)) and random.random() < 1 / 2:
            return random.choice(listed)
        if kind != "text" and random.random() * (len(values) + _ENOUGH_VALUES) < _ENOUGH_VALUES:
            preposition = _PREPOSITION.match(words)  # some people mark it as part of the value
            return (preposition[0] if preposition else "") + wording(kind, random)
        words = random.choice(values)
        if kind != "text":
            return words
        if name in self._free_text:
            return self._lengthened(words, values)
        words += f" {random.choice(values)}" if random.random() < _JOIN else ""
        return _WORD.sub(self._unknown, words)

    def _lengthened(self, words: str, values: list[str]) -> str:
        """Free text may hold anything: more of its kind, other slots' values, or any words."""
        random = self._random
        while random.random() < _LENGTHEN:
            general = " ".join(self._general() for _ in range(random.randint(1, 6)))
            more = random.choice(random.choice([values, self._values_of_any, [general]]))
            words = random.choice([f"{words} {more}", f"{words} {more}", f"{words}, {more}", more])
        return words

    def _general(self) -> str:
        """Draws a word of the language at large, by Zipf's law."""
        return self._words[int(len(self._words) ** self._random.random()) - 1]

    def _filler(self) -> str:
        return self._general() if self._happens(_GENERAL) else self._random.choice(self._fillers)

    def _unknown(self, found: re.Match[str]) -> str:
        if self._random.random() >= _UNKNOWN:
            return found[0]
        return stand_ins.CAPITALISED if found[0][0].isupper() else stand_ins.WORD

    def _edited(self, found: re.Match[str]) -> str:
        if not self._happens(_EDIT):
            return found[0]
        return self._random.choice(["", f"{self._filler()} {found[0]}"])

    def _contrasted(self, pieces: list[Piece], labels: Sequence[int]) -> list[Piece]:
        random, at = self._random, self._random.randrange(len(pieces))
        if not (name := pieces[at][1]) or name in self._free_text:
            return pieces
        other = self._value(pieces[at][0], name, self._kind(labels, name))
        repeated = pieces[at - 1][0].split()[-1:] if at and random.random() < 1 / 2 else []
        words = " ".join([random.choice([", not", " not", " and not"]), *repeated, other])
        return [*pieces[: at + 1], (words, ""), *pieces[at + 1 :]]

    def _padded(self, pieces: list[Piece]) -> list[Piece]:
        random = self._random
        words = " ".join(self._filler() for _ in range(random.randint(1, 3)))
        if random.random() < 1 / 3:
            words = random.choice(_COURTESIES.split("|"))
        gap = random.choice([" ", " ", ", "])
        if pieces[-1][1] in self._free_text or random.random() < 1 / 2:
            return [(words + gap, ""), *pieces]
        return [*pieces, (gap + words, "")]

    def _punctuated(self, pieces: list[Piece]) -> list[Piece]:
        """Takes the punctuation away, or adds a final mark, an emoji, quotes or a comma."""
        random = self._random
        if (draw := random.random()) < 1 / 3:
            return [(x if name else re.sub(r"[,.?!:]+(?!\S)", "", x), name) for x, name in pieces]
        if draw < 5 / 6:
            is_emoji = draw > 2 / 3 and pieces[-1][1] not in self._free_text
            mark = f" {random.choice(_EMOJI)}" if is_emoji else random.choice(".?!")
            return [*pieces, (mark, "")]
        at = random.randrange(len(pieces))
        before, after = random.choice([('"', '"'), ("", ",")]) if pieces[at][1] else ("", "")
        return [*pieces[:at], (before, ""), pieces[at], (after, ""), *pieces[at + 1 :]]

    def _for_stand_in(self, found: re.Match[str]) -> str:
        random = self._random
        match found[0]:
            case stand_ins.DIGIT:
                return str(random.randrange(10))
            case stand_ins.NUMBER_WORD:
                return wording(random.choice(["digit", "tens"]), random)
            case stand_ins.CODE:
                return random.choice(self._invented)[:2] + str(random.randrange(10_000))
        word = random.choice(self._invented)
        return word.title() if found[0] == stand_ins.CAPITALISED else word
