"""Parses rows of decimal numbers with numba, since a large text file spends its time there.

`numpy.loadtxt` and `numpy.fromstring` take about five times as long.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from bitlex.arrays import Array, Floats

_POWERS = np.array([float(10**exponent) for exponent in range(64)])
_SPACE, _NEWLINE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E = b" \n+-.09e"


def parse_rows(rows: list[str], dim: int) -> Floats | None:
    """Returns float64[len(rows), dim], or None unless each row is dim singly spaced numbers."""
    text = np.frombuffer("\n".join([*rows, ""]).encode(), np.uint8)
    if len(text) < 2 * dim * len(rows):
        return None
    matrix = np.empty((len(rows), dim))
    return matrix if _compiled()(text, matrix) else None


@cache
def _compiled() -> Callable[[Array, Floats], bool]:
    import numba

    try:
        return numba.njit(_parse, cache=True, error_model="numpy")
    except RuntimeError:  # no folder that the cache may write to
        return numba.njit(_parse, error_model="numpy")


def _parse(text: Array, matrix: Floats) -> bool:
    # Each row ends in a line feed, which stops every loop below before the text's end.
    at = 0
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            negative = text[at] == _MINUS
            at += negative
            mantissa = exponent = digits = 0
            fraction = False
            while True:
                if _ZERO <= text[at] <= _NINE:
                    if mantissa < 10**17:
                        mantissa = 10 * mantissa + (text[at] - _ZERO)
                        exponent -= fraction
                    elif not fraction:
                        return False
                    digits += 1
                elif text[at] == _POINT and not fraction:
                    fraction = True
                else:
                    break
                at += 1
            if text[at] | 0x20 == _E:
                sign = -1 if text[at + 1] == _MINUS else 1
                at += 1 + (text[at + 1] == _MINUS or text[at + 1] == _PLUS)
                power, start = 0, at
                while _ZERO <= text[at] <= _NINE and power < 1000:
                    power = 10 * power + (text[at] - _ZERO)
                    at += 1
                if at == start:
                    return False
                exponent += sign * power
            end = _NEWLINE if column == matrix.shape[1] - 1 else _SPACE
            if not digits or text[at] != end or abs(exponent) >= len(_POWERS):
                return False
            at += 1
            # Off by a few last places of a float64 at most, and only a float32 is kept.
            scale = _POWERS[abs(exponent)]
            value = mantissa / scale if exponent < 0 else mantissa * scale
            matrix[row, column] = -value if negative else value
    return True
