"""What a classifier's file holds: the `model` part. docs/format.md specifies it."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bitlex import blx
from bitlex.classifier import network
from bitlex.classifier.network import Network
from bitlex.intents.decisions import above_chance
from bitlex.intents.policy import Policy, from_negation
from bitlex.network import Encoder, TokenNetwork
from bitlex.stack import Stack
from bitlex.strings import Strings

if TYPE_CHECKING:
    from bitlex.intents.slots import Slots

_FLAGS = ("context", "multi_label", "negation")
_SLOTS = (
    "slots",
    "slots.kinds",
    "slots.affixes",
    "tagger.features",
    *TokenNetwork.arrays("tagger"),
)
_ARRAYS = (*_SLOTS, *network.ARRAYS, *_FLAGS, "policy", "policy.rules", "texts", "texts.offsets")
_TRAINING = (
    *("examples", "known_words", "rounds", "held_back", "accuracy", "micro_f1"),
    *("slots_held_back", "slot_f1", "wholly_right"),
)

Examples = dict[str, tuple[str, ...]]  # texts by label


@dataclass(frozen=True)
class Model:
    labels: tuple[str, ...]
    threshold: float
    network: Network
    table: str  # its fingerprint
    about: dict[str, Any]  # "table" and "data", each with "licence" and "credit"
    training: dict[str, Any] = field(default_factory=dict)  # figures from `bitlex fit`
    examples: Examples | None = None  # of a taught classifier
    context: bool = False  # it adds the vector of its table's context layer to the sum
    multi_label: bool = False  # each label has its own probability
    policy: Policy | None = None  # a file of 1.0.0 has none
    negation: dict[str, Any] | None = None  # what a file of 1.1.0 stores in its place
    slots: "Slots | None" = None

    @classmethod
    def read(cls, file: blx.File) -> "Model":
        part = file.part("model", _ARRAYS)
        labels = tuple(part.field("labels", list))
        named = all(isinstance(label, str) for label in labels)
        if not (named and 2 <= len(labels) == len(set(labels))):
            raise file.damaged("expected two or more distinct labels")
        about = part.field("about", dict)
        if not all(isinstance(about.get(source, {}), dict) for source in ("table", "data")):
            raise file.damaged("expected the licence and credit of its table and its data")
        return cls(
            labels,
            part.field("threshold", float),
            Network.read(part, part.field("bits", int), len(labels)),
            part.field("table", str),
            about,
            part.field("training", dict),
            _read_examples(part, labels) if "texts" in part else None,
            "context" in part,
            "multi_label" in part,
            _read_policy(part, len(labels)),
            blx.Part(file, "model.negation", ()).fields if "negation" in part else None,
            _read_slots(part, len(labels)) if "slots" in part else None,
        )

    @property
    def actions(self) -> list[str]:
        return [self.labels[label] for label in sorted(self.policy.actions if self.policy else ())]

    @property
    def chance(self) -> float:
        """No threshold but 0 is lower than this, so that none lets a declined label through."""
        is_flattened = self.policy and self.policy.rules and not self.multi_label
        return above_chance(len(self.labels)) if is_flattened else 0

    @property
    def fingerprint(self) -> str:
        """It covers all that decides an answer, and nothing else."""
        digest = hashlib.sha256(blx.serialise(self._decisive_fields()))
        for name, section in self._later_sections().items():
            digest.update(name.encode() + blx.serialise(section.content))
        for section in self.network.sections().values():
            digest.update(blx.serialise(section.content))
        return digest.hexdigest()[:32]

    def encoder(self, stack: Stack) -> Encoder:
        return encoder_for(stack, self.context)

    def sections(self, embedded: Stack | None = None) -> blx.Sections:
        """Returns a whole file's sections, with or without the table's."""
        fields = self._decisive_fields()
        fields |= {"fingerprint": self.fingerprint, "about": self.about, "training": self.training}
        arrays = self.network.sections() | self._later_sections()
        if self.examples:
            fields["examples"] = [len(texts) for texts in self.examples.values()]
            kept = Strings.pack(text for texts in self.examples.values() for text in texts)
            arrays |= kept.sections("model.texts")
        table = embedded.part.sections() if embedded else {}
        return {"model": blx.Section(fields)} | arrays | table

    def _decisive_fields(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "threshold": self.threshold,
            "table": self.table,
            "bits": self.network.bits,
            "gain": self.network.gain,
        }

    def _later_sections(self) -> blx.Sections:
        """Returns what 1.0.0 lacks. These are sections, not fields, so that it refuses the file."""
        flags = {"model.context": self.context, "model.multi_label": self.multi_label}
        sections = {name: blx.Section({}) for name, is_set in flags.items() if is_set}
        sections |= self.slots.sections() if self.slots else {}
        if self.negation:
            return sections | {"model.negation": blx.Section(self.negation)}
        return sections | (self.policy.sections() if self.policy else {})


def encoder_for(stack: Stack, context: bool) -> Encoder:
    return stack.encoder.with_sum() if context else Encoder(stack.bits)


def describe(file: blx.File) -> dict[str, Any]:
    """Returns what `bitlex info` says of a classifier. The table need not be at hand."""
    model = Model.read(file)
    features, rank = model.network.embeddings.shape
    taught = {"examples": sum(map(len, model.examples.values()))} if model.examples else {}
    credits = {
        f"{source}_{key}": model.about.get(source, {}).get(key)
        for source in ("table", "data")
        for key in ("licence", "credit")
    }
    return {
        "made_by": "teach" if model.examples else "fit",
        "labels": list(model.labels),
        "threshold": model.threshold,
        "bits": model.network.bits,
        "features": features,
        "rank": rank,
        "hidden_units": len(model.network.hidden.weights),
        "context": model.context,
        "multi_label": model.multi_label,
        "actions": model.actions,
        "slots": model.slots.kinds_by_name() if model.slots else {},
        "negation": bool(model.actions),
        "fingerprint": model.fingerprint,
        "table": model.table,
        "standalone": "table" in file.entries,
        **{key: model.training[key] for key in _TRAINING if key in model.training},
        **taught,
        **credits,
    }


def _read_policy(part: blx.Part, labels: int) -> Policy | None:
    if "negation" in part:
        return from_negation(part, labels)
    return Policy.read(part, labels) if "policy" in part else None


def _read_slots(part: blx.Part, labels: int) -> "Slots":
    from bitlex.intents.slots import Slots  # the values' grammars take 25 ms to import

    return Slots.read(part, part.field("bits", int), labels)


def _read_examples(part: blx.Part, labels: tuple[str, ...]) -> Examples:
    counts = part.field("examples", list)
    if len(counts) != len(labels) or not all(isinstance(n, int) and n > 0 for n in counts):
        raise part.file.damaged("expected a count of examples for each label")
    texts = iter(Strings.read(part, "texts", sum(counts)))
    return {
        label: tuple(next(texts) for _ in range(count))
        for label, count in zip(labels, counts, strict=True)
    }
