"""Decides what is safe to act on, from a text's clauses and what the classifier makes of each."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.intents.policy import Policy
from bitlex.intents.requests import LONGEST_REQUEST, REQUESTING, Clause, Kind, RequestModel
from bitlex.intents.results import REASONS
from bitlex.text.features import COLUMNS, MEANT, WORD
from bitlex.text.tokens import Tokens

PROHIBITED, RETRACTED, QUESTION, MENTIONED, OPPOSITE = REASONS
# By kind.
REASON_FOR = (OPPOSITE, OPPOSITE, PROHIBITED, RETRACTED, QUESTION, MENTIONED, OPPOSITE, QUESTION)
# A declined text is as good as off topic. Its labels keep their order, by this much.
RESIDUE = 0.01
REFUSING = frozenset({Kind.PROHIBITION, Kind.RETRACTION})  # these put their label last

# It takes some tokens and whether to use the context layer. It gives zeros if too little is known.
Classify = Callable[[Tokens, bool], Floats]


class Verdict(NamedTuple):
    clause: Clause
    named: Floats  # the classifier's probabilities for it
    targets: Ints
    allowed: Floats  # what the policy leaves of them


class Finding(NamedTuple):
    """A label, the tokens that give it, and why it is declined, if it is."""

    label: int
    probability: float
    first: int
    end: int
    reason: str | None = None


class Arbiter(NamedTuple):
    requests: RequestModel
    policy: Policy
    threshold: float
    multi_label: bool

    def verdicts(self, tokens: Tokens, whole: Floats, classify: Classify) -> list[Verdict]:
        """Judges each clause. A retraction is left out, and lends its kind to those before it."""
        if tokens.count > LONGEST_REQUEST:
            mention = Clause(0, tokens.count, Kind.MENTION, 0)
            return [self._verdict(mention, whole, self.policy.targets(mention, memoryview(b"")))]
        clauses, features = self.requests.clauses(tokens)
        if len(clauses) == 1 and clauses[0].kind != Kind.DENIAL:
            return [self._verdict(clauses[0], whole, self.policy.targets(clauses[0], features))]
        verdicts, is_retracted, labels = [], False, np.arange(len(whole))
        for clause in reversed(clauses):
            if clause.kind == Kind.RETRACTION and clause.first:
                is_retracted = True
                continue
            judged = clause._replace(kind=Kind.RETRACTION) if is_retracted else clause
            own, targets = [*range(clause.first, clause.end)], self.policy.targets(judged, features)
            if judged.kind == Kind.DENIAL:  # beside actions, only its label without "not" is denied
                affirmed = classify(tokens.select(self._without_negators(own, features)), False)
                denied = np.isin(labels, [*self.policy.actions, int(affirmed.argmax())])
                targets = np.where(denied, targets, labels)
            verdicts.append(self._verdict(judged, classify(tokens.select(own), True), targets))
        return verdicts[::-1]

    def answer(self, whole: Floats, verdicts: list[Verdict]) -> Floats:
        """Returns the probabilities for a whole text, given the classifier's own."""
        if verdicts[0].named is whole:
            return verdicts[0].allowed
        if self.multi_label:
            return self._several(whole, verdicts)
        label = int(whole.argmax())
        against = {each.clause.kind for each in verdicts if each.targets[label] != label}
        asked = (each.allowed for each in verdicts if self._asks(each))
        best = max(asked, key=lambda p: p.max() + (p.argmax() == label), default=0 * whole)
        top = int(best.argmax())
        if against <= {Kind.MENTION}:
            if best[top] > whole[label] and (against or top in self.policy.actions):
                return best
            # Beside a request for the same label, a mention is context: "it was stolen, block it".
            return whole if not against or (best.any() and top == label) else flattened(whole)
        is_refused = bool(against & REFUSING)
        prevails = best[top] >= self.threshold or (is_refused and best.any())
        return best if prevails else flattened(whole, is_refused)

    def findings(self, whole: Floats, answer: Floats, verdicts: list[Verdict]) -> list[Finding]:
        """Returns each label that a clause asks for or names in vain, and all that `answer` has."""
        if verdicts[0].named is whole and not self.multi_label:  # one clause gives one label
            (first, end, kind, _), _, targets, _ = verdicts[0]
            is_declined = targets.item(whole.argmax()) == len(whole)
            shown, reason = (whole, REASON_FOR[kind]) if is_declined else (answer, None)
            return [Finding(n, shown.item(n), first, end, reason) for n in self._confident(shown)]
        found = [finding for verdict in verdicts for finding in self._found(verdict)]
        start, end = 0, verdicts[-1].clause.end
        asked = {finding.label for finding in found if not finding.reason}
        if missing := [label for label in self._confident(answer) if label not in asked]:
            # No clause gives these with confidence: the text does, as a whole.
            declined = [each for each in found if each.reason or self.multi_label]
            found = [*(Finding(n, answer.item(n), start, end) for n in missing), *declined]
        else:
            found = _widened(found, verdicts)
        asked = {finding.label for finding in found if not finding.reason}
        found = [each for each in found if each.reason != MENTIONED or each.label not in asked]
        return found or [
            Finding(label, whole.item(label), start, end, REASON_FOR[kinds[0]])
            for label in self._confident(whole)
            if (kinds := [v.clause.kind for v in verdicts if v.targets[label] != label])
        ]

    def _without_negators(self, tokens: list[int], features: memoryview) -> list[int]:
        typed, meant = features[WORD::COLUMNS], features[MEANT::COLUMNS]
        return [at for at in tokens if self.requests.negators.isdisjoint((typed[at], meant[at]))]

    def _verdict(self, clause: Clause, named: Floats, targets: Ints) -> Verdict:
        count = len(named)
        if not self.multi_label and targets.item(named.argmax()) == count:
            return Verdict(clause, named, targets, flattened(named, clause.kind in REFUSING))
        moved = np.bincount(targets, named, count + 1)
        allowed = (
            moved[:-1].clip(max=1) if self.multi_label else moved[:-1] + moved.item(-1) / count
        )
        return Verdict(clause, named, targets, allowed)

    def _asks(self, verdict: Verdict) -> bool:
        """Among several clauses, a hint is a reason for an action, and no request for one."""
        named, count = verdict.named, len(verdict.named)
        target = verdict.targets[named.argmax()]
        is_reason = verdict.clause.kind == Kind.HINT and target in self.policy.actions
        return bool(named.any() and target < count and not is_reason)

    def _several(self, whole: Floats, verdicts: list[Verdict]) -> Floats:
        """A label that some clause speaks against needs another clause that asks for it."""
        labels = np.arange(len(whole))
        own, against = np.zeros(len(whole)), np.zeros(len(whole), bool)
        has_request = any(each.clause.kind in REQUESTING for each in verdicts)
        for clause, named, targets, allowed in verdicts:
            counts = clause.kind != Kind.MENTION or not has_request
            against |= (targets != labels) & (counts | (named >= self.threshold))
            own = np.maximum(own, allowed * (clause.kind != Kind.HINT))
        return np.where(against, own, whole)

    def _found(self, verdict: Verdict) -> Iterator[Finding]:
        (first, end, kind, _), named, targets, allowed = verdict
        for label in self._confident(named):
            if targets[label] == len(named):
                yield Finding(label, named.item(label), first, end, REASON_FOR[kind])
        for label in self._confident(allowed):
            if kind != Kind.HINT or label not in self.policy.actions:
                yield Finding(label, allowed.item(label), first, end)

    def _confident(self, probabilities: Floats) -> list[int]:
        return confident(probabilities, self.threshold, self.multi_label)


