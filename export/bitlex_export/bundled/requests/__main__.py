"""The recipe of the request model: `make model`.

BITLEX_DATA=FOLDER python -m bitlex_export.bundled.requests OUTPUT WORDNET
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

import numpy as np

import bitlex
import bitlex_assets
from bitlex import blx
from bitlex.arrays import Array
from bitlex.intents.requests import (
    FEATURES,
    POLARITIES,
    STARTS,
    Bundle,
    Kind,
    Polarity,
    RequestModel,
)
from bitlex.locate import ENGLISH
from bitlex.stack import Stack
from bitlex.table import stack_of
from bitlex.text.features import MEANT, WORD, token_features
from bitlex.text.normalise import fold
from bitlex_export.bundled.requests.antonyms import antonyms
from bitlex_export.bundled.requests.english import ANY, Labelled, Labeller
from bitlex_export.bundled.requests.grammar import Grammar, Verb
from bitlex_export.bundled.requests.negators import NEGATORS
from bitlex_export.bundled.requests.texts import Writer
from bitlex_export.bundled.sources import LICENCE, Sources, announcer
from bitlex_files.opening import read_lines
from bitlex_train import requests

CREDIT = (
    "Model-written frames; Tatoeba contributors; TOPv2 (Facebook); MASSIVE (Amazon); Schema-Guided "
    "Dialogue and Taskmaster (Google); STAR (Rasa); tldr-pages; WordNet 3.0 (Princeton University)"
)
CODES = [ENGLISH, *bitlex_assets.LANGUAGES]

_ENGLISH_TEXTS, _OTHER_TEXTS, _EPOCHS = 420_000, 70_000, 1
_ENGLISH_WORDS, _OTHER_WORDS = 8_000, 3_500  # the commonest in the texts
_COMMON_WORDS = 150  # of each language, which training never hides
# Each file of real sentences, and the most that are taken from it.
_SENTENCES = {
    "en/tatoeba": 70_000, "en/schema-guided": 20_000, "en/taskmaster": 6_000,
    "help/assistant-topv2": 25_000, "help/assistant-star": 12_000, "help/howto-and-apps": 8_000,
    "help/stackexchange-titles": 6_000, "help/questions": 4_000,
}  # fmt: skip
_MOST_CHARACTERS, _MOST_OBJECTS = 110, 150  # of a real sentence; and commands with one verb
# MASSIVE's intents that are actions, by their ends.
_MASSIVE = {
    ("_remove", "off"): {Polarity.CANCEL},
    ("_down", "dim"): {Polarity.NEGATIVE},
    ("_mute",): {Polarity.NEGATIVE, Polarity.CANCEL},
    ("_up", "lightup", "_on", "lighton"): {Polarity.POSITIVE},
    ("_set", "add", "play_music", "_radio", "_order", "_taxi", "_ticket", "_post", "sendemail"): {
        Polarity.NEUTRAL,
        Polarity.POSITIVE,
    },
}


class _Read(NamedTuple):
    """One language's texts, token by token."""

    features: Array
    codes: Array  # the table's
    labels: Array
    sizes: Array  # of the texts


def make(path: Path, sources: Sources, share: float = 1) -> None:
    random = Random(1)
    grammars = {code: Grammar(code, random) for code in CODES}
    labeller = Labeller(grammars[ENGLISH].verbs, sources.wordnet)
    languages, vocabularies = [], []
    for code, grammar in grammars.items():
        is_english, stack = code == ENGLISH, stack_of(bitlex.load(languages=[code]))
        sentences = _english(sources, random) if is_english else []
        real = (
            filter(None, map(labeller.label, sentences))
            if is_english
            else _translated(sources, code, labeller)
        )
        space = "" if code in ("zh", "ja") else " "
        writer = Writer(
            grammar, chain(real, _massive(sources, code)), _mined(sentences, labeller), space
        )
        count = int(share * (_ENGLISH_TEXTS if is_english else _OTHER_TEXTS))
        languages.append(read := _read(stack, [writer.text() for _ in range(count)]))
        hashes, counts = np.unique(read.features[:, WORD], return_counts=True)
        commonest = hashes[np.argsort(-counts, kind="stable")][: np.count_nonzero(counts > 1)]
        vocabularies.append(commonest[: _ENGLISH_WORDS if is_english else _OTHER_WORDS])
        print(
            code,
            f"{count:,} texts, {len(read.labels):,} tokens, {len(vocabularies[-1]):,} words",
            flush=True,
        )

    features, codes, labels, sizes = map(np.concatenate, zip(*languages, strict=True))
    words = np.unique(np.concatenate(vocabularies))
    rows, glosses = (
        np.where(np.isin(h, words), words.searchsorted(h), -1) for h in features[:, [WORD, MEANT]].T
    )
    first = np.unique(rows, return_index=True)[1][-len(words) :]
    negators = [crc32(fold(word).encode()) for some in NEGATORS.values() for word in some.split()]
    common = np.concatenate([negators, *(each[:_COMMON_WORDS] for each in vocabularies)])
    signs = (2 * np.unpackbits(codes[first], axis=1).astype(np.float32) - 1) * codes[first].any(
        axis=1
    )[:, None]
    vocabulary = requests.Vocabulary(signs, np.isin(words, negators), ~np.isin(words, common))
    corpus = requests.Corpus(
        rows, glosses, features[:, FEATURES], labels, np.append(0, sizes.cumsum())
    )
    network, learnt = requests.train(corpus, vocabulary, _EPOCHS, progress=announcer())

    masks = sum(np.isin(words, each) << bit for bit, each in enumerate(vocabularies))
    table = stack_of(bitlex.load()).language
    frequent = {table.vocabulary.words[row] for row in table.by_frequency[:_ENGLISH_WORDS].tolist()}
    pairs = sorted(
        [crc32(word.encode()) for word in pair] for pair in antonyms(sources.wordnet, frequent)
    )
    model = RequestModel(network, words, learnt)
    bundle = Bundle(model, CODES, np.asarray(masks, np.uint16), np.array(pairs, np.uint32))
    blx.write(path, bundle.sections({"licence": LICENCE, "credit": CREDIT}))


