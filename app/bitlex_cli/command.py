"""How a subcommand is declared, and the options that several share."""

import argparse
import inspect
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import bitlex
from bitlex.errors import BitlexError, warn
from bitlex_assets import LANGUAGES
from bitlex_export import pipeline

Args: TypeAlias = argparse.Namespace  # also holds `progress`
Result: TypeAlias = dict[str, Any]
Show: TypeAlias = Callable[[Any], Iterable[str]]  # makes the lines for one result

_NOT_OPTIONS = ("command", "json", "progress", "run", "show")


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        """argparse ends a list at the first flag, and would refuse `search F --json QUERY`."""
        parsed, rest = super().parse_known_args(args, namespace)
        lists = [a.dest for a in self._get_positional_actions() if a.nargs in ("*", "+")]
        if lists and not any(word.startswith("-") for word in rest):
            setattr(parsed, lists[0], [*getattr(parsed, lists[0]), *rest])
            return parsed, []
        return parsed, rest

    def error(self, message: str) -> NoReturn:
        raise BitlexError(f"{message} (see {self.prog} --help)")


if TYPE_CHECKING:  # this module loads no numpy, so that the app shows its first frame sooner
    from bitlex.atomic import StrPath
    from bitlex.stack import Stack

    Commands: TypeAlias = argparse._SubParsersAction[Parser]
else:
    Commands = argparse._SubParsersAction


def add(
    commands: Commands,
    name: str,
    summary: str,
    show: Show,
    run: Callable[[Args], Any] | None = None,
) -> Parser:
    """Adds a command. `run` returns what `--json` prints, or an iterator of such results.

    By default it is the pipeline's function of the same name. Any other imports the desktop
    packages itself, so that queries need numpy alone.
    """
    parser = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:])
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(run=run or _run_pipeline, show=show)
    return parser


def _run_pipeline(args: Args) -> Result:
    """Each option is the keyword of the same name."""
    function = getattr(pipeline, args.command)
    options = given(args, *(name for name in vars(args) if name not in _NOT_OPTIONS))
    if "progress" in inspect.signature(function).parameters:
        options["progress"] = args.progress
    return function(**options)


def add_table(parser: "argparse._ActionsContainer", default: str = "english-2") -> None:
    help = f"a .blx table, or a name such as english-1 (default: {default})"
    parser.add_argument("--table", metavar="FILE", help=help)
    parser.add_argument(
        "--pack",
        action="append",
        default=[],
        dest="packs",
        metavar="FILE",
        help="words to lay over the table; repeatable, and a later one wins",
    )
    parser.add_argument(
        "--language",
        action="extend",
        dest="packs",
        type=_language_packs,
        metavar="CODE",
        help=f"read this language too: {', '.join(LANGUAGES)}; repeatable",
    )


def _language_packs(codes: str) -> list[str]:
    from bitlex.locate import language_path

    return [str(path) for path in map(language_path, codes.split(",")) if path]


def advise_language(stack: "Stack", *texts: str) -> None:
    """Warns of a script that the table does not cover, and says what would read it."""
    for text in texts:
        if code := stack.reader.missing_language(text):
            warn(f"the table does not cover this text's script; --language {code} would read it")
        elif stack.reader.cannot_read(text):
            warn("the table does not cover this text's script; bitlex language can make a pack")


def table_of(args: Args) -> "bitlex.Table":
    return bitlex.load(args.table, packs=args.packs)


def table_for(path: "StrPath", args: Args) -> "bitlex.Table | None":
    """Returns the table for a saved classifier or index, or None if that is to find its own."""
    from bitlex.table import table_for

    return table_for(path, args.table, args.packs)


def add_offensive(parser: Parser) -> None:
    parser.add_argument(
        "--offensive",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="give slurs and obscenities too",
    )


def add_encoding(parser: Parser) -> None:
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="a text encoding, such as cp1251 (default: detected)",
    )


def add_output(parser: Parser, help: str, metavar: str = "FILE") -> None:
    parser.add_argument("-o", "--output", metavar=metavar, required=True, help=help)


def add_training(parser: Parser) -> None:
    parser.add_argument("--seed", type=at_least(0), default=1, help="seed of every random choice")
    parser.add_argument("--threads", type=at_least(1), help="default: one for each core")


def add_max_size(parser: Parser, help: str) -> None:
    parser.add_argument("--max-size", type=_byte_size, metavar="SIZE", help=help)


def add_credit(parser: Parser) -> None:
    parser.add_argument(
        "--licence", "--license", metavar="TEXT", help="the data's licence, kept in the file"
    )
    parser.add_argument("--credit", metavar="TEXT", help="who made the data, kept in the file")


def given(args: Args, *names: str) -> dict[str, Any]:
    """Returns the options that were set, so that each default stands in the library alone."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def at_least(low: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch(r"\d+", text) or int(text) < low:
            raise argparse.ArgumentTypeError(f"expected a whole number from {low}, found {text!r}")
        return int(text)

    return whole_number


def _byte_size(text: str) -> int:
    """Parses a size such as 500KB, 1.5MB or 2MiB."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmg])(i?))?b?", text.lower())
    if not match:
        raise argparse.ArgumentTypeError(f"expected a size such as 500KB or 2MB, found {text!r}")
    number, prefix, binary = match.groups()
    return int(float(number) * (1024 if binary else 1000) ** " kmg".index(prefix or " "))
