"""The recipe of the bundled table and starter classifier: `make model`.

    python -m bitlex_export.bundled WORK_FOLDER WORDNET_FOLDER

It leaves its results in the work folder, and reuses the vectors and teacher outputs found there.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import bitlex
import bitlex_assets
from bitlex.table import lexicon_of
from bitlex.textfile import read_lines
from bitlex_export import pipeline
from bitlex_export.extension import extended
from bitlex_export.pipeline.codes import save_table
from bitlex_export.report import data_folder
from bitlex_train import sidecar
from bitlex_train.progress import Progress
from bitlex_train.readers.dictionary import Entry, read_dictionary
from bitlex_train.readers.vectors import read_vectors
from bitlex_train.vectors import Vectors, write_vectors

SIZE = 8_000_000
TRAINED_WORDS = 126_000  # dictionary words that the corpus lacks fill the rest
CREDIT = (
    "Wikipedia and Wiktionary contributors; the Open English Wordnet team; Princeton University's "
    "WordNet; all-MiniLM-L6-v2 by the sentence-transformers team"
)
_GLOSSARY = bitlex_assets.FOLDER / "glossary.tsv"
_GLOSSARY_REPEATS = 60  # as text, so that it outweighs what "uber" or "thx" meant in 2015


def make(work: Path, wordnet: Path, progress: Progress) -> None:
    work.mkdir(parents=True, exist_ok=True)
    corpus = data_folder() / "corpus"
    dictionaries = [*sorted((data_folder() / "dictionaries").iterdir()), wordnet, _GLOSSARY]
    vectors, chosen, distilled = work / "all.bin", work / "chosen.bin", work / "distilled.blx"

    if not vectors.exists():
        glossary = [f"{entry.word} {entry.definition}" for entry in read_dictionary(_GLOSSARY)]
        modern = _text_file(work / "glossary.txt", glossary * _GLOSSARY_REPEATS)
        pipeline.train([corpus, modern], vectors, dictionaries=dictionaries, progress=progress)

    entries = [list(read_dictionary(path)) for path in dictionaries]
    listings = Counter(word for own in entries for word in {entry.word.lower() for entry in own})
    _choose_words(vectors, chosen, listings)
    definitions = [entry.definition for own in entries[:2] for entry in own]
    texts = [
        corpus,
        _text_file(work / "examples.txt", list(_examples(wordnet))),
        _text_file(work / "definitions.txt", definitions),
    ]
    about = {"licence": "CC BY-SA 4.0", "credit": CREDIT}
    options = {"corpus": texts, "vectors": chosen, "cache": work, "progress": progress}
    pipeline.distill(distilled, **options, **about)  # type: ignore[arg-type]

    table = work / bitlex_assets.TABLE.name
    content, _ = extended(lexicon_of(bitlex.load(distilled)), _commonest_first(entries, listings))
    content = replace(content, about=content.about | {"method": "dict2vec, distill, nlb"})
    save_table(content.within(SIZE), table)
    pipeline.fit(
        data_folder() / "classification" / "clinc150" / "train.tsv",
        work / bitlex_assets.CLASSIFIER.name,
        table=table,
        licence="CC BY 3.0",
        credit="CLINC150, by Larson and others (2019) at Clinc, written by crowd workers",
        progress=progress,
    )


def _choose_words(source: Path, target: Path, listings: Counter[str]) -> None:
    """A dictionary word is worth more room than a name that is as frequent."""
    vectors = read_vectors(source)
    if not (known := sidecar.read(source, vectors.words)):
        raise bitlex.BitlexError(f"{source}: its word counts are missing; delete it and run again")
    counts, tokenizer = known
    worth = counts * [1 + 2 * listings[word] for word in vectors.words]
    rows = np.sort(np.argsort(-worth, kind="stable")[:TRAINED_WORDS])
    words = [vectors.words[row] for row in rows.tolist()]
    write_vectors(target, Vectors(words, vectors.matrix[rows]))
    sidecar.write(target, words, counts[rows], tokenizer)


def _commonest_first(entries: list[list[Entry]], listings: Counter[str]) -> list[Entry]:
    """Nothing counts these words, but a commoner one is in more dictionaries, with more senses."""
    single = [
        entry
        for own in entries
        for entry in own
        if entry.word.isalpha() and entry.word.islower() and listings[entry.word] > 1
    ]
    senses = Counter(entry.word for entry in single)
    return sorted(single, key=lambda e: (-listings[e.word], -senses[e.word], len(e.word)))


def _examples(wordnet: Path) -> Iterator[str]:
    """WordNet's example sentences, which are closer to speech than Wikipedia is."""
    for path in sorted(wordnet.glob("data.*")):
        for line in read_lines(path):
            yield from re.findall(r'"([^"]+)"', line.partition("|")[2])


def _text_file(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


if __name__ == "__main__":
    started: set[str] = set()

    def announce(stage: str, done: float) -> None:
        if (step := f"{stage} {int(done * 5) * 20}%") not in started:
            started.add(step)
            print(step, flush=True)

    make(Path(sys.argv[1]), Path(sys.argv[2]), announce)
