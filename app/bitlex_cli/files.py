"""`evaluate` and `info`, which take any kind of file."""

from collections.abc import Iterator

import bitlex
from bitlex_cli import classifiers, command, languages, tables
from bitlex_cli.command import Args, Commands, Result, add
from bitlex_cli.terminal import columns, size

_LISTED = 8  # labels that `info` shows
_DETAILS = ("semantic", "syntactic", "bitwise_rule", "stored_bits")


def register(commands: Commands) -> None:
    evaluate = add(commands, "evaluate", "score vectors, a table, a model or a graph", _show_scores)
    evaluate.add_argument("file", nargs="?", metavar="FILE", help="default: the bundled table")
    evaluate.add_argument("data", nargs="*", metavar="DATA", help="test files, or folders of them")
    evaluate.add_argument("--guess", action="store_true", help="guess unknown words")
    classifiers.add_evaluate_options(evaluate)
    command.add_encoding(evaluate)

    info = add(commands, "info", "tell what a .blx file holds, and the kernel", _show_info, _info)
    info.add_argument("file", nargs="?", metavar="FILE", help="default: the bundled table")


def _info(args: Args) -> Result:
    return bitlex.info(args.file)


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
        if key == "slots":
            value = list(value) or None
        if isinstance(value, list):
            first = ", ".join(map(str, value[:_LISTED]))
            value = f"{len(value):,}: {first}" + ", …" * (len(value) > _LISTED)
        if value is not None and not isinstance(value, dict):
            rows.append((key.replace("_", " "), size(value) if key == "size" else value))
    if base := result.get("base"):
        rows.append(("laid over", f"{base['path']}, {size(base['size'])}"))
    yield from columns(rows)
    if result["kernel"] == "numpy":
        yield "This is the slower path: the C kernel is not in use."
    if report := result.get("report"):
        yield ""
        yield from (languages if result["kind"] == "pack" else tables).show_report(report)
