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

from bitlex.arrays import Floats
from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError, warn
from bitlex.lexicon import Lexicon
from bitlex.network import ContextLayer, Encoder, Words
from bitlex_export.pipeline.codes import save_table
from bitlex_export.tables.content import TableContent
from bitlex_export.teacher.model import Teacher
from bitlex_train.distill import network
from bitlex_train.distill.context import Descent, Distiller, recall, select
from bitlex_train.distill.sentences import sample_sentences, variants
from bitlex_train.progress import Progress
from bitlex_train.settings import Binarizing

LENGTHS = range(2, 41)  # words of a sentence
# Chosen, with no tuning on record.
_FEWEST = 100  # sentences
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 2_000
_VARIANT_SHARE, _ENOUGH, _MOST_VARIANTS = 1 / 3, 20_000, 10  # a small corpus gets more of them
_FURTHER_RATE = 0.2  # of the usual rate, for a table that has a layer already
_SAVE_EVERY = 30  # seconds


class Job(NamedTuple):
    """What `distill` was asked for."""

    teacher: StrPath
    cache: Path
    sentences: int
    epochs: int | None
    resume: bool
    threads: int
    settings: Binarizing


def add_context(
    lexicon: Lexicon, sources: Sequence[Iterable[str]], path: Path, job: Job, progress: Progress
) -> dict[str, Any]:
    """Write the table with a new layer. It starts from the one that the table has, if any."""
    descent = Descent(seed=job.settings.seed)
    if job.epochs is not None:
        if job.epochs < 1:
            raise BitlexError(f"--epochs must be 1 or more, found {job.epochs}")
        descent = replace(descent, epochs=job.epochs)
    teacher = Teacher(job.teacher, job.cache, job.threads)
    sentences = _usable(lexicon, sample_sentences(sources, job.sentences, LENGTHS))
    if len(sentences) < _FEWEST:
        raise BitlexError(
            f"--corpus: expected {_FEWEST} sentences of {LENGTHS[0]} to {LENGTHS[-1]} words with "
            f"two that the table knows, found {len(sentences)}"
        )
    content = TableContent.in_rows_of(lexicon)
    by_frequency = [content.words[row] for row in lexicon.by_frequency.tolist()]
    np.random.default_rng(descent.seed).shuffle(sentences)  # type: ignore[arg-type, unused-ignore]
    apart = min(int(_HELD_OUT_SHARE * len(sentences)), _MOST_HELD_OUT)
    real = sentences[apart:]
    lacking = min(_ENOUGH - len(real), _MOST_VARIANTS * len(real))
    more = max(int(_VARIANT_SHARE * len(real)), lacking)
    texts = sentences + _usable(lexicon, variants(real, by_frequency, more, descent.seed))
    outputs, words = teacher.encode(texts, progress), _read(lexicon, texts)

    start = network.untrained(lexicon.bits, network.Shape(), descent.seed)
    if lexicon.context:
        start = lexicon.context.matrices
        descent = replace(descent, rate=_FURTHER_RATE * descent.rate)
    torch.set_num_threads(job.threads)
    learnt, held_out = select(words, np.arange(apart, len(texts))), select(words, np.arange(apart))
    stored = _read(lexicon.base, texts[apart:]) if lexicon.base else learnt
    distiller = Distiller(start, learnt, stored, outputs[apart:], descent)
    checkpoint = path.with_name(path.name + ".checkpoint")
    run = f"{lexicon.fingerprint} {descent} {zlib.crc32(outputs.data)}"
    if job.resume:
        _restore(distiller, checkpoint, run)
    _train(distiller, checkpoint, run, progress)

    layer = ContextLayer(distiller.network.matrices())
    report = {"sentences": len(real)} | _report(
        lexicon.encoder, Encoder(lexicon.bits, layer), held_out, outputs[:apart]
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


def _usable(lexicon: Lexicon, texts: list[str]) -> list[str]:
    """A single word has no context."""
    words = _read(lexicon, texts)
    counts = np.diff(np.flatnonzero(words.weights).searchsorted(words.bounds))
    return [texts[at] for at in np.flatnonzero(counts > 1).tolist()]


def _read(lexicon: Lexicon, texts: list[str]) -> Words:
    batches = [(b.codes, b.weights, np.diff(b.bounds)) for b in lexicon.read_batches(texts)]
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
                    f"{checkpoint}: it is from another table, corpus, teacher or setting; {advice}"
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
