"""`export`, `evaluate`, `info` and `bench`, which take any kind of file."""

from collections.abc import Iterator

import bitlex
from bitlex_app.cli import classifiers, command, tables
from bitlex_app.cli.command import Args, Commands, Result, add, at_least, given
from bitlex_app.cli.terminal import columns, size
from bitlex_export import pipeline

_DETAILS = ("semantic", "syntactic", "bitwise_rule", "stored_bits")


def register(commands: Commands) -> None:
    export = add(commands, "export", "write a model or table for another tool", _export, _show_file)
    export.add_argument("file", metavar="FILE")
    command.add_output(export, ".onnx or .tflite; for a table .bin, .vec, .nlb, .npy or .faiss")
    classifiers.add_model_table(export)
    export.add_argument("--data", nargs="+", metavar="F", help="labelled texts to check a graph on")
    classifiers.add_columns(export)

    evaluate = add(
        commands, "evaluate", "score vectors, a table or a model", _evaluate, _show_scores
    )
    evaluate.add_argument("file", nargs="?", metavar="FILE", help="default: the bundled table")
    evaluate.add_argument("data", nargs="*", metavar="DATA", help="test files, or folders of them")
    evaluate.add_argument("--guess", action="store_const", const=True, help="guess unknown words")
    classifiers.add_evaluate_options(evaluate)

    info = add(commands, "info", "tell what a .blx file holds, and the kernel", _info, _show_info)
    info.add_argument("file", nargs="?", metavar="FILE", help="default: the bundled table")

    bench = add(commands, "bench", "measure speed and memory on this device", _bench, _show_bench)
    command.add_table(bench)
    bench.add_argument("--model", metavar="FILE", help="a classifier (default: the starter one)")
    bench.add_argument("--texts", metavar="FILE", help="texts to time, one a line")
    bench.add_argument("--runs", type=at_least(1), help="timings of each operation (default: 500)")


def _export(args: Args) -> Result:
    return pipeline.export(
        args.file, args.output, **given(args, "table", "data", *classifiers.COLUMNS)
    )


def _evaluate(args: Args) -> Result:
    options = given(args, "guess", "progress", *classifiers.EVALUATE_OPTIONS)
    return pipeline.evaluate(args.file, args.data, **options)


def _info(args: Args) -> Result:
    return bitlex.info(args.file)


def _bench(args: Args) -> Result:
    return bitlex.bench(**given(args, "table", "model", "texts", "runs"))


def _show_file(result: Result) -> Iterator[str]:
    yield from columns([(result["path"], size(result["size"]))])
    if parity := result.get("parity"):
        gap = parity["largest_difference"]
        yield f"It agrees with numpy on {parity['texts']:,} texts, to within {gap:.0e}."


def _show_scores(result: Result) -> Iterator[str]:
    if "per_label" in result:
        return classifiers.show_scores(result)
    rows: list[tuple[object, ...]] = [("set", "score", "coverage")]
    for kind in ("similarity", "sentences", "analogies"):
        for name, scores in result[kind].items():
            rows.append((name, scores["score"], f"{scores['coverage']:.1%}"))
            rows += [
                (f"  {key.replace('_', ' ')}", scores[key]) for key in _DETAILS if key in scores
            ]
    if w11 := result["w11"]:
        rows.append(("W11", w11["score"], f"{w11['coverage']:.1%}"))
    return columns(rows)


def _show_info(result: Result) -> Iterator[str]:
    rows = []
    for key, value in result.items():
        if isinstance(value, list):
            value = f"{len(value):,}: {', '.join(map(str, value[:8]))}" + ", …" * (len(value) > 8)
        if value is not None and not isinstance(value, dict):
            rows.append((key.replace("_", " "), size(value) if key == "size" else value))
    yield from columns(rows)
    if result["kernel"] == "numpy":
        yield "This is the slower path: the C kernel is not in use."
    if report := result.get("report"):
        yield ""
        yield from tables.show_report(report)


def _show_bench(result: Result) -> Iterator[str]:
    yield from columns(result["device"].items())
    yield ""
    latency = result["latency_us"].items()
    timings = ((name, f"{own['median']:,.1f}", f"{own['p99']:,.1f}") for name, own in latency)
    yield from columns([("latency, µs", "median", "p99"), *timings])
    yield ""
    loads = ((f"load, {name}", ms and f"{ms:.1f} ms") for name, ms in result["load_ms"].items())
    sizes = ((name, count and size(count)) for name, count in result["bytes"].items())
    yield from columns([*loads, *sizes])
