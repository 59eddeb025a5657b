"""What a table and its packs hold, and how they turn text into bags of codes.

`Table`, `Classifier` and `TextIndex` all stand on this.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

import bitlex_assets
from bitlex import blx, codec
from bitlex.arguments import as_text
from bitlex.arrays import Codes, Ints
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted
from bitlex.kernel import text as kernel
from bitlex.locate import ENGLISH, bundled_table, find_file, table_path
from bitlex.network import Encoder, context
from bitlex.sharing import lazy
from bitlex.words import cues, guess, language, layers, scripts
from bitlex.words.bags import Bags, phrases
from bitlex.words.language import Language, name_of
from bitlex.words.layers import Layer
from bitlex.words.mixing import Mixer
from bitlex.words.tokenizer import fold, folded_bytes

_ARRAYS = (
    *("base", "pack", "ranges", "extra", "languages", "languages.ends"),
    *(*layers.ARRAYS, *language.ARRAYS, *codec.ARRAYS, *guess.ARRAYS, *context.ARRAYS),
)
_BATCH_BYTES = 1 << 16  # of text at a time, so that a batch's arrays stay in the cache
_ENGLISH_SPACE = "english-1"
_MOST_LANGUAGES = 64
_BY_SCRIPT = {"kana": "ja", "Han": "zh", "Cyrillic": "ru", "Arabic": "ar", "Devanagari": "hi"}


def table_part(file: blx.File) -> blx.Part:
    """Of a table or of a pack."""
    return file.part("table", _ARRAYS)


class Lexicon(Language):
    """It is the table's own language, and holds the others.

    Its rows are those of the table's base, if it is laid over one; its own; then its glossaries'.
    """

    def __init__(self, file: blx.File, packs: Sequence[blx.File] = ()) -> None:
        if file.kind == "pack":
            raise BitlexError(
                f"{file.name}: expected a table, found a pack; lay it over one with --pack, packs="
            )
        self.part = part = table_part(file)
        self.base: Lexicon | None = _base_of(part) if "base" in part else None
        self.packs = tuple(packs)
        self.about: dict[str, Any] = part.field("about", dict)  # licence, credit, how it was made
        self.space = space_of(part)
        own, below = Layer(part), self.base.layers if self.base else []
        self.bits = own.bits
        if any(layer.bits != own.bits for layer in below):
            raise file.damaged(f"expected {below[0].bits} bits as in its base, found {own.bits}")
        inside, laid = ([*map(self._pack, files)] for files in (_packs_inside(part), packs))
        glossaries = [pack for pack in laid if not name_of(pack.part)]
        stack = reduce(layers.stacked, glossaries, [*below, own])
        super().__init__(ENGLISH if self.space == _ENGLISH_SPACE else "", stack, part, part)
        self._has_glossaries = bool(glossaries)
        self.has_phrases |= any(pack.has_phrases for pack in glossaries)

        named = {name: pack for pack in (*inside, *laid) if (name := name_of(pack.part))}
        if len(named) > _MOST_LANGUAGES:
            raise BitlexError(f"a table takes {_MOST_LANGUAGES} languages, found {len(named)}")
        self.others = [
            Language(name, reduce(layers.stacked, glossaries, [pack])[:1], pack.part, part)
            for name, pack in named.items()
        ]
        spoken = [pack for pack in laid if pack in named.values()]
        self._parts = [layer.part for layer in (own, *glossaries, *spoken)]
        self.fingerprint = "+".join(map(_fingerprint, self._parts))
        self._cues: dict[str, cues.Cues] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A bundled table is pickled by its name. Any other goes whole, as its file may change."""
        file = self.part.file
        if file.path and file.path.parent == bitlex_assets.FOLDER:
            return _bundled, (file.path.name, self.packs)
        return Lexicon, (file, self.packs)

    def __deepcopy__(self, memo: object) -> "Lexicon":
        return self  # it never changes

    @property
    def paths(self) -> list[Path | None]:
        """Of the files that it was read from."""
        return [*(self.base.paths if self.base else ()), *(part.file.path for part in self._parts)]

    @property
    def credit(self) -> dict[str, Any]:
        """What every file made from this table carries, for its languages too."""
        abouts = [self.about, *(other.part.field("about", dict) for other in self.others)]
        said = {key: [a[key] for a in abouts if key in a] for key in ("licence", "credit")}
        return {key: _each_once(values) for key, values in said.items() if values}

    @property
    def languages(self) -> list[Language]:
        """Its own first."""
        return [self, *self.others]

    @lazy
    def mixer(self) -> Mixer:
        return Mixer(self.languages)

    @lazy
    def all_scripts(self) -> frozenset[str]:
        """Those that some language covers. Latin always counts, as no table has it by chance."""
        return frozenset({scripts.LATIN}.union(*(each.scripts for each in self.languages)))

    @lazy
    def encoder(self) -> Encoder:
        return Encoder(self.bits, self.context)

    @lazy
    def context(self) -> context.ContextLayer | None:
        return context.ContextLayer.read(self.part, self.bits) if "context" in self.part else None

    @property
    def extra(self) -> "Codes | None":
        if "extra" not in self.part or self._has_glossaries:
            return None
        return self.part.array("extra", np.uint8, self.count, None)

    @property
    def has_codec(self) -> bool:
        return "encoder" in self.layers[0].part

    @lazy
    def codec(self) -> codec.Codec:
        return codec.Codec.read(self.layers[0].part, self.bits)

    @lazy
    def negation(self) -> list[cues.Patterns]:
        """What the table and each glossary bring, if anything."""
        parts = (part for part in self._parts if "language" not in part)
        return list(filter(None, map(cues.read_patterns, parts)))

    def cues(self, built_in: str) -> cues.Cues:
        """Those of a named set, and its own."""
        if built_in not in self._cues:
            others = (cues.read_patterns(other.part) for other in self.others)
            patterns = cues.merged([cues.BUILT_IN[built_in], *self.negation, *others])
            self._cues[built_in] = cues.Cues(patterns, self.tokenizer)
        return self._cues[built_in]

    def serving(self, fingerprint: str) -> "Lexicon | None":
        """Itself, or else its packs over its base: whichever starts with the named stack.

        Languages may come in any order.
        """
        spoken = {_fingerprint(other.part) for other in self.others}
        wanted = "+".join(part for part in fingerprint.split("+") if part not in spoken)
        if f"{self.fingerprint}+".startswith(f"{wanted}+"):
            return self
        if not (base := self.base):
            return None
        return (Lexicon(base.part.file, self.packs) if self.packs else base).serving(fingerprint)

    def with_languages_of(self, other: "Lexicon") -> "Lexicon":
        return Lexicon(self.part.file, [*self.packs, *(each.part.file for each in other.others)])

    @property
    def is_bundled(self) -> bool:
        """Whether its own language is a bundled table's, with no glossary."""
        return _fingerprint(self.part) in bitlex_assets.TABLE_NAMES and not self._has_glossaries

    def word(self, word: str, rather_not: Language | None = None) -> tuple[Language, int] | None:
        """The language and the row of a word as someone typed it, with no text around it.

        A language's pack keeps few forms of a rarer word, so any other gets the row of one.
        """
        if not self.others:
            return None if (row := self.row(word)) is None else (self, row)
        if (found := self.mixer.word(word, rather_not)) or len(self.tokenizer(word)) != 1:
            return found
        bags = self.read([word])
        number = 0 if bags.languages is None else bags.languages.item(0)
        if number and (guessed := bags.guesses.get(0)) and guessed.method == "inflection":
            return self.languages[number], guessed.rows[0]
        return None

    def cannot_read(self, text: str) -> bool:
        """Whether it has letters, and all of them are of scripts that no language covers."""
        if text.isascii() or not (used := scripts.used_in(fold(text))):
            return False
        return scripts.LATIN not in used and used.isdisjoint(self.all_scripts)

    def read(self, texts: Iterable[str]) -> Bags:
        """Tokenise, look up, and guess at what is missing."""
        return self.read_folded([folded_bytes(text) for text in texts])

    def read_batches(self, texts: Iterable[str]) -> Iterator[Bags]:
        """`read` for any number of texts, in bounded memory. It yields at least once."""
        batch: list[bytes] = []
        size = 0
        for text in texts:
            if size > _BATCH_BYTES:
                yield self.read_folded(batch)
                batch, size = [], 0
            batch.append(folded_bytes(text))
            size += len(batch[-1]) + 16
        yield self.read_folded(batch)

    def vectors(self, texts: Iterable[str]) -> Iterator[Ints]:
        """The encoder's int32[texts, bits], a batch at a time. Zeros where it `cannot_read`."""
        batches = self.read_batches("" if self.cannot_read(as_text(t)) else t for t in texts)
        # A generator would hold on to one batch while it reads the next.
        return map(self.encoder.vectors, map(attrgetter("words"), batches))

    def names(self, bags: Bags) -> Iterator[str]:
        """Each token's text, or else that of the phrase which it is in."""
        joined: dict[int, str] = {}
        for first, end in phrases(bags.rows):
            name = kernel.phrase_key(bags.text[bags.spans[first, 0] : bags.spans[end - 1, 1]])
            joined |= dict.fromkeys(range(first, end), name.decode())
        return map(joined.get, range(len(bags.rows)), bags.iter_tokens())

    def read_folded(self, texts: list[bytes]) -> Bags:
        text = b"\n".join(texts)
        spans = self.tokenizer.spans(text)
        bounds = spans[:, 0].searchsorted([0, *accumulate(len(part) + 1 for part in texts)])
        if self.others:
            return self.mixer.bags(text, spans, bounds)
        rows = self.rows(text, spans)
        codes = self.codes.take(rows, axis=0, mode="clip")
        bags = Bags(text, spans, rows, codes, self.weights.take(rows, mode="clip"), bounds, {})
        return bags.guessed(lambda _, token: self.guesser(token))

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


