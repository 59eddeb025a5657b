"""The settings of training and binarizing. Light to import, since the command line reads them."""

from dataclasses import dataclass, field, replace
from typing import Any

MODELS = ("dict2vec", "skipgram", "cbow")
METHODS = {
    "nlb": "iterative quantisation (ITQ), then greedy bit flips and a fitted decoder",
    "nlb-paper": "the autoencoder of Tissier's thesis, as published",
    "lsh": "random hyperplanes",
    "sign": "one bit for each dimension",
}
PRESETS: dict[str, dict[str, Any]] = {
    "thesis": {
        "dim": 100,
        "rate": 0.025,
        "strong_draws": 4,
        "weak_draws": 5,
        "strong_weight": 0.8,
        "weak_weight": 0.45,
        "uniform_draws": True,
        "neighbours": 5,
        "add_definitions": False,
        "add_outputs": False,
    }
}
_DEFAULT_BITS = 256
_NEVER_SUBSAMPLED = 500  # occurrences. Chosen, with no tuning on record


def _setting(default: Any, meaning: str, low: float = 0, high: float = 1e9) -> Any:
    return field(default=default, metadata={"help": meaning, "range": (low, high)})


@dataclass(frozen=True)
class Training:
    """How word vectors are learnt. Each field holds its meaning and range; the pipeline checks it.

    - `model`, `hierarchical`, `subwords` and `controlled` choose among the published models.
    - `epochs`, `window`, `negative`, `min_count` and `sample` default to dict2vec's published
      values, and `buckets` to fastText's.
    - `dim`, `rate`, `strong_draws`, `weak_draws`, `strong_weight`, `weak_weight`, `uniform_draws`,
      `neighbours`, `add_definitions` and `add_outputs` were chosen on MEN and SimVerb. The preset
      "thesis" has their published values.
    - With one thread, `seed` decides the result.
    """

    model: str = field(default="dict2vec", metadata={"help": "what to train", "choices": MODELS})
    dim: int = _setting(256, "numbers in a vector", 1, 4096)
    epochs: int = _setting(5, "passes over the corpus", 1)
    window: int = _setting(5, "most context words on each side", 1, 100)
    negative: int = _setting(5, "negative samples", 1, 100)
    min_count: int = _setting(5, "leave out rarer words", 1)
    sample: float = _setting(1e-4, "subsample words more frequent than this; 0 keeps all", 0, 1)
    rate: float = _setting(0.05, "learning rate at the start", 1e-9)
    hierarchical: bool = _setting(False, "hierarchical softmax in place of negative samples")
    subwords: bool = _setting(False, "add character n-grams of 3 to 6 letters, as fastText does")
    buckets: int = _setting(2_000_000, "hash buckets for the character n-grams", 1)
    add_outputs: bool = _setting(True, "give the centred sum of input and output vectors")
    strong_draws: int = _setting(3, "strong partners drawn for each token", 0, 1000)
    weak_draws: int = _setting(3, "weak partners drawn for each token", 0, 1000)
    strong_weight: float = _setting(0.5, "weight of a strong draw, for each context word")
    weak_weight: float = _setting(0.17, "weight of a weak draw, for each context word")
    uniform_draws: bool = _setting(False, "draw all of a word's partners equally often")
    controlled: bool = _setting(True, "never use a word's partners as its negatives")
    neighbours: int = _setting(0, "extend strong pairs with this many neighbours", 0, 100)
    add_definitions: bool = _setting(True, "train on the definitions as text too")
    seed: int = _setting(1, "seed of every random choice", 0, 2**63)

    def for_corpus(self, tokens: int) -> "Training":
        """Subsample less if so few `tokens` would leave little to learn."""
        return replace(self, sample=min(max(self.sample, _NEVER_SUBSAMPLED / tokens), 1))


@dataclass(frozen=True)
class Binarizing:
    """How vectors become a table. The pipeline checks the values.

    Attributes:
        bits: A code's length, a multiple of 8. By default 256, or for "sign" the dimensions.
        method: One of `METHODS`.
        extra_bits: More bits for each word, which rescore its neighbours. Only for "nlb".
        limit: Keep only this many of the first words.
        max_size: Keep only the first words that fit a file of this many bytes.
        licence, credit: Of the vectors. They stay with the table and all that is made from it.
        seed: Of every random choice.
    """

    bits: int | None = None
    method: str = "nlb"
    extra_bits: int = 0
    limit: int | None = None
    max_size: int | None = None
    licence: str | None = None
    credit: str | None = None
    seed: int = 1

    def bits_for(self, dim: int) -> int:
        """Returns the length of the codes for vectors of `dim` numbers."""
        return self.bits or (dim + -dim % 8 if self.method == "sign" else _DEFAULT_BITS)
