"""The part of `fit` that learns slots, between the reader's examples and the tagger's."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex.intents.slots import Slots
from bitlex.intents.values import KINDS
from bitlex.stack import Stack
from bitlex_files.labelled.reader import Examples
from bitlex_train.classifier.redaction import Redacted
from bitlex_train.classifier.rows import Labelled
from bitlex_train.progress import Progress
from bitlex_train.tagger import fitting
from bitlex_train.tagger.examples import Marked
from bitlex_train.tagger.schema import Schema

MAX_SLOTS = 1_000

_SIZE, _TAGGER_SIZE = 300_000, 200_000  # bytes by default: in all, and at least for the tagger
_NAMED_SLOTS = 10  # in a message


class SlotTask(NamedTuple):
    """It is made before any learning starts, so that a mistake is reported at once."""

    schema: Schema
    rows: list[Marked]
    listed: dict[str, list[str]]  # values by a slot's name
    redacted_texts: list[str]

    @classmethod
    def of(
        cls,
        stack: Stack,
        examples: Examples,
        redacted: Redacted,
        numbered: Labelled,
        labels: int,
        kinds: Mapping[str, str],
    ) -> "SlotTask | None":
        """Returns None where there are no slots to learn. `kinds` are the user's."""
        label_sets = (numbers for _, numbers in numbered)
        marked = zip(examples.texts, label_sets, examples.slots, redacted.masks, strict=False)
        rows = [Marked(*row) for row in marked]
        names = sorted({name for row in rows for name, _, _ in row.spans})
        _check(kinds, names)
        if not any(row.labels and row.spans for row in rows):
            if names:
                warn("only off-topic examples have slots, so the classifier will have none")
            return None
        entities = examples.entities.items()
        declared = {name: entity.kind for name, entity in entities if entity.kind} | {**kinds}
        synonyms = {name: entity.synonyms for name, entity in entities}
        several = examples.multi_label
        schema = Schema.of(stack.reader, rows, labels, declared, synonyms, multi_label=several)
        listed = {name: sorted(entity.values) for name, entity in entities}
        return cls(schema, rows, listed, redacted.texts)

    @property
    def usual_size(self) -> int:
        """A long list of synonyms makes it larger, since none is left out."""
        return max(_SIZE, self.schema.size + _TAGGER_SIZE)

    def size(self, bits: int, share: float) -> int:
        """Returns the bytes that slots may take in a model of this share of the usual size."""
        return max(int(min(share, 1) * self.usual_size), fitting.min_budget(bits, self.schema))

    def fit(
        self, stack: Stack, correct: Mapping[str, bool], budget: int, seed: int, progress: Progress
    ) -> tuple[Slots, dict[str, Any]]:
        """`correct` says which of its held-out texts the classifier got right."""
        right = [*map(correct.get, self.redacted_texts)]
        return fitting.fit(
            stack, self.schema, self.rows, self.listed, right, budget, seed, progress
        )


def _check(kinds: Mapping[str, str], names: list[str]) -> None:
    if len(names) > MAX_SLOTS:
        raise BitlexError(
            f"expected slots within the limit of {MAX_SLOTS:,} names, found {len(names):,}; "
            "if the brackets mark no slots, pass --no-slots"
        )
    if not isinstance(kinds, Mapping):
        raise BitlexError(f"slot_kinds must be a dict of names and kinds, found {kinds!r:.60}")
    for name, kind in kinds.items():
        if name not in names:
            some = ", ".join(map(quoted, names[:_NAMED_SLOTS])) + ", …" * (
                len(names) > _NAMED_SLOTS
            )
            expected = f"one of the slots {some}" if names else "a file with slots"
            raise BitlexError(f"--slot: expected {expected}, found {name!r:.60}")
        if kind not in KINDS:
            raise BitlexError(f"--slot: a kind is one of {', '.join(KINDS)}, found {kind!r:.60}")
