from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pytest

import bitlex
from bitlex import blx
from bitlex.text.tokenise import Tokenizer
from bitlex_export.tables.content import TableContent

COMMON = ["the", "a", "to", "for"]
SUBJECTS = [
    ["dentist", "tooth", "doctor"],
    ["milk", "cheese", "dairy"],
    ["flight", "plane", "airport"],
    ["invoice", "bill"],
    ["quantum", "physics"],
]
OTHERS = ["call", "buy", "book", "pay", "oat", "roof", "car", "carrot", "dog", "bites", "man"]


def write_table(path, seed):
    """Words of one subject share about 80% of their bits. All other pairs share half."""
    random = np.random.default_rng(seed)
    filler = [f"word{a}{b}" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"]
    words, bits = [], []
    for group in [*([w] for w in COMMON), *SUBJECTS, *([w] for w in OTHERS + filler)]:
        centre = random.random(256) < 0.5
        words += group
        bits += [centre ^ (random.random(256) < 0.11) for _ in group]
    weights = np.array([10 if word in COMMON else 200 for word in words], np.uint8)
    about = {"licence": "CC0-1.0", "credit": "a test"}
    content = TableContent(words, np.packbits(bits, axis=1), weights, Tokenizer.default(), about)
    blx.write(path, replace(content, alphabet=ascii_lowercase, endings=[["s", ""]]).sections())
    return bitlex.load(path)


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("tables") / "table.blx", 1)


@pytest.fixture
def table_beside(tmp_path):
    """The same words with other codes, in the test's own folder."""
    return write_table(tmp_path / "table.blx", 2)


@pytest.fixture
def notes(table):
    notes = bitlex.TextIndex(table)
    notes.add(["buy oat milk", "call the dentist", "book a flight"])
    return notes


@pytest.fixture(scope="session")
def filler(table):
    """Texts of made-up words that have nothing to do with any subject."""
    words, random = [w for w in table.words if w.startswith("word")], np.random.default_rng(3)
    return [" ".join(row) for row in random.choice(words, (3000, 8)).tolist()]
