"""Benchmarks print Markdown tables, which docs/benchmarks.md takes as they are."""


def row(*cells):
    text = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(text), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
