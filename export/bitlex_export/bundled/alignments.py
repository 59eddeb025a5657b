"""The recipe of the word alignments beside the bundled packs: `make model`.

BITLEX_DATA=FOLDER python -m bitlex_export.bundled.alignments OUTPUT_FOLDER
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import bitlex_assets
from bitlex.table import load, stack_of
from bitlex_export.bundled.sources import Sources
from bitlex_files.translations import Pair, read_translations
from bitlex_train.language.alignment import link_counts
from bitlex_train.language.texts import Texts

# Chosen on tests/benchmarks/translations-development.tsv. With fewer pairs, no language gained.
_MIN_PAIRS, _MIN_LINKS, _MIN_SHARE, _MAX_WORDS = 20_000, 1.5, 0.02, 6
_PRIOR_LINKS = 2  # added to a word's total, so that few links give small shares


def lines(code: str, pairs: list[Pair]) -> Iterator[str]:
    """Yields each English word, and then words of the pack, each with its percentage of links."""
    stack = stack_of(load(languages=code))
    english = Texts.read(stack_of(load()), (text for text, _ in pairs))
    texts = Texts.read(stack, (text for _, text in pairs))
    linked = defaultdict[str, list[tuple[float, str]]](list)
    source, target = (language.vocabulary.words for language in stack.languages)
    for row, other, links in zip(*link_counts(english, texts), strict=True):
        if links > _MIN_LINKS:
            linked[source[row]].append((links, target[other]))
    for word, some in sorted(linked.items()):
        total = sum(links for links, _ in some) + _PRIOR_LINKS
        shares = [(other, links / total) for links, other in sorted(some, reverse=True)]
        cells = (f"{other} {100 * x:.0f}" for other, x in shares[:_MAX_WORDS] if x > _MIN_SHARE)
        yield "\t".join([word, *cells]) + "\n"


if __name__ == "__main__":
    for language, name in bitlex_assets.LANGUAGES.items():
        paths = Sources.find(Path()).data.glob(f"sentences/parallel/en-{language}.*")
        found = [pair for path in paths for some in read_translations(path) for pair in some]
        if len(found) >= _MIN_PAIRS:
            Path(sys.argv[1], f"{name}.tsv").write_text("".join(lines(language, found)), "utf-8")