def missing_language(lexicon: Lexicon, text: str) -> str | None:
    """The bundled language that would read a script of the text which the stack does not cover."""
    lacking = scripts.used_in(fold(text)) - lexicon.all_scripts
    return next((code for script, code in _BY_SCRIPT.items() if script in lacking), None)


def space_of(part: blx.Part) -> str:
    """A table that names no space defines its own."""
    if "space" in part.fields:
        return part.field("space", str)
    fingerprint = _fingerprint(part)
    return bitlex_assets.TABLE_NAMES.get(fingerprint, fingerprint)


def find_table(file: blx.File, fingerprint: str, mmap: bool = False) -> Lexicon | None:
    """The stack with this fingerprint: in the file, in files beside it, or bundled."""
    if "table" in file.entries:
        return Lexicon(file)
    found = [find_file(file.path, part, mmap) for part in fingerprint.split("+")]
    files = list(filter(None, found))
    return Lexicon(files[0], files[1:]) if files == found else None


def completed(path: Path, table: StrPath | None, packs: Sequence[StrPath]) -> Lexicon:
    """The stack that a saved index or classifier was made with, and these further packs.

    `table` takes the place of its own. A pack of its own that is gone, or that does not fit
    `table`, is left out, so the caller has to compare fingerprints.
    """
    made_with = (blx.peek(path, "model") or blx.peek(path, "index")).get("table", "")
    first, *rest = str(made_with).split("+")
    source = table or (path if blx.peek(path, "table") else None)
    found = None if source else find_file(path, first)
    lexicon = Lexicon(found or blx.File.open(table_path(source)))
    given = {_fingerprint(table_part(file)): file for file in map(blx.File.open, packs)}
    own = filter(None, (given.pop(name, None) or find_file(path, name) for name in rest))
    fitting = [file for file in own if space_of(table_part(file)) == lexicon.space]
    return Lexicon(lexicon.part.file, [*fitting, *given.values()])


