import pytest

import bitlex
from bitlex.classifier.backends import installed_backends
from bitlex_export import pipeline
from bitlex_export.graphs import parity
from tests.intents import TRAIN, write_tsv


@pytest.fixture(scope="module", autouse=True)
def few_synthetic_texts():
    """`export`'s own check is most of its time, and these tests compare the answers themselves."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parity, "_RUNS", 30)
        yield


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted")
    pipeline.fit(write_tsv(folder / "t.tsv"), folder / "m.blx", licence="CC0", credit="Someone")
    return folder / "m.blx"


@pytest.fixture(scope="session")
def taught(tmp_path_factory):
    path = tmp_path_factory.mktemp("taught") / "m.blx"
    bitlex.Classifier.teach(bitlex.load(), TRAIN).save(path)
    return path


@pytest.fixture(scope="session", params=["onnx", "tflite"])
def backend(request):
    if request.param not in installed_backends():
        pytest.skip(f"no interpreter for {request.param}")
    return request.param
