"""What is safe to act on, as `Arbiter` decides it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from bitlex.classifier.model import Model
from bitlex.intents.decisions import REASON_FOR, REFUSING, RESIDUE
from bitlex.intents.policy import Policy
from bitlex.intents.requests import REQUESTING, Kind
from bitlex.intents.results import REASONS
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import owners
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    maximum,
    minimum,
    repeat_while,
    when,
    where,
    zeros,
)
from bitlex_export.graphs.intents.policy import Rules
from bitlex_export.graphs.intents.requests import Clauses

_REASONS = np.array([REASONS.index(reason) + 1 for reason in REASON_FOR])
_CONTEXT, _BARRIER = -1, -2  # in place of the label that a clause gives


Classify = Callable[[Tensor, bool], Tensor]  # of bool[tokens], with the context layer or without


class Decision(NamedTuple):
    probabilities: Tensor
    reason: Tensor  # int32[1]: that of the first declined label, or 0
    parts: Tensor  # int32[tokens]: a number from 1 for each intent that is answered, or else 0


class _Tally(NamedTuple):
    """What the clauses so far add up to. The loop goes from the last to the first."""

    best: Tensor  # float32[labels]: the best request's probabilities, or each label's best
    rank: Tensor  # of that request, or 0
    against: Tensor  # bool[labels]: some clause speaks against it
    mentioned: Tensor  # bool[labels]: a mention does, and a request may outweigh that
    is_refused: Tensor  # one of those forbids or retracts the best label
    has_request: Tensor
    reason: Tensor
    fallback: Tensor  # the reason to give if no clause has a confident one
    given: Tensor  # int32[tokens]

    @classmethod
    def empty(cls, labels: int, tokens: int) -> "_Tally":
        best, rank = zeros(labels, dtype=np.float32), zeros(1, dtype=np.float32)
        none, no = zeros(labels, dtype=bool), constant(False)
        given = constant(np.full(tokens, _CONTEXT), np.int32)
        return cls(best, rank, none, none, no, no, zeros(1), zeros(1), given)


class Arbiter:
    def __init__(self, model: Model, policy: Policy, rules: Rules, whole: Tensor) -> None:
        self._model, self._rules, self._whole = model, rules, whole
        self._labels, self._count = np.arange(len(whole)), len(whole)
        self._threshold = max(model.threshold, model.chance)
        self._is_action = np.isin(np.arange(len(whole) + 1), [*policy.actions])
        governed = np.isin(self._labels, [*policy.governed]) | model.multi_label
        self._is_governed = gather(governed, whole.argmax()) > 0  # else only its clause is sought

    def decide(self, clauses: Clauses, classify: Classify) -> State:
        """Returns a `Decision`'s tensors."""
        chosen, kind, polarity = clauses.clause(1)
        targets = self._rules.targets(chosen, kind, polarity)
        reason = self._reason(self._whole, targets < self._count, kind)
        alone = Decision(self._allowed(self._whole, targets, kind), reason, chosen.astype(np.int32))
        by_clause = (clauses.count > 1) | (kind == Kind.DENIAL)
        found = Decision(*when(by_clause, lambda: self._several(clauses, classify), *alone))
        probabilities = where(self._is_governed, found.probabilities, self._whole)
        return probabilities, where(self._is_governed, found.reason, 0), found.parts

    def _several(self, clauses: Clauses, classify: Classify) -> State:
        def step(number: Tensor, is_retracted: Tensor, *tally: Tensor) -> State:
            chosen, kind, polarity = clauses.clause(number)
            is_aside = (kind == Kind.RETRACTION) & (number > 1)
            kind = where(is_retracted, Kind.RETRACTION, kind)

            def judged() -> State:
                targets = self._rules.targets(chosen, kind, polarity)
                affirmed = classify(chosen & ~clauses.negators, False).argmax() == self._labels
                counts = (kind != Kind.DENIAL) | affirmed | self._is_action[:-1]
                targets = where(counts, targets, self._labels)
                return self._added(_Tally(*tally), chosen, kind, classify(chosen, True), targets)

            return number - 1, is_retracted | is_aside, *when(~is_aside, judged, *tally)

        start = (clauses.count, constant(False), *_Tally.empty(self._count, len(clauses.starts)))
        tally = _Tally(*repeat_while(lambda number, *_: number > 0, step, *start)[2:])
        answer = where(self._is_governed, self._answer(tally), self._whole)
        reason = where(tally.reason > 0, tally.reason, tally.fallback)
        return Decision(answer, reason, self._parts(clauses, tally.given, answer))

    def _parts(self, clauses: Clauses, given: Tensor, answer: Tensor) -> Tensor:
        """An intent has the clauses after it that give nothing, and the first those before it."""
        barriers = clauses.starts & (given != _CONTEXT)
        numbers = maximum(barriers.cumsum(), 1)
        labels = concatenate([given, _CONTEXT])[owners(barriers, len(given))][numbers - 1]
        is_asked = labels >= 0 if self._model.multi_label else labels == answer.argmax()
        # Where no clause gives the answer, the text does, as a whole.
        return where(is_asked, numbers, (~is_asked.any()).astype(np.int32))

    def _added(
        self, tally: _Tally, chosen: Tensor, kind: Tensor, named: Tensor, targets: Tensor
    ) -> _Tally:
        allowed, moved = self._allowed(named, targets, kind), targets != self._labels
        label, target, threshold = allowed.argmax(), targets[named.argmax()], self._threshold
        top = self._whole.argmax()
        is_hint, is_mention = kind == Kind.HINT, kind == Kind.MENTION
        if self._model.multi_label:
            is_mention = is_mention & (named < threshold)
            best, rank = maximum(tally.best, where(is_hint, 0, allowed)), tally.rank
        else:
            is_reason = is_hint & (gather(self._is_action, target) > 0)
            rank = allowed[label] + (label == top).astype(np.int32).astype(np.float32)
            wins = (target < self._count) & (named.sum() > 0) & ~is_reason & (rank >= tally.rank)
            best, rank = where(wins, allowed, tally.best), where(wins, rank, tally.rank)
        reason = self._reason(named, targets < self._count, kind)
        fallback = self._reason(self._whole, ~moved, kind)
        gives = (allowed[label] >= threshold) & ~(is_hint & (gather(self._is_action, label) > 0))
        bars = (reason > 0) & (kind != Kind.MENTION) | _is_one_of(REFUSING, kind)
        return _Tally(
            best=best,
            rank=rank,
            against=tally.against | (moved & ~is_mention),
            mentioned=tally.mentioned | (moved & is_mention),
            is_refused=tally.is_refused | (_is_one_of(REFUSING, kind) & (targets[top] != top)),
            has_request=tally.has_request | _is_one_of(REQUESTING, kind),
            reason=where(reason > 0, reason, tally.reason),
            fallback=where(fallback > 0, fallback, tally.fallback),
            given=where(chosen, where(gives, label, _CONTEXT - bars.astype(np.int32)), tally.given),
        )

    def _answer(self, tally: _Tally) -> Tensor:
        whole, best = self._whole, tally.best
        if self._model.multi_label:
            return where(tally.against | (tally.mentioned & ~tally.has_request), best, whole)
        label, top = whole.argmax(), best.argmax()
        against, mentioned = (
            flags.astype(np.int32)[label] > 0 for flags in (tally.against, tally.mentioned)
        )
        is_asked, is_action = tally.rank > 0, gather(self._is_action, top) > 0
        is_surer = (best[top] > whole[label]) & (mentioned | is_action)
        is_sure = (best[top] >= self._threshold) | (tally.is_refused & is_asked)
        stands = ~against & (~mentioned | (is_asked & (top == label)))
        otherwise = where(stands, whole, self._flattened(whole, tally.is_refused))
        return where((against & is_sure) | (~against & is_surer), best, otherwise)

    def _allowed(self, named: Tensor, targets: Tensor, kind: Tensor) -> Tensor:
        moved = bincount(targets, self._count + 1, named)
        if self._model.multi_label:
            return minimum(moved[:-1], 1)
        is_declined, kept = (
            targets[named.argmax()] == self._count,
            moved[:-1] + moved[-1:] / self._count,
        )
        return where(is_declined, self._flattened(named, _is_one_of(REFUSING, kind)), kept)

    def _flattened(self, probabilities: Tensor, is_refused: Tensor) -> Tensor:
        top = probabilities.argmax()
        others = where(
            top == self._labels, 0, probabilities + probabilities[top] / (self._count - 1)
        )
        return RESIDUE * where(is_refused, others, probabilities) + (1 - RESIDUE) / self._count

    def _reason(self, probabilities: Tensor, is_kept: Tensor, kind: Tensor) -> Tensor:
        """Returns the kind's reason if a confident label is not kept, and else 0."""
        confident = probabilities >= self._threshold
        if not self._model.multi_label:
            confident = confident & (probabilities.argmax() == self._labels)
        return where((confident & ~is_kept).any(), gather(_REASONS, kind), 0)


def _is_one_of(kinds: Collection[Kind], kind: Tensor) -> Tensor:
    return gather(np.isin([*Kind], [*kinds]), kind) > 0
