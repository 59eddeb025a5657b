"""`evaluate` for vectors and tables: word similarity, sentence similarity and analogies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bitlex
from bitlex.arrays import Floats
from bitlex.atomic import StrPath
from bitlex.codec import signs
from bitlex.errors import warn
from bitlex.table import stack_of
from bitlex_export.pipeline.sources import load_vectors
from bitlex_files.judgements import is_analogy_file, read_analogies, read_similarity
from bitlex_train.evaluation import words as evaluation
from bitlex_train.evaluation.words import Judgements, Questions, Score, by_cosine, correlation
from bitlex_train.progress import Progress

Summary = dict[str, Any]

_MAX_TERM_WORDS = 2  # a set whose texts are mostly longer holds sentences


def evaluate_vectors(
    path: StrPath, files: list[Path], encoding: str | None, progress: Progress
) -> Summary:
    vectors = load_vectors(path, encoding, progress)
    rows = evaluation.first_rows(vectors.words)

    def analogies(questions: Questions) -> Summary:
        return _by_section(evaluation.analogies(questions, vectors.words, vectors.matrix))

    def vector(word: str) -> "Floats | None":
        return vectors.matrix[rows[word]] if word in rows else None

    return {"kind": "vectors"} | _score(files, vector, analogies, None, encoding, progress)


def evaluate_table(
    table: bitlex.Table, files: list[Path], guess: bool, encoding: str | None, progress: Progress
) -> Summary:
    stack = stack_of(table)
    language = stack.language

    def vector(word: str) -> "Floats | None":
        if stack.others and (found := stack.reader.word(word)):
            return signs(found[0].code(found[1]))
        if (row := language.vocabulary.rows([word])[0]) >= 0:
            return signs(language.codes[row])
        try:
            return signs(table.guess(word)) if guess else None
        except bitlex.UnknownWordError:
            return None

    def analogies(questions: Questions) -> Summary:
        common = slice(evaluation.ANSWERS)
        words, codes = language.vocabulary.words[common], signs(language.codes[common])
        ask = partial(evaluation.analogies, questions, words, codes)
        bitwise = evaluation.mean(list(ask(evaluation.by_bitwise_rule).values()))
        return _by_section(ask()) | {"bitwise_rule": bitwise.value}

    def stored(a: str, b: str) -> float | None:
        codes, usable = table.encode([a, b], return_mask=True)
        return table.similarity(*codes) if usable.all() else None

    def sentences(judgements: Judgements) -> Summary:
        """Score the vectors of the table's encoder, and the codes that binarize them."""
        bits = {"stored_bits": correlation(judgements, stored).value}
        return correlation(judgements, table.text_similarity).summary() | bits

    return {"kind": "table"} | _score(files, vector, analogies, sentences, encoding, progress)


def _score(
    files: list[Path],
    vector: Callable[[str], "Floats | None"],
    analogies: Callable[[Questions], Summary],
    sentences: Callable[[Judgements], Summary] | None,
    encoding: str | None,
    progress: Progress,
) -> Summary:
    result: Summary = {"similarity": {}, "sentences": {}, "analogies": {}}
    words: dict[str, Score] = {}
    for done, file in enumerate(files):
        progress("evaluating", done / len(files))
        name = file.stem if sum(other.stem == file.stem for other in files) == 1 else str(file)
        if is_analogy_file(file, encoding=encoding):
            result["analogies"][name] = analogies(read_analogies(file, encoding=encoding))
            continue
        judgements = read_similarity(file, encoding=encoding)
        if sum(len(a.split()) > _MAX_TERM_WORDS for a, _, _ in judgements) < len(judgements) / 2:
            words[name] = correlation(judgements, by_cosine(vector))
            result["similarity"][name] = words[name].summary()
        elif sentences:
            result["sentences"][name] = sentences(judgements)
        else:
            warn(f"{file}: left out, because sentences need a table; run binarize first")
    w11 = evaluation.w11(words)
    return result | {"w11": w11 and w11.summary()}


def _by_section(scores: dict[str, Score]) -> Summary:
    """The Google set names its syntactic sections "gram…"."""
    summary = evaluation.mean(list(scores.values())).summary()
    for kind, is_syntactic in (("semantic", False), ("syntactic", True)):
        chosen = [scores[name] for name in scores if name.startswith("gram") == is_syntactic]
        summary[kind] = evaluation.mean(chosen).value
    return summary | {"sections": {name: score.summary() for name, score in scores.items()}}
