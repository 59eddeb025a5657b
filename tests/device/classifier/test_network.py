"""The arithmetic, on every back end, against docs/format.md."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, Classifier, blx
from bitlex.classifier import engine
from bitlex.classifier.classifier import engine_of
from bitlex.classifier.codes_graph import feed
from bitlex.classifier.features import ids_of
from bitlex.classifier.network import Network
from bitlex.network import weighted_sum
from tests.device.classifier import example
from tests.device.classifier.example import FILES, SPEC, VECTORS


@pytest.fixture(params=["numpy", "no C", "onnx", "tflite"])
def model(request, monkeypatch):
    backend = request.param
    if backend == "no C":
        monkeypatch.setattr(engine, "library", lambda: None)
        backend = "numpy"
    if backend not in bitlex.installed_backends():
        pytest.skip(f"no interpreter for {backend}")
    return Classifier.load(FILES / "example.blx", backend)


def shares(model, text):
    found = {p.label: p.probability for p in model.predict(text, len(model.labels), threshold=0)}
    return [found[label] for label in model.labels]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["text"])
def test_the_documented_vectors_follow_from_the_documented_rules(vector):
    hashes = example.plain_hashes(vector["typed"], vector["meant"])
    assert vector["features"] == [i for i, known in enumerate(SPEC["features"]) if known in hashes]
    inputs = (vector[name] for name in ("codes", "weights", "features"))
    expected = example.plain_probabilities(SPEC, *inputs)
    assert vector["probabilities"] == pytest.approx(expected, abs=1e-4)

    inside = engine_of(Classifier.load(FILES / "example.blx"))
    tokens = inside.stack.reader.read(vector["text"])
    ids = ids_of(tokens, inside.model.network.features)
    for name, array in feed(tokens.codes, tokens.weights, ids).items():
        np.testing.assert_allclose(array, vector[name], atol=1e-4)


def test_the_stored_example_is_the_documented_one(tmp_path):
    written = bitlex.info(example.write(tmp_path / "example.blx"))
    assert written["fingerprint"] == bitlex.info(FILES / "example.blx")["fingerprint"]


def test_the_c_kernel_takes_any_sizes_and_any_text(tmp_path):
    random = np.random.default_rng(0)
    words = ["a", "bb", "naïveté", "1234567", "x9", "語", "it's", "it"]
    hashes = sorted(example.plain_hashes(words, words) | example.plain_hashes(["zz"], ["zz"]))

    @given(
        st.tuples(*(st.integers(1, most) for most in (5, 35, 20))),
        st.lists(st.sampled_from([*words[:-2], "it", "zz"]), min_size=1, max_size=30),
        st.sampled_from([1e-4, 1e-2]),
    )
    def check(sizes, tokens, scale):
        width, rank, units = sizes
        spec = {"words": words, "weights": list(range(200, 208)), "labels": list("abc")}
        spec |= {"features": hashes, "gain": 0.01}
        spec["codes"] = random.integers(0, 256, (len(words), width)).tolist()
        spec["embeddings"] = random.integers(-127, 128, (len(hashes), rank)).tolist()
        inputs = 8 * width + rank
        for name, shape in {"hidden": (units, inputs), "output": (4, inputs + units)}.items():
            spec[name] = random.integers(-128, 128, shape).tolist()
            spec[f"{name}.scales"] = (scale * random.random(shape[0])).tolist()
            spec[f"{name}.biases"] = random.normal(size=shape[0]).tolist()
        rows = [words.index(token) for token in tokens if token != "zz"]
        found = example.plain_hashes(tokens, tokens)
        expected = example.plain_probabilities(
            spec,
            [spec["codes"][row] for row in rows],
            [spec["weights"][row] for row in rows],
            [i for i, known in enumerate(hashes) if known in found],
        )
        model = Classifier.load(example.write(tmp_path / "random.blx", **spec))
        assert shares(model, " ".join(tokens)) == pytest.approx(expected, abs=2e-3)

    check()


def test_quantising_keeps_inputs_of_very_different_sizes():
    random = np.random.default_rng(0)
    embeddings = 50 * random.normal(size=(5, 4))
    first = random.normal(size=(6, 20)) * np.repeat([100, 1], [16, 4])
    second = random.normal(size=(3, 26)) * np.repeat([1, 0.01, 0.005], [16, 4, 6])
    biases, sums = (random.normal(size=6), random.normal(size=3)), random.integers(-99, 99, 16)
    x = np.concatenate([sums / np.linalg.norm(sums), embeddings[:3].sum(axis=0) / 2])
    expected = second @ np.concatenate([x, np.maximum(first @ x + biases[0], 0)]) + biases[1]
    network = Network.quantise(np.arange(5), embeddings, (first, biases[0]), (second, biases[1]))
    found = network.logits(network.inputs(sums, np.arange(3)))
    np.testing.assert_allclose(found, expected, atol=0.05)


def test_explained_words_add_up_to_the_labels_lead(tmp_path):
    no_biases = {"hidden.biases": [0, 0], "output.biases": [0, 0, 0]}
    model = Classifier.load(example.write(tmp_path / "m.blx", **no_biases))
    inside, text = engine_of(model), "lost my card, my crad 1234"
    tokens, network = inside.stack.reader.read(text), inside.model.network
    ids = ids_of(tokens, network.features)
    logits = network.logits(network.inputs(weighted_sum(tokens.words)[0], ids))
    for logit, label in zip(logits, model.labels, strict=False):
        total = sum(word.weight for word in model.explain(text, label))
        assert total == pytest.approx(logit - logits.mean(), abs=1e-4)


@pytest.mark.parametrize(
    "changes",
    [
        {"features": SPEC["features"][::-1]},
        {"embeddings": SPEC["embeddings"][1:]},
        {"labels": ["one"]},
        {"labels": ["a", "b", "c"]},
        {"output.scales": [1, np.nan, 1]},
        {"hidden.scales": [1e20, 1], "output.scales": [1, 1e20, 1]},
        {"gain": 1e38},
        {"labels": ["same", "same"]},
        {"codes": [[1, 2]] * len(SPEC["words"])},
    ],
)
def test_arrays_that_do_not_fit_together_never_reach_the_kernel(tmp_path, changes):
    with pytest.raises(BitlexError, match="damaged"):
        Classifier.load(example.write(tmp_path / "m.blx", **changes))


@pytest.mark.desktop
@pytest.mark.interpreter
class TestEveryBackEnd:
    def test_gives_the_documented_probabilities(self, model):
        for vector in VECTORS:
            assert shares(model, vector["text"]) == pytest.approx(vector["probabilities"], abs=2e-4)

    @pytest.mark.parametrize("text", ["", " \n", "?!", "zzzzqq", "zzzzqq lost qqqqzz", "\ud800"])
    def test_has_no_answer_to_empty_text_or_gibberish(self, model, text):
        assert model.predict(text, threshold=0) == []
        assert model.explain(text) == []

    def test_merges_the_equal_words_of_a_long_text_without_loss(self, model):
        text = "lost my card rain zz "
        assert shares(model, text * 1000) == pytest.approx(shares(model, text * 2), abs=1e-3)

    def test_can_be_shared_by_threads(self, model):
        texts = [vector["text"] * length for vector in VECTORS for length in (1, 2, 50)] * 10
        expected = model.predict_many(texts, 2, 0)
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda text: model.predict(text, 2, 0), texts)) == expected

    @pytest.mark.parametrize("backend", ["onnx", "tflite"])
    def test_refuses_a_missing_damaged_or_foreign_graph(self, tmp_path, backend):
        if backend not in bitlex.installed_backends():
            pytest.skip(f"no interpreter for {backend}")
        path, graph = tmp_path / "m.blx", tmp_path / f"m.{backend}"
        shutil.copy(FILES / "example.blx", path)
        with pytest.raises(BitlexError, match=f"bitlex export .*m.blx.* -o .*m.{backend}"):
            Classifier.load(path, backend)
        whole = (FILES / f"example.{backend}").read_bytes()
        graph.write_bytes(whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:])
        with pytest.raises(BitlexError, match="damaged"):
            Classifier.load(path, backend)
        graph.write_bytes(whole)
        blx.write(path, example.sections(gain=0.5))
        with pytest.raises(BitlexError, match="not the graph of"):
            Classifier.load(path, backend)
