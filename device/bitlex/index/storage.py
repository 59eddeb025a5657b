"""The `index` part of a `.blx` file. docs/format.md lists its sections."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bitlex import blx
from bitlex.index.store import Encoded
from bitlex.lexicon import Lexicon
from bitlex.strings import Strings

Id: TypeAlias = int | str

# Raise it when the same table would encode a text differently. Older files are encoded again.
_ENCODING = 1
_NUMBERS = Encoded._fields[1:]
_ARRAYS = ("ids", "texts", "texts.offsets", "words", "words.offsets", *_NUMBERS)


class Notes(NamedTuple):
    """What a file holds that cannot be made again."""

    ids: list[Id]
    texts: list[str]
    next_id: int


def sections(notes: Notes, encoded: Encoded, lexicon: Lexicon) -> blx.Sections:
    fields = {
        "notes": len(notes.ids),
        "next_id": notes.next_id,
        "table": lexicon.fingerprint,
        "about": lexicon.credit,
        "encoding": _ENCODING,
        "bits": lexicon.bits,
        "words": len(encoded.words),
        "passages": len(encoded.spans),
    }
    words = Strings.pack(encoded.words)
    derived = {"words": words.data, "words.offsets": words.offsets}
    derived |= {name: getattr(encoded, name) for name in _NUMBERS}
    return {
        "index": blx.Section(fields),
        "index.ids": blx.Section({"ids": notes.ids}),
        **Strings.pack(notes.texts).sections("index.texts"),
        **{f"index.{name}": blx.Section(array, required=False) for name, array in derived.items()},
    }


def part_of(file: blx.File) -> blx.Part:
    return file.part("index", _ARRAYS)


def read_notes(part: blx.Part) -> Notes:
    count, listed = part.field("notes", int), part.file.content("index.ids")
    ids = listed.get("ids") if isinstance(listed, dict) else None
    if (
        not isinstance(ids, list)
        or not set(map(type, ids)) <= {int, str}
        or not count == len(ids) == len(set(ids))
    ):
        raise part.file.damaged(f"expected {count:,} distinct ids")
    last = max((id for id in ids if isinstance(id, int)), default=-1)
    next_id = max(part.field("next_id", int), last + 1)
    return Notes(ids, list(Strings.read(part, "texts", count)), next_id)


def read_encoded(part: blx.Part, lexicon: Lexicon) -> Encoded | None:
    """None unless the file holds what this table and this version would make of its texts."""
    made_with = (part.field("table", str), part.fields.get("encoding"))
    if made_with != (lexicon.fingerprint, _ENCODING) or not all(name in part for name in _ARRAYS):
        return None
    words, passages, width = (
        part.field("words", int),
        part.field("passages", int),
        lexicon.bits // 8,
    )
    encoded = Encoded(
        list(Strings.read(part, "words", words)),
        part.array("word_codes", np.uint8, words, width),
        part.array("word_weights", np.uint8, words),
        part.array("sizes", np.int32, part.field("notes", int)),
        part.array("spans", np.int32, passages, 2),
        part.array("codes", np.uint8, passages, width),
        part.array("norms", np.float32, passages),
        part.array("lengths", np.int32, passages),
        part.array("tokens", np.int32, None),
    )
    if not (
        encoded.sizes.min(initial=1) >= 1
        and encoded.sizes.sum(dtype=np.int64) == passages
        and (encoded.lengths >= (encoded.norms != 0)).all()
        and encoded.lengths.sum(dtype=np.int64) == len(encoded.tokens)
        and encoded.tokens.min(initial=0) >= 0
        and encoded.tokens.max(initial=-1) == words - 1
        and np.isfinite(encoded.norms).all()
    ):
        raise part.file.damaged("its notes, passages and words do not fit together")
    return encoded


def describe(file: blx.File) -> dict[str, Any]:
    """What `bitlex info` prints for an index. It needs no table and shows no text."""
    part = part_of(file)
    return {
        "notes": part.field("notes", int),
        "passages": part.field("passages", int),
        "words": part.field("words", int),
        "bits": part.field("bits", int),
        "table": part.field("table", str),
        **{key: part.field("about", dict).get(key) for key in ("licence", "credit")},
    }
