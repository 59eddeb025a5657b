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
from bitlex_export.teacher.model import Teacher
from bitlex_train.distill.queries import synthetic_queries
from bitlex_train.distill.student import fit_student, projected
from bitlex_train.progress import Progress

_EVERYDAY, _SYNONYMS = 20_000, 12  # words of a language, and the nearest of them to a term; chosen


def coded(stack: Stack, notes: Contents, teacher: Teacher, name: str, progress: Progress) -> Dense:
    """Returns the teacher's codes for some notes, which have at least one term."""
    terms, pages = notes.terms, notes.passages.chunks(notes.texts.strings)
    words = [*map(spelling.bare, terms.words.strings)]
    term_ids, bounds = notes.passages.term_ids, runs.bounds_of(notes.passages.lengths).tolist()
    passages = [[words[term] for term in term_ids[a:b].tolist()] for a, b in pairwise(bounds)]
    weights = dict(zip(words, terms.weights.values.tolist(), strict=True))
    queries = synthetic_queries(passages, weights, _synonyms(stack, words, terms.codes.values))

    outputs = teacher.encode([*words, *queries, *(chunk.text for chunk in chain(*pages))], progress)
    alone, *others = np.split(outputs, [len(words), len(words) + len(queries)])
    targets, vectors = projected(*others)
    fitted = fit_student(*_features(stack, terms, queries), alone, targets)
    return Dense.of(name, fitted, pages, vectors)


def _synonyms(stack: Stack, words: list[str], term_codes: Codes) -> dict[str, list[str]]:
    """Returns each term's nearest words that are no terms, among those of the stack's languages."""
    names, codes, held = [], [], set(words)
    for language in stack.languages:
        rows = language.by_frequency[:_EVERYDAY]
        names += map(language.vocabulary.words.__getitem__, rows.tolist())
        codes.append(language.codes[rows])
    others = [at for at, name in enumerate(names) if name not in held and name.isalpha()]
    rows, most = hamming.Rows(np.concatenate(codes)[others]), min(_SYNONYMS, len(others))
    _, nearest = hamming.search(rows, term_codes, most)
    found = ([names[others[at]] for at in row] for row in nearest.tolist())
    return dict(zip(words, found, strict=True))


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