def _base_of(part: blx.Part) -> Lexicon:
    fingerprint = blx.Part(part.file, "table.base", ()).field("fingerprint", str)
    if not (path := bundled_table(fingerprint)):
        raise BitlexError(
            f"{part.file.name}: it is laid over the table {quoted(fingerprint)}, which this "
            "version of bitlex does not have; upgrade bitlex"
        )
    return Lexicon(blx.File.open(path))


def _packs_inside(part: blx.Part) -> list[blx.File]:
    """A table that was cut down from a stack holds its languages' files, each a whole one."""
    if "languages" not in part:
        return []
    data, ends = (
        part.array("languages", np.uint8, None),
        part.array("languages.ends", np.uint32, None),
    )
    spans = pairwise([0, *ends[: _MOST_LANGUAGES + 1].tolist()])
    return [
        part.file.inner(data[start + -start % blx.ALIGNMENT : end].data) for start, end in spans
    ]


def _fingerprint(part: blx.Part) -> str:
    return part.field("fingerprint", str)


def _each_once(values: list[Any]) -> Any:
    """Credits or licences as one, whose parts have semicolons between them."""
    parts = (part for value in values if value for part in str(value).split("; "))
    return "; ".join(dict.fromkeys(parts)) if values[1:] else values[0]


def _bundled(name: str, packs: Sequence[blx.File] = ()) -> Lexicon:
    return Lexicon(blx.File.open(bitlex_assets.FOLDER / name), packs)
