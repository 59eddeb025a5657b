"""Small tables put together by hand, as docs/format.md describes, with numpy alone."""

import zlib

import numpy as np

import bitlex
from bitlex import blx
from bitlex.intents.tagger import Tagger
from bitlex.kernel.network import Block, Weights
from bitlex.kernel.tagger import SHARED
from bitlex.network import ContextLayer, TokenNetwork
from bitlex.text.features import COLUMNS
from bitlex.text.layers import Spellings
from bitlex.text.respelling import Respelling
from bitlex.text.tokenise import Tokenizer


def sections(words, codes=None, weights=None, **fields):
    if codes is None:
        codes = np.random.default_rng(0).integers(0, 256, (len(words), 32))
    codes = np.array(codes, np.uint8)
    about = {"words": len(words), "bits": 8 * codes.shape[1], "tokenizer": "words-1", "about": {}}
    about |= {"fingerprint": "test", "alphabet": "abcdefghijklmnopqrstuvwxyz'", "endings": []}
    return {
        "table": blx.Section(about | fields),
        **Spellings.of(words).sections(),
        "table.codes": blx.Section(codes),
        "table.weights": blx.Section(np.array(weights or [200] * len(words), np.uint8)),
        "table.ranges": blx.Section(Tokenizer.default().ranges),
    }


def table(folder, *args, **fields):
    blx.write(folder / "small.blx", sections(*args, **fields))
    return bitlex.load(folder / "small.blx")


def pack(path, table, words, codes=None, ranks=None, **fields):
    own = sections(words, codes, tokenizer="words-2", space=table.space, fingerprint=path.stem)
    own["table"].content.update(fields)
    del own["table.ranges"]
    ranks = np.array(ranks or range(len(words)), np.uint32)
    blx.write(path, own | {"table.pack": blx.Section({}), "table.ranks": blx.Section(ranks)})
    return path


def language(path, table, words, codes=None, letters=None, **fields):
    """A pack of the language that the file is named after. Each word stands for "pizza"."""
    file = blx.File(pack(path, table, words, codes, **fields).read_bytes())
    own = {name: blx.Section(file.content(name)) for name in file.entries}
    own["table.language"] = blx.Section({"code": path.stem})
    own["table.translations"] = blx.Section(np.full(len(words), zlib.crc32(b"pizza"), np.uint32))
    blx.write(path, own | Respelling(str.maketrans(letters or {})).sections())
    return path


def token_network(
    bits, size, hidden, outputs, dilations, window=32, features=0, largest=20, seed=0
):
    """It has random weights, and 8 embeddings if it has features. `seed` may be a generator."""
    rng, count = np.random.default_rng(seed), len(dilations)
    shapes = [(size, bits + 32), (count * 2 * hidden, 4 * size), (count * size, hidden)]
    shapes += [(outputs, 2 * size), (8, min(size, 20)) if features else (1, 0)]
    first, mixes, downs, head, embeddings = (
        rng.integers(-largest, largest + 1, shape, np.int8) for shape in shapes
    )
    blocks = tuple(map(Block, np.split(mixes, count), np.split(downs, count), dilations))
    return TokenNetwork(Weights(first, blocks, head, window, features, embeddings))


def tagger(bits, slots, window=256, largest=20):
    """It has random weights, and embeddings for a few gaps, a capital, a label and a word."""
    network = token_network(bits, 16, 16, SHARED + slots, [1, 2], window, COLUMNS + 1, largest)
    return Tagger(network, np.uint32([1, 10, 65, 201, 256, 257, zlib.crc32(b"the")]))


def context_layer(bits, size=32, hidden=16, units=48, blocks=2, largest=20, seed=0):
    """It has random weights."""
    rng = np.random.default_rng(seed)
    network = token_network(bits, size, hidden, units, [1] * blocks, largest=largest, seed=rng)
    return ContextLayer(network, rng.integers(-largest, largest + 1, (bits, units + bits), np.int8))
