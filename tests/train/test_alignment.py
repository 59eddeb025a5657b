import bitlex
from bitlex.table import stack_of
from bitlex_train.language.alignment import link_counts
from bitlex_train.language.texts import Texts

# The codes of "dog" and "Tisch" are unrelated, so only the sentences can link them.
PAIRS = [("red dog", "Tisch rot"), ("green dog", "grün Tisch"), ("red book", "rot Buch")] * 5


def test_words_are_linked_to_those_that_they_occur_with():
    stack = stack_of(bitlex.load(languages="de"))
    english, german = zip(*PAIRS, strict=True)
    links = link_counts(Texts.read(stack_of(bitlex.load()), english), Texts.read(stack, german))
    ours, theirs = (language.vocabulary.words for language in stack.languages)
    found = {(ours[a], theirs[b]): round(n) for a, b, n in zip(*links, strict=True) if n > 0.5}
    assert found == {
        ("red", "rot"): 10,
        ("dog", "tisch"): 10,
        ("green", "grün"): 5,
        ("book", "buch"): 5,
    }
