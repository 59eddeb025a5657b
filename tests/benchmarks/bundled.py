"""The scores of the bundled table and starter classifier."""

import bitlex_assets
from bitlex_export import pipeline
from tests.benchmarks.markdown import heading, row
from tests.needs import DATA

SHOWN = ("MEN-TR-3k", "SimVerb-3500", "SimLex999", "WS-353-ALL", "RW-STANFORD")


def main():
    result = pipeline.evaluate(data=[DATA / "eval" / "wordsim", DATA / "eval" / "analogy"])
    guessed = pipeline.evaluate(data=DATA / "eval" / "wordsim" / "RW-STANFORD.txt", guess=True)
    sets = {"W11": result["w11"], **{name: result["similarity"][name] for name in SHOWN}}
    sets["RW-STANFORD, with `--guess`"] = guessed["similarity"]["RW-STANFORD"]
    heading("Set", "Score", "Coverage")
    for name, own in sets.items():
        row(name, own["score"], f"{own['coverage']:.1%}")
    own = result["analogies"]["questions-words"]
    halves = f"{own['semantic']:.0%} / {own['syntactic']:.0%}"
    row("Google analogies, semantic / syntactic", halves, f"{own['coverage']:.1%}")
    starter = pipeline.evaluate(bitlex_assets.CLASSIFIER, DATA / "classification/clinc150/test.tsv")
    row("The starter classifier, on clinc150's test file", f"{starter['accuracy']:.1%}", "")


if __name__ == "__main__":
    main()
