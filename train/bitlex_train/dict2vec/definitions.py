"""Dictionaries merged: for each headword, the words that define it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse

from bitlex.arrays import Floats, Ints
from bitlex.text.normalise import fold
from bitlex.text.tokenise import Tokenizer
from bitlex_train.corpus import stop_words
from bitlex_train.corpus.counting import WordCounter
from bitlex_train.corpus.token_file import BREAK

# For dictionaries that do not list inflections: [ending, what takes its place].
_ENGLISH_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", "e"), ("ed", ""),
                    ("ing", "e"), ("ing", ""))  # fmt: skip
_MIN_STEM = 3  # letters before such an ending
_PROMINENCE_POWER = 0.5  # chosen, with no tuning on record
_CHUNK = 8192  # senses


class Entry(Protocol):
    """One sense of a word; or, with a lemma, a word that is only a form of another."""

    @property
    def word(self) -> str: ...
    @property
    def definition(self) -> str: ...
    @property
    def synonyms(self) -> Sequence[str]: ...
    @property
    def related(self) -> Sequence[str]: ...
    @property
    def lemma(self) -> str | None: ...


class Definitions:
    """`words` numbers every headword and every token of a definition."""

    def __init__(self, entries: Iterable[Entry], stop: Collection[str] | None = None) -> None:
        """`stop` replaces the English stop words, and turns the English endings off."""
        self._stop = stop_words.ENGLISH if stop is None else {fold(word) for word in stop}
        self._endings = _ENGLISH_ENDINGS if stop is None else ()
        self._headwords: list[str] = []
        self._senses: list[str] = []
        self._ranks: list[int] = []  # a dictionary lists the main senses first
        self._forms: dict[tuple[str, str], None] = {}
        previous, rank = "", 0
        for entry in entries:
            head = fold(entry.word)
            rank = rank + 1 if head == previous else 0
            previous = head
            if entry.lemma:
                self._forms[head, fold(entry.lemma)] = None
            else:
                text = " ".join([*entry.synonyms, entry.definition, *entry.related])
                self._headwords.append(head)
                self._senses.append(" ".join(fold(text).split()))
                self._ranks.append(rank)

    def text(self) -> Iterator[str]:
        """Yields the definitions as a corpus, a sense to a line."""
        for start in range(0, len(self._senses), _CHUNK):
            senses = slice(start, start + _CHUNK)
            yield "\n".join(map("{} {}".format, self._headwords[senses], self._senses[senses]))

    @cached_property
    def words(self) -> dict[str, int]:
        words = dict(self._tokens[0])
        for word in (*self._headwords, *(word for form in self._forms for word in form)):
            words.setdefault(word, len(words))
        return words

    @cached_property
    def lemmas(self) -> sparse.csr_array:
        """This is [words, words]: 1 where a word is an inflection or a variant of another."""
        heads, forms = set(self._headwords), dict(self._forms)
        listed = heads | {form for form, _ in forms}
        for word in (word for word in self._tokens[0] if word not in listed):
            bases = (word.removesuffix(end) + base for end, base in self._endings
                     if word.endswith(end) and len(word) >= len(end) + _MIN_STEM)  # fmt: skip
            if lemma := next((base for base in bases if base in heads), None):
                forms[word, lemma] = None
        links = [(self.words[form], self.words[lemma]) for form, lemma in forms
                 if form != lemma and form not in self._stop]  # fmt: skip
        return self._matrix(np.ones(len(links)), *np.array(links, np.int64).reshape(-1, 2).T)

    def mentions(self) -> sparse.csr_array:
        """Returns [words, words]: how prominent each word is in each headword's senses.

        Stop words are left out, and an inflected form counts for its lemma.
        """
        _, senses, tokens = self._tokens
        content = np.array([word not in self._stop for word in self.words], bool)
        heads = np.array([self.words[head] for head in self._headwords], np.int64)
        kept = content[tokens] & content[heads[senses]]
        senses, tokens = senses[kept], tokens[kept]
        lengths = np.bincount(senses, minlength=len(heads))
        positions = np.arange(len(senses)) - (np.cumsum(lengths) - lengths)[senses]
        ranks = np.array(self._ranks)[senses]
        # An early word of a short, early sense counts the most.
        prominence = (lengths[senses] * (1.0 + ranks) * (1.0 + positions)) ** -_PROMINENCE_POWER
        mentions = self._matrix(prominence, heads[senses], tokens)
        # A form that is also a headword, such as "saw", counts for itself as well.
        itself = (np.diff(self.lemmas.indptr) == 0) | np.isin(np.arange(len(content)), heads)
        folded = mentions @ (self.lemmas + sparse.diags_array(itself.astype(np.float32)))
        return sparse.csr_array(folded @ sparse.diags_array(content.astype(np.float32)))

    @cached_property
    def _tokens(self) -> tuple[dict[str, int], Ints, Ints]:
        """These are the distinct tokens, then the sense and the id of each occurrence."""
        counter, senses, tokens = WordCounter(), [np.empty(0, int)], [np.empty(0, int)]
        for start in range(0, len(self._senses), _CHUNK):
            # A leading "0" gives every sense a token, and so a separate line.
            lines = (f"0 {sense}\n" for sense in self._senses[start : start + _CHUNK])
            text = "".join(lines).encode(errors="replace")
            ids = counter.add(text, Tokenizer.default().spans(text))
            breaks = ids == BREAK
            kept = ~breaks & ~np.roll(breaks, 1)
            senses.append(start + np.cumsum(breaks)[kept])
            tokens.append(ids[kept])
        words = {counter.word(index).decode(): index for index in range(len(counter))}
        return words, np.concatenate(senses), np.concatenate(tokens)

    def _matrix(self, values: Floats, rows: Ints, columns: Ints) -> sparse.csr_array:
        shape = (len(self.words), len(self.words))
        return sparse.csr_array((values.astype(np.float32), (rows, columns)), shape=shape)
