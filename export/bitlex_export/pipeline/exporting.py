"""`export`: a classifier, an index or a table as a graph, or a table in another tool's format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from bitlex import blx
from bitlex.atomic import StrPath, replacing
from bitlex.classifier.backends import checksummed
from bitlex.classifier.classifier import engine_of
from bitlex.classifier.codes_graph import CodesGraph
from bitlex.classifier.engine import Engine
from bitlex.classifier.model import Model
from bitlex.classifier.text_graph import TextGraph
from bitlex.errors import BitlexError, warn
from bitlex.index.text_index import TextIndex, notes_of
from bitlex.locate import table_path
from bitlex.stack import Stack
from bitlex.table import load, stack_of, table_for
from bitlex_export.graphs import layout, parity, pruning
from bitlex_export.graphs.builder.tensor import Graph
from bitlex_export.graphs.index import search, terms
from bitlex_export.graphs.lengths import MaxLength, TextLengths, default_length
from bitlex_export.pipeline.arguments import checked, flag
from bitlex_export.pipeline.classifiers import open_classifier
from bitlex_export.pipeline.graph_files import GRAPH_SUFFIXES
from bitlex_export.pipeline.preflight import Paths, check_output, listed
from bitlex_export.tables import foreign
from bitlex_export.tables.content import context_fits
from bitlex_export.tables.standalone import without_context
from bitlex_files.labelled.reader import read_labelled
from bitlex_files.opening import read_lines


@checked
def export(
    file: StrPath,
    output: StrPath,
    *,
    input: str = "text",
    max_bytes: int | None = None,
    max_size: int | None = None,
    topn: int | None = None,
    table: StrPath | None = None,
    packs: Paths = (),
    data: Paths = (),
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Writes the classifier, index or table in `file` for another tool, by the suffix of `output`.

    `.onnx` and `.tflite` are graphs. One takes `max_bytes` of UTF-8, by default enough for 99% of
    the training texts, and holds the whole model, with as many of the table's words as fit a file
    of `max_size` bytes. With the `input` "codes" it holds only a classifier's network, for bitlex
    to run beside the table. An index's graph gives `topn` hits, by default ten. `table` is a
    classifier's or an index's, if that is not beside it, and `packs` are laid over any kind. The
    other suffixes are for a table's words and codes.

    A graph is checked on the texts in `data`, which are labelled (see `text_column`,
    `label_column` and `encoding`) or, for the other kinds, one to a line. None enters the file.

    Returns the `path`, the `size` and a graph's `parity` with `file`. For text it adds `words`,
    `context`, `max_bytes`, `max_tokens`, and the `coverage` of the texts that `coverage_of` names;
    for an index also its `notes`; for codes, what is done `only_with_text`.
    Raises BitlexError for a bad file or option, or a graph that disagrees with bitlex, and then
    writes nothing.
    """
    if input not in ("codes", "text"):
        raise BitlexError(f"--input must be codes or text, found {input!r}")
    if input == "codes":
        _refuse("--input text", max_bytes=max_bytes, max_size=max_size)
    if not data:
        _refuse("--data", text_column=text_column, label_column=label_column, encoding=encoding)
    source = blx.File.open(table_path(file))
    if not (is_index := source.kind == "text index"):
        _refuse(f"an index, found a {source.kind}", topn=topn)
    if is_table := source.kind in ("table", "pack"):
        _refuse(f"a classifier, and {file} is a table", table=table)
    if is_table and Path(output).suffix.lower() not in GRAPH_SUFFIXES:
        path = check_output(output, [file, packs], *GRAPH_SUFFIXES, *foreign.WRITERS)
        graph_options = {"data": data or None, "max_bytes": max_bytes, "max_size": max_size}
        _refuse("an output that ends in .onnx or .tflite", **graph_options)
        foreign.WRITERS[path.suffix.lower()](stack_of(load(file, packs=packs)), path)
        return {"path": str(path), "size": path.stat().st_size}
    if (is_table or is_index) and input == "codes":
        raise BitlexError(f"{file}: --input codes needs a classifier, found a {source.kind}")

    path = check_output(output, [file, table, packs, data], *GRAPH_SUFFIXES)
    limit = None if max_bytes is None else MaxLength(max_bytes)
    engine = None if is_table or is_index else engine_of(open_classifier(file, table, packs))
    model = engine.model if engine else None
    texts: list[str] = []
    for name in listed(data):
        if model or text_column or label_column:
            columns, several = (text_column, label_column), model.multi_label if model else None
            reading: dict[str, Any] = {"encoding": encoding, "multi_label": several}
            texts += read_labelled(name, *columns, slots=False, **reading).texts
        else:
            texts += read_lines(name, encoding=encoding)
    if is_index:
        search.check_size(source)
        index = TextIndex.load(file, table_for(file, table, listed(packs)))
        graph, report = _search_graph(path, index, texts, limit, max_size, topn)
    elif engine and input == "codes":
        graph, report = _codes_graph(path, engine, texts)
    else:
        stack = engine.stack if engine else stack_of(load(file, packs=packs))
        graph, report = _text_graph(path, stack, model, texts, limit, max_size)
    with replacing(path) as draft:
        draft.write(graph)
    return {"path": str(path), "size": len(graph), **report}


