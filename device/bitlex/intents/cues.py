"""Finds the command that a text forbids: "turn on the lights" in "please don't turn on the lights".

A language gives patterns of five kinds. In a pattern, `|` parts alternatives, `_` joins the words
of one alternative, `?` ends a part that may be missing, and `^` is the start of the text.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bitlex.arrays import Ints
from bitlex.blx import Part
from bitlex.kernel.text import pieces
from bitlex.sharing import lazy
from bitlex.stack import Stack
from bitlex.text.normalise import folded_bytes
from bitlex.text.tokenise import Tokenizer
from bitlex.text.tokens import Tokens

BEFORE = "before"  # it forbids the words after it, to the end of their clause
WITHIN = "within"  # it forbids its whole clause, as German's "nicht" does
VERB = "verb"  # likewise, but its last token is part of the command: "no enciendas"
STATEMENT = "statement"  # a cue inside it forbids nothing
BREAK = "break"  # it ends a clause, as punctuation does
FORBIDDING = (BEFORE, WITHIN, VERB)
KINDS = (*FORBIDDING, STATEMENT, BREAK)

LONGEST_TEXT = 64  # tokens. A longer text is no command
LONGEST_CUE = 8  # tokens
START = b"^"  # which is never a token
PUNCTUATION = b",;.!?\n"

_MOST_BYTES = 4_096  # of a command, so that a long text is not even split
_LETTERS_ALONE = bytes(byte if bytes([byte]).islower() else ord(" ") for byte in range(256))
_MOST_PHRASES, _MOST_CHARACTERS = 20_000, 100_000  # in a language's patterns

Patterns = Mapping[str, Sequence[str]]  # by kind
Phrase = tuple[bytes, ...]

_DONT = "don't|dont|do_not"
_YOU_TO = "you_to|u_to|it_to|them_to|to?"
_DOING = (
    "adding|booking|buying|calling|canceling|cancelling|changing|charging|closing|confirming|"
    "creating|decreasing|deleting|dimming|disabling|emailing|enabling|increasing|locking|lowering|"
    "making|messaging|moving|muting|opening|ordering|pausing|paying|playing|posting|putting|"
    "raising|recording|reminding|removing|running|saving|scheduling|sending|setting|sharing|"
    "showing|shutting|skipping|starting|stopping|switching|texting|transferring|turning|"
    "unlocking|updating|using|waking"
)
# A classifier names the patterns that it learnt with, so a released set never changes.
BUILT_IN: dict[str, Patterns] = {
    "en-1": {
        BEFORE: (
            f"{_DONT} ever|you_dare|bother|bother_to|try_to|need_to|go_and?",
            f"{_DONT} even? think about|of",
            f"{_DONT}|won't|wouldn't|no_longer|never want|wanna|need|wish {_YOU_TO}",
            f"{_DONT} think you_should|we_should|you_need_to",
            f"you {_DONT} have_to",
            "^|please|just|and|but|so|now|should|must never ever?",
            "you|we shouldn't|mustn't|needn't|should_not|must_not|need_not|may_not|ought_not_to",
            "you're|you_are not allowed|supposed to",
            "not to",
            "to|rather|better|let's|let_us|please not",
            "can|could|would|will you please|just? not",
            "rather|prefer|wish|better that|if? you didn't|did_not|wouldn't|not",
            "no need|reason for_you? to|for?",
            f"didn't|did_not|never ask_you|asked_you|tell_you|told_you|say|said|want {_YOU_TO}",
            "under_no_circumstances|on_no_account|by_no_means",
            "refrain_from|hold_off_on|hold_off|instead_of|^_no_more",
            "^|please avoid",
            f"^|please|you|just stop|quit|avoid|skip {_DOING}",
            f"without|^_no|^_not {_DOING}",
        ),
        WITHIN: ("mustn't|must_not be",),
        STATEMENT: (
            f"i|we|they|you|who|that|which|these|those|why really|still|just|also|even? {_DONT}",
            f"{_DONT} even|really|quite? forget|know|have|understand|remember|recall|recognise|"
            "recognize|see|think|believe|like|feel|hear|work|seem|appear|match|mind|care|worry|"
            "hesitate|miss|let_me|you",
            "never mind|received|got|arrived|heard",
            "seem|seems|appear|appears not_to|to_not",
            "not_to mention|worry|forget",
        ),
        BREAK: ("but|because|instead|just|until|unless|if",),
    }
}
LATEST = "en-1"


def read_patterns(part: Part) -> Patterns:
    """Returns the patterns that a table or a pack brings for its language."""
    patterns = part.field("negation", dict) if "negation" in part.fields else {}
    if not all(kind in KINDS and isinstance(some, list) for kind, some in patterns.items()):
        raise part.file.damaged(f"expected lists of negation patterns under {', '.join(KINDS)}")
    every = [pattern for some in patterns.values() for pattern in some]
    if not all(isinstance(p, str) for p in every) or sum(map(len, every)) > _MOST_CHARACTERS:
        raise part.file.damaged(f"expected at most {_MOST_CHARACTERS:,} characters of negation")
    sizes = (prod(x.count("|") + 1 + x.endswith("?") for x in p.split()) for p in every)
    if sum(sizes) > _MOST_PHRASES:
        raise part.file.damaged(f"its negation patterns spell over {_MOST_PHRASES:,} phrases")
    return patterns


def merged(languages: Sequence[Patterns]) -> Patterns:
    kinds = {kind: [p for patterns in languages for p in patterns.get(kind, ())] for kind in KINDS}
    return {kind: patterns for kind, patterns in kinds.items() if patterns}


class Command(NamedTuple):
    tokens: list[int]  # ascending
    head: bytes  # the first of them: in English, its verb


class Cues:
    def __init__(self, patterns: Patterns, tokenizer: Tokenizer) -> None:
        self._patterns, self._tokenizer = patterns, tokenizer
        forbidding = (pattern for kind in FORBIDDING for pattern in patterns.get(kind, ()))
        self.triggers = _triggers(list(filter(None, map(self._needed, forbidding))))
        self._hints = {run for word in self.triggers for run in _letter_runs(word)[:1]}

    @lazy
    def phrases(self) -> dict[Phrase, str]:
        """Each phrase that the patterns spell, with its kind. A later kind wins."""
        return {
            phrase: kind
            for kind in KINDS
            for pattern in self._patterns.get(kind, ())
            for parts in product(*map(self._alternatives, pattern.split()))
            if len(phrase := sum(parts, ())) <= LONGEST_CUE and set(phrase) - {START}
        }

    def may_forbid(self, folded: bytes) -> bool:
        """Applies a quick test that most texts fail, and that each one with a cue passes."""
        if len(folded) > _MOST_BYTES:
            return False
        return not (folded.isascii() and self._hints.isdisjoint(_letter_runs(folded)))

    def forbidden(self, text: Tokens) -> Command | None:
        """Returns what the first cue in one text forbids, by the numbers of its tokens."""
        if text.count > LONGEST_TEXT or not self.may_forbid(folded := text.text):
            return None
        tokens = [START, *pieces(folded, spans := text.spans)]
        if self.triggers.isdisjoint(tokens):
            return None
        matches = [self._longest(tokens, at) for at in range(len(tokens))]
        reached = 0
        for at, (end, kind) in enumerate(matches):
            if end > reached and kind in FORBIDDING:
                breaks = [kind == BREAK for _, kind in matches[1:]]
                clause = _clause(folded, spans, breaks, end - 2)
                first = end - 1 - (kind == VERB)
                kept = [i for i in clause if i >= first or (kind != BEFORE and i < at - 1)]
                return Command(kept, tokens[kept[0] + 1]) if kept else None
            reached = max(reached, end)
        return None

    def _longest(self, tokens: list[bytes], at: int) -> tuple[int, str | None]:
        """Returns the end and the kind of the longest phrase that starts here."""
        for end in range(min(at + self._reaches.get(tokens[at], 0), len(tokens)), at, -1):
            if kind := self.phrases.get(tuple(tokens[at:end])):
                return end, kind
        return 0, None

    @lazy
    def _reaches(self) -> dict[bytes, int]:
        """The length of the longest phrase that each token opens."""
        return {phrase[0]: len(phrase) for phrase in sorted(self.phrases, key=len)}

    def _alternatives(self, part: str) -> list[Phrase]:
        def phrase(text: str) -> Phrase:
            folded = folded_bytes(text)
            return (START,) * text.startswith("^") + (
                *pieces(folded, self._tokenizer.spans(folded)),
            )

        return [*map(phrase, part.split("|")), *[()] * part.endswith("?")]

    def _needed(self, pattern: str) -> list[list[Phrase]]:
        """Returns the tokens of each alternative, for the parts that cannot do without any."""
        parts = (self._alternatives(part) for part in pattern.split())
        tokens = ([phrase[phrase[:1] == (START,) :] for phrase in part] for part in parts)
        return list(filter(all, tokens))


_CUES: WeakKeyDictionary[Stack, dict[str, Cues]] = WeakKeyDictionary()


def cues_of(stack: Stack, built_in: str) -> Cues:
    """Returns the cues of a named set, together with those that the stack's files bring."""
    if built_in not in (known := _CUES.setdefault(stack, {})):
        others = (read_patterns(other.part) for other in stack.others)
        patterns = merged([BUILT_IN[built_in], *own_patterns(stack), *others])
        known[built_in] = Cues(patterns, stack.tokenizer)
    return known[built_in]


