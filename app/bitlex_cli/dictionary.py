"""The command `define`."""

import shutil
import textwrap
from collections.abc import Iterator

import bitlex
from bitlex.errors import printable, quoted
from bitlex.table import stack_of
from bitlex_cli import command
from bitlex_cli.command import Args, Commands, Result, add, at_least

_WORDS = 10  # for a description


def register(commands: Commands) -> None:
    summary = "list a word's senses, or find the word for a description"
    define = add(commands, "define", summary, _show, _define)
    define.add_argument("word", nargs="*", metavar="WORD", help="a word or a phrase")
    define.add_argument("--context", metavar="TEXT", help="put first the sense that fits this text")
    define.add_argument("--describe", nargs="+", metavar="TEXT", help="find the word for this")
    define.add_argument(
        "-k", "-n", "--topn", type=at_least(0), help=f"default: every sense, or {_WORDS} words"
    )
    command.add_offensive(define)
    command.add_table(define)


def _define(args: Args) -> Result:
    if bool(args.word) == bool(args.describe) or (args.describe and args.context):
        raise bitlex.BitlexError("expected either a word, with any --context, or --describe")
    if args.describe and args.offensive:
        raise bitlex.BitlexError("--offensive is for a word's senses; --describe gives no slurs")
    words = bitlex.Dictionary.load(table=(table := command.table_of(args)))
    text = " ".join(args.describe or args.word)
    command.advise_language(stack_of(table), text)
    if args.describe:
        senses = words.search(text, _WORDS if args.topn is None else args.topn)
    elif not (senses := words.senses(text, args.context, offensive=args.offensive)):
        advice = "; --describe finds the word for a description" if " " in text.strip() else ""
        if spellings := words.suggest(text, 3):
            advice = f"; did you mean {', '.join(spellings)}?"
        raise bitlex.BitlexError(f"{quoted(text)} is not in the dictionary{advice}")
    return {"results": [sense._asdict() | vars(sense) for sense in senses[: args.topn]]}


def _show(result: Result) -> Iterator[str]:
    heads = [f"{each['word']} ({each['part_of_speech']})" for each in result["results"]]
    indent = max(map(len, heads), default=0) + 2
    width = max(shutil.get_terminal_size((100, 0)).columns - indent, 30)
    for head, sense in zip(heads, result["results"], strict=True):
        for at, line in enumerate(_lines(sense, width)):
            yield printable(f"{'' if at else head:{indent}}{line}")
    yield from [] if heads else ["No word fits."]


def _lines(sense: Result, width: int) -> Iterator[str]:
    labels = dict.fromkeys([*sense["labels"], *["offensive"] * sense["offensive"]])
    marked = f"[{', '.join(labels)}] " if labels else ""
    yield from textwrap.wrap(marked + sense["definition"], width)
    if sense["example"]:
        yield from textwrap.wrap(f'  "{sense["example"]}"', width, subsequent_indent="  ")
    if sense["opposites"]:
        yield f"  opposite: {', '.join(sense['opposites'])}"
