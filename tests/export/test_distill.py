import json

import numpy as np
import onnx
import pytest
import tokenizers
from onnx import helper, numpy_helper

import bitlex
from bitlex import BitlexError, BitlexWarning
from bitlex.codec import unit
from bitlex_export import pipeline
from bitlex_train.sentences import sample_sentences
from bitlex_train.teacher import Teacher
from bitlex_train.vectors import Vectors, write_vectors
from tests.train import topics

WORDS = ["[UNK]", "um", *(word for topic in topics.TOPICS for word in topic)]
random = np.random.default_rng(0)
# A word is its topic plus noise, and "um" adds next to nothing to a sentence.
EMBEDDING = np.vstack(
    [
        0.01 * random.standard_normal((2, 24)),
        np.repeat(random.standard_normal((4, 24)), 8, axis=0) + random.normal(0, 0.3, (32, 24)),
    ]
).astype(np.float32)


@pytest.fixture
def teacher(tmp_path):
    """A real ONNX encoder, small enough to know its answers: each token's row of EMBEDDING."""
    folder = tmp_path / "teacher"
    folder.mkdir()
    ids = helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["n", "t"])
    out = helper.make_tensor_value_info("hidden", onnx.TensorProto.FLOAT, ["n", "t", 24])
    node = helper.make_node("Gather", ["rows", "input_ids"], ["hidden"])
    graph = helper.make_graph(
        [node], "t", [ids], [out], [numpy_helper.from_array(EMBEDDING, "rows")]
    )
    opset = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, opset_imports=opset, ir_version=7), folder / "model.onnx")
    vocabulary = {word: index for index, word in enumerate(WORDS)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture
def options(teacher, tmp_path):
    lines = topics.corpus(6000).splitlines()
    (tmp_path / "c.txt").write_text(
        "\n".join(line + " um" * (i % 5) for i, line in enumerate(lines))
    )
    return {"teacher": teacher, "corpus": tmp_path / "c.txt", "cache": tmp_path / "cache"}


def test_the_teachers_tokens_are_pooled_as_it_says(teacher, tmp_path):
    texts = ["reda redb redc", "redb", "redc reda"]
    means = [EMBEDDING[[WORDS.index(word) for word in text.split()]].mean(axis=0) for text in texts]
    assert np.allclose(Teacher(teacher, tmp_path).encode(texts), unit(np.array(means)), atol=1e-3)
    (teacher / "1_Pooling").mkdir()
    (teacher / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    assert np.allclose(Teacher(teacher, tmp_path).encode(texts), unit(EMBEDDING[2:5]), atol=1e-3)


@pytest.mark.parametrize("sentences", [300, 6000])
def test_the_table_learns_meanings_and_weights(options, tmp_path, sentences):
    pipeline.distill(tmp_path / "t.blx", sentences=sentences, **options)
    table = bitlex.load(tmp_path / "t.blx")
    assert table.text_similarity("reda redb um", "redc") > 0.85
    assert table.text_similarity("reda um um", "bluea um um") < 0.65
    filler, word = table.explain("um reda")
    assert filler.weight < word.weight / 2


def test_given_vectors_add_what_the_teacher_lacks(options, tmp_path):
    matrix = np.eye(len(WORDS) - 1, dtype=np.float32)
    matrix[WORDS.index("bluea") - 1] = matrix[WORDS.index("reda") - 1]
    write_vectors(tmp_path / "v.bin", Vectors(WORDS[1:], matrix))
    pipeline.distill(tmp_path / "t.blx", vectors=tmp_path / "v.bin", **options)
    table = bitlex.load(tmp_path / "t.blx")
    assert table.similarity("reda", "bluea") > table.similarity("redb", "blueb") + 0.1


def test_a_second_run_asks_the_teacher_nothing_again(options, tmp_path):
    stages = [[], []]
    for own in stages:
        pipeline.distill(
            tmp_path / "t.blx", progress=lambda s, _, own=own: own.append(s), **options
        )
    assert ["teacher" in own for own in stages] == [True, False]


def test_without_a_corpus_the_table_has_the_teachers_words(teacher, tmp_path):
    with pytest.warns(BitlexWarning, match="without --corpus"):
        pipeline.distill(tmp_path / "t.blx", teacher=teacher, cache=tmp_path)
    assert list(bitlex.load(tmp_path / "t.blx")) == WORDS[1:]


def test_a_broken_teacher_is_named(options, teacher, tmp_path):
    (teacher / "model.onnx").write_text("not a model")
    with pytest.raises(BitlexError, match="cannot load the teacher"):
        pipeline.distill(tmp_path / "t.blx", **options)


def test_a_small_source_gives_all_it_has():
    large = [" ".join(f"This is number {i}0." for i in range(100))]
    sample = sample_sentences([large, ["Just one sentence here.\nToo short."]], 10)
    assert len(sample) == 10
    assert "Just one sentence here." in sample
