"""Constant tables, stored small and read in a fixed number of steps."""

import numpy as np

from bitlex.arrays import Array
from bitlex.errors import BitlexError
from bitlex_export.graphs.builder.tensor import Tensor, constant, linear, minimum, where

_PAGE = 64  # code points. Pages and their numbers then take about the same space

# With these a map costs 8 to 10 bytes a key. Fuller buckets or slots take longer to place.
_KEYS_PER_BUCKET = 2
_LOAD_FACTOR = 0.9
_ROUNDS = 300  # the last keys miss the free tenth this often once in 10^13 times
_ATTEMPTS = 100  # a third or so succeed


def gather(table: Array, indices: Tensor) -> Tensor:
    """Returns `table[indices]` as int32, from the narrowest copy that runtimes can index."""
    narrow = next(t for t in (np.uint8, np.int16, np.int32) if (table.astype(t) == table).all())
    return constant(table, narrow)[indices].astype(np.int32)


def gather_paged(table: Array, indices: Tensor) -> Tensor:
    """Gathers from a long, repetitive table through a page table. Its last value holds onwards."""
    changes = np.flatnonzero(table != table[-1]).max(initial=0)
    size = (changes // _PAGE + 2) * _PAGE
    trimmed = table.take(np.arange(size), mode="clip").reshape(-1, _PAGE)
    pages = list(map(tuple, trimmed.tolist()))
    numbers = {page: number for number, page in enumerate(sorted(set(pages)))}
    indices = minimum(indices, size - 1)
    page = gather(np.array([numbers[page] for page in pages]), indices // _PAGE)
    return gather(np.ravel(list(numbers)), page * _PAGE + indices % _PAGE)


def times(inputs: Tensor, matrix: Array) -> Tensor:
    """Returns `inputs @ matrix` for floats, from a copy in int8 with a scale for each row."""
    scales = np.abs(matrix).max(axis=1).clip(min=1e-9) / 127
    return linear(inputs * scales, constant(np.rint(matrix.T / scales), np.int8).astype(np.float32))


class HashMap:
    """A perfect hash map, by hash and displace, from int64 keys that look random to int32 values.

    A key's bucket holds a displacement, chosen so that no two keys share a slot. The slot keeps
    its key's low 32 bits, so a 32-bit key is matched exactly, and a longer one that is absent is
    mistaken once in four billion times.
    """

    def __init__(self, keys: Array, values: Array, missing: int) -> None:
        """Of equal keys the first counts. An absent key gets the value `missing`."""
        keys, first = np.unique(keys.astype(np.int64), return_index=True)
        self._missing = missing
        self._displacements, slot_count = _perfect_hash(keys)
        slots = (keys + self._displacements[keys % len(self._displacements)]) % slot_count
        self._fingerprints = np.zeros(slot_count, np.int32)
        self._values = np.full(slot_count, missing)
        self._fingerprints[slots], self._values[slots] = keys.astype(np.int32), values[first]

    def __getitem__(self, keys: Tensor) -> Tensor:
        keys = keys.astype(np.int64)
        buckets = (keys % len(self._displacements)).astype(np.int32)
        displaced = keys + gather(self._displacements, buckets).astype(np.int64)
        slots = (displaced % len(self._values)).astype(np.int32)
        found = gather(self._fingerprints, slots) == keys.astype(np.int32)
        return where(found, gather(self._values, slots), self._missing)


def _perfect_hash(keys: Array) -> tuple[Array, int]:
    """Returns a displacement for each bucket, and the number of slots."""
    # Odd counts leave a key's bucket and slot independent of its low bits.
    bucket_count, least = len(keys) // _KEYS_PER_BUCKET | 1, int(len(keys) / _LOAD_FACTOR) | 1
    for slot_count in range(least, least + 2 * _ATTEMPTS, 2):
        if (displacements := _displace(keys, bucket_count, slot_count)) is not None:
            return displacements, slot_count
    raise BitlexError(f"found no perfect hash for {len(keys):,} keys")


def _displace(keys: Array, bucket_count: int, slot_count: int) -> "Array | None":
    """The fullest buckets go first. All of one size draw displacements at once, in rounds."""
    random, buckets = np.random.default_rng(0), keys % bucket_count
    if len(np.unique(buckets * slot_count + keys % slot_count)) < len(keys):
        return None  # two keys of a bucket are equal modulo the slots, so they move together
    keys, sizes = keys[np.argsort(buckets)], np.bincount(buckets, minlength=bucket_count)
    starts = sizes.cumsum() - sizes
    displacements, taken = np.zeros(bucket_count, np.int16), np.zeros(slot_count, bool)
    for size in range(sizes.max(), 0, -1):
        waiting = np.flatnonzero(sizes == size)
        for _ in range(_ROUNDS):
            if not len(waiting):
                break
            displacements[waiting] = random.integers(1 << 15, size=len(waiting))
            members = keys[starts[waiting, None] + np.arange(size)]
            slots = (members + displacements[waiting, None]) % slot_count  # [buckets, size]
            _, places, claims = np.unique(slots.ravel(), return_inverse=True, return_counts=True)
            placed = ((claims[places] == 1).reshape(slots.shape) & ~taken[slots]).all(axis=1)
            taken[slots[placed]] = True
            waiting = waiting[~placed]
        else:
            return None
    return displacements
