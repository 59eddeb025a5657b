"""Builds a language's pack from its words, a teacher and perhaps translations."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from zlib import crc32

import numpy as np

from bitlex import blx
from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.codec import sign_code
from bitlex.hamming import HammingIndex, distances
from bitlex.stack import Stack
from bitlex.text.oov import SHORTEST_PART
from bitlex_export.languages import loans
from bitlex_export.languages.words import common_english
from bitlex_export.tables.content import TableContent
from bitlex_train.codes import morphology
from bitlex_train.language import alignment, tuning
from bitlex_train.language.lexical import Anchors, Embeddings, Translator, smoothed_over_inflections
from bitlex_train.language.texts import Texts
from bitlex_train.progress import Progress

# Chosen on held-out translations and the STS development files.
_ENGLISH_WORDS = 16_000
_CONTEXT_WORDS = 5_000  # the first words, which the teacher also sees after the language's "and"
_FUNCTION_WORDS = 50  # among which that is
_FIRST_BYTES = 80  # of the file, for each of the first words, which show the language's rules
_ALWAYS_KEPT = 0.35  # of those
_RELIABLE_ENDINGS, _RELIABLE_PREFIXES = 60, 12  # these rules seldom join unrelated words
_BLOCK = 2_048  # further words at a time
# The share of its bits that a guess may miss, for a word to need no row. The teacher knows a rare
# form less well than its lemma. A word that reads as a typo always gets one.
_MAX_GUESS_DISTANCE = {"inflection": 0.35, "compound": 0.2}


class PackBuilder:
    """`empty` is the pack with no words yet."""

    def __init__(
        self,
        table: Stack,
        empty: TableContent,
        teacher: Callable[[Sequence[str]], Floats],
        progress: Progress,
    ) -> None:
        self._table, self._empty, self._teacher, self._progress = table, empty, teacher, progress
        self._english_words = common_english(table, _ENGLISH_WORDS)
        english, words = table.language, list(self._english_words)
        rows = english.vocabulary.rows(words)
        self._english = Anchors(teacher(words), english.codes[rows], english.weights[rows])

    def from_words(
        self, frequencies: dict[str, float], size: int
    ) -> tuple[TableContent, Embeddings]:
        """Returns a pack of at most `size` bytes, and its words' embeddings.

        Words are taken by frequency, but for the forms and compounds that those before them let a
        guess get right. So Russian's 33,000 rows stand for its first 65,000 words.
        """
        words, freqs, sources = self._with_loans(frequencies)
        translator = self._translator(first := words[: size // _FIRST_BYTES])
        head = slice(len(first))
        known = translator.embeddings(translator.initial, freqs[head], sources[head])
        always = np.arange(int(_ALWAYS_KEPT * len(first)) + 1)
        pack, embeddings = self._with_rules(first, known).select(always), known.select(always)
        for start in range(len(always), len(words), _BLOCK):
            if (taken := _size_of(pack)) > size:
                break
            self._progress("choosing words", taken / size)
            block = np.arange(start, min(start + _BLOCK, len(words)))
            if new := words[len(known.weights) : block[-1] + 1]:
                directions = translator.directions(self._teacher(new))
                last = block[-len(new) :]
                known = known.plus(translator.embeddings(directions, freqs[last], sources[last]))
            needed = block[~self._guessed(pack, [words[row] for row in block], known.select(block))]
            embeddings = embeddings.plus(known.select(needed))
            longer = [*pack.words, *(words[row] for row in needed)]
            pack = self._binarized(replace(pack, words=longer), embeddings)
        pack = replace(pack, respelling=self._empty.respelling)
        counts = range(1, len(pack.words) + 1)
        count = bisect_right(counts, size, key=lambda n: _size_of(pack.select(np.arange(n))))
        return pack.select(np.arange(count)), embeddings.select(np.arange(count))

    def from_translations(
        self,
        pack: TableContent,
        embeddings: Embeddings,
        pairs: Sequence[tuple[str, str]],
        seed: int,
    ) -> TableContent:
        """Fine-tune the pack, so that each sentence reads as its English one does."""
        self._progress("aligning", 0)
        english = Texts.read(self._table, (text for text, _ in pairs))
        texts = Texts.read(self.stack(pack), (text for _, text in pairs))
        usable = np.flatnonzero((english.sizes > 0) & (texts.sizes > 0))
        if not len(usable) or not (layer := self._table.encoder.context):
            return pack
        texts, english = texts.select(usable), english.select(usable)
        embeddings = alignment.aligned(embeddings, texts, english)
        embeddings = smoothed_over_inflections(embeddings, _inflection_pairs(pack))
        report = partial(self._progress, "tuning")
        return self._binarized(pack, tuning.tuned(embeddings, texts, english, layer, seed, report))

    def stack(self, pack: TableContent) -> Stack:
        return Stack(self._table.part.file, [blx.File.of(pack.sections_as_pack())])

    def _binarized(self, pack: TableContent, embeddings: Embeddings) -> TableContent:
        codes, weights = sign_code(embeddings.vectors), np.rint(embeddings.weights).astype(np.uint8)
        nearest = HammingIndex(self._english.codes).search(codes, 1)[1][:, 0]
        hashes: Array = np.array([crc32(word.encode()) for word in self._english_words], np.uint32)
        return replace(pack, codes=codes, weights=weights, translations=hashes[nearest])

    def _with_loans(self, frequencies: dict[str, float]) -> tuple[list[str], Floats, Ints]:
        """Returns the words in order, their frequencies, and each one's English source, or -1.

        A loan's frequency is drawn up towards its source's: apps borrow words before lists do.
        """
        sources = loans.sources(frequencies, self._english_words)
        rows = {word: row for row, word in enumerate(self._english_words)}
        freqs = frequencies | {
            word: max(own := frequencies[word], math.sqrt(own * self._english_words[source]))
            for word, source in sources.items()
        }
        words = sorted(freqs, key=freqs.__getitem__, reverse=True)
        loaned = [rows[sources[word]] if word in sources else -1 for word in words]
        return words, np.array([freqs[word] for word in words], np.float32), np.array(loaned)

    def _translator(self, words: list[str]) -> Translator:
        alone = self._teacher(words)
        cosines = alone[:_FUNCTION_WORDS].astype(np.float32) @ self._teacher(["and"])[0]
        conjunction = words[cosines.argmax()]
        in_context = self._teacher([f"{conjunction} {word}" for word in words[:_CONTEXT_WORDS]])
        self._progress("choosing words", 0)
        return Translator(alone, in_context, self._english)

    def _with_rules(self, words: list[str], embeddings: Embeddings) -> TableContent:
        """Where a word is several tokens, each is one character, which is never guessed at."""
        pack = self._binarized(replace(self._empty, words=words), embeddings)
        if any(len(self._table.tokenizer(word)) > 1 for word in words):
            return replace(pack, has_phrases=True)
        return replace(
            pack,
            alphabet=morphology.alphabet(words),
            endings=morphology.paradigms(words, pack.codes),
            prefixes=morphology.prefixes(words, pack.codes),
            links=morphology.links(words),
        )

    def _guessed(self, pack: TableContent, words: list[str], embeddings: Embeddings) -> Array:
        guesser = self.stack(pack).others[0].guesser

        def is_guessed(word: str, code: Codes) -> bool:
            if pack.has_phrases or not (guess := guesser(word)):
                return False
            distance = distances(guess.code[None], code).item() / self._table.bits
            return distance < _MAX_GUESS_DISTANCE.get(guess.method, 0)

        return np.fromiter(map(is_guessed, words, sign_code(embeddings.vectors)), bool)


def _inflection_pairs(pack: TableContent) -> Ints:
    """Returns [pairs, 2]: the rows of words that are forms of each other."""
    endings = (["", *rule] for rule in pack.endings[:_RELIABLE_ENDINGS])
    rows, pairs = {word: row for row, word in enumerate(pack.words)}, []
    for prefix, ending, base in (*endings, *pack.prefixes[:_RELIABLE_PREFIXES]):
        for word, row in rows.items():
            if word.startswith(prefix) and word.endswith(ending):
                stem = word[len(prefix) : len(word) - len(ending)]
                if len(stem) >= SHORTEST_PART and stem + base in rows:
                    pairs.append((row, rows[stem + base]))
    return np.array(pairs, int).reshape(-1, 2)


def _size_of(pack: TableContent) -> int:
    return blx.File.of(pack.sections_as_pack()).size
