"""What the public API answers for real texts, and a short digest of each answer.

`python -m tests.recorded.answers` writes digests.json again. Run it only when answers are meant to
change. Those of `codes` never may.
"""

import json
import zlib
from collections import defaultdict
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import bitlex
from tests.recorded import texts
from tests.recorded.texts import LANGUAGES

DIGESTS = Path(__file__).with_name("digests.json")
NEAR_TIE = "----"  # stands for an answer that another CPU's rounding could change
HITS = 4
LIKELY = 0.1  # a probability above those of a declined command, which are all nearly equal
# Scores that are closer than these may change places. Teaching adds up many more roundings.
SCORE_TOLERANCE, TAUGHT_TOLERANCE = 1e-4, 1e-2


class Answer(NamedTuple):
    exact: object  # what is the same on every CPU, unless it rests on a near tie
    scores: tuple = ()
    near_tie: bool = False

    @property
    def digest(self):
        return f"{zlib.crc32(json.dumps(self.exact).encode()) & 0xFFFF:04x}"


@cache
def table(name):
    """The name is a bundled table's, a language's, or "all" for every language."""
    if name.startswith("english"):
        return bitlex.load(name)
    return bitlex.load(languages=LANGUAGES[1:] if name == "all" else [name])


@cache
def starter_classifier(table_name):
    return bitlex.Classifier.load(table=table(table_name))


@cache
def taught_classifier(table_name):
    examples = defaultdict(list)
    for label, text in texts.labelled("slots/massive-en/test.tsv"):
        if label.startswith(("alarm", "email", "iot", "lists", "play")):
            examples[label].append(text)
    few = {label: some[:5] for label, some in sorted(examples.items())}
    return bitlex.Classifier.teach(table(table_name), few)


def codes(table_name, _language, batch):
    found, usable = table(table_name).encode(batch, return_mask=True)
    return [Answer([c.tobytes().hex(), bool(u)]) for c, u in zip(found, usable, strict=True)]


def tokens(table_name, _language, batch):
    def fields(token):
        return [token.text, token.status, round(255 * token.weight), token.method, token.sources]

    return [Answer([*map(fields, table(table_name).explain(text))]) for text in batch]


def labels(classifier_for, tolerance, table_name, _language, batch):
    """An answer holds the label, if there is one, and a likely one below the threshold."""
    classifier = classifier_for(table_name)

    def answer(text):
        given, best = classifier.predict(text), classifier.predict(text, k=2, threshold=0)
        scores = tuple(prediction.probability for prediction in best)
        likely = [prediction.label for prediction in best[:1] if prediction.probability >= LIKELY]
        rivals = (classifier.threshold, LIKELY, *(scores[1:] if likely else ()))
        near_tie = bool(best) and any(abs(scores[0] - rival) < tolerance for rival in rivals)
        return Answer([[prediction.label for prediction in given], likely], scores, near_tie)

    return list(map(answer, batch))


def hits(table_name, language, batch):
    index = bitlex.TextIndex(table(table_name))
    index.add(texts.notes(language))

    def answer(query):
        found = index.search(query, HITS + 1)  # the last shows whether the one before it is tied
        scores = tuple(hit.score for hit in found)
        exact = [[hit.id, hit.passage, hit.spans] for hit in found[:HITS]]
        return Answer(exact, scores, any(a - b < SCORE_TOLERANCE for a, b in pairwise(scores)))

    return list(map(answer, batch))


def dictionary(table_name, _language, batch):
    search = bitlex.Dictionary.load(table=table(table_name)).search
    return [Answer([[s.word, s.definition] for s in search(text, HITS)]) for text in batch]


class Kind(NamedTuple):
    answers: object
    texts: object
    count: int  # of texts in a language. English gets three times as many
    english_tables: list
    other_tables: list  # besides the language's own pack


EVERY_TABLE = ["english-2", "english-1", "es", "all"]
starter = partial(labels, starter_classifier, SCORE_TOLERANCE)
taught = partial(labels, taught_classifier, TAUGHT_TOLERANCE)
KINDS = {
    "codes": Kind(codes, texts.sentences, 100, EVERY_TABLE, ["english-2", "all"]),
    "tokens": Kind(tokens, texts.sentences, 60, EVERY_TABLE, ["all"]),
    "starter": Kind(starter, texts.requests, 60, ["english-2", "es", "all"], ["english-2", "all"]),
    "taught": Kind(taught, texts.requests, 60, EVERY_TABLE, []),
    "hits": Kind(hits, texts.queries, 28, EVERY_TABLE, ["english-2"]),
    "dictionary": Kind(dictionary, texts.descriptions, 8, ["english-2", "es"], []),
}
CASES = [
    (name, language, table_name)
    for name, kind in KINDS.items()
    for language in LANGUAGES
    for table_name in (kind.english_tables if language == "en" else [language, *kind.other_tables])
]


def answered(name, language, table_name, times=1):
    """Returns pairs of a text and its answer, for `times` the usual number of texts."""
    kind = KINDS[name]
    batch = kind.texts(language, kind.count * times * (3 if language == "en" else 1))
    return list(zip(batch, kind.answers(table_name, language, batch), strict=True))


def record():
    digests = {
        " ".join(case): " ".join(NEAR_TIE if a.near_tie else a.digest for _, a in answered(*case))
        for case in CASES
    }
    DIGESTS.write_text(json.dumps(digests, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record()
