"""The recipe of english-2 and of the starter classifier: `make model`.

    BITLEX_DATA=FOLDER python -m bitlex_export.bundled.english_2 WORK WORDNET CLDR

All three are folders. Results stay in WORK, and a stage whose result is there is not redone.
"""

import os
import sys
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

import bitlex
import bitlex_assets
from bitlex import blx
from bitlex.arrays import Array, Codes
from bitlex.stack import Stack
from bitlex.table import stack_of
from bitlex_export import pipeline
from bitlex_export.bundled import english_1, word_codes, word_list
from bitlex_export.bundled.sources import LICENCE, Sources, announcer, symbols, text_file
from bitlex_export.bundled.usage import irregular_forms
from bitlex_export.pipeline.context import LENGTHS
from bitlex_export.tables.content import TableContent
from bitlex_export.teacher.model import Teacher
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.dictionaries.reader import read_dictionary
from bitlex_train.distill.sentences import sample_sentences, split_sentences
from bitlex_train.progress import Progress

TEACHER = "Xenova/all-MiniLM-L6-v2"
CREDIT = (
    f"{english_1.CREDIT}; wordfreq by Robyn Speer, and its sources; the Unicode Consortium's CLDR; "
    "Tatoeba (tatoeba.org, through www.manythings.org/anki) and Common Voice contributors; "
    "Google's Schema-Guided Dialogue, Taskmaster, Natural Questions and query well-formedness "
    "sets; SNLI, as revised by Kaushik and others"
)
_SENTENCES, _EPOCHS = 600_000, 4
_EVERYDAY_COUNT = 10  # an everyday sentence counts as so many of Wikipedia's, which are far more
_GLOSSARY = bitlex_assets.FOLDER / "glossary-2.tsv"


def make_words(work: Path, sources: Sources, cldr: Path, progress: Progress) -> None:
    """Writes words.blx, which is english-2 without its context layer, and forms.tsv."""
    base = stack_of(bitlex.load("english-1"))
    newer, wiktionary, older = (list(read_dictionary(p, slurs=True)) for p in sources.dictionaries)
    corpus_weights = {sources.data / "sentences" / "en": _EVERYDAY_COUNT, sources.corpus: 1}
    sentences = (
        (sentence, weight)
        for path, weight in corpus_weights.items()
        for sentence in split_sentences(read_corpus([path], progress))
    )
    entries = chain(older, newer, wiktionary)  # the first has the commonest senses first
    glossary = list(read_dictionary(_GLOSSARY))
    candidates = word_list.candidates(base, entries, glossary, symbols(cldr), sentences)
    teacher = partial(Teacher(TEACHER, work, os.cpu_count() or 1).encode, progress=progress)
    chosen, codes, weights = word_codes.encoded(base, candidates, teacher)
    content = _content(base, [candidate.word for candidate in chosen], codes, weights)
    content = replace(content, ranks=np.array([candidate.rank for candidate in chosen]))
    sections = content.sections_over(base)
    table = Stack(blx.File.of(sections))
    forms = [candidate.senses[0] for candidate in chosen if candidate.lemma]
    words = set(table.language.vocabulary.words)
    lines = irregular_forms([*wiktionary, *forms, *newer, *older], words, content.endings)
    text_file(work / bitlex_assets.FORMS.name, lines)
    blx.write(work / "words.blx", sections)


def make_sentences(work: Path, sources: Sources, progress: Progress) -> None:
    """Writes sentences.txt: an equal share from each source, or the whole of a smaller one."""
    entries = chain.from_iterable(map(read_dictionary, sources.dictionaries[:2]))
    files = [*sorted((sources.data / "sentences" / "en").iterdir()), sources.corpus]
    texts = [read_corpus([path], progress) for path in files]
    texts += [sources.examples(), (entry.definition for entry in entries)]
    text_file(work / "sentences.txt", sample_sentences(texts, _SENTENCES, LENGTHS))


def make_layer(work: Path, progress: Progress) -> None:
    """Writes layer.blx: the words in one table, with a context layer."""
    pipeline.distill(
        work / "layer.blx",
        teacher=TEACHER,
        context=True,
        table=work / "words.blx",
        corpus=work / "sentences.txt",
        sentences=_SENTENCES,
        epochs=_EPOCHS,
        resume=(work / "layer.blx.checkpoint").exists(),
        cache=work,
        progress=progress,
    )


def make_table(work: Path) -> None:
    """Writes english-2.blx: the new words and the layer, laid over english-1."""
    table = stack_of(bitlex.load(work / "words.blx"))
    base, own = stack_of(bitlex.load("english-1")), table.language.layers[-1]
    about = {"licence": LICENCE, "credit": CREDIT, "method": f"{base.about['method']}, context"}
    content = replace(
        _content(base, list(own.spellings.words), own.codes, own.weights),
        ranks=own.ranks,
        about=base.about | about,
        context=stack_of(bitlex.load(work / "layer.blx")).encoder.context,
    )
    blx.write(work / "english-2.blx", content.sections_over(base))


def make_starter(work: Path, sources: Sources, progress: Progress) -> None:
    starter = work / bitlex_assets.CLASSIFIER.name
    pipeline.fit(
        sources.data / "classification" / "clinc150" / "train.tsv",
        starter,
        table=work / "english-2.blx",
        licence="CC BY 3.0",
        credit="CLINC150, by Larson and others (2019) at Clinc, written by crowd workers",
        progress=progress,
    )
    for suffix in (".onnx", ".tflite"):
        pipeline.export(starter, starter.with_suffix(suffix), input="codes")


def make(work: Path, sources: Sources, cldr: Path, progress: Progress) -> None:
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "words.blx").exists():
        make_words(work, sources, cldr, progress)
    if not (work / "sentences.txt").exists():
        make_sentences(work, sources, progress)
    if not (work / "layer.blx").exists():
        make_layer(work, progress)
    make_table(work)
    make_starter(work, sources, progress)


def _content(base: Stack, words: list[str], codes: Codes, weights: Array) -> TableContent:
    content = TableContent(words, codes, weights, base.tokenizer, space=base.space)
    guesser = base.language.guesser
    alphabet = guesser.alphabet + " "  # so that "icecream" is a typo for "ice cream"
    return replace(content, alphabet=alphabet, endings=guesser.endings, has_phrases=True)


if __name__ == "__main__":
    folder, wordnet, cldr = map(Path, sys.argv[1:])
    make(folder, Sources.find(wordnet), cldr, announcer())
