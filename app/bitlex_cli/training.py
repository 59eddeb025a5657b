"""`build`, `pairs`, `train` and `retrofit`."""

from argparse import BooleanOptionalAction
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from bitlex_cli import classifiers, command, tables
from bitlex_cli.command import Commands, Parser, Result, add, at_least
from bitlex_cli.terminal import columns, size
from bitlex_train.settings import PRESETS, Training

_DICTIONARIES = "dictionaries, glossaries or pair files"
_SETTINGS = [setting for setting in fields(Training) if setting.name != "seed"]


def register(commands: Commands) -> None:
    build = add(commands, "build", "go from text to a table and a classifier", _show_build)
    _add_corpus_options(build)
    tables.add_code_options(build)
    build.add_argument("--labelled", metavar="FILE", help="labelled texts, for a classifier")
    classifiers.add_fit_options(build)
    command.add_output(build, "the folder for the vectors, table, models and report", "DIR")

    pairs = add(commands, "pairs", "find strong and weak pairs in dictionaries", _show)
    pairs.add_argument("dictionaries", nargs="+", metavar="DICTIONARY")
    pairs.add_argument("--neighbours", type=at_least(0), help="extend strong pairs with this many")
    _add_pair_options(pairs)
    command.add_output(pairs, "the folder for strong.txt and weak.txt", "DIR")

    train = add(commands, "train", "learn word vectors from a corpus", _show)
    _add_corpus_options(train)

    retrofit = add(commands, "retrofit", "move vectors towards a dictionary", _show)
    retrofit.add_argument("vectors", metavar="VECTORS")
    tables.add_dictionaries(retrofit, _DICTIONARIES, required=True)
    _add_stop_words(retrofit)
    retrofit.add_argument("--iterations", type=at_least(1), help="default: 10")
    for parser in (train, retrofit):
        command.add_output(parser, "word2vec binary (.bin) or text (.vec, .txt)")
    for parser in (build, pairs, train, retrofit):
        command.add_encoding(parser)


def _add_stop_words(parser: Parser) -> None:
    parser.add_argument("--stop-words", metavar="FILE", help="a list to replace the English one")


def _add_pair_options(parser: Parser) -> None:
    _add_stop_words(parser)
    parser.add_argument("--vectors", metavar="FILE", help="where --neighbours are looked up")


def _add_corpus_options(parser: Parser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="text, or a Wikipedia dump")
    tables.add_dictionaries(parser, _DICTIONARIES)
    _add_pair_options(parser)
    parser.add_argument("--resume", action="store_true", help="continue from the last whole epoch")
    command.add_training(parser)
    group = parser.add_argument_group("training settings")
    group.add_argument("--preset", choices=list(PRESETS), help="start from published settings")
    for setting in _SETTINGS:
        options: dict[str, Any] = {"type": type(setting.default), "metavar": "N"}
        if isinstance(setting.default, bool):
            options = {"action": BooleanOptionalAction}
        elif "choices" in setting.metadata:
            options = {"choices": setting.metadata["choices"]}
        meaning = f"{setting.metadata['help']} (default: {setting.default})"
        group.add_argument("--" + setting.name.replace("_", "-"), help=meaning, **options)


def _show(result: Result) -> Iterator[str]:
    rows = ((key.replace("_", " "), value) for key, value in result.items() if key != "settings")
    return columns(rows)


def _show_build(result: Result) -> Iterator[str]:
    yield from tables.show_table(result["table"])
    yield ""
    if "model" in result:
        yield from classifiers.show_model(result["model"])
        yield ""
    yield from columns((path, size(count)) for path, count in result["files"].items())
    if "onnx" in result:
        yield ""
        yield "The graphs take codes: they hold the network, which bitlex runs beside the table."
        yield f"For a graph of the whole model: bitlex export {result['model']['path']} -o OUT.onnx"
