"""The request model: it splits a text into clauses, and says what each does.

It is a token network with word codes of its own, so it reads the same on every table. A word that
it lacks counts as its translation or its correction, which is how it serves a new language.
"""

from collections.abc import Collection
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

import bitlex_assets
from bitlex import blx
from bitlex.arrays import Array, Codes, Ints
from bitlex.kernel.binding import Struct, library, pointer
from bitlex.kernel.network import ONE, Workspace
from bitlex.locate import bundled
from bitlex.network import TokenNetwork, Words
from bitlex.sharing import lazy
from bitlex.text.features import (
    AFTER,
    BEFORE,
    COLUMNS,
    ENDING,
    FIRST_BEFORE,
    MEANT,
    RANGES,
    SPACINGS,
    WORD,
    token_features,
)
from bitlex.text.tokens import Tokens


class Kind(IntEnum):
    """What a clause does: its speech act."""

    REQUEST = 0  # "lock the door", "could you lock it?"
    HINT = 1  # asks for nothing outright: "it's too dark", "some jazz", "yes"
    PROHIBITION = 2
    RETRACTION = 3  # "never mind", and whatever came before it
    QUESTION = 4
    MENTION = 5  # "she locked the door"
    DENIAL = 6  # "not correct"
    INQUIRY = 7  # asks to be shown or told: "list my alarms"


REQUESTING = (Kind.REQUEST, Kind.INQUIRY)


class Polarity(IntEnum):
    """Which way a clause's action goes."""

    NEUTRAL = 0  # send, show
    POSITIVE = 1  # on, up, open, add
    NEGATIVE = 2  # down, close, lock
    CANCEL = 3  # off, stop, undo, delete


# A token's outputs are the logits of the kinds, of the polarities, and of starting a clause.
KINDS, POLARITIES, STARTS = slice(0, 8), slice(8, 12), 12
CODE_BYTES, WINDOW = 8, 64
LONGEST_REQUEST = 4_096  # tokens, as many as a graph reads. A longer text is one mention
FEATURES = [BEFORE, AFTER, ENDING]
NEGATOR = 0x80  # the first bit of a code
OWN, GLOSSED = 255, 64  # a token's weight tells how its code was found
PRIOR = ONE  # added to the logits of `REQUESTING`, since most texts ask
# Added to a prohibition's in a clause with a negator, so that an unsure model declines it. A wary
# model, for a language that it has not learnt, also starts a clause only after a mark.
MARGIN, WARY_MARGIN = 2 * ONE, 7 * ONE
FIRST_MARK = FIRST_BEFORE + SPACINGS  # of the gaps before a token

_NETWORK = "requests.network"
_ARRAYS = ("words", "codes", "languages", "antonyms", *TokenNetwork.arrays("network"))


class Clause(NamedTuple):
    first: int  # token
    end: int
    kind: int
    polarity: int


