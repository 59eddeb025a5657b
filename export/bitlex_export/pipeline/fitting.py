"""`fit`: from a labelled file, through the method, to a classifier's file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import bitlex
from bitlex import blx
from bitlex.arguments import as_texts
from bitlex.atomic import StrPath
from bitlex.classifier.classifier import as_threshold, label_number
from bitlex.classifier.model import Model, describe
from bitlex.errors import BitlexError, quoted, warn
from bitlex.intents.actions import Profile, learn
from bitlex.intents.languages import requests_for
from bitlex.intents.policy import Policy
from bitlex.stack import Stack, find_stack
from bitlex.table import stack_of
from bitlex_export.graphs.lengths import percentiles
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.preflight import Paths, check_output, listed, using_threads
from bitlex_export.pipeline.slots import SlotTask
from bitlex_export.tables.standalone import task_table, without_context
from bitlex_files.labelled.reader import Examples, read_labelled
from bitlex_train.classifier import few, fitting
from bitlex_train.classifier.redaction import Redacted, redact
from bitlex_train.classifier.rows import Labelled, featurize
from bitlex_train.progress import Progress, silent

_MODEL_SIZE = 500_000  # bytes, without the table
_OVERHEAD = 2_500  # bytes for the directory, padding and figures
# Chosen, with no tuning on record.
_MODEL_SHARE = 0.45  # of a standalone file; the table takes the rest
_LOW_COVERAGE = 0.7  # the share of tokens in the table below which `fit` warns

_PROFILED = 300  # examples of a label, from which its policy is learnt
_NAMED_LABELS = 10  # in a message


@checked
def fit(
    labelled: StrPath,
    output: StrPath,
    *,
    table: StrPath | None = None,
    packs: Paths = (),
    text_column: str | None = None,
    label_column: str | None = None,
    multi_label: bool | None = None,
    none_label: str | None = None,
    actions: Sequence[str] | None = None,
    slots: bool = True,
    slot_kinds: Mapping[str, str] | None = None,
    threshold: float | None = None,
    context: bool | None = None,
    standalone: bool = False,
    max_size: int | None = None,
    licence: str | None = None,
    credit: str | None = None,
    seed: int = 1,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Learn a classifier from labelled texts.

    A number or unknown word that only one example holds is left out, since it may be a secret.

    Args:
        labelled: A CSV, xlsx, JSON or fastText file, or a folder with one folder for each label.
        output: The `.blx` file.
        table, packs: What to stand on. By default, the bundled table.
        text_column, label_column: By name, or by number from "1". By default they are detected.
        multi_label: Whether a text has any number of labels, so that a cell such as `card,food` is
            two. By default it does where the file leaves no doubt.
        none_label: The label of off-topic examples, which is never given as an answer.
        actions: The labels that are given only where a text asks for them. By default they are
            those whose examples are mostly requests.
        slots: Whether to learn the slots that the file marks, as in `[ten minutes](duration)`.
        slot_kinds: A kind of value for some slots' names. By default their examples decide.
        threshold: The least probability that is an answer. By default it is set on held-out rows.
        context: Whether to read texts through the table's context layer, which is slower and
            makes graphs larger. By default it is used unless held-out rows speak against it.
        standalone: Put the table in the same file.
        max_size: Of the file, in bytes. By default 500,000, plus 300,000 for any slots, plus the
            whole table if standalone.
        licence, credit: Of the texts. They are kept in the file.
        seed: Of every random choice. It decides the model; row order and threads do not.
        encoding: Of the text files. By default it is detected.
        threads: By default one for each core.
        progress: Called with a stage's name and the share of it that is done.

    Returns:
        `path`, `size`, and what `bitlex.info` gives for a classifier, with its held-out `accuracy`
        or `micro_f1`, and with slots `slot_f1` and `wholly_right`.

    Raises:
        BitlexError: A file cannot be read or written, there are fewer than two labels or no words,
            no row has the none-label, or the size is too small.
    """
    path = check_output(output, [labelled, table, packs], ".blx")
    threshold = None if threshold is None else as_threshold(threshold)
    stack = stack_of(bitlex.load(table, packs=packs))
    columns = (text_column, label_column)
    examples = read_labelled(
        labelled, *columns, encoding=encoding, multi_label=multi_label, slots=slots
    )
    data = {key: value for key, value in {"licence": licence, "credit": credit}.items() if value}
    try:
        redacted = redact(stack, examples.texts)
        labels, numbered = _numbered(redacted.texts, examples, none_label)
        coverage = _coverage(redacted)
        _check_words_remain(stack, labels, numbered)
        task = SlotTask.of(stack, examples, redacted, numbered, len(labels), slot_kinds or {})
    except BitlexError as error:
        raise BitlexError(f"{labelled}: {error}") from error
    about = {
        "table": stack.credit,
        "data": data,
        "text_bytes": percentiles([len(x.encode(errors="replace")) for x in examples.texts]),
        "text_tokens": percentiles(redacted.token_counts),
    }

    usual = _MODEL_SIZE + (task.usual_size if task else 0)
    size, had_layer = usual if max_size is None else max_size, bool(stack.encoder.context)
    if standalone:
        size = usual if max_size is None else min(int(_MODEL_SHARE * size), usual)
        try:
            stack = task_table(stack, redacted.texts, max_size and max_size - size)
        except BitlexError as error:
            raise BitlexError(f"--max-size is too small: {error}") from error
    if context and not stack.encoder.context:
        cause = "--max-size leaves no room for it" if had_layer else "the table has none"
        raise BitlexError(f"--context needs a context layer, and {cause}")
    policy = _policy(stack, labels, numbered, actions)
    slots_size = task.size(stack.bits, size / usual) if task else 0
    budget = size - slots_size - _OVERHEAD - len(json.dumps([about, labels])) - policy.size
    if (short := fitting.min_budget(stack.bits, len(labels)) - budget) > 0:
        needy = f"{len(labels):,} labels" + " and their slots" * bool(task)
        raise BitlexError(f"{labelled}: {needy} need {short:,} more bytes; raise --max-size")
    several = examples.multi_label
    rows = featurize(
        stack,
        numbered,
        labels,
        seed,
        multi_label=several,
        placeholders=redacted.placeholders,
        progress=progress,
    )
    # The threads run trials side by side. The products are too small for BLAS to share.
    with using_threads(threads) as workers, using_threads(1):
        settings = fitting.FitSettings(budget, seed, workers, context)
        if few.applies_to(rows):
            fitted = few.fit(stack, rows, labels, settings)
        else:
            fitted = fitting.fit(rows, settings, progress)
        learnt = task.fit(stack, fitted.correct, slots_size, seed, progress) if task else (None, {})

    threshold = fitted.threshold if threshold is None else threshold
    if standalone and stack.encoder.context and not fitted.context:
        stack = without_context(stack)
    training = {"examples": rows.real, "known_words": coverage} | fitted.training | learnt[1]
    model = Model(labels, threshold, fitted.network, stack.fingerprint, about, training)
    model = replace(
        model, context=fitted.context, multi_label=several, policy=policy, slots=learnt[0]
    )
    blx.write(path, model.sections(stack if standalone else None))
    file = blx.File.open(path)
    if not find_stack(file, model.table):
        needed = " and ".join(map(str, filter(None, [table, *listed(packs)])))
        flags = " and ".join(["--table"] * bool(table) + ["--pack"] * bool(packs))
        warn(f"{path} needs its table: put {needed} in the same folder, or pass {flags} each time")
    return {"path": str(path), "size": file.size, **describe(file)}


