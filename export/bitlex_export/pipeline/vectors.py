"""`pairs`, `train` and `retrofit`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from bitlex.arguments import as_count
from bitlex.atomic import StrPath, replacing, writing
from bitlex.errors import BitlexError, warn
from bitlex.text.tokenise import Tokenizer
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.dictionaries import Dictionaries, with_neighbours
from bitlex_export.pipeline.options import training_settings
from bitlex_export.pipeline.preflight import Paths, check_output, listed, using_threads
from bitlex_export.pipeline.sources import load_vectors
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.vectors import sidecar
from bitlex_files.vectors.writer import SUFFIXES, Vectors, write_vectors
from bitlex_train.corpus.spool import Corpus, tokenised
from bitlex_train.dict2vec import retrofitting
from bitlex_train.dict2vec.checkpoint import Checkpoint, OtherRunError
from bitlex_train.dict2vec.pairs import Pairs
from bitlex_train.dict2vec.trainer import Trainer
from bitlex_train.progress import Progress, silent
from bitlex_train.settings import Training

_FIRST_PASS_DIM = 64  # chosen for time, not tuned


@checked
def pairs(
    dictionaries: Paths,
    output: StrPath,
    *,
    stop_words: StrPath | None = None,
    vectors: StrPath | None = None,
    neighbours: int = 0,
    encoding: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Find dict2vec's strong and weak pairs in dictionaries.

    Args:
        dictionaries: Dictionaries, glossaries or pair files.
        output: The folder for `strong.txt` and `weak.txt`.
        stop_words: A list of words to replace the English one.
        vectors, neighbours: Extend the strong pairs with so many neighbours among these vectors.
        encoding: Of the text files. By default it is detected.
        progress: Called with a stage's name and the share of it that is done.

    Returns:
        `path`, and the counts `strong_pairs` and `weak_pairs`.

    Raises:
        BitlexError: A file cannot be read or written, or the definitions give no pairs.
    """
    if bool(vectors) != bool(as_count("--neighbours", neighbours or 0)):
        raise BitlexError("--neighbours and --vectors need each other")
    inputs = [dictionaries, stop_words, vectors]
    paths = [check_output(Path(output, name), inputs) for name in ("strong.txt", "weak.txt")]
    sources = Dictionaries(listed(dictionaries), stop_words, encoding, progress)
    found = sources.pairs(inherit=False)
    if vectors:
        found = with_neighbours(found, load_vectors(vectors, encoding, progress), neighbours)
    lists = [[f"{a} {b}\n" for a, b in kind if " " not in a + b] for kind in found.listed()]
    if not any(lists):
        raise BitlexError(f"{sources.name}: the definitions give no pairs")
    strong, weak = ("".join(lines).encode(errors="replace") for lines in lists)
    with replacing(paths[1], {paths[0]: strong}) as file:
        file.write(weak)
    return {"path": str(output), "strong_pairs": len(lists[0]), "weak_pairs": len(lists[1])}


