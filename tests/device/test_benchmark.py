import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex.benchmark import hardware, memory, runners, workload
from tests.device import small_tables

RELEASED = Path(__file__).with_name("stored") / "1.0.0"
SMALL = {"table": RELEASED / "table.blx", "model": RELEASED / "taught.blx", "runs": 2}

pytestmark = pytest.mark.filterwarnings("ignore:left out the (onnx|tflite) back end")
linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture
def phone(monkeypatch):
    """No second process."""
    monkeypatch.setattr(sys, "frozen", True, raising=False)


def test_every_operation_is_timed_on_the_users_own_texts(tmp_path, phone):
    (tmp_path / "texts.txt").write_text("where is my card\n\nxqzt\n")
    result = bitlex.bench(texts=tmp_path / "texts.txt", runs=3)
    released = {"search", "float search", "encode", "classify, numpy"}
    assert released | {"encode with a typo", "note search", "teach"} <= result["latency_us"].keys()
    for times in result["latency_us"].values():
        assert (0 < times["median"] <= times["p99"], 1 <= times["runs"] <= 3) == (True, True)
    assert "classify, numpy" in result["memory_bytes"]
    assert result["bytes"]["table"] == bitlex.info()["size"] + bitlex.info("english-1")["size"]
    assert result["device"]["kernel"] == bitlex.info()["kernel"]


def test_a_standalone_model_is_timed_on_the_table_inside_it(phone, monkeypatch):
    path = RELEASED / "standalone.blx"
    words, sections = len(bitlex.load(path)), bitlex.info(path)["sections"]
    monkeypatch.setattr("bitlex_assets.TABLE", Path("left-out.blx"))
    sizes = bitlex.bench(model=path, runs=2)["bytes"]
    assert (sizes["float table"], sizes["model"]) == (words * 300 * 4, path.stat().st_size)
    assert sizes["table"] == sum(sections.values()) - sum(
        size for name, size in sections.items() if name.startswith("model")
    )


def test_texts_without_words_leave_out_only_what_needs_some(tmp_path, phone):
    (tmp_path / "texts.txt").write_text("?!\n")
    with pytest.warns(bitlex.BitlexWarning) as caught:
        latency = bitlex.bench(texts=tmp_path / "texts.txt", **SMALL)["latency_us"]
    messages = {str(warning.message).partition(":")[0] for warning in caught}
    assert {"left out teaching", "left out the text with a typo"} <= messages
    assert latency.keys() == {"search", "float search", "encode", "note search", "classify, numpy"}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("saved", "named"), [("utf-8-sig", None), ("cp1251", "cp1251")])
def test_texts_are_the_lines_of_a_file_or_a_list(tmp_path, saved, named, end):
    (tmp_path / "texts.txt").write_bytes(end.join(["где карта", " ", "play jazz"]).encode(saved))
    assert workload.read_texts(tmp_path / "texts.txt", named) == ["где карта", "play jazz"]
    assert workload.read_texts(iter(["где карта", " "]), None) == ["где карта"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"texts": "missing.txt"}, "missing.txt: cannot read"),
        ({"texts": "legacy.txt"}, "expected plain text in UTF-8"),
        ({"texts": "legacy.txt", "encoding": "klingon"}, "unknown encoding"),
        ({"encoding": "cp1251"}, "no file of texts"),
        ({"graphs": ["legacy.txt"]}, "expected a text graph's .onnx or .tflite file"),
        ({"graphs": ["missing.onnx"]}, "missing.onnx: cannot read"),
        ({"graphs": "one.onnx"}, "expected a list"),
        ({"runs": 0}, "1 or more"),
    ],
)
def test_a_mistake_is_named(tmp_path, monkeypatch, phone, options, cause):
    monkeypatch.chdir(tmp_path)
    Path("legacy.txt").write_bytes("где карта".encode("cp1251"))
    with pytest.raises(bitlex.BitlexError, match=cause):
        bitlex.bench(**SMALL | options)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return small_tables.table(tmp_path_factory.mktemp("table"), ["abba", "abab", "aba", "baba"])


@given(st.text("abя", min_size=4, max_size=6))
def test_no_typo_is_a_word_of_the_table_or_comes_twice(table, word):
    typos = workload.with_typos(table, [f"a {word} 1"], 20)
    slips = [typo.removeprefix("a ").removesuffix(" 1") for typo in typos]
    assert len(set(slips)) == len(slips) >= 1
    assert not [slip for slip in slips if slip in table or slip == word]


@linux
def test_in_one_process_memory_is_what_the_runner_holds(phone, monkeypatch):
    monkeypatch.setattr(runners.Runner, "start", lambda _: np.ones(50_000_000, np.uint8).__eq__)
    runner = runners.Runner(runners.CLASSIFY, "numpy", "")
    assert memory.start_measured(runner, [])[0] == pytest.approx(50e6, rel=0.1)


@linux
@pytest.mark.desktop
def test_a_back_ends_memory_counts_its_library_though_that_is_loaded_already():
    pytest.importorskip("onnxruntime")
    path = str(RELEASED / "fitted.blx")
    plain, onnx = (
        memory.start_measured(runners.Runner(runners.CLASSIFY, backend, path), ["pizza"])[0]
        for backend in ("numpy", "onnx")
    )
    assert 0 <= plain < 5e6 < onnx


def test_a_phone_is_named_by_its_kinds_of_core():
    cpuinfo = "processor\t: 0\nCPU part\t: 0xd05\n\nCPU part\t: 0xd05\n\nCPU part\t: 0xd0b\n"
    assert hardware.cpu_name(cpuinfo) == "Cortex-A55 + Cortex-A76"
    assert hardware.cpu_name("model name\t: AMD EPYC\n" * 2) == "AMD EPYC"
