"""What programs may rely on: Python names, commands, flags and JSON keys.

A release may add lines to surface.txt. It changes or removes one only where users gain, and with
the upgrade step in CHANGELOG.md.
"""

import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest

import bitlex
import bitlex_assets
from bitlex.locate import language_path
from bitlex_cli import parser
from bitlex_export import pipeline
from bitlex_train.settings import Binarizing, Training
from tests.needs import ROOT

PINNED = set((Path(__file__).parent / "surface.txt").read_text().splitlines())
RUNS = [
    "demo",
    "similar queen",
    "compare flihgt-xqzt plane",
    "analogy man king woman",
    "define bank",
    f"info {bitlex_assets.DICTIONARY}",
    "index notes.txt -o n.blx",
    "search n.blx pizzza xqzt",
    "search n.blx --duplicates",
    "fit rows.tsv --table table.blx -o m.blx",
    "classify pizza --model fitted.blx --explain",
    "parse pizza --model fitted.blx",
    "classify xqzt --model fitted.blx",
    "fit rows.tsv --multi-label --table table.blx -o several.blx",
    "evaluate several.blx rows.tsv",
    "info several.blx",
    "fit slots.tsv --table table.blx --max-size 20KB -o slots.blx",
    "parse pizza --model slots.blx",
    "evaluate slots.blx slots.tsv",
    "info slots.blx",
    "export slots.blx -o slots.onnx --data slots.tsv",
    "build corpus.txt --dim 8 --labelled rows.tsv -o out",
    "pairs glossary.csv -o pairs",
    "train corpus.txt --dim 8 -o v.bin",
    "retrofit vectors.bin --dictionary glossary.csv -o v.bin",
    "binarize vectors.bin --bits 64 --extra-bits 64 -o t.blx",
    "extend glossary.csv --table table.blx -o t.blx",
    "extend glossary.csv --table table.blx --as-pack -o pack.blx",
    "info pack.blx",
    f"info {language_path('hi')}",  # as `language` prints it
    "prune --table table.blx --keep keep.txt -o t.blx",
    "plot --sizes table.blx -o p.png",
    "export fitted.blx -o m.onnx --input codes",
    "export fitted.blx -o text.tflite",
    "export table.blx -o text.onnx",
    "index notes.txt --table table.blx -o small.blx",
    "export small.blx -o search.onnx",
    "evaluate table.blx data sentences.tsv questions.txt",
    "evaluate fitted.blx wrong.tsv",
    "evaluate text.tflite wrong.tsv",
    *(f"info {name}" for name in ("", "table.blx", "fitted.blx", "notes.blx")),
    "bench --runs 1 --graph text.tflite --graph text.onnx",
    "app --new project",
]
# Objects whose keys are the user's labels, files or sets.
OPEN = {
    "metadata",
    "per_label",
    "per_slot",
    "slots",
    "sections",
    "files",
    "queries",
    "similarity",
    "sentences",
    "analogies",
}
BUILD_STAGES = {"vectors": "train", "table": "binarize", "model": "fit", "onnx": "export"}


def pinned(kind):
    return {line for line in PINNED if line.startswith(f"{kind} ")}


def parameters(name, function):
    """One line each, so that a new one changes no other. A default's value binds too."""
    yield f"python {name}()"
    listed = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, p in enumerate(listed):
        position = f"{place}: " if p.kind == p.POSITIONAL_OR_KEYWORD else ""
        default = (
            "" if p.default is p.empty else f"={getattr(p.default, '__name__', repr(p.default))}"
        )
        if p.kind != p.VAR_KEYWORD:
            yield f"python {name}({position}{p.name}{default})"


