"""A token network as a file holds it: a few numbers for each token, from the tokens around it."""

from typing import Any

import numpy as np

from bitlex.arrays import Array
from bitlex.blx import File, Part, Section, Sections
from bitlex.kernel.binding import library
from bitlex.kernel.network import LEVELS, Block, Prepared, Weights, Workspace, outputs_numpy
from bitlex.network.words import Words
from bitlex.sharing import lazy

WIDEST = 2048  # states, hidden values or outputs, so that no sum of products passes 32 bits
LONGEST_WINDOW = 256  # up to here, a mean in whole numbers is within 2% of the true one

_DEFAULT_WINDOW = 32
_MOST_BLOCKS, _MOST_FEATURES, _MOST_BUCKETS = 16, 16, 1 << 16


class TokenNetwork:
    """It reads every token. One of weight 0 has no code, and is known by its hashes alone."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._idle: list[Workspace] = []  # as many as threads have ever run at once
        self.release = self._idle.append

    @staticmethod
    def arrays(name: str) -> tuple[str, ...]:
        """Names the sections of a network with this name, as `File.part` takes them."""
        return name, *(
            f"{name}.{array}" for array in ("input", "mix", "back", "units", "embeddings")
        )

    @classmethod
    def read(cls, file: File, name: str, bits: int) -> "TokenNetwork":
        """Reads the network with this JSON section. The kernel trusts what is checked here."""
        part = Part(file, name, ())
        count = part.field("blocks", int)
        size = len(first := part.array("input", np.int8, None, bits + LEVELS))
        hidden = (downs := part.array("back", np.int8, count * size, None)).shape[1]
        mixes = part.array("mix", np.int8, count * 2 * hidden, 4 * size)
        head = part.array("units", np.int8, None, 2 * size)
        weights = Weights(first, (), head, part.fields.get("window", _DEFAULT_WINDOW))
        if "embeddings" in part:
            embeddings = part.array("embeddings", np.int8, None, None)
            weights = weights._replace(features=part.field("features", int), embeddings=embeddings)
        dilations = part.fields.get("dilations", [1] * min(count, _MOST_BLOCKS))
        buckets, width = weights.embeddings.shape
        if not (
            {size, hidden}.issubset(range(16, WIDEST + 1, 16))
            and 1 <= len(head) <= WIDEST
            and bits <= 2 * WIDEST
            and isinstance(dilations, list)
            and 1 <= len(dilations) == count <= _MOST_BLOCKS
            and all(
                type(n) is int and 1 <= n <= LONGEST_WINDOW for n in (weights.window, *dilations)
            )
            and bool(width) <= weights.features <= _MOST_FEATURES
            and buckets.bit_count() == 1
            and buckets <= _MOST_BUCKETS
            and width <= size
        ):
            raise file.damaged(f"the network {name} has a shape that bitlex never writes")
        blocks = map(Block, np.split(mixes, count), np.split(downs, count), dilations)
        return cls(weights._replace(blocks=tuple(blocks)))

    def sections(self, name: str) -> Sections:
        """Fields that have their default are left out."""
        first, blocks, head, window, features, embeddings = self.weights
        mixes, downs, dilations = zip(*blocks, strict=True)
        fields: dict[str, Any] = {"blocks": len(blocks)}
        arrays = {"input": first, "mix": np.vstack(mixes), "back": np.vstack(downs), "units": head}
        if set(dilations) != {1}:
            fields["dilations"] = list(dilations)
        if window != _DEFAULT_WINDOW:
            fields["window"] = window
        if features:
            fields["features"], arrays["embeddings"] = features, embeddings
        return {name: Section(fields)} | {f"{name}.{key}": Section(arrays[key]) for key in arrays}

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenNetwork, (self.weights,)

    @property
    def size(self) -> int:
        """Counts the bytes of its weights."""
        first, blocks, head, *_, embeddings = self.weights
        return (
            first.size + head.size + embeddings.size + sum(b.mix.size + b.down.size for b in blocks)
        )

    @lazy
    def prepared(self) -> Prepared:
        return Prepared(self.weights)

    def acquire(self) -> Workspace:
        """Lends a workspace for the C library to this thread, until `release(workspace)`."""
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self.prepared)

    def outputs(self, words: Words, features: Array | None = None) -> Array:
        """Computes int16[tokens, outputs], where `ONE` is 1, given uint32[tokens, features]."""
        shape = (len(words.weights), self.weights.features)
        features = np.asarray(() if features is None else features, np.uint32).reshape(shape)
        if not library():
            return outputs_numpy(self.weights, *words, features)
        workspace = self.acquire()
        outputs = workspace.outputs(*words, features)
        self.release(workspace)
        return outputs
