"""Three ways to run one network: the built-in kernel, onnxruntime and a TFLite interpreter."""

import shlex
import zlib
from pathlib import Path

from bitlex.classifier.codes_graph import CodesGraph
from bitlex.classifier.runtimes import PACKAGES, find_runtime, is_installed
from bitlex.classifier.text_graph import TextGraph, has_fingerprint, takes_text
from bitlex.errors import BitlexError, warn

BACKENDS = ("numpy", *PACKAGES)
_BLANK = b"00000000"


def installed_backends() -> list[str]:
    """Returns the values of `backend=` that can run here, "numpy" first."""
    return ["numpy", *filter(is_installed, PACKAGES)]


def blank_checksum(fingerprint: str) -> str:
    """Returns the tag that a graph's metadata holds until `checksummed` fills it in."""
    return f"bitlex:{fingerprint}:{_BLANK.decode()}"


def checksummed(graph: bytes, fingerprint: str) -> bytes | None:
    """Returns the graph with its own CRC-32 in its tag, or None if it has no tag of this model.

    The tag is found without parsing the graph, so no interpreter ever sees a damaged one.
    """
    mark = blank_checksum(fingerprint).encode().removesuffix(_BLANK)
    head, found, tail = graph.partition(mark)
    tail = tail[len(_BLANK) :]
    checksum = b"%08x" % zlib.crc32(head + mark + _BLANK + tail)
    return head + mark + checksum + tail if found else None


def is_damaged(graph: bytes, fingerprint: str) -> bool:
    """Tells whether the graph has a checksum for this model, and does not match it."""
    return checksummed(graph, fingerprint) not in (graph, None)


def open_graph(
    backend: str, model: Path, fingerprint: str, table: str | None = None
) -> CodesGraph | TextGraph | None:
    """Opens the graph beside a model's file, if it was exported from the model of that fingerprint.

    A graph that takes text answers as the model does only if it holds the very `table`. For one
    that holds another, the result is None, with a warning.
    """
    find_runtime(backend)  # so that a missing one is reported before a missing file
    path = model.with_suffix(f".{backend}")
    advice = f"write it with: {shlex.join(['bitlex', 'export', str(model), '-o', str(path)])}"
    try:
        graph = path.read_bytes()
    except OSError as error:
        raise BitlexError(f"{path}: cannot read: {error.strerror}; {advice}") from error
    if is_damaged(graph, fingerprint):
        raise BitlexError(f"{path}: the file is damaged; {advice}")
    if takes_text(graph) and has_fingerprint(graph, fingerprint):  # 1.1.0's have no checksum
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
    if not checksummed(graph, fingerprint):
        raise BitlexError(f"{path}: it is not the graph of {model}; {advice}")
    return CodesGraph(backend, graph)
