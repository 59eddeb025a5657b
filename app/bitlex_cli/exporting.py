"""The command `export`."""

from collections.abc import Iterator

from bitlex_cli import classifiers, command
from bitlex_cli.command import Commands, Result, add
from bitlex_cli.terminal import columns, size

_CALLS = {"same_label": "predict", "same_code": "encode", "same_first": "search's first hit"}


def register(commands: Commands) -> None:
    export = add(commands, "export", "write a model, index or table for another tool", _show_file)
    export.add_argument("file", metavar="FILE", help="a classifier, an index or a table")
    command.add_output(
        export, ".onnx or .tflite; for a table also .bin, .vec, .nlb, .npy or .faiss"
    )
    export.add_argument(
        "--input",
        choices=("text", "codes"),
        help="text (default): the whole model; codes: its network alone, which bitlex runs",
    )
    export.add_argument(
        "--max-bytes",
        type=command.at_least(1),
        metavar="N",
        help="the longest text, with a closing zero (default: fits 99%% of the training texts)",
    )
    command.add_max_size(export, "such as 1.5MB, for a graph that takes text; its table is pruned")
    export.add_argument(
        "-k", "--topn", type=command.at_least(1), help="how many hits an index gives (default: 10)"
    )
    command.add_table(export, "the one it was made with")
    export.add_argument(
        "--data",
        nargs="+",
        metavar="F",
        help="texts to check a graph on; labelled for a classifier, queries for an index",
    )
    classifiers.add_columns(export)
    command.add_encoding(export)


def _show_file(result: Result) -> Iterator[str]:
    yield from columns([(result["path"], size(result["size"]))])
    parity = result.get("parity")
    if parity and "words" in result:
        yield from _show_length(result)
        yield from _show_agreement(parity)
    elif parity:
        gap = parity["largest_difference"]
        yield f"It agrees with numpy on {parity['texts']:,} texts, to within {gap:.0e}."
        left = ", ".join(result["only_with_text"])
        yield "It takes codes: it holds the network, which bitlex runs beside the table."
        yield f"An app without bitlex needs --input text for this: {left}."


def _show_length(result: Result) -> Iterator[str]:
    length = f"{result['max_bytes'] - 1:,} bytes and {result['max_tokens']:,} tokens"
    yield f"It holds {result['words']:,} words, and reads up to {length} of a text."
    if texts := result["coverage_of"]:
        name = "training" if texts == "training" else "--data"
        yield f"That covers {result['coverage']:.0%} of the {name} texts."
    else:
        yield "How many of your texts fit is unknown: give --data to find out."
    yield "A longer text gets no answer; --max-bytes sets the length."


def _show_agreement(parity: Result) -> Iterator[str]:
    key = next(filter(parity.__contains__, _CALLS))
    too_long = f", of which {parity['truncated']:,} were too long" * bool(parity["truncated"])
    texts = f"{parity[key]:.2%} of {parity['texts']:,} texts"
    yield f"It agrees with {_CALLS[key]} on {texts}{too_long}."
    if "same_slots" in parity:
        yield f"It gives the slots of parse for {parity['same_slots']:.2%}, without their values."
    if "same_hits" in parity:
        yield f"It has {parity['same_hits']:.0%} of all the hits that search gives."
    if parity["synthetic"]:
        yield "Those were not real users' texts: give --data to measure it on yours."
