"""The bits that `encode` gives for a call never change, in any release or on any CPU.

Users store codes and compare them with new ones, so a failure here is a fault in the code. Lines
may be added to the fixture, and none may be changed.

Each line holds a model-written text and, by table, the CRC-32 of the code that release 1.1.0 gave
it, or null where the text has no usable word.
"""

import json
import zlib
from pathlib import Path

import pytest

import bitlex

FIXTURE = Path(__file__).with_name("encode_bits.jsonl")
LANGUAGES = ["es", "fr", "de", "pt", "ru", "ar", "hi", "zh", "ja"]
LOAD_ARGUMENTS = {
    "default": {},
    "english-1": {"path": "english-1"},
    **{language: {"languages": [language]} for language in LANGUAGES},
    "all": {"languages": LANGUAGES},
}


def checksum(code, usable):
    return f"{zlib.crc32(code.tobytes()):08x}" if usable else None


@pytest.mark.parametrize("name", LOAD_ARGUMENTS)
def test_encode_gives_the_pinned_bits_alone_and_in_a_batch(name):
    lines = map(json.loads, FIXTURE.read_bytes().splitlines())
    pinned = {text: checksums[name] for text, checksums in lines if name in checksums}
    table = bitlex.load(**LOAD_ARGUMENTS[name])

    alone = {text: checksum(*table.encode(text, return_mask=True)) for text in pinned}
    batch = map(checksum, *table.encode(list(pinned), return_mask=True))

    assert any(pinned.values())
    assert alone == pinned
    assert dict(zip(pinned, batch, strict=True)) == pinned
