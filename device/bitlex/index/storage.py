"""The `index` part of a `.blx` file. docs/format.md lists its sections."""

from typing import Any

import numpy as np

from bitlex import blx
from bitlex.arrays import Array
from bitlex.errors import warn
from bitlex.index import dense, stored_ids
from bitlex.index.columns import Column, TextColumn
from bitlex.index.notes import Contents, Notes, title_hashes
from bitlex.index.store import Passages
from bitlex.index.terms import Terms
from bitlex.kernel import inverted
from bitlex.stack import Stack
from bitlex.strings import Strings

# Raise it when the same table would encode a text differently. A reader encodes the texts again
# unless the number is its own, so every release opens the files of every other.
_ENCODING = 2
_STRINGS = ("texts", "words", "spellings")
_PASSAGE_ARRAYS = ("sizes", "spans", "codes", "fine_codes", "norms", "lengths", "tokens")
_ARRAYS = (
    *(*_STRINGS, *(f"{name}.offsets" for name in _STRINGS)),
    *("word_hashes", "word_codes", "word_weights", "word_sources", *_PASSAGE_ARRAYS),
)
_LATER_ARRAYS = ("metadata", "metadata.offsets", "titles", *dense.ARRAYS)  # which files of 1.x lack


def sections(notes: Notes) -> blx.Sections:
    """Returns the sections of the live notes, with no trace of any other."""
    ids, texts, metadata, titles, next_id, terms, passages, coded = notes.contents()
    stack = notes.store.stack
    fields = {
        "notes": len(ids),
        "next_id": next_id,
        "table": stack.fingerprint,
        "about": stack.credit,
        "encoding": _ENCODING,
        "bits": stack.bits,
        "words": len(terms),
        "passages": len(passages.spans),
    }
    derived = {
        **terms.words.arrays("words"),
        **terms.spellings.arrays("spellings"),
        "word_hashes": terms.hashes.values,
        "word_codes": terms.codes.values,
        "word_weights": terms.weights.values,
        "word_sources": terms.sources.values,
        **dict(zip(_PASSAGE_ARRAYS, passages, strict=True)),
    }
    derived = {name: derived[name] for name in derived if name in _needed(stack)}
    derived |= {"titles": titles.values, **(metadata.arrays("metadata") if metadata.data else {})}
    if coded:
        fields["teacher"] = coded.teacher
        derived |= coded.arrays()
    return {
        "index": blx.Section(fields),
        **stored_ids.sections(ids.values.tolist()),
        **{f"index.{name}": blx.Section(a) for name, a in texts.arrays("texts").items()},
        **{f"index.{name}": blx.Section(a, required=False) for name, a in derived.items()},
    }


def part_of(file: blx.File) -> blx.Part:
    return file.part("index", (*_ARRAYS, *_LATER_ARRAYS, *stored_ids.ARRAYS))


def read(part: blx.Part, stack: Stack) -> Notes:
    """The texts are encoded again unless the file holds what this table and version would make."""
    ids, last = stored_ids.read(part)
    next_id = max(part.field("next_id", int), last + 1)
    texts = Strings.read(part, "texts", len(ids))
    metadata = Strings(np.empty(0, np.uint8), np.zeros(len(ids) + 1, np.uint32))
    if "metadata" in part:
        metadata = Strings.read(part, "metadata", len(ids))
    made_with = (part.field("table", str), part.fields.get("encoding"))
    whole = all(name in part for name in _needed(stack))
    if made_with != (stack.fingerprint, _ENCODING) or not whole:
        if "teacher_codes" in part:
            warn(
                f"{part.file.name}: its teacher's codes are left out, since they were made with "
                "another table or other packs; run bitlex index --teacher with these"
            )
        return Notes.empty(stack, next_id).plus(ids.values.tolist(), list(texts), list(metadata))
    terms = _read_terms(part, stack.bits // 8)
    passages = _read_passages(part, len(terms), stack)
    column = TextColumn.of(texts)
    columns = column, TextColumn.of(metadata), Column(_read_titles(part, column))
    coded = None
    if "teacher_codes" in part:
        coded = dense.Dense.read(part, stack.bits, passages.page_count, len(terms))
    return Notes.of(stack, Contents(ids, *columns, next_id, terms, passages, coded))


def describe(file: blx.File) -> dict[str, Any]:
    """Returns what `bitlex info` prints for an index. It needs no table and shows no text."""
    part = part_of(file)
    return {
        **{key: part.field(key, int) for key in ("notes", "passages", "words", "bits")},
        "table": part.field("table", str),
        **({"teacher": part.field("teacher", str)} if "teacher" in part.fields else {}),
        **{key: part.field("about", dict).get(key) for key in ("licence", "credit")},
    }


def _needed(stack: Stack) -> list[str]:
    return [name for name in _ARRAYS if stack.encoder.context or name != "fine_codes"]


def _read_titles(part: blx.Part, texts: TextColumn) -> Array:
    if "titles" in part:
        return part.array("titles", np.uint32, len(texts.strings), 2)
    titles = np.zeros((len(texts.strings), 2), np.uint32)
    rows = inverted.containing(texts.haystack, b"\n")  # a text of one line has no title
    titles[rows] = title_hashes(texts.select(rows).strings)
    return titles


def _read_terms(part: blx.Part, width: int) -> Terms:
    count = part.field("words", int)
    weights = part.array("word_weights", np.uint8, count)
    if not weights.all():
        raise part.file.damaged("a word's weight is zero")
    return Terms(
        TextColumn.of(Strings.read(part, "words", count)),
        TextColumn.of(Strings.read(part, "spellings", count)),
        Column(part.array("word_hashes", np.uint32, count, 2)),
        Column(part.array("word_codes", np.uint8, count, width)),
        Column(weights),
        Column(part.array("word_sources", np.uint8, count)),
    )


def _read_passages(part: blx.Part, terms: int, stack: Stack) -> Passages:
    """The kernels trust what is checked here."""
    count = part.field("passages", int)
    codes = part.array("codes", np.uint8, count, stack.bits // 8)
    stored = Passages(
        part.array("sizes", np.int32, part.field("notes", int)),
        part.array("spans", np.int32, count, 2),
        codes,
        part.array("fine_codes", np.uint8, *codes.shape) if stack.encoder.context else codes[:, :0],
        part.array("norms", np.float32, count),
        part.array("lengths", np.int32, count),
        part.array("tokens", np.int32, None),
    )
    if not (
        stored.sizes.min(initial=1) >= 1
        and stored.sizes.sum(dtype=np.int64) == count
        and (stored.lengths >= (stored.norms != 0)).all()
        and stored.lengths.sum(dtype=np.int64) == len(stored.term_ids)
        and stored.term_ids.min(initial=0) >= 0
        and stored.term_ids.max(initial=-1) == terms - 1
        and stored.spans.min(initial=0) >= 0
        and np.isfinite(stored.norms).all()
    ):
        raise part.file.damaged("its notes, passages and words do not fit together")
    return stored
