"""`distill --context`, and teachers beside sentence-transformers. They need the extra `torch`."""

import warnings

import numpy as np
import pytest
import tokenizers

import bitlex
from bitlex import BitlexError
from bitlex.codec import unit
from bitlex.network import Encoder
from bitlex.table import stack_of
from bitlex_export import pipeline
from bitlex_export.teacher.model import Teacher
from tests.device import small_tables
from tests.device.network_reference import drawn
from tests.export.test_distill import WORDS, write_encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
st = pytest.importorskip("sentence_transformers")

from bitlex_export.pipeline import context  # noqa: E402
from bitlex_train.distill import network  # noqa: E402

TEXTS = ["reda redb bluec", "greya", "Reda um um greenb reda", "bluea " * 9]


def save_teacher(folder, pooling="mean", dense=False, onnx=True, include_prompt=True, **prompts):
    """A BERT with no layers and no positions, so that an ONNX look-up table is its equal."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 24, "num_hidden_layers": 0, "num_attention_heads": 1}
    bert = transformers.BertModel(transformers.BertConfig(vocab_size=len(WORDS), **sizes)).eval()
    bert.embeddings.position_embeddings.weight.data.zero_()
    bert.save_pretrained(folder)
    words = tokenizers.Tokenizer(
        tokenizers.models.WordLevel(dict(map(reversed, enumerate(WORDS))), "[UNK]")
    )
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    special = {"unk_token": "[UNK]", "pad_token": "[UNK]"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special).save_pretrained(folder)
    with warnings.catch_warnings(action="ignore"):  # the module has moved between versions
        from sentence_transformers import models
    steps = [
        models.Transformer(str(folder)),
        models.Pooling(24, pooling, include_prompt=include_prompt),
    ]
    model = st.SentenceTransformer(modules=steps + [models.Dense(24, 8)] * dense, **prompts)
    model.save(str(folder), create_model_card=False)
    if onnx:
        write_encoder(folder, bert(torch.arange(len(WORDS))[:, None])[0][:, 0].detach().numpy())
    return model


PROMPTS = {"prompts": {"query": "greyb greyc ", "other": "um "}, "default_prompt_name": "query"}


@pytest.mark.parametrize(
    ("recipe", "runtime"),
    [
        *(
            ({"pooling": mode}, "Onnx")
            for mode in ("mean", "cls", "max", "weightedmean", "lasttoken")
        ),
        (PROMPTS, "Onnx"),
        (PROMPTS | {"default_prompt_name": None}, "Onnx"),
        (PROMPTS | {"include_prompt": False}, "Torch"),
        ({"dense": True}, "Torch"),
        ({"onnx": False, "pooling": "cls"}, "Torch"),
    ],
)
def test_a_teacher_answers_as_sentence_transformers_does(tmp_path, recipe, runtime):
    expected = unit(save_teacher(tmp_path / "t", **recipe).encode(TEXTS))
    teacher = Teacher(tmp_path / "t", tmp_path)
    assert type(teacher._encoder).__name__ == f"{runtime}Encoder"
    np.testing.assert_allclose(teacher.encode(TEXTS), expected, atol=2e-3)
    assert teacher.vocabulary() == WORDS[1:]


def test_the_trainers_floats_follow_the_kernels_whole_numbers():
    encoder, words = stack_of(bitlex.load()).encoder, drawn([5, 2, 1, 12, 40, 33], 32, 0)
    words.weights[words.weights == 0] = 9
    trainer = network.Network(encoder.context, torch.device("cpu"))
    vectors = trainer(trainer.batch(words)).detach().numpy()
    assert (unit(vectors) * unit(encoder.vectors(words))).sum(axis=1).min() > 0.999
    assert np.array_equal(Encoder(256, trainer.layer()).vectors(words), encoder.vectors(words))


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A teacher that reads only a text's first word, which no sum can tell."""
    folder, random = tmp_path_factory.mktemp("context"), np.random.default_rng(0)
    save_teacher(folder / "teacher", pooling="cls")
    small_tables.table(folder, WORDS[1:], random.integers(0, 256, (len(WORDS) - 1, 8)))
    lines = (" ".join(random.choice(WORDS[1:], 4, replace=False)) for _ in range(1500))
    (folder / "c.txt").write_text("\n".join(lines))
    paths = {"teacher": "teacher", "table": "small.blx", "corpus": "c.txt", "cache": "cache"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "SHAPE", network.floats.Shape(32, 32, 64, (1,), 32))
        patch.setattr(context, "_TARGET_SENTENCES", 0)
        yield {name: folder / path for name, path in paths.items()} | {
            "context": True,
            "threads": 1,
        }


def test_a_layer_learns_word_order_and_the_table_keeps_its_codes(job, tmp_path):
    result = pipeline.distill(tmp_path / "t.blx", epochs=12, credit="Someone", **job)
    old, new = bitlex.load(job["table"]), bitlex.load(tmp_path / "t.blx")
    assert (list(new), new.codes.tolist(), new.space) == (list(old), old.codes.tolist(), old.space)
    text, alike, reordered = "reda blueb greyc", "reda greend um", "blueb greyc reda"
    assert new.text_similarity(text, alike) > new.text_similarity(text, reordered)
    assert result["context"]["recall"] > result["context"]["recall_before"] + 0.1
    assert bitlex.info(tmp_path / "t.blx")["credit"] == "Someone"
    assert [path.name for path in tmp_path.iterdir()] == ["t.blx"]


def test_a_stopped_run_goes_on_to_the_same_table(job, tmp_path, monkeypatch):
    def stop(stage, done):
        if stage == "context layer" and done > 0.6:
            raise KeyboardInterrupt

    monkeypatch.setattr(context, "_SAVE_EVERY", 0)
    pipeline.distill(tmp_path / "whole.blx", epochs=2, **job)
    with pytest.raises(KeyboardInterrupt):
        pipeline.distill(tmp_path / "t.blx", epochs=2, progress=stop, **job)
    with pytest.raises(BitlexError, match="from another table, corpus, teacher, setting"):
        pipeline.distill(tmp_path / "t.blx", epochs=3, resume=True, **job)
    shares = []
    watch = {"progress": lambda stage, done: shares.extend([done] * (stage == "context layer"))}
    pipeline.distill(tmp_path / "t.blx", epochs=2, resume=True, **job | watch)
    assert shares[0] > 0.6
    assert (tmp_path / "t.blx").read_bytes() == (tmp_path / "whole.blx").read_bytes()

    (tmp_path / "t.blx.checkpoint").write_bytes(b"PK")
    with pytest.raises(BitlexError, match=r"it is damaged .*leave out --resume"):
        pipeline.distill(tmp_path / "t.blx", epochs=2, resume=True, **job)


def test_too_few_sentences_are_refused(job, tmp_path):
    (tmp_path / "c.txt").write_text("reda redb\nzz yy xx\n")
    with pytest.raises(BitlexError, match=r"--corpus: expected 100 sentences .* found 1"):
        pipeline.distill(tmp_path / "t.blx", **job | {"corpus": tmp_path / "c.txt"})
