"""Fuzzing of each kind of `.blx` file. BITLEX_FUZZ=100 makes it a hundred times as long."""

import os
import random
import shutil
from contextlib import suppress

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, blx
from tests.device.stored import contents
from tests.device.stored.makers import MADE

ROUNDS = 60 * int(os.environ.get("BITLEX_FUZZ", "1"))
STRANGE = [None, True, -1, 0, 1, 7, 8, 2**31, 2**70, -0.5, 1e300, "", "\0é", [], [1], [[]], {}]
STRANGE += [["a", "a", "a"], [["a"]], [[1, 2]], {"table": 1}, {"kind": 1}, [-1, 5, 5]]


@pytest.fixture(params=["table", "fitted", "standalone", "taught", "notes", *MADE])
def path(request, tmp_path):
    shutil.copy(contents.RELEASES[0] / "table.blx", tmp_path / "table.blx")
    if request.param in MADE:
        MADE[request.param](bitlex.load(contents.RELEASES[0] / "table.blx"), tmp_path / "file.blx")
        return tmp_path / "file.blx"
    return shutil.copy(contents.RELEASES[0] / f"{request.param}.blx", tmp_path / "file.blx")


def replace(path, data):
    path.unlink()  # an earlier round may still have it mapped
    path.write_bytes(data)


@pytest.mark.desktop
def test_a_file_cut_at_any_length_is_refused(path):
    read = contents.reader(path)
    for length in reversed(range(path.stat().st_size)):
        os.truncate(path, length)
        with pytest.raises(BitlexError):
            read(path)


def test_a_flipped_bit_gives_an_error_or_the_right_answer(path):
    read, data, draw, refused = contents.reader(path), path.read_bytes(), random.Random(0), 0
    right, entries = read(path), blx.File(data).entries.values()
    # Each section has a like share, however small; then the directory, and anywhere.
    regions = [range(entry.offset, entry.offset + entry.size) for entry in entries if entry.size]
    regions += [range(24 + 64 * len(entries)), range(len(data))] * 4
    for number in range(2 * ROUNDS):
        damaged = bytearray(data)
        damaged[draw.choice(regions[number % len(regions)])] ^= 1 << draw.randrange(8)
        replace(path, damaged)
        try:
            assert read(path) == right
        except BitlexError:
            refused += 1
    assert refused > ROUNDS


def misshapen(content, draw):
    if isinstance(content, dict) and not content:
        return np.zeros(1)
    if isinstance(content, dict):
        key = draw.choice(sorted(content))
        if draw.random() < 0.2:
            return {other: value for other, value in content.items() if other != key}
        return content | {key: draw.choice(STRANGE)}
    changed = content.copy()
    match draw.randrange(8):
        case 0:
            return changed[: draw.choice([0, 1, len(changed) // 2, -1])]
        case 1:
            return changed[:, :-1] if changed.ndim == 2 else changed[:, None]
        case 2:
            return draw.choice([{}, changed[::-1], changed.view(np.uint8), np.zeros_like(changed)])
    raw = changed.reshape(-1).view(np.uint8)
    for _ in range(draw.choice([1, 1, 20]) if raw.size else 0):
        raw[draw.randrange(raw.size)] = draw.choice([0, 0x7F, 0x80, 0xFF, draw.randrange(256)])
    return changed


@pytest.mark.filterwarnings("ignore")
def test_a_wrong_file_with_right_checksums_raises_nothing_but_our_error(path):
    """As another writer's mistakes would be. The C kernels trust what the reader lets through."""
    read, file, draw, refused = (
        contents.reader(path),
        blx.File(path.read_bytes()),
        random.Random(0),
        0,
    )
    sections = {name: blx.Section(file.content(name)) for name in file.entries}
    names = [*sections, *(name for name in sections if "." not in name for _ in range(5))]
    for _ in range(ROUNDS):
        name = draw.choice(names)
        wrong = sections | {name: blx.Section(misshapen(sections[name].content, draw))}
        if draw.random() < 0.05:
            del wrong[name]
        replace(path, b"".join(blx.chunks(wrong)))
        with suppress(BitlexError):
            bitlex.info(path)
        try:
            read(path)
        except BitlexError:
            refused += 1
    assert 0 < refused < ROUNDS
