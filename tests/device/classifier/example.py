"""The small classifier of files/example.json, and a reading of docs/format.md in plain Python."""

import json
import math
import re
from pathlib import Path
from zlib import crc32

import numpy as np

from bitlex import blx
from bitlex.classifier.model import Model
from bitlex.classifier.network import Layer, Network
from tests.device import small_tables

FILES = Path(__file__).parent / "files"  # as the first version of the format wrote them
_EXAMPLE = json.loads((FILES / "example.json").read_text(encoding="utf-8"))
SPEC, VECTORS = _EXAMPLE["model"], _EXAMPLE["vectors"]


def sections(**changes):
    spec = SPEC | changes

    def layer(name):
        kinds = {name: np.int8, f"{name}.scales": np.float32, f"{name}.biases": np.float32}
        return Layer(*(np.array(spec[key], kind) for key, kind in kinds.items()))

    arrays = np.array(spec["features"], np.uint32), np.array(spec["embeddings"], np.int8)
    network = Network(*arrays, spec["gain"], layer("hidden"), layer("output"))
    model = Model(tuple(spec["labels"]), spec["threshold"], network, "test", {})
    return model.sections() | small_tables.sections(spec["words"], spec["codes"], spec["weights"])


def write(path, **changes):
    blx.write(path, sections(**changes))
    return path


def plain_hashes(typed, meant):
    found, before = set(), 1
    for word, source in zip(typed, meant, strict=True):
        meant_hash = crc32(source.encode())
        stem = crc32(re.sub(rb"[0-9]", b"0", word.encode()[:5]), 1)
        found |= {
            crc32(word.encode()),
            meant_hash,
            stem,
            (before * 0x9E3779B1 + meant_hash) % 2**32,
        }
        before = meant_hash
    return found


def plain_probabilities(spec, codes, weights, features):
    def dense(name, inputs):
        rows = zip(spec[name], spec[f"{name}.scales"], spec[f"{name}.biases"], strict=True)
        return [s * sum(w * x for w, x in zip(row, inputs, strict=True)) + b for row, s, b in rows]

    sums = [0.0] * 8 * len(spec["codes"][0])
    for code, weight in zip(codes, weights, strict=True):
        for i, bit in enumerate("".join(f"{byte:08b}" for byte in code)):
            sums[i] += weight if bit == "1" else -weight
    x = [value / (math.hypot(*sums) or 1) for value in sums]
    for column in zip(*spec["embeddings"], strict=True):
        x.append(spec["gain"] * sum(column[f] for f in features) / math.sqrt(len(features) + 1))
    logits = dense("output", x + [max(unit, 0) for unit in dense("hidden", x)])
    *named, background = powers = [math.exp(logit - max(logits)) for logit in logits]
    return [(power + background / len(named)) / sum(powers) for power in named]
