import hashlib
import json
import socket
import sys
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import huggingface_hub
import numpy as np
import onnx
import pytest
import tokenizers
from huggingface_hub import constants
from onnx import helper, numpy_helper

import bitlex
from bitlex import BitlexError, BitlexWarning
from bitlex.codec import unit
from bitlex_export import pipeline
from bitlex_export.teacher.model import Teacher
from bitlex_files.vectors.writer import Vectors, write_vectors
from bitlex_train.distill.sentences import sample_sentences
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


def write_encoder(folder, rows=EMBEDDING, reads="input_ids", kind=onnx.TensorProto.INT64, **saving):
    """A real ONNX encoder, small enough to know its answers: each token's row."""
    names = dict.fromkeys(["input_ids", reads])
    ids = [helper.make_tensor_value_info(name, kind, ["n", "t"]) for name in names]
    out = helper.make_tensor_value_info("hidden", onnx.TensorProto.FLOAT, ["n", "t", 24])
    node = helper.make_node("Gather", ["rows", reads], ["hidden"])
    graph = helper.make_graph([node], "t", ids, [out], [numpy_helper.from_array(rows, "rows")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
    onnx.save(model, folder / "model.onnx", save_as_external_data=bool(saving), **saving)


@pytest.fixture
def teacher(tmp_path):
    folder = tmp_path / "teacher"
    folder.mkdir()
    write_encoder(folder)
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

    def pooled(**config):
        (teacher / "1_Pooling").mkdir(exist_ok=True)
        (teacher / "1_Pooling/config.json").write_text(json.dumps(config))
        return Teacher(teacher, tmp_path).encode(texts[:1])

    a, b, c = EMBEDDING[2:5]
    for config, expected in (
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, a),
        ({"pooling_mode": "cls"}, a),
        ({"pooling_mode_lasttoken": True}, c),
        ({"pooling_mode_max_tokens": True}, np.max([a, b, c], axis=0)),
        ({"pooling_mode": ["weightedmean"]}, a + 2 * b + 3 * c),
        ({"pooling_mode": "mean_sqrt_len_tokens"}, a + b + c),
    ):
        assert np.allclose(pooled(**config), unit(expected[None]), atol=1e-3), config
    with pytest.raises(BitlexError, match=r'it needs the pooling "cls\+max", which its ONNX'):
        pooled(pooling_mode=["cls", "max"])


def test_a_teacher_with_steps_that_its_onnx_file_lacks_is_refused_by_name(teacher, tmp_path):
    kinds = ("Transformer", "Pooling", "Dense")
    modules = [{"path": f"{n}_{kind}", "type": f"models.{kind}"} for n, kind in enumerate(kinds)]
    (teacher / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(
        BitlexError, match=r"teacher: it needs a Dense module, .*sentence-transformers"
    ):
        Teacher(teacher, tmp_path)


def test_without_pytorch_a_context_layer_names_the_extra(options, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(BitlexError, match=r'pip install "bitlex\[torch\]"'):
        pipeline.distill(tmp_path / "t.blx", context=True, **options)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"epochs": 2}, "--epochs needs --context"),
        ({"table": "english-1"}, "--table needs --context"),
        ({"context": True, "bits": 64}, "--bits does not go with --context"),
        ({"context": True, "corpus": ()}, "--context needs --corpus"),
    ],
)
def test_an_option_that_could_have_no_effect_is_refused(options, tmp_path, more, message):
    with pytest.raises(BitlexError, match=message):
        pipeline.distill(tmp_path / "t.blx", **options | more)


def test_a_teacher_may_take_positions_and_32_bit_ids(teacher, tmp_path):
    write_encoder(teacher, reads="position_ids", kind=onnx.TensorProto.INT32)
    outputs = Teacher(teacher, tmp_path).encode(["bluea bluea bluea"])
    assert np.allclose(outputs, unit(EMBEDDING[None, :3].sum(axis=1)), atol=1e-3)


def test_teachers_that_differ_only_in_their_weight_files_share_no_answers(teacher, tmp_path):
    for rows in (EMBEDDING, -EMBEDDING):
        (teacher / "model.onnx_data").unlink(missing_ok=True)
        write_encoder(teacher, rows, location="model.onnx_data")
        assert np.allclose(Teacher(teacher, tmp_path).encode(["reda"]), unit(rows[2:3]), atol=1e-3)


