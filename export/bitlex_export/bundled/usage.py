"""Gathers what `bitlex.text.usage` knows from the dictionaries' labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from bitlex.text.normalise import fold
from bitlex.text.usage import stems
from bitlex_files.dictionaries.reader import Entry

# Most everyday words have some vulgar sense. So the rarer a word, the less evidence it takes.
# These were chosen by reading the lists that they give.
_MIN_LABELLED_SHARE = 0.38  # of all its senses
_BOTH_FROM = 10_000  # the rank from which a label in both Wiktionary and WordNet is enough
_COMMON_LABELS = 4  # that a commoner word needs, since it may be a name that they lack
_SEVERAL_FROM, _SEVERAL_SHARE = 20_000, 0.2  # two labels in Wiktionary, on this share of its senses
_WORDNET_FROM = 30_000  # a label in WordNet, which has few
# A word of so many letters, labels and share of labels makes its derivatives offensive.
_ROOT_LETTERS, _ROOT_LABELS, _ROOT_SHARE = 4, 6, 0.75
# What the labels get wrong, as a language model read their list: everyday words, and slurs.
_EVERYDAY = """
    autistic backside balls banger bangers blasted blinking booties buns catty cockroach cockroaches
    cracker crape crappie crappies craps crud darn darned dike dikes firecracker firecrackers gash
    goof goofball goofed goofing headlight headlights hindquarters hoot hoots icky kebab kebabs
    kimchi lousy maulana mongrel moneymaker mullah mullahs nip nipped nips pansies pansy pygmies
    pygmy rump shocker shockers shucks slit slits snatch snatches sob sobbed sobs spade stiffer
    stinky wankel whiz zany
"""
_UNLABELLED = """
    gook gooks homo homos mulatto mulattoes mulattos negress paki pakis raghead sambo shemale
    shemales shirtlifter spaz trannies tranny
"""


def usage(
    wiktionary: Sequence[Entry],
    wordnets: Sequence[Entry],
    ranks: Mapping[str, int],
    endings: Sequence[Sequence[str]],
) -> tuple[list[str], list[str]]:
    """Returns the lines of offensive.txt and forms.tsv. `ranks` are the table's."""
    lemmas = defaultdict(set)
    for entry in (*wiktionary, *wordnets):
        if entry.lemma and fold(entry.lemma) != fold(entry.word):
            lemmas[fold(entry.word)].add(fold(entry.lemma))
    offensive, defined = _labelled(wiktionary, wordnets, ranks)
    for word in [*ranks, *lemmas]:  # a form goes with its lemma, unless it has senses of its own
        bases = lemmas.get(word) or stems(word, endings)
        if word not in defined and not offensive.isdisjoint(bases):
            offensive.add(word)
    known = {fold(entry.word) for entry in (*wiktionary, *wordnets)}.union(ranks)
    offensive = offensive.difference(_EVERYDAY.split()) | known.intersection(_UNLABELLED.split())
    irregular = (
        f"{word}\t{lemma}"
        for word in ranks.keys() & lemmas.keys()
        for lemma in (lemmas[word] - stems(word, endings)) & ranks.keys()
    )
    return sorted(offensive), sorted(irregular)


def _labelled(
    wiktionary: Sequence[Entry], wordnets: Sequence[Entry], ranks: Mapping[str, int]
) -> tuple[set[str], set[str]]:
    """Returns the words that their labels make offensive, and all that have a harmless sense."""
    (senses, labels), (wordnet_senses, wordnet_labels) = map(_counts, (wiktionary, wordnets))

    def is_offensive(word: str) -> bool:
        rank = ranks.get(word, len(ranks))
        in_wiktionary, in_wordnet = labels[word], wordnet_labels[word]
        in_both = in_wiktionary + in_wordnet
        if rank < _BOTH_FROM and in_both < _COMMON_LABELS:
            return False
        return (
            in_both >= _MIN_LABELLED_SHARE * (senses[word] + wordnet_senses[word])
            or (rank >= _BOTH_FROM and in_wiktionary > 0 and in_wordnet > 0)
            or (rank >= _SEVERAL_FROM and in_wiktionary >= max(2, _SEVERAL_SHARE * senses[word]))
            or (rank >= _WORDNET_FROM and in_wordnet > 0)
        )

    roots = "|".join(
        re.escape(word)
        for word, count in labels.items()
        if len(word) >= _ROOT_LETTERS and count >= max(_ROOT_LABELS, _ROOT_SHARE * senses[word])
    )
    has_root = re.compile(rf"^(?:{roots})|\w{{3}}(?:{roots})$").search
    derived = filter(has_root, ranks) if roots else ()
    harmless = _counts([e for e in (*wiktionary, *wordnets) if not e.lemma and not e.offensive])[0]
    return {*filter(is_offensive, labels + wordnet_labels), *derived}, set(harmless)


def _counts(entries: Sequence[Entry]) -> tuple[Counter[str], Counter[str]]:
    """Count each word's senses, and those of them that are labelled."""
    senses = Counter(fold(entry.word) for entry in entries)
    return senses, Counter(fold(entry.word) for entry in entries if entry.offensive)
