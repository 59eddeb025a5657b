"""Few rows of few labels are learnt as `teach` learns them, which does better than descent."""

from collections.abc import Sequence

import numpy as np

from bitlex.classifier.lesson import Lesson
from bitlex.lexicon import Lexicon
from bitlex_train.classifier.fitting import MAX_RANK, Fitted, Fitting, shapes
from bitlex_train.classifier.objectives import accuracy
from bitlex_train.classifier.rows import Rows

_MOST_ROWS = 48  # for each label, past which descent is as good on validation rows


def are_few(rows: Rows) -> bool:
    """Its embeddings have a column for each label, so many labels would leave no room."""
    scarce = int(rows.first_copy.sum()) <= _MOST_ROWS * rows.labels
    return scarce and rows.labels < MAX_RANK and not rows.multi_label


def fit(lexicon: Lexicon, rows: Rows, labels: Sequence[str], settings: Fitting) -> Fitted:
    distinct = np.flatnonzero(rows.first_copy)  # a copy would vouch for its held-out twin
    targets = rows.targets[distinct]
    context = bool(lexicon.context) and settings.context is not False
    network, calibration, right = Lesson.of(
        lexicon,
        [rows.texts[row] for row in distinct.tolist()],
        np.where(targets < rows.labels, targets, -1),
        labels,
        most_features=shapes(lexicon.bits, rows.labels, settings.budget)[0].max_features,
        context=context,
        seed=settings.seed,
    ).solved()
    return Fitted(network, calibration.threshold, context, {"rounds": 1} | accuracy(right))
