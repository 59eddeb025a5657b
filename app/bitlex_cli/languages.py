"""The command `language`."""

from collections.abc import Iterator

from bitlex_cli import command
from bitlex_cli.command import Commands, Result, add
from bitlex_cli.terminal import columns, size


def register(commands: Commands) -> None:
    language = add(commands, "language", "make a pack for another language", _show)
    language.add_argument("code", metavar="CODE", help="the language's code, such as it or nl")
    command.add_output(language, "the pack, a .blx file for --pack")
    for name, meaning in (
        ("--parallel", "English and its translation, in two columns"),
        ("--corpus", "text in the language, for words that wordfreq's list lacks"),
    ):
        language.add_argument(name, nargs="+", action="extend", metavar="FILE", help=meaning)
    language.add_argument("--teacher", help="a multilingual sentence encoder's hub id or folder")
    language.add_argument("--cache", metavar="DIR", help="the folder for the teacher's outputs")
    command.add_max_size(language, "such as 1MB (default: 2MB)")
    command.add_credit(language)
    command.add_training(language)
    command.add_encoding(language)


def _show(result: Result) -> Iterator[str]:
    report = result["report"]
    rows = [("pack", result["path"]), *((key, result[key]) for key in ("language", "words"))]
    rows += [("translations", report["translations"]), ("size", size(result["size"]))]
    yield from columns(rows)
    yield ""
    yield from show_report(report)


def show_report(report: Result) -> Iterator[str]:
    kind = "synthetic runs of words" if report["made_up"] else "held-out sentences"
    yield (
        f"Among {report['held_out']:,} {kind} it finds {report['recall']:.0%} of the teacher's ten "
        f"nearest, where English alone found {report['recall_before']:.0%}."
    )
    if report["found"] is None:
        yield "With --parallel it does better, and is judged on real translations."
    else:
        yield (
            f"{report['found']:.0%} of them find their English sentence first; "
            f"with the teacher, {report['found_by_teacher']:.0%}."
        )
