"""Questions about words and texts, answered from a table of codes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from os import PathLike
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from bitlex import blx
from bitlex.arguments import as_count, as_list, as_ordered, as_text, as_texts
from bitlex.arrays import Array, Codes, Floats
from bitlex.atomic import StrPath
from bitlex.codec import cut
from bitlex.errors import BitlexError, UnknownWordError, quoted
from bitlex.hamming import distances
from bitlex.kernel.text import JOINED
from bitlex.lexicon import Lexicon
from bitlex.locate import table_path
from bitlex.neighbours import Neighbours, Question, outlier
from bitlex.sharing import lazy
from bitlex.words import usage

Term: TypeAlias = "str | Codes"  # a word, or a code such as `guess` and `encode` return


@dataclass(frozen=True)
class Token:
    """What a table makes of one word of a text, or of one phrase."""

    text: str
    status: Literal["known", "guessed", "ignored"]
    weight: float  # 0 to 1
    method: str | None = None  # of a guess: "inflection", "spelling", "compound" or "n-grams"
    sources: tuple[str, ...] = ()  # the table's words that a guess rests on


def load(path: StrPath | None = None, *, packs: StrPath | Iterable[StrPath] = ()) -> "Table":
    """Open a table, memory-mapped.

    Args:
        path: Its file, or the name of a bundled one such as "english-1". The default is the newest
            English table.
        packs: Files of further words to lay over it. Of two codes for one word, the later counts.

    Returns:
        The table.

    Raises:
        BitlexError: A file is missing or damaged, is no table or no pack, or is of another space.
    """
    paths = [packs] if isinstance(packs, str | PathLike) else as_ordered("packs", packs)
    return Table(Lexicon(blx.File.open(table_path(path)), [*map(blx.File.open, paths)]))


class Table:
    """Words and their codes. Get one from `bitlex.load`. It pickles, and threads may share it."""

    def __init__(self, lexicon: Lexicon) -> None:
        if not isinstance(lexicon, Lexicon):
            raise BitlexError("a table is opened with bitlex.load(path)")
        self._lexicon = lexicon

    @property
    def bits(self) -> int:
        """The length of a code."""
        return self._lexicon.bits

    @property
    def words(self) -> Sequence[str]:
        """The words in row order: most frequent first, and then in the same way each pack's."""
        return self._lexicon.vocabulary.words

    @property
    def codes(self) -> Codes:
        """uint8[len, bits // 8], read-only. Those of a table in one file are memory-mapped."""
        return self._lexicon.codes

    @property
    def space(self) -> str:
        """Tables of one space give codes that can be compared, and take the same packs."""
        return self._lexicon.space

    def __len__(self) -> int:
        return self._lexicon.count

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._lexicon.row(word) is not None

    def __getitem__(self, word: str) -> Codes:
        return self._lexicon.code(self._row(word))

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._lexicon,)

    def __repr__(self) -> str:
        return f"<bitlex.Table of {len(self):,} words, {self.bits} bits>"

    def similarity(self, a: Term, b: Term) -> float:
        """Returns the share of bits on which `a` and `b` agree (Sokal-Michener), from 0 to 1.

        Each is a word or a code. Unrelated words score about 0.5.

        Raises:
            UnknownWordError: The table lacks a word.
        """
        return 1 - int(distances(self._code(a)[None], self._code(b))[0]) / self.bits

    def most_similar(
        self,
        positive: "Term | Iterable[Term]" = (),
        negative: "Term | Iterable[Term]" = (),
        topn: int = 10,
        *,
        forms: bool = True,
        offensive: bool = True,
    ) -> list[tuple[str, float]]:
        """Find a word's neighbours, or answer an analogy.

        Args:
            positive: A word or a code, or several, to be near to.
            negative: The same, to be far from.
            topn: The most words to give.
            forms: If false, leave out emoji, and mere forms of a word that is asked or listed.
            offensive: If false, leave out English slurs and obscenities.

        Returns:
            Words and their similarities, best first, without the words that were asked about.

        Raises:
            UnknownWordError: The table lacks a word.
            BitlexError: There is no word to start from, or `topn` is negative.
        """
        topn = as_count("topn", topn)
        like, unlike = _terms(positive), _terms(negative)
        if not like and not unlike:
            raise BitlexError("most_similar needs at least one word")
        like_rows, unlike_rows = (
            [self._row(term) for term in terms if isinstance(term, str)] for terms in (like, unlike)
        )
        codes = [self._code(term) for term in (*like, *unlike)]
        question = Question(codes[: len(like)], codes[len(like) :], like_rows, unlike_rows)
        return self._neighbours.of(question, topn, forms=forms, offensive=offensive)

    def doesnt_match(self, words: Iterable[str]) -> str:
        """Returns the one of `words` that is furthest from the others.

        Raises:
            UnknownWordError: The table lacks a word.
            BitlexError: There are fewer than two.
        """
        words = as_texts(words)
        if len(words) < 2:
            raise BitlexError(f"doesnt_match needs at least two words, found {len(words)}")
        return words[outlier(np.stack([self[word] for word in words]))]

    def complete(self, prefix: str, topn: int = 10, *, offensive: bool = True) -> list[str]:
        """Returns up to `topn` words that start with `prefix`, most frequent first.

        If `offensive` is false, English slurs and obscenities are left out.

        Raises:
            BitlexError: `topn` is negative.
        """
        rows = self._lexicon.vocabulary.starting_with(as_text(prefix).strip())
        words = map(self.words.__getitem__, rows[self._lexicon.ranks[rows].argsort()].data)
        allowed = words if offensive else filter(usage.inoffensive, words)
        return list(islice(allowed, min(as_count("topn", topn), len(rows))))

    def guess(self, word: str) -> Codes:
        """Returns the code of `word`, or else a code made from words that look like it.

        Raises:
            UnknownWordError: It is a number or gibberish.
        """
        lexicon = self._lexicon
        if (row := lexicon.row(word)) is not None:
            return lexicon.code(row)
        tokens = lexicon.tokenizer(word)
        if len(tokens) > 1:  # "wi-fi" is "wifi"
            tokens = lexicon.tokenizer("".join(tokens))
        if len(tokens) == 1:
            if (row := lexicon.vocabulary.keys.row(tokens[0].encode())) >= 0:
                return lexicon.code(row).copy()
            if (guessed := lexicon.guesser(tokens[0])) and guessed.weight:
                return guessed.code.copy()
        raise self._unknown(word)

    def reconstruct(self, word: Term) -> Floats:
        """Returns the float32 vector that the table's decoder makes of `word`, a word or a code.

        Raises:
            UnknownWordError: The table lacks the word.
            BitlexError: The table has no decoder.
        """
        return self._lexicon.codec.decode(self._code(word))

    def binarize(self, vectors: Any) -> Codes:
        """Returns codes for `vectors`, float[n, dim], or one code for float[dim].

        They must be in the space of the vectors that the table was made from.

        Raises:
            BitlexError: The table has no encoder, or a vector is zero, NaN or of another size.
        """
        codec = self._lexicon.codec
        try:
            vectors = np.asarray(vectors)
        except ValueError as error:
            raise BitlexError("expected vectors of one length, found several") from error
        if vectors.dtype.kind not in "fiu" or vectors.shape[-1:] != (codec.dim,):
            found = f"{vectors.dtype}{list(vectors.shape)}"
            raise BitlexError(f"expected vectors of {codec.dim} numbers, found {found}")
        if not np.isfinite(vectors).all():
            raise BitlexError("expected finite numbers, found NaN or infinity")
        if not vectors.any(axis=-1).all():
            raise BitlexError("a vector is all zeros, so it has no direction to encode")
        return codec.encode(vectors)

    @overload
    def encode(self, texts: str | Iterable[str], *, return_mask: Literal[False] = ...) -> Codes: ...
    @overload
    def encode(
        self, texts: str | Iterable[str], *, return_mask: Literal[True]
    ) -> tuple[Codes, Array]: ...
    def encode(
        self, texts: str | Iterable[str], *, return_mask: bool = False
    ) -> "Codes | tuple[Codes, Array]":
        """Give each text one code, in the same space as the words'.

        Args:
            texts: One text, or several.
            return_mask: Give zeros for a text with no usable word, in place of an error.

        Returns:
            uint8[texts, bits // 8], or one code for one text. With `return_mask`, a pair of that
            and a bool for each text that says whether it was usable.

        Raises:
            BitlexError: A text has no usable word, or is too long.
        """
        batch = [texts] if isinstance(texts, str) else as_texts(texts)
        parts: list[tuple[Codes, Any]] = [
            (cut(sums), sums.any(axis=1)) for sums in self._lexicon.vectors(batch)
        ]
        codes, usable = map(np.concatenate, zip(*parts, strict=True)) if parts[1:] else parts[0]
        if not return_mask and not usable.all():
            raise BitlexError(
                f"the table knows no word of {quoted(batch[usable.argmin()])}; "
                "pass return_mask=True to encode the other texts"
            )
        if isinstance(texts, str):
            codes, usable = codes[0], usable[0]
        return (codes, usable) if return_mask else codes

    def text_similarity(self, a: str, b: str) -> float | None:
        """Returns how alike the texts `a` and `b` are, from 0 to 1 as for `similarity`.

        It is None where one of them has no usable word.

        Raises:
            BitlexError: A text is too long.
        """
        sums = np.concatenate([*self._lexicon.vectors([a, b])], dtype=np.float64)
        products = sums @ sums.T
        lengths = np.sqrt(products[0, 0] * products[1, 1])
        return float(np.clip((1 + products[0, 1] / lengths) / 2, 0, 1)) if lengths else None

    def explain(self, text: str) -> list[Token]:
        """Returns a `Token` for each word or phrase of `text`: known, guessed or ignored.

        Raises:
            BitlexError: The text is too long.
        """
        bags, tokens = self._lexicon.read([text]), dict[str, Token]()

        def token(at: int, word: str) -> Token:
            weight = bags.weights.item(at) / 255
            if guessed := bags.guesses.get(at):
                return Token(word, "guessed", weight, guessed.method, guessed.sources)
            return Token(word, "known" if weight else "ignored", weight)

        words = compress(enumerate(self._lexicon.names(bags)), (bags.rows != JOINED).data)
        return [tokens.get(word) or tokens.setdefault(word, token(at, word)) for at, word in words]

    @lazy
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._lexicon)

    def _row(self, word: str) -> int:
        row = self._lexicon.row(word)
        if row is None:
            raise self._unknown(word)
        return row

    def _unknown(self, word: str) -> UnknownWordError:
        key = "".join(self._lexicon.tokenizer(word))
        return UnknownWordError(word, self._lexicon.guesser.suggestions(key))

    def _code(self, term: Term) -> Codes:
        if not isinstance(term, np.ndarray):
            return self[term]
        if term.dtype != np.uint8 or term.shape != (self.bits // 8,):
            found = f"{term.dtype}{list(term.shape)}"
            raise BitlexError(f"expected a word or a code, uint8[{self.bits // 8}], found {found}")
        return term


def lexicon_of(table: Table) -> Lexicon:
    """The inside of a table, for the rest of bitlex."""
    if not isinstance(table, Table):
        raise BitlexError(f"expected a table from bitlex.load(), found {type(table).__name__}")
    return table._lexicon


def _terms(terms: Any) -> "list[Term]":
    """None, one word, one code, or several of either."""
    if terms is None:
        return []
    if isinstance(terms, np.ndarray) and terms.ndim and terms.dtype.kind in "fiu":
        return list(np.atleast_2d(terms))
    return [terms] if isinstance(terms, str) else as_list("words", terms)
