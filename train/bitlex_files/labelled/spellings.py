"""Normalises labels, and merges those that differ only in spelling."""

import re
import unicodedata
from collections import Counter

from bitlex.errors import BitlexError, quoted, warn

MAX_LABELS = 10_000
_WHOLE_NUMBER = re.compile(r"\s*([-+]?\d+)\.0+\s*")  # as pandas writes a column that has gaps


def label_key(label: str) -> str:
    """Normalises a label's case, spacing, Unicode form, final full stop and ".0"."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    key = re.sub(r"[\u200b\ufeff]|(?<=\w)\.$", "", key)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def merge_spellings(name: str, counts: Counter[str], noun: str = "label") -> dict[str, str]:
    """Maps each label or slot's name to the commonest of its spellings; `1` wins over `1.0`."""
    groups: dict[str, list[str]] = {}
    for label in sorted(counts, key=lambda s: (bool(_WHOLE_NUMBER.fullmatch(s)), -counts[s])):
        groups.setdefault(label_key(label), []).append(label)
    if len(groups) > MAX_LABELS:
        raise BitlexError(
            f"{name}: expected {noun}s within the limit of {MAX_LABELS:,}, found {len(groups):,}"
            + "; check --label-column" * (noun == "label")
        )
    if merged := [group for group in groups.values() if len(group) > 1]:
        listed = "; ".join(", ".join(map(quoted, group)) for group in merged[:5])
        warn(f"{name}: merged the spellings of {len(merged)} {noun}(s): {listed}")
    return {label: group[0].strip() for group in groups.values() for label in group}
