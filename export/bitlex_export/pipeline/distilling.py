"""`distill`: from a sentence encoder to a table."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

import numpy as np

from bitlex.arguments import as_count
from bitlex.arrays import Array
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, warn
from bitlex.table import load, stack_of
from bitlex.text.tokenise import Tokenizer
from bitlex_export.pipeline.arguments import checked, flag
from bitlex_export.pipeline.codes import make_table, save_table
from bitlex_export.pipeline.options import binarizing_settings
from bitlex_export.pipeline.preflight import Paths, check_output, listed, using_threads
from bitlex_export.pipeline.sources import cache_folder, load_vectors
from bitlex_export.teacher.model import Teacher
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.vectors import sidecar
from bitlex_files.vectors.writer import Vectors
from bitlex_train.corpus import frequency
from bitlex_train.corpus.spool import count_words
from bitlex_train.distill.distillation import count_occurrences, distil
from bitlex_train.distill.sentences import sample_sentences
from bitlex_train.evaluation.words import first_rows
from bitlex_train.progress import Progress, silent

_TEACHER = "Xenova/all-MiniLM-L6-v2"
_SENTENCES = 150_000  # as many as the bundled table was made with
_LAYER_SETTINGS = ("seed", "licence", "credit")
_MAX_WORDS = 100_000  # from a corpus, unless there is a limit. Chosen for size, not tuned


@checked
def distill(
    output: StrPath,
    *,
    teacher: StrPath = _TEACHER,
    corpus: Paths = (),
    vectors: StrPath | None = None,
    context: bool = False,
    table: StrPath | None = None,
    packs: Paths = (),
    epochs: int | None = None,
    resume: bool = False,
    sentences: int | None = None,
    cache: StrPath | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, Any]:
    """Make a table whose vector for a sentence follows a sentence encoder's.

    Args:
        output: The `.blx` file.
        teacher: A sentence encoder's folder, or its Hugging Face ID or ID@REVISION, which is
            downloaded. One that has no ONNX file, or a dense layer, needs the extra `torch`.
        corpus: Texts to take sentences from, an equal share from each path.
        vectors: Word vectors that give the vocabulary, and part of each word's meaning.
        context: Keep a table's words and codes, and train a context layer for it. This needs
            `corpus`, and the extra `torch`.
        table, packs: With `context`, what to start from. By default, the bundled table.
        epochs: With `context`, the passes over the sentences; 4 by default.
        resume: With `context`, go on from the checkpoint that a stopped run left by the output.
        sentences: The most to learn from; 150,000 by default.
        cache: The folder for the teacher's outputs; `~/.cache/bitlex` by default.
        encoding: Of the text files. By default it is detected.
        threads: By default one for each core.
        progress: Called with a stage's name and the share of it that is done.
        settings: As for `binarize`. With `context`, only `seed`, `licence` and `credit`.

    Returns:
        What `binarize` does, and with `context` that key: the figures of held-out sentences.

    Raises:
        BitlexError: The teacher cannot be fetched or run, a file cannot be read or written, a
            setting is out of range, or the corpus has no usable sentence.
    """
    binarizing, corpus = binarizing_settings(settings), listed(corpus)
    if as_count("--sentences", sentences or 0) and not corpus:
        raise BitlexError("--sentences needs --corpus")
    if context and not corpus:
        raise BitlexError("--context needs --corpus")
    for_layers = {"table": table, "pack": packs, "epochs": epochs is not None, "resume": resume}
    for_words = {"vectors": vectors} | {n: True for n in settings if n not in _LAYER_SETTINGS}
    unused, relation = (for_words, "does not go with") if context else (for_layers, "needs")
    if name := next(filter(unused.get, unused), None):
        raise BitlexError(f"{flag(name)} {relation} --context")
    if context and not find_spec("torch"):
        raise BitlexError('--context needs PyTorch; install it with: pip install "bitlex[torch]"')
    path = check_output(output, [corpus, vectors, table, packs], ".blx")
    cache = cache_folder(cache)
    texts = [read_corpus([part], progress, encoding=encoding) for part in corpus]
    with using_threads(threads) as threads:
        if context:
            from bitlex_export.pipeline.context import Job, add_context

            job = Job(teacher, cache, sentences or _SENTENCES, epochs, resume, threads, binarizing)
            return add_context(stack_of(load(table, packs=packs)), texts, path, job, progress)
        model = Teacher(teacher, cache, threads)
        tokenizer = Tokenizer.default()
        base = None
        if vectors:
            source = load_vectors(vectors, encoding, progress, binarizing.limit)
            words, base = source.words, source.matrix
            zipf = frequency.zipf_counts(len(words))
            counts, tokenizer = sidecar.read(vectors, words) or (zipf, tokenizer)
        else:
            chunks = read_corpus(corpus, progress, encoding=encoding) if corpus else ()
            words, counts = _vocabulary(model, chunks, binarizing.limit or _MAX_WORDS)
        if not corpus:
            warn("without --corpus the teacher sees each word alone, which is worse for sentences")
        sample = sample_sentences(texts, sentences or _SENTENCES)
        occurrences = count_occurrences(sample, first_rows(words), len(words), tokenizer)
        if corpus and not occurrences.nnz:
            raise BitlexError("--corpus has no sentence of 3 to 20 words with a known word in it")
        by_word, by_sentence = np.split(model.encode([*words, *sample], progress), [len(words)])
        matrix, weights = distil(
            by_word, by_sentence, occurrences, frequency.word_weights(counts), base, progress
        )
        # The fit has already given each direction the strength that sentences need.
        made = make_table(
            Vectors(words, matrix), weights, tokenizer, binarizing, threads, progress, whiten=False
        )
    return save_table(made, path)


def _vocabulary(teacher: Teacher, chunks: Iterable[str], limit: int) -> tuple[list[str], Array]:
    """Returns the corpus's words and the teacher's, and a count for each."""
    tokenize = Tokenizer.default()
    tokens = dict.fromkeys(token for word in teacher.vocabulary() for token in tokenize(word))
    counts = dict(zip(tokens, frequency.zipf_counts(len(tokens)).tolist(), strict=True))
    for word, count in count_words(chunks).items():
        if count > 1 or word in counts:  # a table lists its words, and this may be a secret
            counts[word] = counts.get(word, 0) + count
    words = sorted(counts, key=counts.__getitem__, reverse=True)[:limit]
    return words, np.array([counts[word] for word in words])