def python_surface():
    for name in pipeline.__all__:
        yield from parameters(f"pipeline.{name}", getattr(pipeline, name))
    for settings in (Training, Binarizing):
        yield from (f"python setting {field.name}" for field in dataclasses.fields(settings))
    for name in bitlex.__all__:
        value = getattr(bitlex, name)
        if not inspect.isclass(value):
            yield from parameters(name, value)
            continue
        bases = [base.__name__ for base in value.__mro__[1:-1]]
        yield from (f"python {name} is {base}" for base in bases if base[0] != "_")
        if dataclasses.is_dataclass(value):
            yield from (f"python {name}.{field.name}" for field in dataclasses.fields(value))
        if name in ("HammingIndex", "TextIndex"):  # the others come from functions
            yield from parameters(name, value)
        for member, attribute in vars(value).items():
            if member in ("__len__", "__iter__", "__contains__", "__getitem__") or (
                isinstance(attribute, property | bool | tuple | None) and member[0] != "_"
            ):
                yield f"python {name}.{member}"
            elif member[0] != "_" and callable(getattr(value, member)):
                yield from parameters(f"{name}.{member}", getattr(value, member))


def command_surface():
    (commands,) = parser()._subparsers._group_actions
    for name, command in commands.choices.items():
        for place, action in enumerate(command._get_positional_actions()):
            yield f"command {name} {place}: {action.dest}{action.nargs or ''}"
        for action in command._get_optional_actions():
            for flag in set(action.option_strings) - {"-h", "--help", "--json"}:
                values = action.choices or [{0: "", "+": "VALUE..."}.get(action.nargs, "VALUE")]
                yield from (f"command {name} {flag} {value}".strip() for value in values)


def key_paths(value, path=()):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, (*path, "[]"))
    elif isinstance(value, dict):
        for key, item in value.items():
            longer = (*path, "*" if path and path[-1] in OPEN else key)
            yield longer
            yield from key_paths(item, longer)


def json_surface(run):
    Path("wrong.tsv").write_text("label\ttext\nfood\tbook a flight\ntravel\tfind a hotel\n")
    found = {
        (command.split()[0], *path)
        for command in RUNS
        for path in key_paths(json.loads(run(f"{command} --json").out))
    }
    stages = BUILD_STAGES | {"tflite": "export"}
    for name, *path in found:
        if name == "build" and path[0] in stages and path[1:]:  # pinned under its longer command
            assert (stages[path[0]], *path[1:]) in found
        else:
            yield f"json {name} {'.'.join(path)}"


def test_the_python_api_is_the_released_one():
    assert set(python_surface()) == pinned("python")


def public_callables():
    yield from (getattr(pipeline, name) for name in pipeline.__all__)
    for value in (getattr(bitlex, name) for name in bitlex.__all__):
        if not inspect.isclass(value):
            yield value
            continue
        members = (getattr(value, name) for name in vars(value) if name[0] != "_")
        yield from filter(inspect.isroutine, members)


@pytest.mark.parametrize("function", [*public_callables()], ids=lambda f: f.__qualname__)
def test_a_public_docstring_names_each_parameter(function):
    named = set(re.findall(r"\w+", inspect.getdoc(function)))
    assert set(inspect.signature(function).parameters) - {"self"} <= named


def test_the_commands_are_the_released_ones():
    assert set(command_surface()) == pinned("command")


def test_the_json_keys_are_the_released_ones(run):
    assert set(json_surface(run)) == pinned("json")


@pytest.mark.parametrize(
    ("kind", "page"), [("python", "api.md"), ("command", "commands.md"), ("json", "commands.md")]
)
def test_the_reference_names_all_of_it(kind, page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    lines = [line for line in pinned(kind) if not re.search(r" is |__|setting|^json demo", line)]
    paired = r"(?<=--)no-(?!ne|actions|slots)"
    lines = [re.sub(rf"=.*| VALUE.*|{paired}|(?<=^command)( \w+) \d: .*", r"\1", x) for x in lines]
    named = {word for line in lines for word in re.findall(r"[\w-]*[a-z]\w*", line[len(kind) :])}
    assert named - set(re.findall(r"[\w-]+", text)) == set()
