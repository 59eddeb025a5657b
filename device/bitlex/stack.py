"""Which files make up a table, in what order, and the fingerprints that name them.

A stack is a table, the bundled base that it may be laid over, glossary packs and language packs.
`Table`, `TextIndex`, `Dictionary` and `Classifier` each stand on one.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import methodcaller
from pathlib import Path
from typing import Any

import numpy as np

import bitlex_assets
from bitlex import blx, codec
from bitlex.arguments import as_text
from bitlex.arrays import Codes, Ints
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted
from bitlex.locate import ENGLISH, bundled_table, find_file, table_path
from bitlex.network import Encoder, context
from bitlex.sharing import lazy
from bitlex.text import language, layers, oov
from bitlex.text.language import Language, name_of
from bitlex.text.layers import Layer
from bitlex.text.reader import Reader
from bitlex.text.tokenise import Tokenizer

_ARRAYS = (
    *("base", "pack", "ranges", "extra", "languages", "languages.ends"),
    *(*layers.ARRAYS, *language.ARRAYS, *codec.ARRAYS, *oov.ARRAYS, *context.ARRAYS),
)
_ENGLISH_SPACE = "english-1"
_MOST_LANGUAGES = 64


class Stack:
    """It never changes.

    Attributes:
        language: The table's own. Its rows are the base's, the table's, then the glossaries'.
        languages: That one first, and then each language pack's.
        parts: Of the table, its glossaries and its language packs, as the fingerprint lists them.
    """

    def __init__(self, file: blx.File, packs: Sequence[blx.File] = ()) -> None:
        if file.kind == "pack":
            raise BitlexError(
                f"{file.name}: expected a table, found a pack; lay it over one with --pack, packs="
            )
        self.part = part = table_part(file)
        self.base: Stack | None = _base_of(part) if "base" in part else None
        self.packs = tuple(packs)
        self.about: dict[str, Any] = part.field("about", dict)  # licence, credit, how it was made
        self.space = space_of(part)
        own, below = Layer(part), self.base.language.layers if self.base else []
        self.bits = own.bits
        if any(layer.bits != own.bits for layer in below):
            raise file.damaged(f"expected {below[0].bits} bits as in its base, found {own.bits}")

        embedded, given = ([*map(self._pack, files)] for files in (_embedded_packs(part), packs))
        glossaries = [pack for pack in given if not name_of(pack.part)]
        self._has_glossaries = bool(glossaries)
        name = ENGLISH if self.space == _ENGLISH_SPACE else ""
        self.language: Language = Language(
            name, reduce(layers.stacked, glossaries, [*below, own]), part, part
        )
        self.language.has_phrases |= any(pack.has_phrases for pack in glossaries)

        by_code = {code: pack for pack in (*embedded, *given) if (code := name_of(pack.part))}
        if len(by_code) > _MOST_LANGUAGES:
            raise BitlexError(f"a table takes {_MOST_LANGUAGES} languages, found {len(by_code)}")
        self.others = [
            Language(code, reduce(layers.stacked, glossaries, [pack])[:1], pack.part, part)
            for code, pack in by_code.items()
        ]
        self.languages = [self.language, *self.others]
        language_packs = [pack for pack in given if pack in by_code.values()]
        self.parts = [layer.part for layer in (own, *glossaries, *language_packs)]
        self.fingerprint = "+".join(map(_fingerprint, self.parts))

    def __reduce__(self) -> tuple[Any, ...]:
        """A bundled table is pickled by its name. Any other goes whole, as its file may change."""
        file = self.part.file
        if file.path and file.path.parent == bitlex_assets.FOLDER:
            return _bundled, (file.path.name, self.packs)
        return Stack, (file, self.packs)

    def __deepcopy__(self, memo: object) -> "Stack":
        return self

    @property
    def paths(self) -> list[Path | None]:
        """The files that it was read from."""
        return [*(self.base.paths if self.base else ()), *(part.file.path for part in self.parts)]

    @property
    def credit(self) -> dict[str, Any]:
        """The licence and credit that every file made from it carries, its languages' included."""
        abouts = [self.about, *(other.part.field("about", dict) for other in self.others)]
        values = {key: [a[key] for a in abouts if key in a] for key in ("licence", "credit")}
        return {key: _each_once(some) for key, some in values.items() if some}

    @property
    def is_bundled(self) -> bool:
        """Whether its own language is a bundled table's, with no glossary."""
        return _fingerprint(self.part) in bitlex_assets.TABLE_NAMES and not self._has_glossaries

    @property
    def tokenizer(self) -> Tokenizer:
        return self.language.tokenizer

    @lazy
    def reader(self) -> Reader:
        return Reader(self.languages)

    @lazy
    def encoder(self) -> Encoder:
        layer = context.ContextLayer.read(self.part, self.bits) if "context" in self.part else None
        return Encoder(self.bits, layer)

    @property
    def extra(self) -> "Codes | None":
        """More bits for each word of its own language, which rerank the nearest candidates."""
        if "extra" not in self.part or self._has_glossaries:
            return None
        return self.part.array("extra", np.uint8, self.language.count, None)

    @property
    def has_codec(self) -> bool:
        return "encoder" in self.language.layers[0].part

    @lazy
    def codec(self) -> codec.Codec:
        return codec.Codec.read(self.language.layers[0].part, self.bits)

    def vector(self, text: str) -> Ints:
        """Returns int32[1, bits]. A text in a script that no language covers gets zeros."""
        reader = self.reader
        return reader.read("" if reader.cannot_read(as_text(text)) else text).vectors(self.encoder)

    def vectors(self, texts: Iterable[str]) -> Iterator[Ints]:
        """Yields the `vector` of each of any number of texts, a batch at a time."""
        readable = ("" if self.reader.cannot_read(as_text(text)) else text for text in texts)
        # A generator would hold on to one batch while it reads the next.
        return map(methodcaller("vectors", self.encoder), self.reader.read_batches(readable))

    def serving(self, fingerprint: str) -> "Stack | None":
        """Returns itself, or else its packs over its base: whichever starts with the named stack.

        Languages may come in any order.
        """
        packs = {_fingerprint(other.part) for other in self.others}
        rest = "+".join(part for part in fingerprint.split("+") if part not in packs)
        if f"{self.fingerprint}+".startswith(f"{rest}+"):
            return self
        if not (base := self.base):
            return None
        return (Stack(base.part.file, self.packs) if self.packs else base).serving(fingerprint)

    def with_languages_of(self, other: "Stack") -> "Stack":
        return Stack(self.part.file, [*self.packs, *(each.part.file for each in other.others)])

    def _pack(self, file: blx.File) -> Layer:
        pack = Layer(table_part(file))
        if file.kind != "pack":
            advice = "; bitlex extend --as-pack makes one"
            raise BitlexError(f"{file.name}: expected a pack, found a {file.kind}{advice}")
        if (space := space_of(pack.part)) != self.space or pack.bits != self.bits:
            raise BitlexError(
                f"{file.name}: its codes are in the space {quoted(space)}, and those of "
                f"{self.part.file.name} in {quoted(self.space)}; make the pack again for this table"
            )
        return pack


