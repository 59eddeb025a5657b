"""Pictures of a table: a word's bit stripes, and quality against size."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bitlex import Table
from bitlex.errors import printable


def stripes(table: Table, word: str, count: int = 50) -> Figure:
    """Draw the codes of a word's nearest and furthest words. Its meaning shows as stripes."""
    count = min(count, len(table) // 2)
    groups = {
        "nearest": [word, *(other for other, _ in table.most_similar(word, topn=count))],
        "furthest": [other for other, _ in table.most_similar(negative=word, topn=count)],
    }
    figure = Figure(figsize=(11, 2 + 0.24 * count), layout="constrained")
    for axes, (name, words) in zip(figure.subplots(2, sharex=True), groups.items(), strict=True):
        bits = np.unpackbits([table[other] for other in words], axis=1)
        axes.imshow(bits, cmap="binary", aspect="auto", interpolation="nearest")
        # parse_math: a word with dollar signs is still a word.
        axes.set_yticks(range(len(words)), map(printable, words), fontsize=7, parse_math=False)
        axes.set_title(f"“{printable(word)}”: the {count} {name} words", parse_math=False)
    axes.set_xlabel("bit (black is 1)")
    return figure


def quality_against_size(tables: Sequence[dict[str, Any]]) -> Figure:
    """Draw one line for each method, from each table's `bitlex.info`."""
    measures: dict[str, Callable[[Any], float]] = {"Recall@10": lambda report: report["recall"]}
    if all("w11" in table["report"] for table in tables):
        measures["W11 word similarity"] = lambda report: report["w11"]["bits"]
    methods = defaultdict(list)
    for table in sorted(tables, key=lambda table: table["size"]):
        methods[table["method"]].append(table)
    figure = Figure(figsize=(5.5 * len(measures), 4), layout="constrained")
    panels = figure.subplots(1, len(measures), squeeze=False)[0]
    for axes, (title, measure) in zip(panels, measures.items(), strict=True):
        for method, series in methods.items():
            points = [(table["size"] / 1e6, measure(table["report"])) for table in series]
            axes.plot(*zip(*points, strict=True), marker="o", label=method)
            for table, point in zip(series, points, strict=True):
                place = {"xytext": (4, -10), "textcoords": "offset points", "fontsize": 8}
                axes.annotate(f"{table['bits']} bits", point, **place)
        axes.set(title=title, xlabel="file size, MB")
        axes.margins(0.16)
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    return figure
