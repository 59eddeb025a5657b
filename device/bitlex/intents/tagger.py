"""The slot tagger: a token network under a semi-Markov CRF, which marks segments of tokens."""

from typing import Any

import numpy as np

from bitlex.arrays import Array
from bitlex.blx import Part, Section, Sections
from bitlex.kernel.binding import library, pointer
from bitlex.kernel.tagger import SHARED, Segment, Workspace, rows_of, viterbi
from bitlex.network import TokenNetwork, Words
from bitlex.text.features import COLUMNS
from bitlex.text.tokens import Tokens

NETWORK, FEATURES = "model.tagger", "model.tagger.features"
FIRST_LABEL = 256  # a token has one more feature: this plus its label's number
NO_LABEL = -1  # whose feature is in no vocabulary


class Tagger:
    """It reads a window of tokens at a time, and no segment crosses from one into the next."""

    def __init__(self, network: TokenNetwork, features: Array) -> None:
        self.network = network
        self.features = features  # uint32, ascending: those that have an embedding
        self._idle: list[Workspace] = []  # as many as threads have ever run at once

    @classmethod
    def read(cls, model: Part, bits: int, slots: int) -> "Tagger":
        """The kernel trusts what is checked here."""
        network = TokenNetwork.read(model.file, NETWORK, bits)
        features, weights = model.array("tagger.features", np.uint32, None), network.weights
        if not (
            (weights.features, len(weights.head)) == (COLUMNS + 1, SHARED + slots)
            and 0 < len(features) < len(weights.embeddings)
            and (features[:-1] < features[1:]).all()
        ):
            raise model.file.damaged("its tagger has a shape that bitlex never writes")
        return cls(network, features)

    def sections(self) -> Sections:
        return self.network.sections(NETWORK) | {FEATURES: Section(self.features)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.network, self.features)

    def segments(
        self, tokens: Tokens, features: Array, part: range, label: int, allowed: bytes
    ) -> list[Segment]:
        """Tags a part of the tokens, given all their `token_features` and a byte for each slot."""
        if not (part and any(allowed)):
            return []
        if not (native := library()):
            return self.segments_numpy(tokens, features, part, label, allowed)
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace(self.network.prepared, self.features)
        found = np.empty((len(part), 3), np.int32)
        inputs = (tokens.address, tokens.dtype.itemsize, pointer(features), part.start, part.stop)
        count = native.bitlex_tag(
            workspace.address, *inputs, FIRST_LABEL + label, allowed, pointer(found)
        )
        self._idle.append(workspace)
        return sorted(found[:count].tolist())

    def segments_numpy(
        self, tokens: Tokens, features: Array, part: range, label: int, allowed: bytes
    ) -> list[Segment]:
        """The twin of tagger.c."""
        found, window = [], self.network.weights.window
        for start in part[::window]:
            some = slice(start, min(start + window, part.stop))
            columns = np.insert(features[some], COLUMNS, FIRST_LABEL + label, axis=1)
            words = Words.of_one_text(tokens.codes[some], tokens.weights[some])
            outputs = self.network.outputs(words, rows_of(self.features, columns))
            found += [
                [start + a, start + b, slot] for a, b, slot in viterbi(outputs, list(allowed))
            ]
        return found
