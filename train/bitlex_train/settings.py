"""The settings of word-vector training. The command line makes its options from these."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from bitlex.errors import BitlexError

MODELS = ("dict2vec", "skipgram", "cbow")


def _setting(default: Any, meaning: str, low: float = 0, high: float = 1e9) -> Any:
    return field(default=default, metadata={"help": meaning, "range": (low, high)})


@dataclass(frozen=True)
class Training:
    model: str = field(default="dict2vec", metadata={"help": "what to train", "choices": MODELS})
    dim: int = _setting(256, "numbers in a vector", 1, 4096)
    epochs: int = _setting(5, "passes over the corpus", 1)
    window: int = _setting(5, "most context words on each side", 1, 1000)
    negative: int = _setting(5, "negative samples", 1, 1000)
    min_count: int = _setting(5, "leave out rarer words", 1)
    sample: float = _setting(1e-4, "thin out words more frequent than this; 0 keeps all", 0, 1)
    rate: float = _setting(0.025, "learning rate at the start", 1e-9)
    hierarchical: bool = _setting(False, "hierarchical softmax in place of negative samples")
    subwords: bool = _setting(False, "add character n-grams of 3 to 6 letters, as fastText does")
    buckets: int = _setting(2_000_000, "hash buckets for --subwords", 1)
    add_outputs: bool = _setting(True, "give the centred sum of input and output vectors")
    strong_draws: int = _setting(3, "strong partners drawn for each token", 0, 1000)
    weak_draws: int = _setting(3, "weak partners drawn for each token", 0, 1000)
    strong_weight: float = _setting(2.4, "weight of a strong draw")
    weak_weight: float = _setting(1.35, "weight of a weak draw")
    controlled: bool = _setting(True, "never use a word's partners as its negatives")
    neighbours: int = _setting(0, "extend strong pairs with this many neighbours", 0, 100)
    add_definitions: bool = _setting(True, "train on the definitions as text too")
    seed: int = _setting(1, "seed of every random choice", 0, 2**63)

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise BitlexError(f"--model must be one of {', '.join(MODELS)}, found {self.model!r}")
        for setting in fields(self):
            low, high = setting.metadata.get("range", (None, None))
            if low is not None and not low <= (value := getattr(self, setting.name)) <= high:
                name = setting.name.replace("_", "-")
                raise BitlexError(f"--{name} must be from {low:g} to {high:g}, found {value}")