@checked
def train(
    corpus: Paths,
    output: StrPath,
    *,
    dictionaries: Paths = (),
    stop_words: StrPath | None = None,
    vectors: StrPath | None = None,
    resume: bool = False,
    preset: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, Any]:
    """Learn word vectors: by dict2vec if there is a dictionary, and otherwise by skip-gram.

    Args:
        corpus: Text files, folders, archives or Wikipedia dumps.
        output: A `.bin`, `.vec` or `.txt` file. The word counts go beside it, in a `.json` file.
        dictionaries: Dictionaries, glossaries or pair files.
        stop_words: A list of words to replace the English one.
        vectors: Where the setting `neighbours` finds them. By default, in a quick first pass.
        resume: Continue from the checkpoint of a stopped run.
        preset: "thesis" starts from the published settings.
        encoding: Of the text files. By default it is detected.
        threads: By default one for each core. Only with one is the result repeatable.
        progress: Called with a stage's name and the share of it that is done.
        settings: Fields of `bitlex_train.settings.Training`, such as `dim=100` or `seed=2`.

    Returns:
        `path`, `model`, `words`, `dim`, `tokens`, `strong_pairs`, `weak_pairs` and `settings`.

    Raises:
        BitlexError: A file cannot be read or written, a setting is out of range or could have no
            effect, the corpus is too small, the checkpoint is another run's, or training diverges.
    """
    corpus, dictionaries = listed(corpus), listed(dictionaries)
    training = training_settings(settings, preset, bool(dictionaries))
    if vectors and not training.neighbours:
        raise BitlexError("--vectors needs --neighbours")
    if stop_words and training.model != "dict2vec":
        raise BitlexError("--stop-words needs --model dict2vec")
    if dictionaries and training.model != "dict2vec" and not training.add_definitions:
        raise BitlexError(f"--model {training.model} uses --dictionary only for --add-definitions")
    path = check_output(output, [corpus, dictionaries, stop_words, vectors], *SUFFIXES)

    sources = Dictionaries(dictionaries, stop_words, encoding, progress)
    neighbour_vectors = load_vectors(vectors, encoding, progress) if vectors else None
    chunks = read_corpus(corpus, progress, encoding=encoding)
    definitions = sources.definitions.text() if training.add_definitions else ()
    with (
        writing(output),
        using_threads(threads) as threads,
        tokenised(chunks, training.min_count, path.parent, threads, definitions) as text,
    ):
        if text.in_corpus.sum() < 2:
            raise BitlexError(
                f"fewer than two words of the corpus occur {training.min_count} times; "
                "lower --min-count or add text"
            )
        if "sample" not in settings:
            training = training.for_corpus(int(text.counts.sum()))
        found = None
        if training.model == "dict2vec":
            found = sources.pairs_among(text.words, text.in_corpus)
        checkpoint = Checkpoint(path, training, text, found)
        del sources, definitions  # to free memory for the weights
        if found and training.neighbours:
            neighbour_vectors = neighbour_vectors or _first_pass(
                text, training, found, threads, progress
            )
            found = with_neighbours(found, neighbour_vectors, training.neighbours)
        trainer = Trainer(text, training, found)
        if resume:
            _resume(trainer, checkpoint)
        while trainer.epoch < training.epochs:
            _run_epoch(trainer, training, threads, progress)
            if trainer.epoch < training.epochs:
                checkpoint.save(trainer)
    sidecar.write(path, Vectors(text.words, trainer.vectors()), text.counts, Tokenizer.default())
    checkpoint.discard()
    return {
        "path": str(path),
        "model": training.model,
        "words": len(text.words),
        "dim": training.dim,
        "tokens": int(text.counts.sum()),
        **_pair_counts(found),
        "settings": asdict(training),
    }


@checked
def retrofit(
    vectors: StrPath,
    dictionaries: Paths,
    output: StrPath,
    *,
    stop_words: StrPath | None = None,
    iterations: int = 10,
    encoding: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Move finished vectors towards their partners in dictionaries.

    Args:
        vectors: A word2vec, fastText, GloVe or numpy file.
        dictionaries: Dictionaries, glossaries or pair files.
        output: A `.bin`, `.vec` or `.txt` file.
        stop_words: A list of words to replace the English one.
        iterations: How often each word is moved.
        encoding: Of the text files. By default it is detected.
        progress: Called with a stage's name and the share of it that is done.

    Returns:
        `path`, `words`, `strong_pairs` and `weak_pairs`.

    Raises:
        BitlexError: A file cannot be read or written, or no pair has both words among the vectors.
    """
    iterations = as_count("--iterations", iterations)
    path = check_output(output, [vectors, dictionaries, stop_words], *SUFFIXES)
    source = load_vectors(vectors, encoding, progress)
    sources = Dictionaries(listed(dictionaries), stop_words, encoding, progress)
    found = sources.pairs_among(source.words)
    moved = Vectors(source.words, retrofitting.retrofit(source.matrix, found, iterations))
    if known := sidecar.read(vectors, source.words):
        sidecar.write(path, moved, *known)
    else:
        write_vectors(path, moved)
    return {"path": str(path), "words": len(moved.words), **_pair_counts(found)}


def _pair_counts(found: Pairs | None) -> dict[str, int]:
    strong, weak = found.counts() if found else (0, 0)
    return {"strong_pairs": strong, "weak_pairs": weak}


def _first_pass(
    text: Corpus, settings: Training, found: Pairs, threads: int, progress: Progress
) -> Vectors:
    """Train quick vectors, just good enough to find each word's neighbours."""
    quick = replace(settings, dim=min(settings.dim, _FIRST_PASS_DIM), epochs=1, subwords=False)
    trainer = Trainer(text, quick, found)
    _run_epoch(trainer, quick, threads, lambda _, done: progress("first pass", done))
    return Vectors(text.words, trainer.vectors())


def _run_epoch(trainer: Trainer, settings: Training, threads: int, progress: Progress) -> None:
    trainer.run_epoch(threads, progress)
    if trainer.diverged:
        raise BitlexError(
            f"training diverged in epoch {trainer.epoch}; lower --rate (it was "
            f"{settings.rate}), or --strong-weight and --weak-weight"
        )


def _resume(trainer: Trainer, checkpoint: Checkpoint) -> None:
    try:
        if not checkpoint.restore(trainer):
            warn(f"{checkpoint.path}: no checkpoint, so training starts from the beginning")
    except OtherRunError as error:
        raise BitlexError(f"{error}; repeat that command, or leave out --resume") from error
    except BitlexError as error:
        raise BitlexError(f"{error}; leave out --resume") from error
