"""The confusion matrix as a picture."""

from typing import Any

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from bitlex.errors import printable

_MAX_LABELS = 200  # of more, those with the most mistakes are drawn
_MAX_NUMBERED = 30  # labels; with more, the cells are too small for their counts


def confusion_matrix(scores: dict[str, Any]) -> Figure:
    """Draw a classifier's scores. A row is a true label, shaded by the share of its texts."""
    rows = scores["per_label"]
    worst = sorted(rows, key=lambda label: rows[label]["right"] - rows[label]["examples"])
    labels = sorted(worst[:_MAX_LABELS])
    indices = {label: index for index, label in enumerate(labels)}
    counts = np.diag([rows[label]["right"] for label in labels])
    for mistake in scores["confusions"]:
        if mistake["label"] in indices and mistake["answer"] in indices:
            counts[indices[mistake["label"]], indices[mistake["answer"]]] = mistake["count"]
    rates = counts / np.array([[max(rows[label]["examples"], 1)] for label in labels])

    numbered = len(labels) <= _MAX_NUMBERED
    side = 4 + len(labels) * (0.35 if numbered else 0.11)
    figure = Figure(figsize=(side, side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(rates, cmap="Blues", norm=PowerNorm(0.5, 0, 1))  # so that rare mistakes show
    names = [printable(label if len(label) <= 32 else f"{label[:31]}…") for label in labels]
    style: dict[str, Any] = {"fontsize": 9 if numbered else 6, "parse_math": False}
    axes.set_xticks(range(len(labels)), names, rotation=90, **style)
    axes.set_yticks(range(len(labels)), names, **style)
    axes.set(xlabel="answer", ylabel="true label")
    axes.set_title(f"{scores['accuracy']:.1%} of {scores['examples']:,} texts right")
    for row, column in np.argwhere(counts if numbered else counts[:0]):
        colour = "white" if rates[row, column] > 0.35 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, size=8)
    return figure
