"""Small files with the sections that came after 1.0.0. Each maker takes a table and a path."""

from dataclasses import replace

import numpy as np

import bitlex
from bitlex import blx
from bitlex.classifier.classifier import engine_of
from bitlex.intents.affixes import AFFIXES
from bitlex.intents.slots import Slots
from bitlex.table import stack_of
from tests.device import small_tables
from tests.device.test_dictionary import write_small
from tests.intents import COMMANDS, TRAIN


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


def language_inside(table, path):
    language(table, path)
    data = np.frombuffer(path.read_bytes(), np.uint8)
    inside = {"table.languages": data, "table.languages.ends": np.uint32([len(data)])}
    own = stack_of(table).part.sections()
    blx.write(path, own | {name: blx.Section(array) for name, array in inside.items()})


def context_table(table, path):
    blx.write(path, with_context(stack_of(table).part.sections()))


def context_index(table, path):
    context_table(table, path.with_name("table.blx"))
    notes = bitlex.TextIndex(bitlex.load(path.with_name("table.blx")))
    notes.add(["order a pizza", "a recipe for soup"])
    notes.save(path)


def laid_over(_, path):
    sections = small_tables.sections(["hot dog", "zzz"], tokenizer="words-2")
    further = {"base": {"fingerprint": bitlex.info("english-1")["fingerprint"]}}
    further |= {"ranks": np.uint32([5, 9])}
    blx.write(path, sections | {f"table.{key}": blx.Section(further[key]) for key in further})


def negating(table, path):
    bitlex.Classifier.teach(table, COMMANDS).save(path)


def slots(table, path):
    model = engine_of(bitlex.Classifier.teach(table, TRAIN)).model
    kinds, affixes = np.uint8([[7, 0], [1, 2], [7, 4]]), np.ones((2, len(AFFIXES)), np.uint8)
    schema = (("what", "when"), kinds, affixes, {"what": {"soup": "broth"}}, False)
    found = Slots(*schema, small_tables.tagger(64, 2))
    blx.write(path, replace(model, examples=None, slots=found).sections())


def dictionary(_, path):
    write_small(path)


MAKERS = (pack, context_table, context_index, laid_over, negating, language, language_inside)
MADE = {make.__name__: make for make in (*MAKERS, slots, dictionary)}
