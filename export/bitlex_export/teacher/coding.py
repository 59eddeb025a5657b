"""Codes an index's notes with a teacher, and fits the student that reads its queries."""

from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from bitlex.arrays import Codes, Floats
from bitlex.index import spelling, student
from bitlex.index.dense import Dense
from bitlex.index.notes import Contents
from bitlex.index.terms import Numberer, Terms
from bitlex.kernel import hamming, runs
from bitlex.stack import Stack
from bitlex.text.language import Language
from bitlex_export.teacher.model import Teacher
from bitlex_train.distill.queries import everyday_queries, synthetic_queries
from bitlex_train.distill.student import fit_student, projected
from bitlex_train.progress import Progress

_EVERYDAY, _SYNONYMS = 20_000, 12  # words of a language, and the nearest of them to a term; chosen
_ENOUGH = 5000  # queries. With more of its own, a collection gained nothing by everyday ones


def coded(stack: Stack, notes: Contents, teacher: Teacher, name: str, progress: Progress) -> Dense:
    """Returns the teacher's codes for some notes, which have at least one term."""
    terms, pages = notes.terms, notes.passages.chunks(notes.texts.strings)
    words = [*map(spelling.bare, terms.words.strings)]
    queries = _queries(stack, notes, words)
    outputs = teacher.encode([*words, *queries, *(chunk.text for chunk in chain(*pages))], progress)
    alone, *others = np.split(outputs, [len(words), len(words) + len(queries)])
    targets, vectors = projected(*others)
    fitted = fit_student(*_features(stack, terms, queries), alone, targets)
    return Dense.of(name, fitted, pages, vectors)


def _queries(stack: Stack, notes: Contents, words: list[str]) -> list[str]:
    """Returns those that are made from the passages, and if they are few, everyday ones."""
    term_ids, bounds = notes.passages.term_ids, runs.bounds_of(notes.passages.lengths).tolist()
    passages = [[words[term] for term in term_ids[a:b].tolist()] for a, b in pairwise(bounds)]
    weights = dict(zip(words, notes.terms.weights.values.tolist(), strict=True))
    everyday = [_everyday_words(language) for language in stack.languages]
    others = {word: code for each in everyday for word, code in each.items() if word not in weights}
    synonyms = dict(zip(words, _nearest(others, notes.terms.codes.values), strict=True))
    own = synthetic_queries(passages, weights, synonyms)
    count = (_ENOUGH - len(own)) // len(everyday)
    return [*own, *chain.from_iterable(everyday_queries([*each], count) for each in everyday)]


def _everyday_words(language: Language) -> dict[str, Codes]:
    """Returns the codes of its commonest words, in their order."""
    rows, words = language.by_frequency[:_EVERYDAY].tolist(), language.vocabulary.words
    return {word: language.codes[row] for row in rows if (word := words[row]).isalpha()}


def _nearest(words: dict[str, Codes], codes: Codes) -> list[list[str]]:
    """Returns the nearest of these words to each code."""
    names, rows = [*words], np.array([*words.values()], np.uint8).reshape(-1, codes.shape[1])
    _, nearest = hamming.search(hamming.Rows(rows), codes, min(_SYNONYMS, len(names)))
    return [[names[row] for row in found] for found in nearest.tolist()]


def _features(
    stack: Stack, terms: Terms, queries: list[str]
) -> tuple[Floats, sparse.csr_array, Floats]:
    """Returns the first three arguments of `fit_student`."""
    vectors, found = zip(*student.read(stack, queries), strict=True)
    numbers = Numberer(terms)
    columns = np.fromiter(map(numbers.__getitem__, chain(*found)), np.int64)
    bounds = runs.bounds_of(np.array([*map(len, found)]))
    weights = terms.plus(stack, numbers.new).weights.values.astype(np.float32)
    ones, shape = np.ones(len(columns), np.float32), (len(queries), len(weights))
    return np.array(vectors, np.float32), sparse.csr_array((ones, columns, bounds), shape), weights
