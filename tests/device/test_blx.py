import struct
import zlib

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, blx
from bitlex.table import stack_of
from tests.device.small_tables import sections

WORDS = ["the", "Cat", "dog", "über"]


@pytest.fixture
def path(tmp_path):
    small = sections(WORDS)
    small["table.ranges"] = blx.Section(small["table.ranges"].content[:40])
    blx.write(tmp_path / "t.blx", small)
    return tmp_path / "t.blx"


def answers(path):
    table = bitlex.load(path)
    return table.most_similar("cat"), table.text_similarity("the cat", "über dog"), [*table]


def test_a_reader_written_from_the_specification_finds_the_codes(path):
    data = path.read_bytes()
    magic, version, count, size = struct.unpack_from("<8sIIQ", data)
    assert (magic, version, size) == (b"\x89BLX\r\n\x1a\n", 1, len(data))
    end = 24 + 64 * count
    assert struct.unpack_from("<I", data, end) == (zlib.crc32(data[:end]),)
    entries = {e[0].rstrip(b"\0"): e[1:] for e in struct.iter_unpack("<32s4sIIIQQ", data[24:end])}
    kind, flags, crc, columns, offset, length = entries[b"table.codes"]
    assert (kind, flags, columns, offset % 64) == (b"u1\0\0", 1, 32, 0)
    assert data[offset : offset + length] == bitlex.load(path).codes.tobytes()
    assert crc == zlib.crc32(data[offset : offset + length])


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("table.order", np.array([0, 1, 2, 9], np.uint32)),
        ("table.keys.offsets", np.array([0, 900, 3, 6, 14], np.uint32)),
        ("table.codes", np.zeros((3, 32), np.uint8)),
        ("table.weights", np.zeros(4, np.float32)),
        ("table.weights", np.zeros(4, np.uint8)),
        ("table.ranges", np.zeros((0, 2), np.uint32)),
        ("table.ranges", np.array([[0, 0], [200, 1], [100, 0]], np.uint32)),
    ],
)
def test_arrays_that_would_mislead_the_kernels_are_refused(tmp_path, name, array):
    blx.write(tmp_path / "t.blx", sections(WORDS) | {name: blx.Section(array)})
    with pytest.raises(BitlexError, match="damaged"):
        answers(tmp_path / "t.blx")


@pytest.mark.parametrize("name", ["table.future", "future"])
def test_an_unknown_section_is_skipped_unless_it_is_required(path, name):
    right = [*bitlex.load(path)]
    blx.write(path, sections(WORDS) | {name: blx.Section(np.zeros(3, np.uint8), required=False)})
    assert [*bitlex.load(path)] == right
    blx.write(path, sections(WORDS) | {name: blx.Section(np.zeros(3, np.uint8))})
    with pytest.raises(BitlexError, match=f'needs section "{name}"'):
        bitlex.load(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "found an empty one"),
        (b"%PDF-1.7 and so on", "starts with b'%PDF"),
        (blx.MAGIC + struct.pack("<IIQ", 2, 0, 28) + bytes(4), "found 2"),
    ],
)
def test_a_file_that_is_no_table_is_named_with_the_cause(tmp_path, content, message):
    if content is not None:
        (tmp_path / "x.blx").write_bytes(content)
    with pytest.raises(BitlexError, match=f"x.blx.*{message}"):
        bitlex.load(tmp_path / "x.blx")


def test_another_kind_of_blx_file_is_named(tmp_path):
    blx.write(tmp_path / "m.blx", {"model": blx.Section({})})
    with pytest.raises(BitlexError, match="expected a table, found a classifier"):
        bitlex.load(tmp_path / "m.blx")


def test_an_optional_section_of_a_later_type_is_skipped(path):
    later = blx.Section(np.zeros(3, "S1"), required=False)
    blx.write(path, sections(WORDS) | {"table.future": later})
    assert bitlex.info(path)["sections"]["table.future"] == 3
    assert set(stack_of(bitlex.load(path)).part.sections()) == set(sections(WORDS))


def test_a_whole_number_serves_where_a_float_is_expected():
    part = blx.File.of({"model": blx.Section({"gain": 2, "bits": True})}).part("model", ())
    assert repr(part.field("gain", float)) == "2.0"
    with pytest.raises(BitlexError, match="damaged"):
        part.field("bits", int)
