"""UTF-8 both ways, and the CRC-32 of spans of it. Bytes and code points are int32."""

import zlib
from collections.abc import Iterator
from itertools import accumulate
from operator import and_

import numpy as np

from bitlex.arrays import Array
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import after, before, join_runs, prefix_sums
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    concatenate,
    constant,
    minimum,
    repeat_while,
    when,
    where,
    zeros,
)

LAST_ASCII = 0x7F

_FIRST_POINTS = (0x80, 0x800, 0x10000)  # that take two, three and four bytes
_LEADS = (0, 0xC0, 0xE0, 0xF0)  # the high bits of the first byte of one to four
_TRAIL = 0x80  # and of every other byte, which carries six bits
_ALL_ONES = 0xFFFFFFFF
# What each byte turns a CRC register of zeros into. zlib inverts it on the way in and out.
_CRC_STEPS = np.array(
    [zlib.crc32(bytes([byte]), _ALL_ONES) ^ _ALL_ONES for byte in range(256)], np.uint32
).view(np.int32)


def decode(data: Tensor) -> tuple[Tensor, Tensor]:
    """Returns each character's code point at its first byte, and bool[n]: continuation bytes.

    A byte of no valid character reads as zero, which separates words.
    """
    points, widths = where(data <= LAST_ASCII, data, 0), constant(1, np.int32)
    trails, low_bits = data // 64 == _TRAIL // 64, data % 64
    # For each number of bytes after the first: the bits that they carry, and whether all are there.
    following = [after(low_bits, more) for more in (1, 2, 3)]
    payloads: Iterator[Tensor] = accumulate(following, lambda a, b: a * 64 + b)
    complete = accumulate((after(trails, more) for more in (1, 2, 3)), and_)
    for more, payload, whole in zip((1, 2, 3), payloads, complete, strict=True):
        lead_range = 64 >> more
        point = data % lead_range * 64**more + payload
        leads = data // lead_range == _LEADS[more] // lead_range
        valid = leads & whole & (point >= _FIRST_POINTS[more - 1])  # an overlong form is not
        points, widths = where(valid, point, points), where(valid, more + 1, widths)
    return points, before(widths > 1) | before(widths > 2, 2) | before(widths > 3, 3)


def encode(points: Tensor) -> State:
    """Returns the bytes of n code points, [4n], and the offsets that bound them, [n + 1]."""
    count = len(points)

    def wide() -> State:
        more = (points.reshape(-1, 1) >= np.array(_FIRST_POINTS)).sum(axis=1).reshape(-1)
        # By the number of bytes after the first, and a byte's position: [4, 4].
        divisors = 64 ** (np.arange(4)[:, None] - np.arange(4)).clip(0)
        marks = np.column_stack([_LEADS, np.full((4, 3), _TRAIL)])
        payloads = points.reshape(-1, 1) // gather(divisors, more) % np.array([128, 64, 64, 64])
        padded = (payloads + gather(marks, more)).reshape(-1)
        starts = constant(4 * np.arange(count), np.int32)
        return join_runs(padded, starts, more + 1, 4 * count), prefix_sums(more + 1)

    ascii_bytes = concatenate([points, zeros(3 * count)])
    ascii_starts = constant(np.arange(count + 1), np.int32)
    return when((points > LAST_ASCII).any(), wide, ascii_bytes, ascii_starts)


def crc32(data: Tensor, starts: Tensor, ends: Tensor, seeds: Array) -> Tensor:
    """Returns int32[n]: the bits of `zlib.crc32(data[start:end], seed)` for each span.

    All spans take a byte per iteration, until the longest is done.
    """

    def step(register: Tensor, at: Tensor) -> State:
        byte = data[minimum(at, len(data) - 1)]
        shifted = register // 256 % (1 << 24)  # without the sign's ones
        stepped = gather(_CRC_STEPS, (register ^ byte) % 256) ^ shifted
        return where(at < ends, stepped, register), at + 1

    inverted = constant(~seeds, np.int32)
    register, _ = repeat_while(lambda _, at: (at < ends).any(), step, inverted, starts)
    return -1 - register
