"""Damaged files give a result or a BitlexError. BITLEX_FUZZ multiplies the number of rounds."""

import gzip
import io
import os
import random
import tarfile
import warnings
from contextlib import suppress

import numpy as np
import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_train.readers.corpus import read_corpus
from bitlex_train.readers.dictionary import read_dictionary
from bitlex_train.readers.judgements import is_analogy_file, read_analogies, read_similarity
from bitlex_train.readers.labelled import read_labelled
from bitlex_train.readers.pairs import pair_files, read_pairs
from bitlex_train.readers.vectors import read_vectors

ROUNDS = 30 * int(os.environ.get("BITLEX_FUZZ", "1"))
READERS = [
    read_vectors,
    read_labelled,
    lambda path: read_labelled(path, "text", "2"),
    lambda path: list(read_dictionary(path)),
    lambda path: "".join(read_corpus([path])).encode(),
    lambda path: (pair_files(path), list(read_pairs(path))),
    read_similarity,
    lambda path: (is_analogy_file(path), read_analogies(path)),
]
SPLINTERS = [
    *(bytes([byte]) for byte in b'\0\t\n\r ",;:|#-0[]{}<>&\\\xc3\xff'),
    *(b"null", b"nan", b"[]", b"{}", b"9" * 20, b"\\ud800", b"__label__", b"\xef\xbb\xbf"),
]


def npz():
    buffer = io.BytesIO()
    np.savez(buffer, vectors=np.ones((2, 3), np.float32), words=np.array(["a", "b"]))
    return buffer.getvalue()


def npy():
    buffer = io.BytesIO()
    np.save(buffer, np.ones((2, 3), np.float32))
    return buffer.getvalue()


def tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in ("set/a/1", "set/b/2"):
            info = tarfile.TarInfo(name)
            info.size = 5
            archive.addfile(info, io.BytesIO(b"a 1 2"))
    return buffer.getvalue()[:2560]


SEEDS = {
    "text vectors": "2 3\ncafé 0.5 1 -2e3\n. . . 1.5 2 3\n".encode(),
    "binary vectors": b"2 2\na " + np.float32([1, 2]).tobytes() + b"\nb " + bytes(range(8)),
    "npz": npz(),
    "npy": npy(),
    "tar": tar(),
    "gzip": gzip.compress(b"a 1 2\nb 3 4\n", mtime=0),
    "csv": b'Title\ntext,label,id\n"one, ""two""\nthree",a,1\nfour five,b,2\n',
    "tsv": "a\tone “two” three\t1.5\nb\tfour five\t2\n".encode("utf-16"),
    "fasttext": b"__label__a one two\n__label__b three\n",
    "numbered": b"0 one two\n1 three four\n0 five\n",
    "json": b'{"train": [{"text": "a b", "label": ["x"], "m": {"k": 1}}], "test": [["c", "y"]]}',
    "json columns": b'{"text": {"0": "a b", "1": "c"}, "label": ["x", "y"]}',
    "wiktextract": b'{"word": "a", "senses": [{"glosses": ["b"], "form_of": [{"word": "c"}]}]}\n'
    b'{"word": "d", "etymologies": [{"partsOfSpeech": [{"senses": [{"sense": "(e) f"}]}]}]}\n',
    "wordnet": b'00000010 06 n 01 a 0 001 @ 00000020 n 0000 | b; "c"\n00000020 06 n 01 d 0 000 | e',
    "yaml": b"00000001-n:\n  definition:\n  - a\n  members: [b, c]\n  similar:\n  - 00000001-n\n",
    "dump": b"<mediawiki><page><title>A</title><ns>0</ns><text>[[b|c]] {{d}}</text></page>"
    b"</mediawiki>",
    "analogies": b": s\na b c d\n",
}


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content) + 1)
        before, after = content[:at], content[at:]
        content = rng.choice(
            [
                before,
                before + after[rng.randint(1, 8) :],
                before + rng.choice(SPLINTERS) + after,
                before + rng.choice(SPLINTERS) + after[rng.randint(1, 4) :],
                before + bytes(byte ^ 1 << rng.randrange(8) for byte in after[:1]) + after[1:],
                before + content[rng.randint(0, at) : at] + after,
            ]
        )
    return content


@pytest.mark.parametrize("name", [*SEEDS, "xlsx"])
def test_a_damaged_file_raises_nothing_but_a_bitlex_error(file, workbook, name):
    seed = SEEDS.get(name) or workbook([("text", "label"), ("one two", "a")])
    file("a\nb\n", "words.txt")
    rng, results = random.Random(name), 0
    warnings.simplefilter("ignore", BitlexWarning)
    for content in [seed, *(damaged(seed, rng) for _ in range(ROUNDS))]:
        path = file(content)
        for read in READERS:
            with suppress(BitlexError):
                read(path)
                results += 1
    assert 0 < results < len(READERS) * ROUNDS  # both outcomes were reached
