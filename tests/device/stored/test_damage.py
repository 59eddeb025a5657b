"""Fuzzing of each kind of `.blx` file. BITLEX_FUZZ=100 makes it a hundred times as long."""

import os
import random
import shutil
from contextlib import suppress

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, blx
from bitlex.table import lexicon_of
from tests.device import small_tables
from tests.device.stored import contents
from tests.intents import COMMANDS

ROUNDS = 60 * int(os.environ.get("BITLEX_FUZZ", "1"))
STRANGE = [None, True, -1, 0, 1, 7, 8, 2**31, 2**70, -0.5, 1e300, "", "\0é", [], [1], [[]], {}]
STRANGE += [["a", "a", "a"], [["a"]], [[1, 2]], {"table": 1}, {"kind": 1}, [-1, 5, 5]]


def with_context(sections):
    return sections | small_tables.context_layer(64, 16, 16, 16).sections()


def pack(table, path):
    codes = np.arange(24).reshape(3, 8)
    small_tables.pack(path, table, ["pizza", "hot dog", "paella"], codes)


def language(table, path):
    words, codes = ["pizza", "strasse", "essen", "寿司"], np.arange(32).reshape(4, 8)
    rules = {"prefixes": [["ge", "t", "en"]], "links": "s", "negation": {"verb": ["nicht essen"]}}
    made = path.with_name("de.blx")
    small_tables.language(made, table, words, codes, {"ß": "ss", "壽": "寿"}, **rules).rename(path)


def with_language_inside(table, path):
    language(table, path)
    data = np.frombuffer(path.read_bytes(), np.uint8)
    inside = {"table.languages": data, "table.languages.ends": np.uint32([len(data)])}
    own = lexicon_of(table).part.sections()
    blx.write(path, own | {name: blx.Section(array) for name, array in inside.items()})


def context_table(table, path):
    blx.write(path, with_context(lexicon_of(table).part.sections()))


def context_index(table, path):
    context_table(table, path.with_name("its-table.blx"))
    notes = bitlex.TextIndex(bitlex.load(path.with_name("its-table.blx")))
    notes.add(["order a pizza", "a recipe for soup"])
    notes.save(path)


def laid_over(_, path):
    sections = small_tables.sections(["hot dog", "zzz"], tokenizer="words-2")
    further = {"base": {"fingerprint": bitlex.info("english-1")["fingerprint"]}}
    further |= {"ranks": np.uint32([5, 9])}
    blx.write(path, sections | {f"table.{key}": blx.Section(further[key]) for key in further})


def negating(table, path):
    bitlex.Classifier.teach(table, COMMANDS).save(path)


MAKERS = (pack, context_table, context_index, laid_over, negating, language, with_language_inside)
MADE = {make.__name__: make for make in MAKERS}


@pytest.fixture(params=["table", "fitted", "standalone", "taught", "notes", *MADE])
def path(request, tmp_path):
    shutil.copy(contents.RELEASES[-1] / "table.blx", tmp_path / "its-table.blx")
    if request.param in MADE:
        MADE[request.param](bitlex.load(contents.RELEASES[-1] / "table.blx"), tmp_path / "file.blx")
        return tmp_path / "file.blx"
    return shutil.copy(contents.RELEASES[-1] / f"{request.param}.blx", tmp_path / "file.blx")


def reader(path):
    """Not `bitlex.info`, which checks everything at once and would hide a lazy check's absence."""
    kinds = {"table": contents.of_table, "text index": contents.of_index, "pack": contents.of_pack}
    if (about := bitlex.info(path)).get("base"):
        return of_laid_table
    return kinds.get(about["kind"], contents.of_classifier)


def of_laid_table(path):
    table = bitlex.load(path)
    return table.most_similar("zzz"), table.complete("hot"), table.explain("a hot dog, zzzz")


def replace(path, data):
    path.unlink()  # an earlier round may still have it mapped
    path.write_bytes(data)


@pytest.mark.desktop
def test_a_file_cut_at_any_length_is_refused(path):
    read = reader(path)
    for length in reversed(range(path.stat().st_size)):
        os.truncate(path, length)
        with pytest.raises(BitlexError):
            read(path)


def test_a_flipped_bit_gives_an_error_or_the_right_answer(path):
    read, data, draw, refused = reader(path), path.read_bytes(), random.Random(0), 0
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
    read, file, draw, refused = reader(path), blx.File(path.read_bytes()), random.Random(0), 0
    sections = {name: blx.Section(file.content(name)) for name in file.entries}
    names = [*sections, *(name for name in sections if "." not in name for _ in range(5))]
    for _ in range(ROUNDS):
        name = draw.choice(names)
        wrong = sections | {name: blx.Section(misshapen(sections[name].content, draw))}
        if draw.random() < 0.05:
            del wrong[name]
        replace(path, b"".join(blx._pieces(wrong)))
        with suppress(BitlexError):
            bitlex.info(path)
        try:
            read(path)
        except BitlexError:
            refused += 1
    assert 0 < refused < ROUNDS
