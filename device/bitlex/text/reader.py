"""The one reading of a text: its tokens, their languages, rows and phrases, and guesses."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from struct import Struct as Layout
from struct import pack

from bitlex.kernel.binding import Struct, library
from bitlex.sharing import lazy
from bitlex.text import scripts
from bitlex.text.language import Language
from bitlex.text.language_id import Identifier
from bitlex.text.normalise import fold, folded_bytes
from bitlex.text.tokens import SPAN, UNKNOWN, Tokens, record_type

_BATCH_BYTES = 1 << 16  # of text at a time, so that a batch's records stay in the cache
_USUAL_TOKENS = 32  # a text with more is split twice, the first time to count them
_GUESS = Layout("IBB")  # a record's lemma, weight and language


class Reader:
    """Reads texts in some languages, of which the first is the table's own."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self.languages, self.tokenizer = languages, languages[0].tokenizer
        self._dtype = dtype = record_type(languages[0].layers[0].bits // 8, len(languages))
        self._stride, self._native = dtype.itemsize, library()
        self._costs = Layout(f"{len(languages)}h") if languages[1:] else None
        self._at = {name: field[1] for name, field in (dtype.fields or {}).items()}

    @lazy
    def identifier(self) -> Identifier:
        return Identifier(self.languages)

    @lazy
    def monolingual(self) -> "Reader":
        """A reader of the table's own language alone."""
        return Reader(self.languages[:1]) if self.languages[1:] else self

    @lazy
    def scripts(self) -> frozenset[str]:
        """Those that some language covers. Latin always counts, as no table has it by chance."""
        return frozenset({scripts.LATIN}.union(*(each.scripts for each in self.languages)))

    def read(self, texts: str | Iterable[str], *, guess: bool = True) -> Tokens:
        """Reads one text or several. A token that no language has gets a guess, or no weight."""
        if isinstance(texts, str):
            text = folded_bytes(texts)
            return self._read((texts,), text, pack("i", len(text)), _USUAL_TOKENS, guess)
        typed = list(texts)
        return self._read_folded(typed, [*map(folded_bytes, typed)], guess)

    def read_batches(self, texts: Iterable[str], *, guess: bool = True) -> Iterator[Tokens]:
        """Reads any number of texts, in bounded memory. It yields at least once."""
        typed: list[str] = []
        folded: list[bytes] = []
        size = 0
        for text in texts:
            if size > _BATCH_BYTES:
                yield self._read_folded(typed, folded, guess)
                typed, folded, size = [], [], 0
            typed.append(text)
            folded.append(folded_bytes(text))
            size += len(folded[-1]) + 16
        yield self._read_folded(typed, folded, guess)

    def cannot_read(self, text: str) -> bool:
        """Tells whether the text has letters, and all are of scripts that no language covers."""
        if text.isascii() or not (used := scripts.used_in(fold(text))):
            return False
        return scripts.LATIN not in used and used.isdisjoint(self.scripts)

    def missing_language(self, text: str) -> str | None:
        """Returns the bundled language that covers a script of the text which these do not."""
        lacking = scripts.used_in(fold(text)) - self.scripts
        return next((code for script, code in scripts.LANGUAGES.items() if script in lacking), None)

    def word(self, word: str, target: Language | None = None) -> tuple[Language, int] | None:
        """Returns the language and the row of a word as someone typed it, with no text around it.

        A language's pack keeps few forms of a rarer word, so any other gets the row of one.
        """
        own, *others = self.languages
        if not others:
            return None if (row := own.row(word)) is None else (own, row)
        if (found := self.identifier.word(word, target)) or (tokens := self.read(word)).count != 1:
            return found
        number, guess = tokens.languages.item(0), tokens.guesses.get(0)
        if number and guess and guess.method == "inflection":
            return self.languages[number], guess.rows[0]
        return None

    def _read_folded(self, typed: Sequence[str], folded: list[bytes], guess: bool) -> Tokens:
        ends = array("i", accumulate((len(text) + 1 for text in folded), initial=-1))[1:]
        text = b"\n".join(folded)
        capacity = min(len(text), _BATCH_BYTES) // 4 + _USUAL_TOKENS
        return self._read(typed, text, ends.tobytes(), capacity, guess)

    def _read(
        self, typed: Sequence[str], text: bytes, ends: bytes, capacity: int, guess: bool
    ) -> Tokens:
        if not self._native:
            tokens = self._read_numpy(typed, text, ends)
        else:
            tokens, read = (
                Tokens(typed, text, ends, capacity, self._dtype),
                self._native.bitlex_read,
            )
            tokens.count = read(
                self._struct.address, text, ends, len(typed), tokens.address, capacity
            )
            if tokens.count > capacity:
                return self._read(typed, text, ends, tokens.count, guess)
        unknown = tokens.buffer[self._at["needs_guess"] :: self._stride]
        if guess and 1 in unknown:
            self._guess(tokens, unknown)
        return tokens

    def _read_numpy(self, typed: Sequence[str], text: bytes, ends: bytes) -> Tokens:
        """The twin of reader.c."""
        spans = self.tokenizer.spans(text)
        tokens = Tokens(typed, text, ends, len(spans), self._dtype)
        records, tokens.spans[:] = tokens.records, spans
        runs = [(first, end) for first, end in pairwise(tokens.bounds.tolist()) if first < end]
        for first, end in runs:
            records["is_first"][first] = True
            if self.languages[1:]:
                self.identifier.choose(text, records[first:end])
        if not self.languages[1:]:
            tokens.rows[:] = self.languages[0].look_up(text, spans)
        records["needs_guess"] = tokens.rows == UNKNOWN  # C leaves out lone characters, to be quick
        for number, language in enumerate(self.languages):
            rows = tokens.rows[known := tokens.known_in(number)]
            tokens.codes[known], tokens.weights[known] = (
                language.codes[rows],
                language.weights[rows],
            )
            if language.translations is not None:
                tokens.lemmas[known] = language.translations[rows]
        return tokens

    def _guess(self, tokens: Tokens, unknown: bytearray) -> None:
        """Writes a guess into each unknown token's record. Views would cost more than the rest."""
        buffer, fields, at = tokens.buffer, self._at, -1
        while (at := unknown.find(1, at + 1)) >= 0:
            start, end = SPAN.unpack_from(buffer, record := at * self._stride)
            token = tokens.text[start:end].decode()
            if self._costs:
                costs = self._costs.unpack_from(buffer, record + fields["costs"])
                number, guess = self.identifier.guess(token, costs) or (0, None)
            else:
                number, guess = 0, self.languages[0].guesser(token)
            if guess:
                code, first = guess.code.tobytes(), record + fields["code"]
                buffer[first : first + len(code)], tokens.guesses[at] = code, guess
                _GUESS.pack_into(
                    buffer, record + fields["lemma"], guess.lemma, guess.weight, number
                )

    @lazy
    def _struct(self) -> Struct:
        """`Reader` in reader.c."""

        def language(number: int, each: Language) -> Struct:
            words = (each.vocabulary.keys, each.codes, each.weights, each.translations)
            mixed = self.identifier if self.languages[1:] else None
            costs = (mixed.costs[number], mixed.priors[number]) if mixed else (None, None)
            return Struct(*words, each.respelling_keys, each.has_phrases, *costs)

        languages = Struct(*map(language, range(len(self.languages)), self.languages))
        sizes = (len(self.languages), self._dtype["code"].itemsize, self._stride)
        return Struct(self.tokenizer.classes, scripts.RANGES, scripts.LETTERED, languages, *sizes)
