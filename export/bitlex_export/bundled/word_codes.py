"""Codes and weights for new words, in the space of a table that stays as it is.

No one source knows them all. The teacher knows a word only by its pieces, dictionaries lack names,
and the corpus lacks what is new. So a word's code is the sign of a blend of what each one says.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from bitlex.arrays import Array, Codes, Floats
from bitlex.codec import sign_code, signs, unit
from bitlex.network import weighted_sum
from bitlex.stack import Stack
from bitlex.text.language import Language
from bitlex.text.normalise import fold
from bitlex.text.usage import stems
from bitlex_export.bundled.english_1 import everyday_neighbours
from bitlex_export.bundled.word_list import Candidate
from bitlex_train.numerics import ridge

Encode = Callable[[Sequence[str]], Floats]

_MAP_WORDS, _MAP_PENALTY = 20_000, 1e-2  # the teacher knows about so many whole words
# The parts of the blend, and all below, were chosen by reading new words' neighbours.
_SPELLING, _DEFINITIONS, _GLOSSARY, _EXAMPLES, _KEYWORDS = 1.0, 1.0, 3.0, 1.0, 1.0
_PHRASE_SPELLING = 0.8
_SENSES = 4
_FEW_EXAMPLES = 2  # so many count half as much as very many
# A phrase's words say enough if their sum is this near to its blend. Joining more phrases cost
# accuracy on validation rows of clinc150 and banking77.
_COMPOSITIONAL = 0.68
_MAX_PHRASES = 3_000
_SYMBOL_WEIGHT = 0.6  # of a word's: an emoji is more often a text's mood than its subject
_PEERS = 500  # on each side of a word's rank, whose median weight it takes
_MIN_TYPO_LENGTH = 5  # letters. A shorter word is more likely an abbreviation
_ELONGATED = re.compile(r"(.)\1{2,}")


def encoded(
    base: Stack, candidates: Sequence[Candidate], teacher: Encode
) -> tuple[list[Candidate], Codes, Array]:
    """Returns the candidates that are worth a row, in order, with their codes and weights."""
    source_weights = np.array(list(map(_source_weights, candidates))).T[:, :, None]
    sources = _source_vectors(base, candidates, _in_code_space(base.language, teacher))
    vectors = (source_weights * sources).sum(axis=0)
    rows = {
        candidate.word: (sign_code(vector), _weight(base, candidate))
        for candidate, vector in zip(candidates, vectors, strict=True)
    }
    idioms = _idioms(base, candidates, unit(vectors))
    chosen = [c for c in candidates if " " not in c.word or (c.lemma or c.word) in idioms]
    unexplained = {c.word for c in chosen if not (c.senses or c.keywords or c.examples[1:])}
    for candidate in chosen:  # a mere form shares its lemma's code
        for lemma in _lemmas(base.language, candidate):
            if (row := base.language.vocabulary.row(lemma)) is not None:
                rows[candidate.word] = base.language.codes[row], base.language.weights.item(row)
                unexplained.discard(candidate.word)
                break
            if lemma in rows and lemma != candidate.word:
                rows[candidate.word] = rows[lemma]
                break
    # The teacher knows these only by their pieces, which may put one near an everyday word.
    doubtful, first = sorted(unexplained), base.language.count
    all_codes = np.vstack([base.language.codes, *(rows[word][0] for word in doubtful)])
    left_out = {doubtful[row - first] for row in everyday_neighbours(all_codes, first)}
    left_out |= {word for word in doubtful if _is_typo(base.language, word)}
    chosen = [candidate for candidate in chosen if candidate.word not in left_out]
    codes, weights = zip(*(rows[candidate.word] for candidate in chosen), strict=True)
    return chosen, np.array(codes), np.array(weights, np.uint8)


def _in_code_space(base: Language, teacher: Encode) -> Encode:
    """Compose the teacher with the linear map that best takes its words to the base's codes."""
    outputs = teacher(base.vocabulary.words[:_MAP_WORDS]).astype(np.float32)
    mapping = ridge.affine(outputs, signs(base.codes[:_MAP_WORDS]), _MAP_PENALTY)
    return lambda texts: unit(teacher(texts) @ mapping[:-1] + mapping[-1])