def table_part(file: blx.File) -> blx.Part:
    """Returns the part that holds the words, in a table's file or a pack's."""
    return file.part("table", _ARRAYS)


def space_of(part: blx.Part) -> str:
    """Returns the name of a table's code space. A table that names none defines its own."""
    if "space" in part.fields:
        return part.field("space", str)
    fingerprint = _fingerprint(part)
    return bitlex_assets.TABLE_NAMES.get(fingerprint, fingerprint)


def find_stack(file: blx.File, fingerprint: str, mmap: bool = False) -> Stack | None:
    """Returns the stack with this fingerprint: in the file, in files beside it, or bundled."""
    if "table" in file.entries:
        return Stack(file)
    found = [find_file(file.path, part, mmap) for part in fingerprint.split("+")]
    files = list(filter(None, found))
    return Stack(files[0], files[1:]) if files == found else None


def nearest_stack(path: Path, table: StrPath | None = None, packs: Sequence[StrPath] = ()) -> Stack:
    """Returns the stack that a saved index or classifier was made with, plus these packs.

    `table` takes the place of its own. A pack of its own that is gone, or that does not fit
    `table`, is left out, so the caller has to compare fingerprints.
    """
    made_with = (blx.peek(path, "model") or blx.peek(path, "index")).get("table", "")
    first, *rest = str(made_with).split("+")
    source = table or (path if blx.peek(path, "table") else None)
    found = None if source else find_file(path, first)
    stack = Stack(found or blx.File.open(table_path(source)))
    given = {_fingerprint(table_part(file)): file for file in map(blx.File.open, packs)}
    own = filter(None, (given.pop(name, None) or find_file(path, name) for name in rest))
    fitting = [file for file in own if space_of(table_part(file)) == stack.space]
    return Stack(stack.part.file, [*fitting, *given.values()])


def _base_of(part: blx.Part) -> Stack:
    fingerprint = blx.Part(part.file, "table.base", ()).field("fingerprint", str)
    if not (path := bundled_table(fingerprint)):
        raise BitlexError(
            f"{part.file.name}: it is laid over the table {quoted(fingerprint)}, which this "
            "version of bitlex does not have; upgrade bitlex"
        )
    return Stack(blx.File.open(path))


def _embedded_packs(part: blx.Part) -> list[blx.File]:
    """Returns the language packs that a pruned table holds, each a whole file."""
    if "languages" not in part:
        return []
    data = part.array("languages", np.uint8, None)
    ends = part.array("languages.ends", np.uint32, None)
    spans = pairwise([0, *ends[: _MOST_LANGUAGES + 1].tolist()])
    return [
        part.file.inner(data[start + -start % blx.ALIGNMENT : end].data) for start, end in spans
    ]


def _fingerprint(part: blx.Part) -> str:
    return part.field("fingerprint", str)


def _each_once(values: list[Any]) -> Any:
    """Joins credits or licences, whose parts have semicolons between them."""
    parts = (part for value in values if value for part in str(value).split("; "))
    return "; ".join(dict.fromkeys(parts)) if values[1:] else values[0]


def _bundled(name: str, packs: Sequence[blx.File] = ()) -> Stack:
    return Stack(blx.File.open(bitlex_assets.FOLDER / name), packs)
