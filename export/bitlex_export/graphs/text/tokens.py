"""What the reader makes of one text. The rest of a graph starts from it."""

from typing import NamedTuple

from bitlex_export.graphs.builder.tensor import Tensor


class Spans(NamedTuple):
    """A folded text and the span of each token. Empty spans pad them to the maximum length."""

    points: Tensor  # int32[characters]
    starts: Tensor  # int32[tokens], into `points`
    ends: Tensor
    truncated: Tensor  # bool[1]: part of the text was not read

    @property
    def sizes(self) -> Tensor:
        return self.ends - self.starts


class Typed(NamedTuple):
    """A text as it was typed, and the tokens in it."""

    data: Tensor  # int32[bytes]
    starts: Tensor  # int32[tokens], into `data`
    ends: Tensor
    capitals: Tensor  # 1 if the token's first character is one, plus 2 if its last is


class Tokens(NamedTuple):
    spans: Spans
    typed: Typed
    hashes: Tensor  # int64[tokens]
    codes: Tensor  # int32[tokens, bytes], guesses included
    weights: Tensor  # int32[tokens]; 0 for a token that is ignored, joined or empty
    lemmas: Tensor  # int32[tokens]: the row of its translation or correction, or the row count
    unknown: Tensor  # bool[tokens]: no language has it, though it may have a guess
    joined: Tensor  # bool[tokens]: it goes on a phrase

    @property
    def known(self) -> Tensor:
        return (self.weights > 0) | self.joined
