"""The recipe of english-1, which defines the bundled code space.

    BITLEX_DATA=FOLDER python -m bitlex_export.bundled.english_1 WORK_FOLDER WORDNET_FOLDER

It leaves its results in the work folder, and does not redo a stage whose result is there. Each run
gives another space, so the released file is never replaced.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import bitlex
from bitlex.arrays import Codes, Ints
from bitlex.stack import Stack
from bitlex.table import stack_of
from bitlex_export import pipeline
from bitlex_export.bundled.sources import GLOSSARY, LICENCE, Sources, announcer, text_file
from bitlex_export.pipeline.codes import save_table
from bitlex_export.tables.content import TableContent
from bitlex_export.tables.extension import extended, missing_from
from bitlex_files.dictionaries.reader import Entry, read_dictionary
from bitlex_files.vectors import sidecar
from bitlex_files.vectors.reader import read_vectors
from bitlex_files.vectors.writer import Vectors
from bitlex_train.progress import Progress

# These numbers were chosen, with no tuning on record.
SIZE = 8_000_000  # bytes, at the most
TRAINED_WORDS = 126_000  # dictionary words that the corpus lacks come after them
CREDIT = (
    "Wikipedia and Wiktionary contributors; the Open English Wordnet team; Princeton University's "
    "WordNet; all-MiniLM-L6-v2 by the sentence-transformers team"
)
_GLOSSARY_REPEATS = 60  # as text, so that it outweighs what "uber" or "thx" meant in 2015
_REDEFINED = {"omg"}  # where even that does not, only the definition gives the code
_LISTING_BONUS = 2  # times its count, for each dictionary that lists a word
_MIN_LISTINGS = 3  # of a word that the corpus lacks
_EVERYDAY_WORDS, _NEIGHBOURS = 20_000, 5


def make(work: Path, sources: Sources, progress: Progress) -> None:
    work.mkdir(parents=True, exist_ok=True)
    corpus, dictionaries = sources.corpus, [*sources.dictionaries, GLOSSARY]
    vectors, chosen, distilled = work / "all.bin", work / "chosen.bin", work / "distilled.blx"

    if not vectors.exists():
        glossary = [f"{entry.word} {entry.definition}" for entry in read_dictionary(GLOSSARY)]
        modern = text_file(work / "glossary.txt", glossary * _GLOSSARY_REPEATS)
        pipeline.train([corpus, modern], vectors, dictionaries=dictionaries, progress=progress)

    entries = [list(read_dictionary(path)) for path in dictionaries]
    listings = Counter(word for senses in entries for word in {e.word.lower() for e in senses})
    if not distilled.exists():
        _choose_words(vectors, chosen, listings)
        definitions = [entry.definition for senses in entries[:2] for entry in senses]
        texts = [
            corpus,
            text_file(work / "examples.txt", sources.examples()),
            text_file(work / "definitions.txt", definitions),
        ]
        about: dict[str, Any] = {"licence": LICENCE, "credit": CREDIT}
        pipeline.distill(
            distilled, corpus=texts, vectors=chosen, cache=work, progress=progress, **about
        )

    content = TableContent.of(stack_of(bitlex.load(distilled)))
    content = _with_missing_words(content, _missing_words(entries, listings))
    content = replace(content, about=content.about | {"method": "dict2vec, distill, nlb"})
    save_table(content.within(SIZE), work / "english-1.blx")


def _choose_words(source: Path, target: Path, listings: Counter[str]) -> None:
    """A dictionary word is worth a row more than a name that is as frequent."""
    vectors = read_vectors(source)
    if not (known := sidecar.read(source, vectors.words)):
        raise bitlex.BitlexError(f"{source}: its word counts are missing; delete it and run again")
    counts, tokenizer = known
    worth = counts * [1 + _LISTING_BONUS * listings[word] for word in vectors.words]
    rows = np.sort(np.argsort(-worth, kind="stable")[:TRAINED_WORDS])
    words = [vectors.words[row] for row in rows.tolist()]
    sidecar.write(target, Vectors(words, vectors.matrix[rows]), counts[rows], tokenizer)


def _missing_words(entries: list[list[Entry]], listings: Counter[str]) -> list[Entry]:
    """Returns the senses of words that several dictionaries agree on. Mere forms can be guessed."""
    single = (entry for senses in entries for entry in senses if entry.word.isalpha())
    common = [e for e in single if listings[e.word] >= _MIN_LISTINGS and not e.lemma]
    return [entry for entry in entries[-1] if entry.word in _REDEFINED] + common


def _with_missing_words(content: TableContent, entries: list[Entry]) -> TableContent:
    """Add the words, except those that would crowd out the neighbours of an everyday word."""
    content = content.select(np.flatnonzero([word not in _REDEFINED for word in content.words]))
    stack = Stack(content.open())
    longer = extended(stack, missing_from(stack, entries)).content
    crowding = everyday_neighbours(longer.codes, len(content.words) + len(_REDEFINED))
    return longer.select(np.setdiff1d(np.arange(len(longer.words)), crowding))


def everyday_neighbours(codes: Codes, first: int) -> Ints:
    """Returns the rows from `first` on that are among the nearest of an everyday word."""
    near = bitlex.HammingIndex(codes).search(codes[:_EVERYDAY_WORDS], _NEIGHBOURS + 1)[1]
    return np.unique(near[near >= first])


if __name__ == "__main__":
    make(Path(sys.argv[1]), Sources.find(Path(sys.argv[2])), announcer())