def confident(probabilities: Floats, threshold: float, multi_label: bool) -> list[int]:
    """Returns the labels that are an answer."""
    labels = range(len(probabilities)) if multi_label else [int(probabilities.argmax())]
    return [label for label in labels if probabilities.item(label) >= threshold]


def _widened(findings: list[Finding], verdicts: list[Verdict]) -> list[Finding]:
    """Gives each intent the clauses after it that give nothing, and the first those before it."""
    others = {each.clause.first for each in verdicts if each.clause.kind in REFUSING}
    barriers = sorted({each.first for each in findings if each.reason != MENTIONED} | others)

    def widened(finding: Finding) -> Finding:
        later = bisect_left(barriers, finding.end)
        end = barriers[later] if later < len(barriers) else verdicts[-1].clause.end
        return finding._replace(first=finding.first * (finding.first > barriers[0]), end=end)

    return [each if each.reason else widened(each) for each in findings]


def flattened(probabilities: Floats, is_refused: bool = False) -> Floats:
    """Returns nearly even probabilities in the same order, but a refused best label comes last."""
    count, top = len(probabilities), probabilities.argmax()
    if is_refused:
        probabilities = probabilities + probabilities[top] / (count - 1)
        probabilities[top] = 0
    return RESIDUE * probabilities + (1 - RESIDUE) / count


def above_chance(labels: int) -> float:
    """Returns a threshold that nothing `flattened` reaches."""
    return 1 / labels + RESIDUE