def _codes_graph(path: Path, engine: Engine, texts: list[str]) -> tuple[bytes, dict[str, Any]]:
    backend, serialise = _format(path)
    draft = serialise(layout.codes_graph(engine.model))
    graph = checksummed(draft, engine.model.fingerprint) or draft
    running = CodesGraph(backend, graph)
    texts = texts or parity.synthetic_texts(engine.stack, engine.model)
    with _not_written(path):
        agreement = parity.check_codes_graph(running, engine, texts)
    left = ["splitting a text", "guessing at typos"]
    left += ["joining phrases"] * engine.stack.language.has_phrases
    left += ["reading words in their order"] * engine.model.context
    left += ["declining what was not asked for"] * bool(engine.model.actions)
    left += ["finding slots"] * bool(engine.model.slots)
    return graph, {"only_with_text": left, "parity": agreement}


def _text_graph(
    path: Path,
    stack: Stack,
    model: Model | None,
    texts: list[str],
    limit: MaxLength | None,
    max_size: int | None,
) -> tuple[bytes, dict[str, Any]]:
    backend, serialise = _format(path)
    lengths, measured = _lengths(stack, model, texts)
    length = limit or default_length(lengths, model)

    def write(table: Stack) -> bytes:
        draft = serialise(layout.text_graph(table, model, length))
        return (model and checksummed(draft, model.fingerprint)) or draft

    wants_context = model.context if model else bool(stack.encoder.context)
    inside, context = _with_context(stack, wants_context, max_size)
    tried = texts or parity.synthetic_texts(stack, model)
    with _not_written(path):
        if max_size is None:
            graph = write(inside)
        else:
            first = partial(pruning.feature_ranks, model=model)
            advice = "; fit a smaller model with --max-size or --no-actions" if model else ""
            inside, graph = pruning.within(max_size, inside, first, write, advice)
        running = cache(TextGraph(backend, graph, delegates=False))  # both passes ask the same
        parity.check_text_graph(running, inside, model, length, tried)
    agreement = parity.agreement(running, stack, model, length, tried) | {"synthetic": not texts}
    return graph, _report(inside, context, length, lengths, measured) | {"parity": agreement}


def _search_graph(
    path: Path,
    index: TextIndex,
    queries: list[str],
    limit: MaxLength | None,
    max_size: int | None,
    topn: int | None,
) -> tuple[bytes, dict[str, Any]]:
    (backend, serialise), store = _format(path), notes_of(index).store
    lengths, measured = _lengths(store.stack, None, queries)
    length = limit or default_length(lengths, None)

    def write(table: Stack) -> bytes:
        return serialise(layout.search_graph(table, searcher, length))

    with _not_written(path):
        searcher = search.Searcher(notes_of(index), topn)
        inside, context = _with_context(store.stack, searcher.uses_context, max_size)
        if max_size is None:
            graph = write(inside)
        else:
            inside, graph = pruning.within(max_size, inside, partial(terms.ranks, store), write)
        running = TextGraph(backend, graph, delegates=False)
    agreement = parity.search_agreement(running, index, queries or parity.synthetic_queries(index))
    report = _report(inside, context, length, lengths, measured) | {"notes": len(index)}
    return graph, report | {"parity": agreement | {"synthetic": not queries}}


def _with_context(stack: Stack, wanted: bool, max_size: int | None) -> tuple[Stack, bool]:
    """Returns the table for a graph, and whether the graph can have the context layer."""
    if wanted and max_size is not None and not context_fits(stack.encoder.context, max_size):
        warn("--max-size leaves no room for the context layer, so the graph ignores word order")
        return without_context(stack), False
    return stack, wanted


def _report(
    stack: Stack, context: bool, limit: MaxLength, lengths: TextLengths | None, measured: str | None
) -> dict[str, Any]:
    return {
        "words": stack.language.count,
        "context": context,
        "max_bytes": limit.bytes,
        "max_tokens": limit.tokens,
        "coverage": lengths and lengths.coverage(limit),
        "coverage_of": measured,
    }


def _lengths(
    stack: Stack, model: Model | None, data: list[str]
) -> tuple[TextLengths | None, str | None]:
    """Returns the lengths of the training texts, or else of the `data`, and which they are."""
    if model and (lengths := TextLengths.of_training(model, stack)):
        return lengths, "training"
    return (TextLengths.of(data, stack), "data") if data else (None, None)


def _format(path: Path) -> tuple[str, Callable[[Graph], bytes]]:
    """Returns a graph's back end and its writer, imported here since each has its own library."""
    backend = path.suffix.lower().removeprefix(".")
    return backend, import_module(f"bitlex_export.graphs.builder.{backend}_writer").serialise


@contextmanager
def _not_written(path: Path) -> Iterator[None]:
    try:
        yield
    except BitlexError as error:
        raise BitlexError(f"{path}: not written, because {error}") from error


def _refuse(missing: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise BitlexError(f"{flag(name)} needs {missing}")