class RequestModel:
    def __init__(
        self, network: TokenNetwork, words: Array, codes: Codes, is_wary: bool = False
    ) -> None:
        """`words` are ascending CRC-32s."""
        self.network, self.words, self.codes, self.is_wary = network, words, codes, is_wary
        self.margin = WARY_MARGIN if is_wary else MARGIN
        self._idle: list[Struct] = []  # as many as threads have ever run at once

    def __reduce__(self) -> tuple[Any, ...]:
        return RequestModel, (self.network, self.words, self.codes, self.is_wary)

    @lazy
    def negators(self) -> frozenset[int]:
        return frozenset(self.words[self.codes[:, 0] >= NEGATOR].tolist())

    def for_new_language(self, negators: Collection[int]) -> "RequestModel":
        """Returns a wary model, which reads these words as "don't" unless it knows them."""
        every = np.append(self.words, np.array([*negators], np.uint32))
        words, first = np.unique(every, return_index=True)
        rows = np.where(first < len(self.words), first, self.words.searchsorted(crc32(b"don't")))
        return RequestModel(self.network, words, self.codes[rows], is_wary=True)

    def clauses(self, tokens: Tokens) -> tuple[list[Clause], memoryview]:
        """Returns the clauses of one text that has tokens, and its `token_features`, flat."""
        if not (native := library()):
            features = token_features(tokens)
            return self._clauses_numpy(features), features.ravel().data
        try:
            workspace = self._idle.pop()
        except IndexError:
            network = Workspace(self.network.prepared)
            words = (self.words, self.codes, len(self.words))
            workspace = Struct(network, RANGES, *words, self.margin, FIRST_MARK * self.is_wary)
        size, width = COLUMNS * tokens.count, len(Clause._fields)
        buffer = bytearray(4 * (size + width * tokens.count))
        records = (tokens.address, tokens.dtype.itemsize, tokens.count)
        count = native.bitlex_clauses(
            workspace.address, tokens.text, tokens.ends, *records, pointer(buffer)
        )
        self._idle.append(workspace)
        numbers = memoryview(buffer).cast("I")
        starts = range(size, size + width * count, width)
        return [Clause(*numbers[at : at + width].tolist()) for at in starts], numbers[:size]

    def look_up(self, features: Array) -> tuple[Ints, Array]:
        """Returns each token's row and weight. The row of one of weight 0 means nothing."""
        typed, meant = rows = self.words.searchsorted(hashes := features[:, [WORD, MEANT]].T)
        is_own, is_glossed = self.words.take(rows, mode="clip") == hashes
        weights = np.where(is_own, OWN, GLOSSED * is_glossed).astype(np.uint8)
        return np.where(is_own, typed, meant * is_glossed), weights

    def _clauses_numpy(self, features: Array) -> list[Clause]:
        """The twin of requests.c."""
        rows, weights = self.look_up(features)
        words = Words(self.codes[rows], weights, np.array([0, len(rows)], np.intp))
        outputs = self.network.outputs(words, features[:, FEATURES])
        starts = (outputs[:, STARTS] > 0) & (features[:, BEFORE] >= FIRST_MARK * self.is_wary)
        firsts = np.append(0, 1 + np.flatnonzero(starts[1:]))
        ends = np.append(firsts[1:], len(rows))
        sums = np.add.reduceat(outputs, firsts, dtype=np.int64)
        negated = np.logical_or.reduceat((weights > 0) & (words.codes[:, 0] >= NEGATOR), firsts)
        sums[:, REQUESTING] += PRIOR * (ends - firsts)[:, None]
        sums[:, Kind.PROHIBITION] += self.margin * negated * (ends - firsts)
        columns = (firsts, ends, sums[:, KINDS].argmax(axis=1), sums[:, POLARITIES].argmax(axis=1))
        return [*map(Clause._make, np.column_stack(columns).tolist())]


class Bundle(NamedTuple):
    """What a request model's file holds."""

    model: RequestModel
    codes: list[str]  # of the languages that it learnt from
    languages: Array  # uint16[words]: bit i is set if the word is one of language i
    antonyms: Array  # uint32[n, 2], ascending: the CRC-32s of English words, both ways round

    def sections(self, about: dict[str, str]) -> blx.Sections:
        arrays = {"words": self.model.words, "codes": self.model.codes}
        arrays |= {"languages": self.languages, "antonyms": self.antonyms}
        return (
            {"requests": blx.Section({"languages": self.codes, **about})}
            | {f"requests.{name}": blx.Section(array) for name, array in arrays.items()}
            | self.model.network.sections(_NETWORK)
        )


@cache
def bundle() -> Bundle:
    """Opens the bundled request model."""
    file = blx.File.open(bundled(bitlex_assets.REQUESTS))
    part = file.part("requests", _ARRAYS)
    count = len(words := part.array("words", np.uint32, None))
    network = TokenNetwork.read(file, _NETWORK, 8 * CODE_BYTES)
    return Bundle(
        RequestModel(network, words, part.array("codes", np.uint8, count, CODE_BYTES)),
        part.field("languages", list),
        part.array("languages", np.uint16, count),
        part.array("antonyms", np.uint32, None, 2),
    )


def describe(file: blx.File) -> dict[str, Any]:
    """Returns what `bitlex info` says of a request model."""
    return {
        key: file.part("requests", _ARRAYS).fields.get(key)
        for key in ("languages", "licence", "credit")
    }
