"""What a `.blx` file holds."""

from importlib import import_module
from typing import Any

from bitlex import blx
from bitlex.atomic import StrPath
from bitlex.kernel import hamming
from bitlex.locate import table_path
from bitlex.stack import Stack, space_of, table_part
from bitlex.text.language import name_of
from bitlex.text.layers import Layer

_DESCRIBED_BY = {  # each is imported only for a file of its kind
    "text index": "bitlex.index.storage",
    "classifier": "bitlex.classifier.model",
    "dictionary": "bitlex.dictionary.meanings",
    "request model": "bitlex.intents.requests",
}


def info(path: StrPath | None = None) -> dict[str, Any]:
    """Check the whole `.blx` file at `path`, or a bundled table by its name or by default.

    Returns:
        What `bitlex info --json` prints: the file's kind, sizes and credit, and the kernel in use.

    Raises:
        BitlexError: The file is missing or damaged, or needs a newer bitlex.
    """
    file = blx.File.open(table_path(path))
    file.verify()
    return {
        "path": file.name,
        "kind": file.kind,
        "size": file.size,
        "format": blx.VERSION,
        **_describe(file),
        "kernel": hamming.active(),
        "sections": {name: entry.size for name, entry in file.entries.items()},
    }


def _describe(file: blx.File) -> dict[str, Any]:
    if file.kind in _DESCRIBED_BY:
        return import_module(_DESCRIBED_BY[file.kind]).describe(file)
    return _pack(file) if file.kind == "pack" else _table(file)


def _table(file: blx.File) -> dict[str, Any]:
    stack = Stack(file)
    if base := stack.base and stack.base.part.file:
        base.verify()
    return {
        "words": stack.language.count,
        "bits": stack.bits,
        "extra_bits": 0 if stack.extra is None else 8 * stack.extra.shape[1],
        "dim": stack.codec.dim if stack.has_codec else None,
        "fingerprint": stack.fingerprint,
        "space": stack.space,
        "languages": [language.name for language in stack.languages if language.name],
        "encoder": "context layer" if stack.encoder.context else "weighted sum",
        "base": base and {"path": base.name, "size": base.size},
        **{key: stack.about.get(key) for key in ("method", "licence", "credit", "report")},
    }


def _pack(file: blx.File) -> dict[str, Any]:
    layer = Layer(part := table_part(file))
    return {
        "words": layer.count,
        "bits": layer.bits,
        "fingerprint": part.field("fingerprint", str),
        "space": space_of(part),
        "language": name_of(part),
        **{key: part.field("about", dict).get(key) for key in ("licence", "credit", "report")},
    }
