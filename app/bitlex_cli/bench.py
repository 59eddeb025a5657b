"""The command `bench`."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bitlex
import bitlex_assets
from bitlex.errors import warn
from bitlex_cli import command
from bitlex_cli.command import Args, Commands, Result, add, at_least, given
from bitlex_cli.terminal import columns, size


def register(commands: Commands) -> None:
    bench = add(commands, "bench", "measure speed and memory on this device", _show_bench, _bench)
    command.add_table(bench)
    bench.add_argument("--model", metavar="FILE", help="a classifier (default: the starter one)")
    bench.add_argument("--texts", metavar="FILE", help="texts to time, one a line")
    command.add_encoding(bench)
    bench.add_argument(
        "--graph",
        action="append",
        metavar="FILE",
        help="a graph that takes text; repeatable (default: the model's, made for the run)",
    )
    bench.add_argument("--runs", type=at_least(1), help="timings of each operation (default: 500)")


def _bench(args: Args) -> Result:
    from bitlex_files.opening import read_lines

    options = given(args, "table", "packs", "model", "runs", "encoding")
    if args.texts:
        options["texts"] = read_lines(args.texts, encoding=options.pop("encoding", None))
    with tempfile.TemporaryDirectory() as folder:
        return bitlex.bench(**options, graphs=args.graph or _text_graphs(args, Path(folder)))


def _text_graphs(args: Args, folder: Path) -> Iterator[Path]:
    """Yields the model's for each runtime. A child exports it, so its memory is not counted."""
    model = Path(args.model or bitlex_assets.CLASSIFIER).absolute()
    table = [f"--pack={pack}" for pack in args.packs]
    if args.model and args.table and not bitlex.info(model).get("standalone"):
        table.append(f"--table={args.table}")
    for backend in bitlex.installed_backends()[1:]:
        graph = folder / f"text.{backend}"
        export = ["export", str(model), *table, "-o", str(graph)]
        child = subprocess.run(
            [sys.executable, "-P", "-m", "bitlex_cli", *export],
            capture_output=True,
            text=True,
            errors="replace",
        )
        if child.returncode:
            cause = child.stderr.strip().rpartition("\n")[2].removeprefix("bitlex: ")
            warn(f"left out the {backend} text graph: {cause}")
        else:
            yield graph


def _show_bench(result: Result) -> Iterator[str]:
    yield from columns(result["device"].items())
    yield ""
    memory = {name: count and size(count) for name, count in result["memory_bytes"].items()}
    timings = [
        (name, f"{times['median']:,.1f}", f"{times['p99']:,.1f}", memory.get(name, ""))
        for name, times in result["latency_us"].items()
    ]
    yield from columns([("latency, µs", "median", "p99", "own memory"), *timings])
    if not any(name.startswith("text graph") for name in memory):
        yield 'No text graph was timed. That needs --graph, or: pip install "bitlex[export]"'
    yield ""
    loads = ((f"load, {name}", ms and f"{ms:.1f} ms") for name, ms in result["load_ms"].items())
    sizes = ((name, count and size(count)) for name, count in result["bytes"].items())
    yield from columns([*loads, *sizes])
