"""The scores of the bundled table, beside WordLlama and its teacher."""

import sys

import bitlex
from bitlex.codec import signs
from bitlex.text.normalise import fold
from bitlex_export import pipeline
from bitlex_files.judgements import read_similarity
from bitlex_train.evaluation import words as evaluation
from tests.benchmarks import rivals
from tests.benchmarks.markdown import heading, row
from tests.benchmarks.training import TUNED_ON
from tests.needs import data


def similarity():
    """Every model is scored on the pairs whose words the table has."""
    sets = {path.stem: read_similarity(path) for path in data("eval/wordsim").glob("*.txt")}
    table = bitlex.load()
    asked = {fold(word) for pairs in sets.values() for *pair, _ in pairs for word in pair}
    words = sorted(asked.intersection(table.words))
    matrices = {
        "bitlex": [signs(table[word]) for word in words],
        "WordLlama": rivals.llama().embed(words),
        "MiniLM": rivals.minilm()[0].encode(words),
    }
    scores = []
    for matrix in matrices.values():
        cosine = evaluation.by_cosine(dict(zip(words, matrix, strict=True)).get)
        scores.append({name: evaluation.correlation(pairs, cosine) for name, pairs in sets.items()})

    groups = {"W11": evaluation.W11, "Its other nine sets": evaluation.W11 - TUNED_ON}
    groups |= {f"{name}, outside W11": [name] for name in sorted(sets.keys() - evaluation.W11)}
    heading("Set", "Pairs", "Coverage", *matrices)
    for label, names in groups.items():
        means = [evaluation.mean([by_set[name] for name in sorted(names)]) for by_set in scores]
        _, scored, total = means[0]
        row(label, f"{total:,}", f"{scored / total:.1%}", *(mean.value for mean in means))


def tasks():
    heading("Task", "Score", "Coverage")
    result = pipeline.evaluate(data=data("eval/wordsim/RW-STANFORD.txt"), guess=True)
    guessed = result["similarity"]["RW-STANFORD"]
    row("RW-STANFORD, with `--guess`", guessed["score"], f"{guessed['coverage']:.1%}")
    analogies = pipeline.evaluate(data=data("eval/analogy"))["analogies"]["questions-words"]
    halves = f"{analogies['semantic']:.0%} / {analogies['syntactic']:.0%}"
    row("Google analogies, semantic / syntactic", halves, f"{analogies['coverage']:.1%}")


if __name__ == "__main__":
    parts = {"similarity": similarity, "tasks": tasks}
    for name in sys.argv[1:] or parts:
        parts[name]()
