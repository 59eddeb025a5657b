"""An argument does what was meant, or raises."""

from enum import Enum

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError
from tests import intents

TABLE = bitlex.load()
Kind = Enum("Kind", {"a": "food", "b": "king", "c": "numpy", "file": "model.blx"}, type=str)


class Frame:
    """As a pandas DataFrame does, it iterates over the names of its columns."""

    ndim = 2

    def __iter__(self):
        return iter(["text", "label"])


@pytest.fixture
def model():
    return bitlex.Classifier.teach(TABLE, intents.TRAIN)


@pytest.mark.parametrize(
    ("texts", "advice"),
    [
        ({"text": "buy milk", "label": "food"}, "its values"),
        (Frame(), "one column"),
        (np.array("milk"), "one column"),
        (b"milk", "found bytes"),
        (3, "found int"),
    ],
)
def test_what_is_no_list_of_texts_is_refused(model, texts, advice):
    calls = [
        TABLE.encode,
        TABLE.embed,
        TABLE.doesnt_match,
        TABLE.most_similar,
        lambda texts: TABLE.most_similar("king", texts),
        model.predict_many,
        lambda texts: model.add("food", texts),
        lambda texts: model.remove("food", texts),
        lambda texts: bitlex.Classifier.teach(TABLE, {"a": ["cat"], "b": texts}),
    ]
    for call in calls:
        with pytest.raises(BitlexError, match=advice):
            call(texts)


def test_any_flat_collection_of_texts_is_read():
    texts = ["buy milk", "call the dentist"]
    for given in (tuple(texts), iter(texts), np.array(texts), dict.fromkeys(texts).keys()):
        assert (TABLE.encode(given) == TABLE.encode(texts)).all()


def test_a_str_enum_stands_for_its_value(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = bitlex.Classifier.teach(TABLE, {Kind.a: ["pizza"], "royal": [Kind.b]})
    model.save(Kind.file)
    assert repr(model.examples) == repr({"food": ["pizza"], "royal": ["king"]})
    assert repr(bitlex.Classifier.load("model.blx", Kind.c).backend) == "'numpy'"
    assert TABLE.most_similar(Kind.b) == TABLE.most_similar("king")


def test_true_is_neither_a_count_nor_a_threshold(model):
    for options in ({"k": True}, {"threshold": True}):
        with pytest.raises(BitlexError, match="found True"):
            model.predict("pizza", **options)


def test_a_set_of_examples_teaches_the_same_in_every_process():
    taught = bitlex.Classifier.teach(TABLE, {a: set(texts) for a, texts in intents.TRAIN.items()})
    assert taught.examples == {a: sorted(texts) for a, texts in intents.TRAIN.items()}
