"""A classifier's features and network, as `bitlex.classifier` has them."""

from zlib import crc32

import numpy as np

from bitlex.arrays import Array
from bitlex.classifier.features import MIXER, STEM, STEM_SEED, TEXT_START
from bitlex.classifier.network import Layer, Network
from bitlex.lexicon import Lexicon
from bitlex_export.graphs import encoder
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    constant,
    linear,
    minimum,
    relu,
    softmax,
    sqrt,
    where,
)
from bitlex_export.graphs.words import utf8
from bitlex_export.graphs.words.bags import Bag


def find_features(network: Network, lexicon: Lexicon, bag: Bag) -> tuple[Tensor, Tensor]:
    """The places of a text's hashes among the network's, int32[4 × tokens], and float32 shares.

    The shares of each feature add up to one, however often it occurs. Other hashes have none.
    """
    count = len(network.features)
    places = HashMap(network.features.view(np.int32), np.arange(count), missing=count)
    present = bag.tokens.sizes > 0
    ids = where(concatenate([present] * 4), places[_hashes(lexicon, bag)], count)
    occurrences = bincount(ids, count + 1)[ids].astype(np.float32)
    return minimum(ids, count - 1), (ids < count).astype(np.float32) / occurrences


def _hashes(lexicon: Lexicon, bag: Bag) -> Tensor:
    """int32[4 × tokens]: the bits of `features.hashes`, one kind after another."""
    data, offsets = utf8.encode(bag.tokens.points)
    starts, ends = offsets[bag.tokens.starts], offsets[bag.tokens.ends]
    room = len(starts)
    # The stems are read from a second copy of the text, whose digits are zeros.
    zeroed = where((data >= ord("0")) & (data <= ord("9")), ord("0"), data)
    checksums = utf8.crc32(
        concatenate([data, zeroed]),
        concatenate([starts, starts + len(data)]),
        concatenate([ends, minimum(ends, starts + STEM) + len(data)]),
        np.repeat([0, STEM_SEED], room),
    )
    typed, stem = checksums[:room], checksums[room:]

    words = word_hashes(lexicon)
    sources = gather(words.view(np.int32), minimum(bag.sources, len(words) - 1))
    meant = where(bag.sources < len(words), sources, typed)
    # Signed, the product fits an int64, and has the same low 32 bits.
    previous = concatenate([TEXT_START, meant[:-1]]).astype(np.int64)
    pair = previous * (MIXER - (1 << 32)) + meant.astype(np.int64)
    return concatenate([typed, meant, stem, pair.astype(np.int32)])


def word_hashes(lexicon: Lexicon) -> Array:
    """uint32[words], by frequency: the feature that each word stands for when it is meant."""
    hashes = np.array([crc32(word.encode()) for word in lexicon.vocabulary.words], np.uint32)
    return hashes[lexicon.by_frequency]


def embeddings(network: Network, ids: Tensor) -> Tensor:
    """float32[n, rank], in steps of the network's gain."""
    return constant(network.embeddings)[ids].astype(np.float32)


def probabilities(network: Network, vector: Tensor, embedded: Tensor, count: Tensor) -> Tensor:
    """float32[labels], from a text's vector and the `embeddings` of its `count` features."""
    features = encoder.sum_rows(embedded) * network.gain / sqrt(count.astype(np.float32) + 1)
    inputs = concatenate([encoder.unit(vector), features], axis=1)
    if len(network.hidden.weights):
        inputs = concatenate([inputs, relu(_dense(network.hidden, inputs))], axis=1)
    shares = softmax(_dense(network.output, inputs)).reshape(-1)
    named, background = shares[:-1], shares[-1:]
    return named + background / len(named)


def _dense(layer: Layer, inputs: Tensor) -> Tensor:
    """Weights are stored as int8 and widened to float, so that nothing is rounded twice.

    Their scales are a separate product, since TFLite 2.8 to 2.14 misread per-channel scales.
    """
    return linear(inputs, constant(layer.weights).astype(np.float32)) * layer.scales + layer.biases