def own_patterns(stack: Stack) -> list[Patterns]:
    """Returns what the table and each glossary bring, if anything."""
    parts = (part for part in stack.parts if "language" not in part)
    return list(filter(None, map(read_patterns, parts)))


def _triggers(patterns: list[list[list[Phrase]]]) -> set[bytes]:
    """Returns tokens of which every match has one. Few and long ones are in the fewest texts."""
    found: set[bytes] = set()

    def cost(word: bytes) -> float:
        return 0 if word in found else len(word) ** -2.0

    for parts in patterns:
        options = ({min(phrase, key=cost) for phrase in part} for part in parts)
        found |= min(options, key=lambda words: sum(map(cost, words)))
    for word in sorted(found):  # a later pattern may have made it needless
        misses = (found - {word}).isdisjoint
        if not any(all(any(map(misses, part)) for part in parts) for parts in patterns):
            found.remove(word)
    return found


def _letter_runs(folded: bytes) -> list[bytes]:
    return folded.translate(_LETTERS_ALONE).split()


def _clause(folded: bytes, spans: Ints, breaks: list[bool], token: int) -> list[int]:
    """Returns the tokens in one clause with this one."""
    gaps = zip([0, *spans[:-1, 1].tolist()], spans[:, 0].tolist(), breaks, strict=True)
    clauses, number = [], 0
    for start, end, is_break in gaps:
        number += is_break or any(mark in PUNCTUATION for mark in folded[start:end])
        clauses.append(number)
    return [at for at, number in enumerate(clauses) if number == clauses[token]]
