"""Each kind of write, cut short by the system itself."""

import ctypes
import io
import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

import bitlex
from bitlex_cli import main
from tests import intents

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

TRAIN = "corpus.txt --dim 8 --threads 1"
WRITES = [
    "pairs glossary.csv -o out",
    f"train {TRAIN} --epochs 1 -o out/v.bin",
    f"train {TRAIN} --epochs 2 --dim 1024 -o out/v.vec",
    "retrofit vectors.bin --dictionary glossary.csv -o out/v.bin",
    "binarize vectors.bin --bits 64 -o out/t.blx",
    "extend glossary.csv --table table.blx -o out/t.blx",
    "prune --table table.blx --keep keep.txt -o out/t.blx",
    "plot --sizes table.blx -o out/p.png",
    "fit rows.tsv --table table.blx --standalone -o out/m.blx",
    *(f"export fitted.blx -o out/m.{suffix}" for suffix in ("onnx", "tflite")),
    *(f"export table.blx -o out/t.{suffix}" for suffix in ("vec", "nlb", "npy", "faiss")),
    "evaluate fitted.blx rows.tsv --picture out/p.svg",
    "index notes.txt -o out/n.blx",
    f"build {TRAIN} --epochs 1 --bits 512 -o out",
    "save",
]
COMMAND = [sys.executable, "-m", "bitlex_cli"]


def perform(write):
    if write != "save":
        return main(write.split())
    try:
        bitlex.Classifier.teach(bitlex.load("table.blx"), intents.TRAIN).save("out/m.blx")
    except bitlex.BitlexError as error:
        print(f"bitlex: {error}", file=sys.stderr)
        return 2
    return 0


def in_child(prepare, write):
    """The exit status and the messages of a forked process."""
    context = multiprocessing.get_context("fork")
    messages = context.SimpleQueue()

    def child():
        prepare()
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as printed:
            status = perform(write)
        messages.put(printed.getvalue())
        os._exit(status)

    process = context.Process(target=child)
    process.start()
    process.join()
    return process.exitcode, "" if messages.empty() else messages.get()


def room_for(size, then):
    """Past this size a write fails, or with the signal's default action the process dies in it."""

    def prepare():
        signal.signal(signal.SIGXFSZ, then)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return prepare


def obey_permissions():
    """Root writes anywhere, until it gives up its capabilities."""
    if os.geteuid() == 0:
        header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, none) == 0


def files(pattern="*"):
    return {path: path.read_bytes() for path in Path("out").glob(pattern) if path.is_file()}


@pytest.mark.parametrize("write", WRITES)
def test_a_full_disk_a_kill_and_a_read_only_folder_lose_nothing(work, write):
    assert perform(write) == 0
    sizes = {path: len(content) for path, content in files().items()}
    for path in sizes:
        path.write_bytes(b"earlier")
    earlier, largest = files(), max(sizes.values())

    for size in (min(sizes.values()) // 2, largest * 9 // 10):
        status, message = in_child(room_for(size, signal.SIG_IGN), write)
        assert (status, "File too large" in message, "out" in message) == (2, True, True), message
        kept = {path: data for path, data in files().items() if "checkpoint" not in path.name}
        assert kept == earlier

    assert in_child(room_for(largest * 9 // 10, signal.SIG_DFL), write)[0] == -signal.SIGXFSZ
    assert earlier.items() <= files().items()

    Path("out").chmod(0o555)
    status, message = in_child(obey_permissions, write)
    Path("out").chmod(0o755)
    assert (status, "cannot write: Permission denied" in message) == (2, True), message
    assert earlier.items() <= files().items()

    assert perform(write) == 0
    assert b"earlier" not in files().values()
    assert not files("**/.*.tmp")


@pytest.mark.parametrize(
    "command",
    [
        "train corpus.txt -o corpus.txt",
        "train corpus.txt -o link.txt",
        "train texts -o texts/corpus.txt",
        "train corpus.txt --dictionary glossary.csv --stop-words keep.txt -o keep.txt",
        "retrofit vectors.bin --dictionary glossary.csv -o vectors.bin",
        "pairs pairs -o pairs",
        "extend glossary.csv --table table.blx -o table.blx",
        "prune --table table.blx --max-size 1MB -o ./texts/../table.blx",
        "fit rows.tsv --table table.blx -o table.blx",
        "index notes.txt -o notes.txt",
        "index notes.txt --table table.blx -o table.blx",
        "build corpus.txt --dictionary glossary.csv --vectors vectors.bin --neighbours 2 -o .",
    ],
)
def test_an_output_that_is_also_an_input_is_refused(run, work, command):
    Path("link.txt").symlink_to("corpus.txt")
    Path("texts").mkdir()
    shutil.copy("corpus.txt", "texts")
    run("pairs glossary.csv -o pairs")
    before = {path: path.read_bytes() for path in work.rglob("*.*")}
    assert "also an input" in run(command, status=2).err
    assert {path: path.read_bytes() for path in work.rglob("*.*")} == before


def test_a_build_does_not_take_the_table_from_an_earlier_model(run):
    shutil.copy("fitted.blx", "model.blx")
    assert "pass --labelled" in run(f"build {TRAIN} -o .", status=2).err
    assert run("classify pizza --model model.blx").out.startswith("food")


@pytest.mark.parametrize("command", ["similar queen -n 100000", "classify --json"])
def test_a_closed_pipe_is_no_error_message(work, command):
    Path("lines.txt").write_text("my card is lost\n" * 20_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        Path("lines.txt").open() as lines,
        subprocess.Popen([*COMMAND, *command.split()], stdin=lines, **pipes) as process,
    ):
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [
        ("hi >/dev/full", 2, "bitlex: standard output: No space left on device\n"),
        ("<&- >&- 2>&-", 0, ""),
    ],
)
def test_a_full_or_closed_stream_is_no_traceback(redirection, status, message):
    shell = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "classify"]
    done = subprocess.run(shell, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (status, message)


def test_a_table_replaced_while_it_is_open_changes_no_answer(run):
    def opened():
        return (
            bitlex.load("table.blx"),
            bitlex.TextIndex.load("notes.blx"),
            bitlex.Classifier.load("fitted.blx"),
        )

    def answers(table, notes, model):
        return table.most_similar("tax"), notes.search("piza"), model.predict("hotel", 3, 0)

    right, untouched = answers(*opened()), opened()
    run("prune --table table.blx --keep keep.txt -o new.blx")
    Path("new.blx").replace("table.blx")
    assert list(bitlex.load("table.blx")) == ["pizza", "soup"]
    assert answers(*untouched) == right