def _english(sources: Sources, random: Random) -> list[str]:
    found = [text for _, text in _massive_rows(sources, ENGLISH)]
    for name, most in _SENTENCES.items():
        (path,) = (sources.data / "sentences").glob(f"{name}.*")
        lines = [line.strip() for line in read_lines(path) if 0 < len(line) < _MOST_CHARACTERS]
        found += [
            each for line in random.sample(lines, most) for each in re.split(r"(?<=[.!?]) +", line)
        ]
    random.shuffle(found)
    return found


def _mined(sentences: list[str], labeller: Labeller) -> list[Verb]:
    verbs, counts = [], Counter[str]()
    for verb in filter(None, map(labeller.verb, sentences)):
        counts[verb["v"]] += 1
        verbs += [verb] * (counts[verb["v"]] <= _MOST_OBJECTS)
    return verbs


def _translated(sources: Sources, code: str, labeller: Labeller) -> Iterator[Labelled]:
    (path,) = (sources.data / "sentences" / "parallel").glob(f"en-{code}.*")
    for english, _, translation in (line.partition("\t") for line in read_lines(path)):
        if len(english) < _MOST_CHARACTERS and (labelled := labeller.label(english)):
            yield labelled._replace(text=translation.strip(), polarities=ANY)


def _massive(sources: Sources, code: str) -> Iterator[Labelled]:
    for intent, text in _massive_rows(sources, code):
        for ends, polarities in _MASSIVE.items():
            if intent.endswith(ends):
                yield Labelled(text, frozenset({Kind.REQUEST, Kind.HINT}), frozenset(polarities))


def _massive_rows(sources: Sources, code: str) -> Iterator[tuple[str, str]]:
    for path in sources.data.glob(f"slots/massive-{code}/train.tsv"):
        for intent, _, text in (line.partition("\t") for line in read_lines(path)):
            yield intent, re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text.strip())


def _read(stack: Stack, texts: list[list[Labelled]]) -> _Read:
    clauses = [clause for text in texts for clause in text]
    labels = np.zeros((len(clauses), STARTS + 1), bool)
    for row, clause in zip(labels, clauses, strict=True):
        row[[*clause.kinds, *(POLARITIES.start + each for each in clause.polarities)]] = True
    folded = [[fold(clause.text) for clause in text] for text in texts]
    # The reader puts one byte between texts.
    lengths = (
        len(c.encode()) + (at + 1 == len(text)) for text in folded for at, c in enumerate(text)
    )
    ends, start, batches = np.array([*accumulate(lengths)]), 0, []
    for tokens in stack.reader.read_batches(map("".join, folded)):
        owners = ends.searchsorted(start + tokens.spans[:, 0], side="right")
        tagged = labels[owners]
        tagged[:, STARTS] = np.diff(owners, prepend=-1) != 0
        sizes, start = np.diff(tokens.bounds), start + len(tokens.text) + 1
        batches.append((token_features(tokens), tokens.codes.copy(), tagged, sizes[sizes > 0]))
    return _Read(*map(np.concatenate, zip(*batches, strict=True)))


if __name__ == "__main__":
    make(Path(sys.argv[1]), Sources.find(Path(sys.argv[2])), *map(float, sys.argv[3:]))
