"""How unlikely each slip of the finger is."""

# Costs are negative log odds, on the scale of a word's log rank. They were chosen, not fitted.
_NO_SLIP = -20.0  # ahead of any other word, however common
_LIKELY = 0.0  # a swap, a doubled letter, a missed letter, a neighbouring key
_VOWEL = 1.0
_UNLIKELY = 3.0
_FIRST_LETTER = 0.7

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (y, x + y / 3) for y, keys in enumerate(_KEYBOARD) for x, key in enumerate(keys)}
_NEIGHBOURS = {
    a + b
    for a, (y, x) in _KEYS.items()
    for b, (v, u) in _KEYS.items()
    if abs(y - v) <= 1 and abs(x - u) < 1.1
}


def edit_cost(typed: str, meant: str) -> float:
    """How unlikely it is that `meant` comes out as `typed`, which is at most one edit away."""
    if typed == meant:
        return _NO_SLIP
    at, shorter = 0, min(len(typed), len(meant))
    while at < shorter and typed[at] == meant[at]:
        at += 1
    if len(typed) < len(meant):
        cost = _LIKELY
    elif len(typed) > len(meant):
        beside = typed[max(at - 1, 0) : at] + typed[at + 1 : at + 2]
        cost = _LIKELY if any(_near(typed[at], other) for other in beside) else _UNLIKELY
    elif typed[at + 1 :] != meant[at + 1 :] or _near(typed[at], meant[at]):
        cost = _LIKELY
    else:
        cost = _VOWEL if {typed[at], meant[at]} <= set("aeiouy") else _UNLIKELY
    return cost + (_FIRST_LETTER if at == 0 else 0)


def _near(a: str, b: str) -> bool:
    """Whether one finger could hit both. Nothing is known of keys beyond the Latin ones."""
    return a + b in _NEIGHBOURS or a not in _KEYS or b not in _KEYS
