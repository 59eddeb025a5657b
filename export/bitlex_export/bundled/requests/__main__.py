"""The recipe of the request model: `make model`.

BITLEX_DATA=FOLDER python -m bitlex_export.bundled.requests OUTPUT WORDNET
"""

import sys
from itertools import accumulate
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
    RequestModel,
)
from bitlex.locate import ENGLISH
from bitlex.stack import Stack
from bitlex.table import stack_of
from bitlex.text.features import MEANT, WORD, token_features
from bitlex.text.normalise import fold
from bitlex_export.bundled.requests.antonyms import antonyms
from bitlex_export.bundled.requests.english import Labelled
from bitlex_export.bundled.requests.negators import NEGATORS
from bitlex_export.bundled.requests.sentences import writer
from bitlex_export.bundled.sources import LICENCE, Sources, announcer
from bitlex_train import requests

CREDIT = (
    "Model-written frames; Tatoeba contributors; TOPv2 (Facebook); MASSIVE (Amazon); Schema-Guided "
    "Dialogue and Taskmaster (Google); STAR (Rasa); Wikipedia, Common Voice, Stack Exchange "
    "and tldr-pages contributors; SNLI; WordNet 3.0 (Princeton University)"
)
CODES = [ENGLISH, *bitlex_assets.LANGUAGES]

_ENGLISH_TEXTS, _OTHER_TEXTS = 1_700_000, 170_000
_ENGLISH_WORDS, _OTHER_WORDS = 12_000, 3_500  # the commonest in the texts
_COMMON_WORDS = 150  # of each language, which training never hides


class _Read(NamedTuple):
    """One language's texts, token by token."""

    features: Array
    codes: Array  # the table's
    labels: Array
    sizes: Array  # of the texts


def make(path: Path, sources: Sources) -> None:
    random, languages, vocabularies = Random(1), [], []
    for code in CODES:
        texts, most = (
            (_ENGLISH_TEXTS, _ENGLISH_WORDS) if code == ENGLISH else (_OTHER_TEXTS, _OTHER_WORDS)
        )
        text, stack = writer(code, sources, random).text, stack_of(bitlex.load(languages=[code]))
        languages.append(read := _read(stack, [text() for _ in range(texts)]))
        vocabularies.append(_commonest(read)[:most])
        print(code, f"{len(read.labels):,} tokens, {len(vocabularies[-1]):,} words", flush=True)

    model = _trained(_Read(*map(np.concatenate, zip(*languages, strict=True))), vocabularies)
    masks = sum(np.isin(model.words, each) << bit for bit, each in enumerate(vocabularies))
    english = set(vocabularies[0].tolist())
    pairs = antonyms(sources.wordnet, lambda word: crc32(word.encode()) in english)
    hashes = np.array(sorted([crc32(word.encode()) for word in pair] for pair in pairs), np.uint32)
    bundle = Bundle(model, CODES, np.asarray(masks, np.uint16), hashes)
    blx.write(path, bundle.sections({"licence": LICENCE, "credit": CREDIT}))


def _commonest(read: _Read) -> Array:
    """Returns the hashes of the words that recur. One of a request or a question counts more."""
    hashes, places = np.unique(read.features[:, WORD], return_inverse=True)
    counts = np.bincount(places, np.where(read.labels[:, Kind.MENTION], 1, 4))
    return hashes[np.argsort(-counts, kind="stable")][: np.count_nonzero(counts > 4)]


def _trained(read: _Read, vocabularies: list[Array]) -> RequestModel:
    words, hashes = np.unique(np.concatenate(vocabularies)), read.features[:, [WORD, MEANT]].T
    rows, glosses = np.where(np.isin(hashes, words), words.searchsorted(hashes), -1)
    codes = read.codes[np.unique(rows, return_index=True)[1][-len(words) :]]
    signs = (2 * np.unpackbits(codes, axis=1).astype(np.float32) - 1) * (
        codes.max(axis=1)[:, None] > 0
    )
    negators = [crc32(fold(word).encode()) for some in NEGATORS.values() for word in some.split()]
    common = np.concatenate([negators, *(each[:_COMMON_WORDS] for each in vocabularies)])
    vocabulary = requests.Vocabulary(signs, np.isin(words, negators), ~np.isin(words, common))
    bounds = np.append(0, read.sizes.cumsum())
    corpus = requests.Corpus(rows, glosses, read.features[:, FEATURES], read.labels, bounds)
    network, learnt = requests.train(corpus, vocabulary, progress=announcer())
    return RequestModel(network, words, learnt)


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
    make(Path(sys.argv[1]), Sources.find(Path(sys.argv[2])))