def _numbered(
    texts: list[str], examples: Examples, none_label: str | None
) -> tuple[tuple[str, ...], Labelled]:
    """Returns the labels that can be an answer, sorted, and each text with its labels' numbers."""
    labels = {label for some in examples.label_sets for label in some}
    names = tuple(sorted(labels - {none_label}))
    found = ", ".join(map(quoted, names[:_NAMED_LABELS])) + ", …" * (len(names) > _NAMED_LABELS)
    if none_label is not None and none_label not in labels:
        raise BitlexError(f"--none-label: expected one of {found}, found {quoted(none_label)}")
    if len(names) < 2:
        besides = "" if none_label is None else " besides the --none-label"
        raise BitlexError(f"expected at least two labels{besides}, found only {found or 'that'}")
    numbers = {label: number for number, label in enumerate(names)}
    sets = (sorted(numbers[x] for x in some if x != none_label) for some in examples.label_sets)
    return names, list(zip(texts, sets, strict=True))


def _policy(
    stack: Stack, labels: tuple[str, ...], examples: Labelled, actions: Sequence[str] | None
) -> Policy:
    try:
        named = (
            None if actions is None else [label_number(labels, each) for each in as_texts(actions)]
        )
    except BitlexError as error:
        raise BitlexError(f"--action: {error}") from error
    by_label: list[list[str]] = [[] for _ in labels]
    for text, numbers in sorted(examples):
        for number in numbers:
            by_label[number].append(text)
    requests, samples = requests_for(stack), (t[:: 1 + len(t) // _PROFILED] for t in by_label)
    return learn([Profile.of(texts, stack, requests) for texts in samples], named)


def _coverage(redacted: Redacted) -> float:
    """Returns the share of the tokens that the table has. A low one gets a warning."""
    if not (tokens := sum(redacted.token_counts)):
        raise BitlexError("expected words in the labelled texts, found none")
    if (coverage := redacted.known_tokens / tokens) < _LOW_COVERAGE:
        warn(
            f"the table knows only {coverage:.0%} of the words in these texts, so the classifier "
            "will do poorly on wording it has not seen; try a --table for their language or subject"
        )
    return coverage


def _check_words_remain(stack: Stack, labels: tuple[str, ...], examples: Labelled) -> None:
    """A label whose examples have no word, once redacted, could never be the answer."""
    wordless = set(range(len(labels)))
    for text, numbers in examples:
        if not wordless.isdisjoint(numbers) and stack.tokenizer(text):
            wordless.difference_update(numbers)
    if wordless:
        message = (
            f"expected words in the examples of {quoted(labels[min(wordless)])}, found none that "
            "the table knows or that a second example holds; add examples, or try another --table"
        )
        if len(wordless) == len(labels):
            raise BitlexError(message)
        warn(message)
