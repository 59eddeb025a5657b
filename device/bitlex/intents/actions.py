"""Learns from a task's examples which labels are actions, and what may not give each."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, distinct
from bitlex.codec import unit
from bitlex.intents.policy import ALWAYS, Policy, Rule, cells, opening
from bitlex.intents.requests import (
    LONGEST_REQUEST,
    REQUESTING,
    Clause,
    Kind,
    Polarity,
    RequestModel,
    bundle,
)
from bitlex.network import Encoder
from bitlex.stack import Stack
from bitlex.text.features import COLUMNS, MEANT, WORD

# Shares of a label's examples. They were chosen on the probes, and on validation rows.
_REQUESTS = 0.45  # an action has this share of requests, and fewer than half as many questions
_MOSTLY = 2 / 3  # with fewer, it is partly a topic, which a mention may give
_BARE = 0.35  # and this share is one request and nothing more, as spam seldom is
_STATEMENTS, _SHORT = 0.6, 8  # with these of so few tokens, a label is an answer or a state
_NEGATED = 0.3  # with these it is a complaint, which a denial does not reverse
_TAUGHT = 0.03  # these, and at least two, teach that a kind or a polarity gives the label
_TYPICAL = 0.4  # these give it a polarity
_KEY_WORD = 0.15  # these, and at least two, make a word its own
_REQUEST_SIZE = 0.3  # of an example's tokens. A shorter one is an aside
_ALIKE = 0.72  # the cosine of two labels' words, above which one may be the other's opposite
# The request model knew at least 0.8 of the tokens of its languages, and at most 0.36 of others.
_READABLE = 0.4
# In a table, "to" and "the" weigh less. As a mark, such a word would let any prohibition through.
_CONTENT_WORD = 32

_ASKING = (Kind.REQUEST, Kind.HINT)
_STATING = (Kind.HINT, Kind.MENTION)
_DOWN = [Polarity.NEGATIVE, Polarity.CANCEL]


class Profile(NamedTuple):
    """What one label's examples are like, by the main clause of each."""

    size: int
    counts: Floats  # [kinds, polarities]
    bare: int  # the examples that are a single request
    statements: int  # and a short hint or mention
    negated: int  # the examples that have a negator
    words: Counter[int]  # the examples that have each word
    marks: set[tuple[int, int, int]]  # what sets each example apart, its kind and its polarity
    vector: Floats
    readable: float  # the sum of each example's fraction of tokens that the request model knows

    @classmethod
    def of(cls, texts: Sequence[str], stack: Stack, requests: RequestModel) -> "Profile":
        counts, words, marks = np.zeros((len(Kind), len(Polarity))), Counter[int](), set()
        vector, encoder = np.zeros(stack.bits), Encoder(stack.bits)
        bare = statements = negated = 0
        readable = 0.0
        for tokens in map(stack.reader.read, texts):
            if not 0 < tokens.count <= LONGEST_REQUEST:
                continue
            clauses, features = requests.clauses(tokens)
            first, end, kind, polarity = _main(clauses)
            counts[kind, polarity] += 1
            bare += kind in REQUESTING and len(clauses) == 1
            statements += kind in _STATING and tokens.count <= _SHORT
            words.update({*features[WORD::COLUMNS], *features[MEANT::COLUMNS]})
            negated += not requests.negators.isdisjoint(features[WORD::COLUMNS])
            own = features[WORD::COLUMNS][first:end].tolist()
            is_content = (tokens.weights[first:end] >= _CONTENT_WORD).tolist()
            pairs = zip(own, own[1:], is_content[1:], strict=False)
            verbs = (b for a, b, may_mark in pairs if may_mark and a in requests.negators)
            mark = next(verbs, opening(own)) if kind == Kind.PROHIBITION else opening(own)
            marks.add((mark, kind, polarity))
            vector += unit(tokens.vectors(encoder))[0]
            _, weights = requests.look_up(np.asarray(features).reshape(-1, COLUMNS))
            readable += 1 if requests.is_wary else np.count_nonzero(weights) / tokens.count
        size = max(len(texts), 1)
        return cls(size, counts, bare, statements, negated, words, marks, unit(vector), readable)

    def share(self, kind: Kind) -> float:
        return float(self.counts[kind].sum() / self.size)

    def teaches(self, count: float, share: float = _TAUGHT) -> bool:
        return count >= max(2, share * self.size)

    @property
    def requests(self) -> float:
        return sum(map(self.share, REQUESTING))

    @property
    def is_action(self) -> bool:
        is_asked = _REQUESTS <= self.requests > 2 * self.share(Kind.QUESTION)
        return is_asked and self.bare >= _BARE * self.size

    def goes(self, polarities: Sequence[Polarity]) -> bool:
        """Tells whether these polarities are typical of its requests."""
        return bool(self.counts[Kind.REQUEST, polarities].sum() >= _TYPICAL * self.size)

    def declined(self, is_action: bool) -> int:
        """Returns the mask of the kinds and polarities that may not give this label."""
        is_deniable = is_action or self.statements >= _STATEMENTS * self.size
        is_complaint = self.teaches(self.negated, _NEGATED) or self.teaches(
            self.counts[Kind.DENIAL].sum()
        )
        mask = cells([Kind.DENIAL]) * (is_deniable and not is_complaint)
        if not is_action:
            return mask
        kinds = [Kind.RETRACTION, Kind.QUESTION, Kind.INQUIRY]
        kinds += [Kind.MENTION] * (self.requests >= _MOSTLY)
        mask |= cells(kind for kind in kinds if not self.teaches(self.counts[kind].sum()))
        forbidding, asking = self.counts[Kind.PROHIBITION], self.counts[[*_ASKING]].sum(axis=0)
        # To forbid what its own examples ask for never gives a label.
        untaught = (p for p in Polarity if not self.teaches(forbidding[p]) or self.goes([p]))
        reverses = {
            Polarity.POSITIVE: self.goes(_DOWN),
            Polarity.NEGATIVE: self.goes([Polarity.POSITIVE]),
            Polarity.CANCEL: not self.goes(_DOWN),
        }
        opposed = [p for p in reverses if reverses[p] and not self.teaches(asking[p])]
        return mask | cells([Kind.PROHIBITION], untaught) | cells(_ASKING, opposed)


