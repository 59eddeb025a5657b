"""Three ways to run one network: the built-in kernel, onnxruntime and a TFLite interpreter."""

import shlex
import zlib
from pathlib import Path

from bitlex.classifier.codes_graph import CodesGraph
from bitlex.classifier.runtimes import (
    PACKAGES,
    import_runtime,
    is_installed,
    java_classes,
)
from bitlex.classifier.text_graph import TextGraph, has_fingerprint, takes_text
from bitlex.errors import BitlexError, warn

BACKENDS = ("numpy", *PACKAGES)
_UNSEALED = b"00000000"


def installed_backends() -> list[str]:
    """Returns the values of `backend=` that can run here, "numpy" first."""
    return ["numpy", *filter(is_installed, PACKAGES)]


def blank_seal(fingerprint: str) -> str:
    """What a graph's metadata holds until `sealed` has filled in the checksum."""
    return f"bitlex:{fingerprint}:{_UNSEALED.decode()}"


def sealed(graph: bytes, fingerprint: str) -> bytes | None:
    """The graph with its own CRC-32 in its seal, or None if it has no seal of this model.

    A seal is found without parsing the graph, so no interpreter ever sees a damaged one.
    """
    mark = blank_seal(fingerprint).encode().removesuffix(_UNSEALED)
    head, found, tail = graph.partition(mark)
    tail = tail[len(_UNSEALED) :]
    checksum = b"%08x" % zlib.crc32(head + mark + _UNSEALED + tail)
    return head + mark + checksum + tail if found else None


def is_damaged(graph: bytes, fingerprint: str) -> bool:
    """Whether the graph has a seal of this model, and is not what was sealed."""
    return sealed(graph, fingerprint) not in (graph, None)


def open_graph(
    backend: str, model: Path, fingerprint: str, table: str | None = None
) -> CodesGraph | TextGraph | None:
    """The graph beside a model's file, if it was exported from the model with that fingerprint.

    A graph that takes text answers as the model does only if it holds the very `table`. For one
    that holds another, the result is None, with a warning.
    """
    if not java_classes(backend):
        import_runtime(backend)
    path = model.with_suffix(f".{backend}")
    advice = f"write it with: {shlex.join(['bitlex', 'export', str(model), '-o', str(path)])}"
    try:
        graph = path.read_bytes()
    except OSError as error:
        raise BitlexError(f"{path}: cannot read: {error.strerror}; {advice}") from error
    if is_damaged(graph, fingerprint):
        raise BitlexError(f"{path}: the file is damaged; {advice}")
    if takes_text(graph) and has_fingerprint(graph, fingerprint):  # those of 1.1.0 have no seal
        if table and not has_fingerprint(graph, table):
            warn(
                f"{path}: its table is pruned or has other packs, so numpy answers in its place; "
                f"to score the graph itself, run: {shlex.join(['bitlex', 'evaluate', str(path)])}"
            )
            return None
        try:
            return TextGraph(backend, graph, delegates=False)
        except BitlexError as error:
            raise BitlexError(f"{path}: {error}; {advice}") from error
    if not sealed(graph, fingerprint):
        raise BitlexError(f"{path}: it is not the graph of {model}; {advice}")
    return CodesGraph(backend, graph)
