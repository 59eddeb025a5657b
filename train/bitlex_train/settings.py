"""The settings of training and binarizing. Light to import, since the command line reads them."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from bitlex.errors import BitlexError

MODELS = ("dict2vec", "skipgram", "cbow")
METHODS = ("nlb", "nlb-paper", "lsh", "sign")  # of binarizing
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
_NEVER_THINNED = 500  # occurrences
_OF_PAIRS = (
    *("strong_draws", "weak_draws", "strong_weight", "weak_weight"),
    *("uniform_draws", "controlled", "neighbours"),
)


def _setting(default: Any, meaning: str, low: float = 0, high: float = 1e9) -> Any:
    return field(default=default, metadata={"help": meaning, "range": (low, high)})


@dataclass(frozen=True)
class Training:
    model: str = field(default="dict2vec", metadata={"help": "what to train", "choices": MODELS})
    dim: int = _setting(256, "numbers in a vector", 1, 4096)
    epochs: int = _setting(5, "passes over the corpus", 1)
    window: int = _setting(5, "most context words on each side", 1, 100)
    negative: int = _setting(5, "negative samples", 1, 100)
    min_count: int = _setting(5, "leave out rarer words", 1)
    sample: float = _setting(1e-4, "thin out words more frequent than this; 0 keeps all", 0, 1)
    rate: float = _setting(0.05, "learning rate at the start", 1e-9)
    hierarchical: bool = _setting(False, "hierarchical softmax in place of negative samples")
    subwords: bool = _setting(False, "add character n-grams of 3 to 6 letters, as fastText does")
    buckets: int = _setting(2_000_000, "hash buckets for --subwords", 1)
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

    @classmethod
    def choose(cls, has_pairs: bool, preset: str | None = None, **given: Any) -> "Training":
        """The defaults, then a preset, then what was given, of which nothing may go unused."""
        if preset is not None and preset not in PRESETS:
            raise BitlexError(f"--preset must be one of {', '.join(PRESETS)}, found {preset!r}")
        if unknown := given.keys() - {setting.name for setting in fields(cls)}:
            raise BitlexError(f"there is no setting {min(unknown)!r}")
        chosen: dict[str, Any] = {"model": "dict2vec" if has_pairs else "skipgram"}
        chosen |= PRESETS.get(preset or "", {})
        if given.get("hierarchical"):
            chosen |= {"add_outputs": False}
        settings = cls(**chosen | given)
        if settings.model == "dict2vec" and not has_pairs:
            raise BitlexError("--model dict2vec needs --dictionary")
        if settings.hierarchical and (settings.model == "dict2vec" or settings.add_outputs):
            raise BitlexError(
                "--hierarchical has no output vector for a word, which dict2vec and --add-outputs "
                "need; use --model skipgram or cbow"
            )
        needs = dict.fromkeys(_OF_PAIRS, (settings.model == "dict2vec", "--model dict2vec")) | {
            "add_definitions": (has_pairs, "--dictionary"),
            "buckets": (settings.subwords, "--subwords"),
            "negative": (not settings.hierarchical, "--no-hierarchical"),
        }
        for name, (met, option) in needs.items():
            if name in given and not met:
                raise BitlexError(f"--{name.replace('_', '-')} needs {option}")
        return settings

    def sparing(self, tokens: int) -> "Training":
        """For a small corpus, where the usual thinning would leave little to learn from."""
        return replace(self, sample=min(max(self.sample, _NEVER_THINNED / tokens), 1))

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise BitlexError(f"--model must be one of {', '.join(MODELS)}, found {self.model!r}")
        for setting in fields(self):
            low, high = setting.metadata.get("range", (None, None))
            if low is not None and not low <= (value := getattr(self, setting.name)) <= high:
                name = setting.name.replace("_", "-")
                raise BitlexError(f"--{name} must be from {low:g} to {high:g}, found {value}")


@dataclass(frozen=True)
class Binarizing:
    bits: int | None = None  # 256, or for `sign` one for each dimension
    method: str = "nlb"
    extra_bits: int = 0
    limit: int | None = None  # words
    max_size: int | None = None  # bytes
    licence: str | None = None
    credit: str | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise BitlexError(
                f"--method must be one of {', '.join(METHODS)}, found {self.method!r}"
            )
        for name, bits in (("bits", self.bits), ("extra-bits", self.extra_bits or None)):
            if bits is not None and bits not in range(8, 4097, 8):
                raise BitlexError(f"--{name} must be a multiple of 8 up to 4096, found {bits}")
        for name, value in (("limit", self.limit), ("max-size", self.max_size)):
            if value is not None and value < 1:
                raise BitlexError(f"--{name} must be 1 or more, found {value}")
        if self.extra_bits and self.method != "nlb":
            raise BitlexError(f"--extra-bits needs --method nlb, found {self.method}")
