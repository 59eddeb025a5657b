"""Wiktionary's senses and forms, in its own order."""

import json
import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from bitlex_export.bundled.dictionary.drafts import Draft, parsed
from bitlex_files.dictionaries.senses import sense
from bitlex_files.opening import read_lines
from bitlex_train.corpus.stop_words import ENGLISH

FOLDS = 50  # of its senses. The first two give no second wording: one tests search, one tunes it.

CLOSED_CLASSES = {"article", "conjunction", "determiner", "interjection", "number", "particle"}
CLOSED_CLASSES |= {"preposition", "pronoun"}
_PARTS = ("noun", "verb", "adjective", "adverb", "contraction", "phrase", *CLOSED_CLASSES)
_RENAMED = {"numeral": "number", "proper noun": "noun", "prepositional phrase": "phrase"}
_SYNONYM_OF = re.compile(r"^(?:synonym|ellipsis) of ", re.I)
_LONGEST = 240  # characters
# It heads a list of senses, points elsewhere, or has lost a part that was markup.
_NO_DEFINITION = re.compile(
    r":$|^(?:see|terms?|senses?|uses?|used other than|as an? (?:\w+ ){0,2}verb\b)\b|[<>{}\[\]|\\]"
    r"|\s[,.;)]|\(\W*\)|\b(?:the|an?|and|or|such as)\.?$|^\W|\b(?:above|below) senses?\b"
    r"|, (?:especially|including)$|\b(?:standard spelling|emphatic) of "
    r"|\betymology \d|^used (?:\w+ly[.,]|with other)|^with antecedent|[⟨⟩]"
    r"|^(?!(?:an?|the|any|in|of|to) )(?:\S+ ){0,3}"
    r"(?:form|spelling|participle|tense|conditional) of ",
    re.I,
)


class Form(NamedTuple):
    word: str
    part: str
    lemma: str
    gloss: str  # such as "plural of leaf"
    labels: list[str]


def fold_of(word: str, definition: str) -> int:
    return crc32((word + definition).encode()) % FOLDS


def read(path: Path) -> Iterator[Draft | Form]:
    for record in map(json.loads, read_lines(path)):
        word, places = record["word"], Counter[str]()
        parts = (part for each in record["etymologies"] for part in each.get("partsOfSpeech") or ())
        for part in parts:
            name = part["partOfSpeech"].strip().lower()
            name = _RENAMED.get(name, name)
            glosses = [each["sense"] for each in part.get("senses") or ()]
            for gloss, following in zip_longest(glosses, glosses[1:], fillvalue=""):
                labels, text = parsed(gloss)
                if (entry := sense(word, text)) and entry.lemma:
                    yield Form(word, name, entry.lemma, text, labels)
                elif entry and name in _PARTS and not following.startswith(gloss.rstrip(".") + " "):
                    text = _SYNONYM_OF.sub("", text)
                    yield Draft(word, name, text, labels, place=places[name])
                    places[name] += 1


def is_whole(definition: str) -> bool:
    return len(definition) <= _LONGEST and not _NO_DEFINITION.search(definition)


def like_wordnet(sense: Draft, lower_case: Container[str]) -> str:
    """Returns its definition without a full stop, or a capital unless it starts with a name."""
    text, words = sense.definition, ENGLISH if sense.synonyms else lower_case
    first = re.split(r"[\s,;.:'/-]", text)[0]
    if first.istitle() and first != "I" and (first.lower() in words or first.lower() in ENGLISH):
        text = text[0].lower() + text[1:]
    return text if re.search(r"(?: etc|\.\w)\.$", text) else text.rstrip(".;,")
