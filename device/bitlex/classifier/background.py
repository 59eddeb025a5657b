"""Made-up texts about nothing, from which a classifier learns when to give no answer."""

from collections.abc import Sequence

import numpy as np

from bitlex.lexicon import Lexicon

# Chosen, not fitted. docs/benchmarks.md has how much off-topic text is refused with them.
_LONGEST = 400  # characters taken from a task's text
_LONE_EVERY = 8  # one text in so many is a single rare word
_GRAMMAR = (40, 500)  # the ranks at which a text's frame may end, and its subject begin
_SUBJECTS = (100, 30_000)  # the ranks that take the subject's place


def background_texts(lexicon: Lexicon, texts: Sequence[str], count: int, seed: int) -> list[str]:
    """The task's own texts, with random words of the table in place of all but the commonest.

    They keep the task's style, so a model cannot tell them apart by anything but their subject.
    """
    random = np.random.default_rng(seed)
    bags = lexicon.read([texts[i][:_LONGEST] for i in random.integers(len(texts), size=count)])
    words, tokens, made = lexicon.vocabulary.words, bags.tokens(), []
    ranks = np.where(bags.rows < 0, lexicon.count, lexicon.ranks.take(bags.rows, mode="clip"))

    def zipf(first: float, last: float, size: int) -> list[int]:
        return (first * (last / first) ** random.random(size)).astype(int).tolist()

    def word(rank: int) -> str:
        return words[lexicon.by_frequency[rank]]

    last = min(_SUBJECTS[1], lexicon.count)
    strangers = zipf(min(_SUBJECTS[0], last / 4), last, len(tokens))
    bounds = bags.bounds.tolist()
    for start, end, frame in zip(bounds, bounds[1:], zipf(*_GRAMMAR, count), strict=False):
        limit = min(frame, ranks[start:end].max(initial=0))  # the rarest word always goes
        mixed = (tokens[i] if ranks[i] < limit else word(strangers[i]) for i in range(start, end))
        made.append(" ".join(mixed))
    # Gibberish reaches the network as the odd short word that a guess has found in it.
    for place in range(0, count, _LONE_EVERY):
        made[place] = word(zipf(last / 30, last, 1)[0])
    return made
