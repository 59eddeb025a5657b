"""`distill --context`: a table with a context layer that follows a sentence encoder."""

import math
import time
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

import bitlex
from bitlex.arrays import Floats
from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError, warn
from bitlex.network import Encoder, Words
from bitlex.stack import Stack
from bitlex_export.pipeline.codes import save_table
from bitlex_export.tables.content import TableContent
from bitlex_export.teacher.model import Teacher
from bitlex_train.distill import network
from bitlex_train.distill.context import Descent, Distiller, recall, select
from bitlex_train.distill.sentences import augmented, sample_sentences
from bitlex_train.progress import Progress
from bitlex_train.settings import Binarizing

LENGTHS = range(2, 41)  # words of a sentence
# Chosen, with no tuning on record.
_MIN_SENTENCES = 100
_HELD_OUT_SHARE, _MAX_HELD_OUT = 0.1, 2_000
_AUGMENTED_SHARE, _TARGET_SENTENCES, _MAX_AUGMENTATION = 1 / 3, 20_000, 10  # for a small corpus
_FINE_TUNING_RATE = 0.2  # of the usual rate, for a table that has a layer already
_SAVE_EVERY = 30  # seconds


class Job(NamedTuple):
    """A job holds what `distill` was asked for."""

    teacher: StrPath
    cache: Path
    sentences: int
    epochs: int | None
    resume: bool
    threads: int
    settings: Binarizing


def add_context(
    stack: Stack, sources: Sequence[Iterable[str]], path: Path, job: Job, progress: Progress
) -> dict[str, Any]:
    """Writes the table with a new layer. It starts from the one that the table has, if any."""
    descent = Descent(seed=job.settings.seed)
    if job.epochs is not None:
        if job.epochs < 1:
            raise BitlexError(f"--epochs must be 1 or more, found {job.epochs}")
        descent = replace(descent, epochs=job.epochs)
    teacher = Teacher(job.teacher, job.cache, job.threads)
    sentences = _usable(stack, sample_sentences(sources, job.sentences, LENGTHS))
    if len(sentences) < _MIN_SENTENCES:
        raise BitlexError(
            f"--corpus: expected {_MIN_SENTENCES} sentences of {LENGTHS[0]} to {LENGTHS[-1]} words "
            f"with two that the table knows, found {len(sentences)}"
        )
    content = TableContent.in_rows_of(stack)
    by_frequency = [content.words[row] for row in stack.language.by_frequency.tolist()]
    np.random.default_rng(descent.seed).shuffle(sentences)  # type: ignore[arg-type, unused-ignore]
    held_out_count = min(int(_HELD_OUT_SHARE * len(sentences)), _MAX_HELD_OUT)
    real = sentences[held_out_count:]
    lacking = min(_TARGET_SENTENCES - len(real), _MAX_AUGMENTATION * len(real))
    extra = max(int(_AUGMENTED_SHARE * len(real)), lacking)
    texts = sentences + _usable(stack, augmented(real, by_frequency, extra, descent.seed))
    outputs, words = teacher.encode(texts, progress), _read(stack, texts)

    start = stack.encoder.context or network.untrained(stack.bits, descent.seed)
    if stack.encoder.context:
        descent = replace(descent, rate=_FINE_TUNING_RATE * descent.rate)
    torch.set_num_threads(job.threads)
    training = select(words, np.arange(held_out_count, len(texts)))
    held_out = select(words, np.arange(held_out_count))
    stored = _read(stack.base, texts[held_out_count:]) if stack.base else training
    distiller = Distiller(start, training, stored, outputs[held_out_count:], descent)
    checkpoint = path.with_name(path.name + ".checkpoint")
    run = f"{bitlex.__version__} {stack.fingerprint} {descent} {zlib.crc32(outputs.data)}"
    if job.resume:
        _restore(distiller, checkpoint, run)
    _train(distiller, checkpoint, run, progress)

    layer = distiller.network.layer()
    report = {"sentences": len(real)} | _report(
        stack.encoder, Encoder(stack.bits, layer), held_out, outputs[:held_out_count]
    )
    credits = {"licence": job.settings.licence, "credit": job.settings.credit}
    about = content.about | {
        key: "; ".join(filter(None, [content.about.get(key), added]))
        for key, added in credits.items()
        if added
    }
    result = save_table(replace(content, context=layer, about=about), path)
    checkpoint.unlink(missing_ok=True)
    return result | {"context": report}


def _train(distiller: Distiller, checkpoint: Path, run: str, progress: Progress) -> None:
    saved = -math.inf
    for done in distiller.run():
        if time.monotonic() - saved > _SAVE_EVERY:
            with replacing(checkpoint) as file:
                np.savez(file, run=run, **distiller.state())
            saved = time.monotonic()
        progress("context layer", done)


def _usable(stack: Stack, texts: list[str]) -> list[str]:
    """A single word has no context."""
    words = _read(stack, texts)
    counts = np.diff(np.flatnonzero(words.weights).searchsorted(words.bounds))
    return [texts[at] for at in np.flatnonzero(counts > 1).tolist()]


def _read(stack: Stack, texts: list[str]) -> Words:
    batches = [(b.codes, b.weights, np.diff(b.bounds)) for b in stack.reader.read_batches(texts)]
    codes, weights, sizes = map(np.concatenate, zip(*batches, strict=True))
    return Words(codes, weights, np.append(0, sizes.cumsum()))


def _restore(distiller: Distiller, checkpoint: Path, run: str) -> None:
    if not checkpoint.exists():
        warn(f"{checkpoint}: there is no such checkpoint, so training starts afresh")
        return
    advice = "leave out --resume to start afresh"
    try:
        with checkpoint.open("rb") as file, np.load(file) as state:
            if str(state["run"]) != run:
                raise BitlexError(
                    f"{checkpoint}: it is from another table, corpus, teacher, setting or release; "
                    + advice
                )
            distiller.restore(state)
    except BitlexError:
        raise
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise BitlexError(f"{checkpoint}: it is damaged ({error}); {advice}") from error


def _report(before: Encoder, after: Encoder, words: Words, outputs: Floats) -> dict[str, Any]:
    old, new = (recall(encoder.vectors(words), outputs) for encoder in (before, after))
    if new < old:
        warn("the new layer follows the teacher less well than the table did; try more sentences")
    return {"held_out": len(outputs), "recall_before": old, "recall": new}