class Hub(BaseHTTPRequestHandler):
    """Serves the server's folder as every model, unless the server is set to refuse."""

    def do_GET(self):
        files = {path.name: path.read_bytes() for path in self.server.folder.iterdir()}
        path, commit = self.path.partition("?")[0], "c" * 40
        self.server.asked.append(path)
        if "/resolve/" in path:
            body = files[path.rpartition("/")[2]]
        elif "/tree/" in path:
            tree = [{"type": "file", "path": n, "size": len(files[n]), "oid": n} for n in files]
            body = json.dumps(tree).encode()
        else:
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": "a/b", "sha": commit, "siblings": siblings}).encode()
        status, code = self.server.answer
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


def only(server, look_up, host, port, *args, **options):
    assert (host, port) == server.server_address, "the client tried another server"
    return look_up(host, port, *args, **options)


@pytest.fixture
def hub(teacher, tmp_path, monkeypatch):
    """The real client, with a local server in the hub's place."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.answer, server.asked = teacher, (200, ""), []
        address = f"http://127.0.0.1:{server.server_port}"
        local = {"endpoint": address, "cache_dir": tmp_path / "hub", "token": False}
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(socket, "getaddrinfo", partial(only, server, socket.getaddrinfo))
        download = partial(huggingface_hub.snapshot_download, **local)
        monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("saving", [{}, {"location": "model.onnx.data"}])
def test_a_teacher_from_the_hub_is_kept_for_use_offline(
    hub, teacher, tmp_path, monkeypatch, saving
):
    write_encoder(teacher, **saving)
    for offline in (False, True):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        hub.asked.clear()
        outputs = Teacher("a/b@v2", tmp_path).encode(["reda"])
        assert np.allclose(outputs, unit(EMBEDDING[2:3]), atol=1e-3)
        assert hub.asked[:1] == ([] if offline else ["/api/models/a/b/revision/v2"])
    with pytest.raises(BitlexError, match="HF_HUB_OFFLINE"):
        Teacher("a/other", tmp_path)


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [
        ("a/b", (404, "RepoNotFound"), "no such model"),
        ("a/b", (403, "GatedRepo"), "accept its terms"),
        ("a/b@v9", (404, "RevisionNotFound"), "no such revision"),
        ("../no/such/folder", (200, ""), "no hub id either"),
    ],
)
def test_a_teacher_that_the_hub_refuses_is_explained(hub, tmp_path, name, answer, cause):
    hub.answer = answer
    with pytest.raises(BitlexError, match=f"^{name}: it is no folder, .*{cause}"):
        Teacher(name, tmp_path)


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
    for seen in stages:
        pipeline.distill(
            tmp_path / "t.blx", progress=lambda s, _, seen=seen: seen.append(s), **options
        )
    assert ["teacher" in seen for seen in stages] == [True, False]


def test_the_cache_is_private_and_no_file_keeps_a_sentence(options, tmp_path):
    options["corpus"].write_text(topics.corpus(300) + "\nreda owes bluea 4821 pounds\n")
    pipeline.distill(tmp_path / "t.blx", **options)
    (cache,) = options["cache"].rglob("*.sqlite")
    assert (cache.stat().st_mode & 0o077, cache.parent.stat().st_mode & 0o077) == (0, 0)
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert [path for path in files if b"pounds" in path.read_bytes()] == [options["corpus"]]


def test_without_a_corpus_the_table_has_the_teachers_words(teacher, tmp_path):
    with pytest.warns(BitlexWarning, match="without --corpus"):
        pipeline.distill(tmp_path / "t.blx", teacher=teacher, cache=tmp_path)
    assert list(bitlex.load(tmp_path / "t.blx")) == WORDS[1:]


def test_the_corpus_is_read_in_the_named_encoding(options, tmp_path):
    options["corpus"].write_text("reda redb ρεδα\n" * 9, "cp737")
    pipeline.distill(tmp_path / "t.blx", encoding="cp737", **options)
    assert "ρεδα" in bitlex.load(tmp_path / "t.blx")


def test_a_broken_teacher_is_named(options, teacher, tmp_path):
    (teacher / "model.onnx").write_text("not a model")
    with pytest.raises(BitlexError, match="cannot load the teacher"):
        pipeline.distill(tmp_path / "t.blx", **options)


def test_a_teacher_with_another_models_tokenizer_is_named(teacher, tmp_path):
    write_encoder(teacher, EMBEDDING[:3])
    with pytest.raises(BitlexError, match="cannot run the teacher"):
        Teacher(teacher, tmp_path).encode(["bluea"])


def test_a_small_source_gives_all_it_has():
    large = [" ".join(f"This is number {i}0." for i in range(100))]
    sample = sample_sentences([large, ["Just one sentence here.\nToo short."]], 10)
    assert len(sample) == 10
    assert "Just one sentence here." in sample