def learn(profiles: Sequence[Profile], named: Collection[int] | None = None) -> Policy:
    """Returns the policy for labels with these profiles. `named` are the user's own actions."""
    count = len(profiles)
    if not named and sum(p.readable - _READABLE * p.size for p in profiles) < 0:
        return Policy(count, (), (), named=named is not None)  # its clauses would be guesses
    actions = {n for n in range(count) if profiles[n].is_action} if named is None else set(named)
    masks = [profile.declined(label in actions) for label, profile in enumerate(profiles)]
    vectors = np.array([profile.vector for profile in profiles])
    general: list[Rule] = []
    marked: list[Rule] = []
    exceptions: list[Rule] = []
    for label, profile in enumerate(profiles):
        if not (mask := masks[label]):
            continue
        cosines = (vectors * profile.vector).sum(axis=1)
        nearest = [n for n in np.argsort(-cosines).tolist() if n != label and cosines[n] >= _ALIKE]
        others = {other: profiles[other] for other in nearest}
        general.append(Rule(ALWAYS, mask, label, count))
        for cell, other in _opposites(others, profiles if count == 2 else (), label):
            if redirected := cell & mask & ~masks[other]:
                general.append(Rule(ALWAYS, redirected, label, other))
        for word in _antonyms(profile) if label in actions else ():
            marked.append(Rule(word, cells(_ASKING), label, count))
            for other in [n for n, each in others.items() if _is_key(word, each)][:1]:
                marked.append(Rule(word, cells(_ASKING) & ~masks[other], label, other))
        for mark, kind, polarity in sorted(profile.marks):
            cell = cells([kind], [polarity] if kind <= Kind.PROHIBITION else Polarity)
            exceptions += [Rule(mark, cell, label, label)] * bool(cell & mask)
            # "Don't play that" among the examples of `pause` turns a forbidden `play` into it.
            for other in nearest[:1] if kind == Kind.PROHIBITION else ():
                marked += [Rule(mark, cell, other, label)] * _is_key(mark, profiles[other])
    rules = dict.fromkeys([*general, *marked, *exceptions])
    return Policy(count, actions, rules, named=named is not None)


def _main(clauses: list[Clause]) -> Clause:
    """Returns the clause that an example's label is most likely to come from."""

    def rank(clause: Clause) -> tuple[bool, int]:
        size = clause.end - clause.first
        is_background = clause.kind in _STATING
        return size >= _REQUEST_SIZE * clauses[-1].end and not is_background, size

    return max(clauses, key=rank)


def _opposites(
    alike: dict[int, Profile], pair: Sequence[Profile], label: int
) -> Iterator[tuple[int, int]]:
    """Yields masks of cells, each with the label that such a clause asks for instead."""
    for polarities in ([Polarity.POSITIVE], [Polarity.NEGATIVE], [Polarity.CANCEL]):
        for other in [other for other, profile in alike.items() if profile.goes(polarities)][:1]:
            yield cells(_ASKING, polarities), other
    if pair and not pair[label].is_action:  # yes and no
        yield cells([Kind.DENIAL]), 1 - label


def _is_key(word: int, profile: Profile) -> bool:
    return profile.teaches(profile.words[word], _KEY_WORD)


def _antonyms(profile: Profile) -> list[int]:
    """Returns the antonyms of its key words that its examples lack."""
    pairs, keys = bundle().antonyms, [word for word in profile.words if _is_key(word, profile)]
    found = distinct(pairs[np.isin(pairs[:, 0], keys), 1]).tolist()
    return [word for word in found if word not in profile.words]
