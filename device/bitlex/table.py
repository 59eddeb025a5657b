"""Questions about words and texts, answered from a table of codes."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain, compress
from os import PathLike
from typing import Any, Literal, NoReturn, TypeAlias, overload

import numpy as np

from bitlex import blx
from bitlex.arguments import as_count, as_list, as_ordered, as_path, as_text, as_texts
from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.atomic import StrPath
from bitlex.codec import binarize, unit
from bitlex.errors import BitlexError, UnknownWordError, quoted
from bitlex.hamming import distances
from bitlex.locate import language_code, language_path, table_path
from bitlex.neighbours import Neighbours, Seeds, outlier
from bitlex.sharing import lazy
from bitlex.stack import Stack, nearest_stack
from bitlex.text import phrases, usage
from bitlex.text.language import Language
from bitlex.text.listing import Listing
from bitlex.text.tokens import JOINED
from bitlex.translation import Word

Term: TypeAlias = "str | Codes"  # a word, or a code such as `guess` and `encode` return


@dataclass(frozen=True)
class Token:
    """What a table makes of one word of a text, or of one phrase."""

    text: str
    status: Literal["known", "guessed", "ignored"]
    weight: float  # 0 to 1
    method: str | None = None  # of a guess: "inflection", "spelling", "compound" or "n-grams"
    sources: tuple[str, ...] = ()  # the words that a guess rests on, unless a typo led to a slur


def load(
    path: StrPath | None = None,
    *,
    packs: StrPath | Iterable[StrPath] = (),
    languages: str | Iterable[str] = (),
    mmap: bool = False,
) -> "Table":
    """Open a table.

    Args:
        path: Its file, or the name of a bundled one such as "english-1". The default is
            "english-2".
        packs: Files of further words to lay over it. Of two codes for one word, the later counts.
            A language's pack replaces no code.
        languages: Codes of bundled languages to add, such as "es" or "zh".
        mmap: Map your own files, as bundled ones always are, in place of reading them. Nothing may
            then write into them, or the system kills the program.

    Returns:
        The table.

    Raises:
        BitlexError: A file is missing or damaged, is no table or no pack, or is of another space;
            or no such language is bundled.
    """
    codes = [languages] if isinstance(languages, str) else as_texts(languages)
    paths = [
        *filter(None, map(language_path, sorted(codes) if isinstance(languages, Set) else codes)),
        *([packs] if isinstance(packs, str | PathLike) else as_ordered("packs", packs)),
    ]
    table, *files = (blx.File.open(each, mmap=mmap) for each in (table_path(path), *paths))
    return Table(Stack(table, files))


def table_for(path: StrPath, table: StrPath | None, packs: Sequence[StrPath]) -> "Table | None":
    """Returns the `table=` for a saved index or classifier, given a command's --table and --pack.

    The packs add to those that it was made with. It is None where neither flag was given.
    """
    return Table(nearest_stack(as_path(path).absolute(), table, packs)) if table or packs else None


class Table:
    """Words and their codes. Get one from `bitlex.load`. It pickles, and threads may share it."""

    def __init__(self, stack: Stack) -> None:
        if not isinstance(stack, Stack):
            raise BitlexError("a table is opened with bitlex.load(path)")
        self._stack = stack

    @property
    def bits(self) -> int:
        """The length of a code."""
        return self._stack.bits

    @property
    def words(self) -> Sequence[str]:
        """The words in row order: most frequent first, and then in the same way each pack's.

        A word that several languages have is listed once.
        """
        return self._listing.words

    @property
    def codes(self) -> Codes:
        """uint8[len, bits // 8], read-only."""
        return self._listing.codes

    @property
    def languages(self) -> list[str]:
        """The codes of its languages, such as ["en", "es"]. A table of your own names none."""
        return [language.name for language in self._stack.languages if language.name]

    @property
    def space(self) -> str:
        """Tables of one space give codes that can be compared, and take the same packs."""
        return self._stack.space

    def __len__(self) -> int:
        return self._listing.count

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._listing.find(word) is not None

    def __getitem__(self, word: str) -> Codes:
        language, row = self._listing.find(word) or self._raise_unknown(word)
        return language.code(row)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._stack,)

    def __repr__(self) -> str:
        return f"<bitlex.Table of {len(self):,} words, {self.bits} bits>"

    def similarity(self, a: Term, b: Term) -> float:
        """Returns the share of bits on which `a` and `b` agree (Sokal-Michener), from 0 to 1.

        Each is a word or a code. Unrelated words score about 0.5. A word that several languages
        have is read as a text of that one word would be.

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
        offensive: bool = False,
        language: str | None = None,
    ) -> list[tuple[str, float]]:
        """Find a word's neighbours, or answer an analogy.

        Args:
            positive: A word or a code, or several, to be near to.
            negative: The same, to be far from.
            topn: The most words to give.
            forms: If false, leave out emoji, mere forms of a word that is asked or listed, and
                English words that are near only by their first letters.
            offensive: If true, also give slurs and obscenities.
            language: That of the answers, which are then translations. The default is the first
                word's.

        Returns:
            Words and their similarities, best first, without the words that were asked about. One
            word's best translation is the usual one, which need not be the most similar.

        Raises:
            UnknownWordError: The table lacks a word.
            BitlexError: There is no word to start from, `topn` is negative, or the table has no
                such language.
        """
        topn = as_count("topn", topn)
        like, unlike = _terms(positive), _terms(negative)
        if not like and not unlike:
            raise BitlexError("most_similar needs at least one word")
        named = None if language is None else self._language(language)
        found = {term: self._word(term, named) for term in like + unlike if isinstance(term, str)}
        words = [[found[t] for t in terms if isinstance(t, str)] for terms in (like, unlike)]
        among = named or next((own for own, _ in chain(*words)), self._stack.language)
        like_rows, unlike_rows = ([row for own, row in some if own is among] for some in words)
        codes = [found[t].code if isinstance(t, str) else self._code(t) for t in like + unlike]
        foreign = next((word for word in words[0] if word.language is not among), None)
        seeds = Seeds(codes[: len(like)], codes[len(like) :], like_rows, unlike_rows, foreign)
        return self._neighbours[among].of(seeds, topn, forms=forms, offensive=offensive)

    def doesnt_match(self, words: Iterable[str]) -> str:
        """Returns the one of `words` that is furthest from the others.

        Raises:
            UnknownWordError: The table lacks a word.
            BitlexError: There are fewer than two.
        """
        words = as_texts(words)
        if len(words) < 2:
            raise BitlexError(f"doesnt_match needs at least two words, found {len(words)}")
        return words[outlier(np.stack([*map(self._code, words)]))]

    def complete(self, prefix: str, topn: int = 10, *, offensive: bool = False) -> list[str]:
        """Returns up to `topn` words that start with `prefix`, most frequent first.

        Slurs and obscenities are left out, unless `offensive` is true.

        Raises:
            BitlexError: `topn` is negative.
        """
        return self._listing.completions(as_text(prefix).strip(), as_count("topn", topn), offensive)

    def guess(self, word: str) -> Codes:
        """Returns the code of `word`, or else a code made from words that look like it.

        Raises:
            UnknownWordError: It is a number or gibberish.
        """
        if word in self:
            return self[word]
        tokens = self._stack.reader.read("".join(self._stack.tokenizer(word)))  # "wi-fi" is "wifi"
        if tokens.count != 1 or not tokens.weights[0]:
            self._raise_unknown(word)
        return tokens.codes[0].copy()

    def reconstruct(self, word: Term) -> Floats:
        """Returns the float32 vector that the table's decoder makes of `word`, a word or a code.

        Raises:
            UnknownWordError: The table lacks the word.
            BitlexError: The table has no decoder.
        """
        return self._stack.codec.decode(self._code(word))

    def binarize(self, vectors: Any) -> Codes:
        """Returns codes for `vectors`, float[n, dim], or one code for float[dim].

        They must be in the space of the vectors that the table was made from.

        Raises:
            BitlexError: The table has no encoder, or a vector is zero, NaN or of another size.
        """
        codec = self._stack.codec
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
    ) -> "Codes | tuple[Codes, Any]":
        """Give each text one code, in the same space as the words'. No release changes these bits.

        A code's bytes are packed bits, not numbers. To train a model on texts, use `embed`.

        Args:
            texts: One text, or several.
            return_mask: Give zeros for a text with no usable word, in place of an error.

        Returns:
            uint8[texts, bits // 8], or one code for one text. With `return_mask`, a pair of that
            and a bool for each text that says whether it was usable.

        Raises:
            BitlexError: A text has no usable word, or is too long.
        """
        return self._from_vectors(texts, binarize, return_mask)

    @overload
    def embed(self, texts: str | Iterable[str], *, return_mask: Literal[False] = ...) -> Floats: ...
    @overload
    def embed(
        self, texts: str | Iterable[str], *, return_mask: Literal[True]
    ) -> tuple[Floats, Array]: ...
    def embed(
        self, texts: str | Iterable[str], *, return_mask: bool = False
    ) -> "Floats | tuple[Floats, Any]":
        """Give each text the vector that `encode` binarizes, for a learner or a vector database.

        Args:
            texts: One text, or several.
            return_mask: Give zeros for a text with no usable word, in place of an error.

        Returns:
            float32[texts, bits] with rows of length one, or one row for one text. With
            `return_mask`, a pair of that and a bool for each text that says whether it was usable.

        Raises:
            BitlexError: A text has no usable word, or is too long.
        """
        return self._from_vectors(texts, unit, return_mask)

    def text_similarity(self, a: str, b: str) -> float | None:
        """Returns how alike the texts `a` and `b` are, from 0 to 1 as for `similarity`.

        It is None where one of them has no usable word.

        Raises:
            BitlexError: A text is too long.
        """
        vectors = np.concatenate([*map(self._stack.vector, (a, b))], dtype=np.float64)
        products = vectors @ vectors.T
        lengths = np.sqrt(products[0, 0] * products[1, 1])
        return float(np.clip((1 + products[0, 1] / lengths) / 2, 0, 1)) if lengths else None

    def explain(self, text: str) -> list[Token]:
        """Returns a `Token` for each word or phrase of `text`: known, guessed or ignored.

        Raises:
            BitlexError: The text is too long.
        """
        tokens, made = self._stack.reader.read(as_text(text)), dict[tuple[str, int], Token]()
        if self._stack.reader.cannot_read(text):
            tokens.weights[:] = 0
            tokens.guesses.clear()

        def token(at: int, word: str) -> Token:
            weight = tokens.weights.item(at) / 255
            if guess := tokens.guesses.get(at):
                language = self._stack.languages[tokens.languages.item(at)]
                sources = zip(guess.rows, guess.sources, strict=True)
                unasked = not all(s in word or usage.inoffensive(language, r) for r, s in sources)
                return Token(word, "guessed", weight, guess.method, guess.sources * (not unasked))
            return Token(word, "known" if weight else "ignored", weight)

        words = compress(enumerate(phrases.names(tokens)), (tokens.rows != JOINED).data)
        keys = ((at, (word, tokens.weights.item(at))) for at, word in words)
        return [made.get(key) or made.setdefault(key, token(at, key[0])) for at, key in keys]

    @lazy
    def _neighbours(self) -> dict[Language, Neighbours]:
        own = {self._stack.language: Neighbours(self._stack.language, self._stack.extra)}
        return own | {language: Neighbours(language) for language in self._stack.others}

    @lazy
    def _listing(self) -> Listing:
        return Listing(self._stack.languages)

    def _from_vectors(
        self, texts: str | Iterable[str], convert: Callable[[Ints], Array], return_mask: bool
    ) -> "Array | tuple[Array, Any]":
        if isinstance(texts, str):
            vector = self._stack.vector(texts)
            if not (usable := np.bool_(np.count_nonzero(vector))) and not return_mask:
                self._raise_unusable(texts)
            return (convert(vector)[0], usable) if return_mask else convert(vector)[0]
        texts = as_texts(texts)
        batches = [(convert(some), some.any(axis=1)) for some in self._stack.vectors(texts)]
        rows, mask = map(np.concatenate, zip(*batches, strict=True))
        if not return_mask and not mask.all():
            self._raise_unusable(texts[mask.argmin()])
        return (rows, mask) if return_mask else rows

    def _language(self, code: str) -> Language:
        for language in self._stack.languages:
            if language.name == language_code(code) != "":
                return language
        raise BitlexError(
            f"the table's languages are {self.languages}, found {quoted(code)}; "
            "add it with languages= or packs= (--language, --pack)"
        )

    def _word(self, word: str, target: Language | None = None) -> Word:
        return Word(*self._stack.reader.word(word, target) or self._raise_unknown(word))

    def _raise_unknown(self, word: str) -> NoReturn:
        key = "".join(self._stack.tokenizer(word))
        raise UnknownWordError(word, self._listing.suggestions(key))

    def _raise_unusable(self, text: str) -> NoReturn:
        code = self._stack.reader.missing_language(text)
        raise BitlexError(
            f"the table knows no word of {quoted(text)}; "
            + f'load it with languages=["{code}"], or ' * bool(code)
            + "pass return_mask=True to encode the other texts"
        )

    def _code(self, term: Term) -> Codes:
        if not isinstance(term, np.ndarray):
            return self._word(term).code
        if term.dtype != np.uint8 or term.shape != (self.bits // 8,):
            found = f"{term.dtype}{list(term.shape)}"
            raise BitlexError(f"expected a word or a code, uint8[{self.bits // 8}], found {found}")
        return term


def stack_of(table: Table) -> Stack:
    """Returns the inside of a table, for the rest of bitlex."""
    if not isinstance(table, Table):
        raise BitlexError(f"expected a table from bitlex.load(), found {type(table).__name__}")
    return table._stack


def _terms(terms: Any) -> "list[Term]":
    """Returns a list, from None, one word, one code, or several of either."""
    if terms is None:
        return []
    if isinstance(terms, np.ndarray) and terms.ndim and terms.dtype.kind in "fiu":
        return list(np.atleast_2d(terms))
    return [terms] if isinstance(terms, str) else as_list("words", terms)
