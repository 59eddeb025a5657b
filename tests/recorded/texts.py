"""Real texts from the data folder in ten languages, and seeded changes to them."""

import csv
import lzma
import random
import re
from functools import cache
from itertools import chain, islice, zip_longest

from tests.needs import data

LANGUAGES = ["en", "es", "fr", "de", "pt", "ru", "ar", "hi", "zh", "ja"]
# Files of `label<TAB>text`. The first of a language holds requests to an assistant.
LABELLED = {
    "en": [
        "slots/massive-en/dev.tsv",
        "classification/clinc150/test.tsv",
        "classification/banking77/test.tsv",
        "classification/sms_spam/test.tsv",
        "multilabel/goemotions/test.tsv",
        "classification/dbpedia14/test.tsv",
    ],
    "es": ["slots/massive-es/dev.tsv"],
    "de": ["slots/massive-de/dev.tsv"],
    "zh": ["slots/massive-zh/dev.tsv"],
    "ar": ["languages/intents/ar/test.tsv"],
    "ja": ["languages/intents/ja/test.tsv"],
}
NOTE_TEXTS = 180  # enough that a search picks candidates and does not score every note
NEGATIONS = {
    "en": ["don't {}", "Please do not {}", "never {}", "I don't want you to {}", "no need to {}"],
    "es": ["no {}"],
    "de": ["{} nicht", "bitte nicht {}"],
    "zh": ["不要{}", "别{}"],
    "ar": ["لا {}"],
}


@cache
def rows(relative):
    """Returns the cells of each line of a TSV file, which may have been packed with xz."""
    plain, packed = data(relative), data(f"{relative}.xz")
    content = plain.read_bytes() if plain.exists() else lzma.decompress(packed.read_bytes())
    return [line.decode().split("\t") for line in content.splitlines()]


def shuffled(items, seed=0):
    """Python promises the same numbers in every version for `random()` alone."""
    draw = random.Random(seed)
    return sorted(items, key=lambda _: draw.random())


def with_typo(text):
    """One letter, in any script, is dropped, doubled, swapped with the next or replaced."""
    places = [at for at in range(len(text) - 1) if text[at : at + 2].isalpha()]
    if not places:
        return text
    places = shuffled(places, seed=text)
    at, other = places[0], text[places[-1]]
    first, second = text[at : at + 2]
    typos = [first, first + 2 * second, second + first, first + other]
    return text[:at] + shuffled(typos, seed=at + len(text))[0] + text[at + 2 :]


def with_some_typos(texts):
    return [with_typo(text) if at % 3 == 2 else text for at, text in enumerate(texts)]


def interleaved(sources, count):
    """Takes texts from each source in turn, so that a larger count only adds to the end."""
    return list(islice(filter(None, chain.from_iterable(zip_longest(*sources))), count))


@cache
def labelled(relative):
    """Returns shuffled labels and texts, without the markup of slots."""
    slot = re.compile(r"\[([^]]*)\]\([\w./]+\)")
    return [(label, slot.sub(r"\1", text)) for label, text in shuffled(rows(relative)[1:])]


@cache
def sources(language):
    found = [[text for _, text in labelled(file)] for file in LABELLED.get(language, [])]
    if language == "en":
        return found
    found.append([text for _, text in shuffled(rows(f"languages/bitext/en-{language}.tsv"))])
    if language in ("ar", "hi"):
        return [
            *found,
            [text for _, text in shuffled(rows(f"sentences/parallel/en-{language}.tsv"))],
        ]
    with data(f"languages/stsb/stsb-{language}-dev.csv").open(encoding="utf-8") as file:
        return [*found, [text for text, _, _ in shuffled(csv.reader(file))]]


def sentences(language, count):
    return with_some_typos(interleaved(sources(language), count))


@cache
def prohibitions(language):
    """Returns the translations of Tatoeba's sentences that start with "Don't"."""
    pairs = rows(f"sentences/parallel/en-{'pt' if language == 'en' else language}.tsv")
    column = 0 if language == "en" else 1
    return shuffled(pair[column] for pair in pairs if pair[0].startswith(("Don't", "Please don't")))


def requests(language, count):
    """Sentences take turns with real prohibitions, and with requests that are made into some."""
    forms = NEGATIONS.get(language, [])
    commands = sources(language)[0] if forms else []
    negated = (forms[at % len(forms)].format(text) for at, text in enumerate(commands))
    plain = interleaved(sources(language), count)
    mixed = interleaved([plain[::2], negated, plain[1::2], prohibitions(language)], count)
    return with_some_typos(mixed)


def notes(language):
    """Most are one text. The last few are long enough for several passages."""
    texts = interleaved(sources(language), NOTE_TEXTS)
    return texts[:-45] + [" ".join(texts[at:][:15]) for at in (-45, -30, -15)]


def queries(language, count):
    """They are new sentences, the first letters or a word or two of a note, and English ones."""
    texts = interleaved(sources(language), NOTE_TEXTS + count)
    starts = (text[:12] for text in shuffled(texts[:NOTE_TEXTS]))
    words = (" ".join(text.split()[1 : 2 + at % 2]) or text[2:5] for at, text in enumerate(texts))
    english = sources("en")[0]
    return with_some_typos(interleaved([texts[NOTE_TEXTS:], starts, words, english], count))


def descriptions(language, count):
    return [text[:80] for text in sentences(language, count)]