def _source_vectors(base: Stack, candidates: Sequence[Candidate], teacher: Encode) -> Floats:
    """Returns unit vectors or zeros, [4, candidates, bits], in the order of `_source_weights`."""

    def sums(texts: Sequence[str]) -> Floats:
        batches = (weighted_sum(tokens.words) for tokens in base.reader.read_batches(texts))
        return unit(np.concatenate(list(batches)))

    def both(texts: Sequence[str]) -> Floats:
        return teacher(texts) + sums(texts)

    def part(encode: Encode, texts: Callable[[Candidate], list[str]], decay: int = 0) -> Floats:
        """Sum each candidate's centred vectors. With `decay`, its first texts count most."""
        lists = list(map(texts, candidates))
        vectors = encode(list(chain(*lists)))
        positions = np.concatenate([np.arange(1.0, len(group) + 1) for group in lists])[:, None]
        totals = np.zeros((len(lists), base.bits))
        owners = np.arange(len(lists)).repeat(list(map(len, lists)))
        np.add.at(totals, owners, (vectors - vectors.mean(axis=0)) / positions**decay)
        return unit(totals)

    parts = [
        teacher([(c.keywords or [c.word])[0] for c in candidates]),
        part(both, _definitions, decay=1),
        part(sums, lambda candidate: candidate.examples),
        part(both, lambda candidate: candidate.keywords[1:]),
    ]
    return np.stack(parts)


def _source_weights(candidate: Candidate) -> tuple[float, ...]:
    examples = len(candidate.examples)
    return (
        _PHRASE_SPELLING if " " in candidate.word else _SPELLING,
        _GLOSSARY if candidate.in_glossary else _DEFINITIONS,
        _EXAMPLES * examples / (examples + _FEW_EXAMPLES),
        _KEYWORDS,
    )


def _definitions(candidate: Candidate) -> list[str]:
    texts = (", ".join([*e.synonyms, e.definition]) for e in candidate.senses if e.definition)
    return list(dict.fromkeys(texts))[:_SENSES]


def _idioms(base: Stack, candidates: Sequence[Candidate], vectors: Floats) -> set[str]:
    """Returns the most frequent non-compositional phrases, and all those of the glossary."""
    positions = [at for at, c in enumerate(candidates) if " " in c.word and not c.lemma]
    phrases = [candidates[at] for at in positions]
    literal = unit(weighted_sum(base.reader.read([c.word for c in phrases]).words))
    cosines = (literal * vectors[positions]).sum(axis=1)
    idioms = [c.word for c, cosine in zip(phrases, cosines, strict=True) if cosine < _COMPOSITIONAL]
    return {*idioms[:_MAX_PHRASES], *(c.word for c in phrases if c.in_glossary)}


def _is_typo(base: Language, word: str) -> bool:
    """A typo such as "peice" is better corrected than listed among a word's neighbours."""
    guess = base.guesser(word)
    return guess is not None and guess.method == "spelling" and len(word) >= _MIN_TYPO_LENGTH


def _lemmas(base: Language, candidate: Candidate) -> Iterable[str]:
    """Yields what the candidate may be a mere form of, likeliest first."""
    word = candidate.word
    if candidate.lemma:
        yield fold(candidate.lemma)
    elif not candidate.in_glossary and not candidate.keywords and " " not in word:
        guess = base.guesser(word)
        meant = guess.sources[0] if guess and len(guess.sources) == 1 else ""
        if "'" in meant and meant.replace("'", "") == word:  # didnt
            yield meant
        if not candidate.senses and len(candidate.examples) < _FEW_EXAMPLES:  # so it is no name
            if _ELONGATED.search(word):  # sooo
                yield from (_ELONGATED.sub(letters, word) for letters in (r"\1", r"\1\1"))
            yield from sorted(stems(word, base.guesser.endings) - {word}, reverse=True)


def _weight(base: Stack, candidate: Candidate) -> int:
    peers = base.language.weights[max(candidate.rank - _PEERS, 0) : candidate.rank + _PEERS]
    weight = np.median(peers) * (_SYMBOL_WEIGHT if candidate.keywords else 1)
    parts = base.reader.read(candidate.word).weights.tolist() if " " in candidate.word else []
    return int(max([weight, *parts]))
