"""`similar`, `compare` and `analogy`."""

from argparse import BooleanOptionalAction
from collections.abc import Iterator
from dataclasses import asdict

import bitlex
from bitlex.errors import quoted, warn
from bitlex.locate import language_code, language_path
from bitlex.table import stack_of
from bitlex_assets import LANGUAGES
from bitlex_cli import command
from bitlex_cli.command import Args, Commands, Result, add, at_least, given
from bitlex_cli.terminal import columns


def register(commands: Commands) -> None:
    similar = add(commands, "similar", "list the words nearest to a word", _show_words, _similar)
    similar.add_argument("word")
    similar.add_argument("--guess", action="store_true", help="guess at a word the table lacks")
    similar.add_argument(
        "--in", dest="language", metavar="CODE", help="list this language's words: translations"
    )

    compare = add(commands, "compare", "score two words or texts, 0 to 1", _show_score, _compare)
    compare.add_argument("a")
    compare.add_argument("b")

    analogy = add(commands, "analogy", "solve: A is to B as C is to what?", _show_words, _analogy)
    for name in "abc":
        analogy.add_argument(name)
    analogy.add_argument(
        "--rule",
        choices=("sum", "bitwise"),
        default="sum",
        help="B - A + C on the bits as ±1 (default), or the thesis's (B AND NOT A) OR C",
    )
    for parser in (similar, analogy):
        parser.add_argument("-n", "--topn", type=at_least(0), default=10, help="how many words")
        command.add_offensive(parser)
    similar.add_argument(
        "--forms",
        action=BooleanOptionalAction,
        help="list inflections and look-alikes too (default)",
    )
    for parser in (similar, compare, analogy):
        command.add_table(parser)


def _similar(args: Args) -> Result:
    if args.language and language_code(args.language) in LANGUAGES:
        args.packs = [language_path(args.language), *args.packs]
    table = _table_for(args, args.word)
    term = args.word
    if args.guess and term not in table:
        term = table.guess(args.word)
        _explained(table, args.word)
    return _words(table.most_similar(term, **given(args, "topn", "forms", "offensive", "language")))


def _analogy(args: Args) -> Result:
    table = _table_for(args, args.a, args.b, args.c)
    if args.rule == "sum":
        return _words(
            table.most_similar([args.b, args.c], [args.a], args.topn, offensive=args.offensive)
        )
    a, b, c = asked = [table[word] for word in (args.a, args.b, args.c)]
    found = table.most_similar(b & ~a | c, topn=args.topn + len(asked), offensive=args.offensive)
    others = [hit for hit in found if not any((table[hit[0]] == code).all() for code in asked)]
    return _words(others[: args.topn])


def _compare(args: Args) -> Result:
    texts = (args.a, args.b)
    table = _table_for(args, *texts)
    if all(text in table for text in texts):
        return {"similarity": table.similarity(*texts), "guessed": [], "ignored": []}
    for text in texts:
        if not any(token.weight for token in table.explain(text)):
            raise bitlex.UnknownWordError(text)
    tokens = [token for text in texts for token in _explained(table, text)]
    return {
        "similarity": table.text_similarity(*texts),
        "guessed": [asdict(token) for token in tokens if token.status == "guessed"],
        "ignored": [token.text for token in tokens if token.status == "ignored"],
    }


def _table_for(args: Args, *texts: str) -> bitlex.Table:
    command.advise_language(stack_of(table := command.table_of(args)), *texts)
    return table


def _explained(table: bitlex.Table, text: str) -> list[bitlex.Token]:
    """Returns a text's tokens, with a warning for each that is not simply known."""
    tokens = table.explain(text)
    for token in tokens:
        if token.status == "guessed":
            warn_of_guess(token)
        elif token.status == "ignored":
            warn(f"ignored {quoted(token.text)}, which is not in the table")
    return tokens


def warn_of_guess(token: bitlex.Token) -> None:
    basis = " + ".join(map(quoted, token.sources)) or "its letters"
    warn(f"guessed {quoted(token.text)} from {basis}")


def _words(found: list[tuple[str, float]]) -> Result:
    return {"results": [{"word": word, "similarity": score} for word, score in found]}


def _show_words(result: Result) -> Iterator[str]:
    return columns((row["word"], row["similarity"]) for row in result["results"])


def _show_score(result: Result) -> Iterator[str]:
    return columns([[result["similarity"]]])
