"""The README's comparison. Each figure in it is a cell of docs/benchmarks.md."""

import re

from tests.benchmarks import markdown, page


class Figures:
    """Reads cells for one row of the comparison, and notes the machines that they are from."""

    def __init__(self, blocks):
        self._blocks, self.machines = blocks, set()

    def __call__(self, part, label, column, **where):
        """The cell of the first row with that label, and with any other cells given."""
        for row in markdown.rows(self._blocks[part]):
            if markdown.label(row) == label and where.items() <= row.items():
                cell = row.get(column, "")
                if cell and not cell.startswith(markdown.UNMEASURED):
                    self.machines.add(page.machine_of(self._blocks[part]))
                    return cell
        return f"({markdown.UNMEASURED})"


def ranked(peers):
    """Peers with their figures, which start with a score. The highest is first."""

    def score(name):
        return [float(number) for number in re.findall(r"^[\d.]+", peers[name])]

    return "; ".join(f"{name}: {peers[name]}" for name in sorted(peers, key=score, reverse=True))


def words(figure):
    def score(column):
        return figure("bundled similarity", "Its other nine sets", column)

    peers = {name: score(name) for name in ("MiniLM", "WordLlama")}
    return "Word similarity, on nine held-out sets", score("bitlex"), ranked(peers)


def notes(figure):
    def score(column):
        return figure("notes accuracy", "banking77", column) + "%"

    peers = {name: score(name) for name in ("WordLlama", "FTS5, stemmed")}
    return "Search in banking77: the first hit is right", score("bitlex"), ranked(peers)


def search(figure):
    def cell(column):
        return figure("search processes", "400,000 words", column)

    return (
        f"Top ten of 400,000 codes, {cell('Kernel')} kernel",
        f"{cell('One query, ms')} ms",
        f"faiss: {cell('Lead over faiss')} times as long",
    )


def accuracy(figure, part, column):
    return figure(part, "Mean", column).split(" / ")[0] + "%"


def classification(figure):
    part = "classification full"
    return (
        "Classification, mean accuracy on seven sets",
        f"{accuracy(figure, part, 'fit')}, in {figure(part, 'Mean', 'KB')} KB beside the table",
        ranked({name: accuracy(figure, part, name) for name in ("tf-idf", "fastText")}),
    )


def few_examples(figure):
    part, peers = "classification few", ("WordLlama", "fastText, pretrained")
    return (
        "The same, from ten examples a label",
        accuracy(figure, part, "fit"),
        ranked({name: accuracy(figure, part, name) for name in peers}),
    )


def sentences(figure):
    def score(model):
        rho, size = (figure("sentences", model, name) for name in ("STS test, ρ", "Size, MB"))
        return f"{rho}, in {size} MB"

    peers = {name: score(name) for name in ("MiniLM", "WordLlama")}
    return "Sentence similarity (STS)", score("bitlex"), ranked(peers)


ROWS = (classification, few_examples, notes, sentences, words, search)


def table(manual):
    lines = [("Job", "bitlex", "Peers, strongest first", "Machine"), ["---"] * 4]
    for cells in ROWS:
        figure = Figures(page.blocks(manual))
        lines.append([*cells(figure), ", ".join(sorted(figure.machines))])
    return "\n".join(markdown.line(*cells) for cells in lines)
