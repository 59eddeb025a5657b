"""From examples with slots to a model's `Slots`, within a budget of bytes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from bitlex.arrays import Array
from bitlex.intents.slots import Slots
from bitlex.intents.tagger import FIRST_LABEL, NO_LABEL
from bitlex.kernel.network import LEVELS
from bitlex.kernel.tagger import SHARED
from bitlex.network.token_network import LONGEST_WINDOW
from bitlex.stack import Stack
from bitlex.text import features
from bitlex.text.reader import Reader
from bitlex_train.evaluation.slots import slot_scores
from bitlex_train.numerics.network import Shape
from bitlex_train.progress import Progress, silent
from bitlex_train.tagger.augmentation import Augmenter
from bitlex_train.tagger.descent import Learner
from bitlex_train.tagger.examples import Example, Marked, examples_of, spans_of, text_of
from bitlex_train.tagger.schema import Schema

# Chosen on development rows of MASSIVE and TOPv2.
_NETWORKS = ((64, (1, 2, 4)), (48, (1, 2)), (32, (1, 2)), (16, (1,)))  # size, dilations
_EMBEDDING_SIZE, _FEWEST_BUCKETS = 16, 256
_RATE, _WARM_UP = 0.007, 20  # the second in steps
_STEPS_PER_ROOT, _FEWEST_STEPS, _MOST_STEPS = 10, 120, 2_000  # by the root of the examples' count
# For each of these numbers of examples: the regularisation, and a batch. Between, they are blended.
_EXAMPLES = (500, 10_000, 20_000)
_STRENGTHS, _BATCH_TOKENS = (1.0, 0.5, 0.35), (500, 1_000, 1_700)

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 600
_HELD_OUT_UNTIL = 0.7  # of the steps. Then those rows are scored, and learnt with the others
_HASH_BYTES, _OVERHEAD = 4, 1_500  # the second for the sections' entries and their padding
_FEATURE_BYTES = _EMBEDDING_SIZE + _HASH_BYTES
# A plain word in a plain place has these. They get no embedding, so an unseen class is like them.
_PLAIN = {features.FIRST_CASE} | {
    first + features.gap("space", spacing)
    for first in (features.FIRST_BEFORE, features.FIRST_AFTER)
    for spacing in (features.SPACED, features.EDGE)
}
_CLASSES = [number for number in range(features.CLASS_NUMBERS) if number not in _PLAIN]


def fit(
    stack: Stack,
    schema: Schema,
    rows: Sequence[Marked],
    listed: Mapping[str, Sequence[str]],
    labels_right: Sequence[bool | None],
    budget: int,
    seed: int,
    progress: Progress = silent,
) -> tuple[Slots, dict[str, Any]]:
    """Returns the slots, and their scores on held-out rows. The rows' order does not matter.

    `listed` has further values by a slot's name. `labels_right` says for each row whether the
    classifier was right on it, or is None if the classifier never held it out.
    """
    reader, rng = stack.reader, np.random.default_rng(seed)
    judged = {
        example: is_right
        for row, is_right in zip(rows, labels_right, strict=True)
        for example in examples_of(reader, row)
    }
    examples = sorted(judged)
    candidates = [each for each in examples if each.labels and judged[each] is not None]
    count = min(int(_HELD_OUT_SHARE * len(examples)), _MOST_HELD_OUT)
    held_out = dict.fromkeys(candidates[at] for at in rng.permutation(len(candidates))[:count])

    ranked = _ranked_features(reader, examples, listed, len(schema.kinds))
    shape = _shape(stack.bits, len(schema.names), len(ranked), budget - schema.size - _OVERHEAD)
    # A label with no slot is never tagged, so its examples teach little.
    tagged = [x for x in examples if schema.multi_label or schema.kinds[[*x.labels]].any()]
    strength, tokens = (
        float(np.interp(np.log(len(tagged)), np.log(_EXAMPLES), ends))
        for ends in (_STRENGTHS, _BATCH_TOKENS)
    )
    mean_tokens = sum(len(stack.tokenizer(text_of(x.pieces))) + 1 for x in tagged) / len(tagged)
    steps = int(np.clip(_STEPS_PER_ROOT * len(tagged) ** 0.5, _FEWEST_STEPS, _MOST_STEPS))
    learner = Learner(stack, schema, shape, np.sort(ranked[: shape.buckets - 1]), strength, rng)

    def descend(some: Sequence[Example], first: int, end: int) -> tuple[Slots, Augmenter]:
        augmenter = Augmenter(stack, schema, some, listed, strength, seed + first)
        batches = _batches(some, int(tokens / mean_tokens) + 1, rng)
        for step, batch in zip(range(first, end), batches, strict=False):
            progress("learning slots", step / steps)
            told = [NO_LABEL if schema.multi_label else x.labels[0] for x in batch]
            rate = _RATE * min((step + 1) / _WARM_UP, 1 - step / steps)
            learner.step([*map(augmenter, batch)], told, rate)
        return Slots(*schema, learner.tagger()), augmenter

    pause = int(_HELD_OUT_UNTIL * steps)
    early, augmenter = descend([x for x in tagged if x not in held_out] or tagged, 0, pause)
    results = []
    for example in held_out:
        text = reader.read(text_of(pieces := augmenter.filled(example.pieces)))
        found = early.find(text, [(label, range(text.count)) for label in example.labels])
        spans = {(slot.name, slot.start, slot.end) for slots in found for slot in slots}
        results.append((spans_of(pieces), spans, bool(judged[example])))
    scores = slot_scores(results)
    metrics = {key: scores[key] for key in ("slot_f1", "wholly_right")}
    return descend(tagged, pause, steps)[0], metrics | {"slots_held_back": len(held_out)}


def min_budget(bits: int, schema: Schema) -> int:
    """Returns the bytes of the slots with the smallest network."""
    smallest = _matrix_bytes(bits, len(schema.names), *_NETWORKS[-1])
    return schema.size + _OVERHEAD + smallest + _FEWEST_BUCKETS * _FEATURE_BYTES


def _matrix_bytes(bits: int, slots: int, size: int, dilations: Sequence[int]) -> int:
    return size * (bits + LEVELS + 9 * size * len(dilations) + 2 * (SHARED + slots))


def _shape(bits: int, slots: int, ranked: int, budget: int) -> Shape:
    """Returns the largest network that leaves a quarter of the budget for its embeddings."""
    most = budget - max(budget // 4, _FEWEST_BUCKETS * _FEATURE_BYTES)
    fitting = (each for each in _NETWORKS if _matrix_bytes(bits, slots, *each) <= most)
    size, dilations = next(fitting, _NETWORKS[-1])
    affordable = (budget - _matrix_bytes(bits, slots, size, dilations)) // _FEATURE_BYTES
    buckets = 1 << min(affordable.bit_length() - 1, ranked.bit_length())
    sizes = (size, size, SHARED + slots, dilations, LONGEST_WINDOW)
    return Shape(*sizes, features.COLUMNS + 1, buckets, _EMBEDDING_SIZE)


def _ranked_features(
    reader: Reader, examples: Sequence[Example], listed: Mapping[str, Sequence[str]], labels: int
) -> Array:
    """Returns the features to embed: classes, labels, then the commonest hashes."""
    texts = [text_of(example.pieces) for example in examples]
    counts = Counter[int]()
    for tokens in reader.read_batches(texts + [x for values in listed.values() for x in values]):
        counts.update(features.token_features(tokens).ravel().tolist())
    classes = [*_CLASSES, *range(FIRST_LABEL, FIRST_LABEL + labels)]
    hashes = sorted((x for x in counts if x >= FIRST_LABEL + labels), key=lambda x: (-counts[x], x))
    return np.array(classes + hashes, np.uint32)


def _batches(
    examples: Sequence[Example], size: int, rng: np.random.Generator
) -> Iterator[list[Example]]:
    """Goes through the examples for ever, in a new order each time."""
    order: list[int] = []
    while True:
        while len(order) < size:
            order = rng.permutation(len(examples)).tolist() + order
        yield [examples[order.pop()] for _ in range(size)]
