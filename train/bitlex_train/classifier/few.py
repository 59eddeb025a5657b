"""Few-shot learning by ridge regression, as in `teach`. On few rows it does better than SGD."""

from collections.abc import Sequence

import numpy as np

from bitlex.classifier.few_shot import TrainingState, example_rows
from bitlex.stack import Stack
from bitlex_train.classifier.fitting import MAX_RANK, FitSettings, Fitted, shapes
from bitlex_train.classifier.objectives import accuracy
from bitlex_train.classifier.rows import Rows

_MAX_ROWS_PER_LABEL = 48  # past which SGD is as good on validation rows


def applies_to(rows: Rows) -> bool:
    """Its embeddings have a column for each label, so the labels must be few as well."""
    scarce = int(rows.is_distinct.sum()) <= _MAX_ROWS_PER_LABEL * rows.labels
    return scarce and rows.labels < MAX_RANK and not rows.multi_label


def fit(stack: Stack, rows: Rows, labels: Sequence[str], settings: FitSettings) -> Fitted:
    distinct = np.flatnonzero(rows.is_distinct)  # a copy would leak into the leave-one-out scores
    texts = [rows.texts[row] for row in distinct.tolist()]
    targets = np.where(rows.targets[distinct] < rows.labels, rows.targets[distinct], -1)
    context = bool(stack.encoder.context) and settings.context is not False
    network, calibration, correct = TrainingState.of(
        stack,
        texts,
        targets,
        labels,
        most_features=shapes(stack.bits, rows.labels, settings.budget)[0].max_features,
        context=context,
        seed=settings.seed,
    ).solved()
    metrics = {"rounds": 1} | accuracy(np.array([*correct.values()]))
    by_text = zip(texts, example_rows(targets).tolist(), strict=True)
    judged = {text: correct[row] for text, row in by_text if row in correct}
    return Fitted(network, calibration.threshold, context, metrics, judged)
