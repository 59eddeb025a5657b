"""From a caller's options to a method's settings. One that could have no effect is refused."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

from bitlex.errors import BitlexError
from bitlex_export.pipeline.arguments import flag, plain
from bitlex_train.settings import METHODS, MODELS, PRESETS, Binarizing, Training

_MAX_BITS = 4096
_PAIR_SETTINGS = (
    *("strong_draws", "weak_draws", "strong_weight", "weak_weight"),
    *("uniform_draws", "controlled", "neighbours"),
)


def training_settings(options: dict[str, Any], preset: str | None, dictionary: bool) -> Training:
    """Apply the preset and then the options. `dictionary` is whether there is one."""
    if preset is not None:
        _check_choice("preset", preset, PRESETS)
    options = _plain_options(Training, options)
    chosen: dict[str, Any] = {"model": "dict2vec" if dictionary else "skipgram"}
    chosen |= PRESETS.get(preset or "", {})
    if options.get("hierarchical"):
        chosen |= {"add_outputs": False}
    settings = Training(**chosen | options)

    _check_choice("model", settings.model, MODELS)
    for setting in fields(Training):
        low, high = setting.metadata.get("range", (None, None))
        value = getattr(settings, setting.name)
        if low is not None and (value is None or not low <= value <= high):
            raise BitlexError(
                f"{flag(setting.name)} must be from {low:g} to {high:g}, found {value}"
            )
    if settings.model == "dict2vec" and not dictionary:
        raise BitlexError("--model dict2vec needs --dictionary")
    if settings.hierarchical and (settings.model == "dict2vec" or settings.add_outputs):
        raise BitlexError(
            "--hierarchical has no output vector for a word, which dict2vec and --add-outputs "
            "need; use --model skipgram or cbow"
        )
    needs = dict.fromkeys(_PAIR_SETTINGS, (settings.model == "dict2vec", "--model dict2vec")) | {
        "add_definitions": (dictionary, "--dictionary"),
        "buckets": (settings.subwords, "--subwords"),
        "negative": (not settings.hierarchical, "--no-hierarchical"),
    }
    for name, (met, other) in needs.items():
        if name in options and not met:
            raise BitlexError(f"{flag(name)} needs {other}")
    return settings


def binarizing_settings(options: dict[str, Any]) -> Binarizing:
    """Apply the options to the defaults."""
    settings = Binarizing(**_plain_options(Binarizing, options))
    _check_choice("method", settings.method, METHODS)
    for name, bits in (("--bits", settings.bits), ("--extra-bits", settings.extra_bits or None)):
        if bits is not None and bits not in range(8, _MAX_BITS + 1, 8):
            raise BitlexError(f"{name} must be a multiple of 8 up to {_MAX_BITS}, found {bits}")
    for name, value in (("--limit", settings.limit), ("--max-size", settings.max_size)):
        if value is not None and value < 1:
            raise BitlexError(f"{name} must be 1 or more, found {value}")
    if settings.extra_bits and settings.method != "nlb":
        raise BitlexError(f"--extra-bits needs --method nlb, found {settings.method}")
    return settings


def _plain_options(kind: type[Training | Binarizing], options: dict[str, Any]) -> dict[str, Any]:
    annotations = {setting.name: setting.type for setting in fields(kind)}
    if unknown := options.keys() - annotations:
        raise BitlexError(f"there is no setting {min(unknown)!r}")
    return {name: plain(name, value, annotations[name]) for name, value in options.items()}


def _check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise BitlexError(f"{flag(name)} must be one of {', '.join(choices)}, found {value!r}")
