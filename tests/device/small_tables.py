"""Small tables put together by hand, as docs/format.md describes, with numpy alone."""

import zlib

import numpy as np

import bitlex
from bitlex import blx
from bitlex.kernel.context import Matrices
from bitlex.network import ContextLayer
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


def context_layer(bits, size=32, hidden=16, units=48, blocks=2, largest=20, seed=0):
    """With random weights."""
    shapes = [(size, bits + 32), (blocks * 2 * hidden, 4 * size), (blocks * size, hidden)]
    shapes += [(units, 2 * size), (bits, units + bits)]
    random = np.random.default_rng(seed)
    return ContextLayer(
        Matrices(*(random.integers(-largest, largest + 1, shape, np.int8) for shape in shapes))
    )
