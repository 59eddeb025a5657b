"""`binarize`, `distill`, `extend`, `prune` and `plot`."""

from collections.abc import Iterator

from bitlex_cli import command
from bitlex_cli.command import Commands, Parser, Result, add, at_least
from bitlex_cli.terminal import columns, size
from bitlex_train.settings import METHODS


def register(commands: Commands) -> None:
    binarize = add(commands, "binarize", "turn float vectors into a table", show_table)
    binarize.add_argument("vectors", metavar="VECTORS", help="word2vec, fastText, GloVe or numpy")
    binarize.add_argument("--words", metavar="FILE", help="the word list of a .npy or .npz file")
    binarize.add_argument("--corpus", nargs="+", help="text to count the words' frequencies in")
    add_dictionaries(binarize, "glossaries, whose terms all go into the table")

    distill = add(commands, "distill", "learn a table from a sentence encoder", show_table)
    distill.add_argument("teacher", nargs="?", metavar="TEACHER", help="a hub id or a folder")
    distill.add_argument("--corpus", nargs="+", help="text whose sentences the table should match")
    distill.add_argument("--vectors", metavar="FILE", help="word vectors to start from")
    distill.add_argument("--sentences", type=at_least(1), help="most sentences to learn from")
    distill.add_argument("--cache", metavar="DIR", help="the folder for the teacher's outputs")
    layer = distill.add_argument_group("a context layer, which reads words in order")
    layer.add_argument("--context", action="store_true", help="train one for a table's own codes")
    command.add_table(layer)
    layer.add_argument("--epochs", type=at_least(1), help="passes over the sentences (default: 4)")
    layer.add_argument("--resume", action="store_true", help="continue a stopped run")
    for parser in (binarize, distill):
        add_code_options(parser)
        command.add_training(parser)

    extend = add(commands, "extend", "add a glossary's words to a table", show_table)
    extend.add_argument("glossaries", nargs="+", metavar="GLOSSARY")
    command.add_table(extend)
    extend.add_argument(
        "--as-pack", action="store_true", help="write a small pack for --pack, not a whole table"
    )

    prune = add(commands, "prune", "keep only some of a table's words", show_table)
    command.add_table(prune)
    prune.add_argument("--keep", metavar="FILE", help="a list of the words to keep, one a line")
    prune.add_argument("--corpus", nargs="+", help="text whose words are kept")
    command.add_max_size(prune, "such as 2MB")
    for parser in (binarize, distill, extend, prune):
        command.add_output(parser, "the new table, a .blx file")
        command.add_encoding(parser)

    plot = add(commands, "plot", "draw a word's bits, or quality against size", _show_path)
    plot.add_argument("word", nargs="?", help="draw its 50 nearest and 50 furthest words")
    command.add_table(plot)
    plot.add_argument("--sizes", nargs="+", metavar="TABLE", help="draw these tables' reports")
    command.add_output(plot, "a .png, .svg or .pdf file")


def add_code_options(parser: Parser) -> None:
    parser.add_argument("--bits", type=at_least(8), help="64, 128, 256 (default) or 512")
    methods = "; ".join(f"{name}: {meaning}" for name, meaning in METHODS.items())
    parser.add_argument("--method", choices=list(METHODS), help=f"{methods} (default: nlb)")
    parser.add_argument("--extra-bits", type=at_least(0), help="more bits, to rescore neighbours")
    parser.add_argument("--limit", type=at_least(1), metavar="N", help="keep the first N words")
    command.add_max_size(parser, "such as 2MB")
    command.add_credit(parser)


def add_dictionaries(parser: Parser, help: str, required: bool = False) -> None:
    parser.add_argument(
        "--dictionary",
        dest="dictionaries",
        metavar="D",
        nargs="+",
        action="extend",
        required=required,
        help=help,
    )


def show_table(result: Result) -> Iterator[str]:
    rows = [("table", result["path"]), ("words", result["words"]), ("bits", result["bits"])]
    rows += [(key, result[key]) for key in ("added", "replaced", "skipped") if key in result]
    yield from columns([*rows, ("size", size(result["size"]))])
    if layer := result.get("context"):
        yield ""
        yield f"The layer learnt from {layer['sentences']:,} sentences."
        yield (
            f"Among {layer['held_out']:,} others it finds {layer['recall']:.0%} of the teacher's "
            f"ten nearest, where the table found {layer['recall_before']:.0%}."
        )
    elif report := result.get("report"):
        yield ""
        yield from show_report(report)


def show_report(report: Result) -> Iterator[str]:
    rows: list[tuple[object, ...]] = [
        ("", "floats", "bits"),
        ("bytes a word", report["float_bytes"], report["code_bytes"]),
        ("recall@10", 1.0, report["recall"]),
    ]
    if "recall_rescored" in report:
        rows.append(("recall@10, rescored", 1.0, report["recall_rescored"]))
    rows.append(("cosine of reconstruction", 1.0, report["reconstruction"]))
    if w11 := report.get("w11"):
        rows.append((f"W11 ({w11['coverage']:.0%} of pairs)", w11["floats"], w11["bits"]))
    return columns(rows)


def _show_path(result: Result) -> Iterator[str]:
    return columns([[result["path"]]])
