"""Past each limit a reader refuses and names it, in a process that has 1 GB of memory."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pytest

from bitlex.arguments import MAX_TEXT
from tests.archives import zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")

CHILD = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # a hang ends the child
from bitlex import BitlexError
from bitlex_files.notes import read_documents
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.dictionaries.reader import read_dictionary
from bitlex_files.labelled.reader import read_labelled
from bitlex_files.vectors.reader import read_vectors

readers = {
    "vectors": read_vectors,
    "labelled": read_labelled,
    "dictionary": lambda path: list(read_dictionary(path)),
    "corpus": lambda path: list(read_corpus([path])),
    "lines": lambda path: read_documents([path], "line"),
    "rows": lambda path: read_documents([path], "row"),
    "note": lambda path: read_documents([path], "file"),
}
for reader, path in json.load(sys.stdin):
    try:
        readers[reader](path)
        print(json.dumps("it was read"))
    except BitlexError as error:
        print(json.dumps(str(error)))
"""
MB = 10**6
HUGE = 3000 * MB


def npy(shape, descr="<f4"):
    buffer = io.BytesIO()
    header = {"shape": shape, "descr": descr, "fortran_order": True}
    np.lib.format.write_array_header_1_0(buffer, header)
    return buffer.getvalue() + bytes(64)


def with_sheet(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped({name: content.replace(old, new) for name, content in members.items()})


def xz_with_a_huge_dictionary():
    flags, block = b"\0\1", b"\2\0\x21\1\x28\0\0\0"
    checked = (part + zlib.crc32(part).to_bytes(4, "little") for part in (flags, block))
    return b"\xfd7zXZ\0" + b"".join(checked) + b"\1\0\0a\0\0\0\0"


def cases(book):
    """The readers, the content (with a size, it is padded without using the disk), the message."""
    every, words = "vectors labelled dictionary corpus lines", b"some words " * 10_000
    nested = b"a 1 2"
    for _ in range(5):
        nested = gzip.compress(nested)
    bomb = gzip.compress(b"a 1 2" + b" " * MB + b"\n") * 200
    page = b"<mediawiki><page><revision><text>"
    aliased = b"nlu:\n- &a\n  intent: a\n  examples: |\n" + b"    - b\n" * 10**5 + b"- *a\n" * 10**5
    return [
        (every, nested, "limit of 4 archives"),
        (every, xz_with_a_huge_dictionary(), "not enough memory"),
        ("vectors labelled dictionary lines", bomb, "limit of 200 times"),
        ("vectors labelled", zipped({"a": b"a" * 33 * MB}), "limit of 200 times"),
        ("labelled", with_sheet(book, b"<sheetData>", b" " * 33 * MB), "limit of 200 times"),
        ("vectors dictionary lines rows", (words, HUGE), "limit of 16,000,000 characters"),
        ("corpus", page + b"a" * 17 * MB, "limit of 16,000,000 characters"),
        ("note", (words, HUGE), f"limit of {MAX_TEXT:,} characters"),
        ("labelled lines", b"__label__a " + b"b" * 11 * MB, f"limit of {MAX_TEXT:,} characters"),
        ("labelled", (words, HUGE), "limit of 500 MB"),
        ("corpus dictionary", (b'[\n{"text": "' + words, HUGE), "limit of 500 MB"),
        ("labelled dictionary rows", b"a,b\n" * 9 + b"c," * 7 * MB, "limit of 1,000 columns"),
        ("rows", b"a,b\n" * 9 + b'"c" d' + b"," * MB + b"e", "limit of 1,000 columns"),
        ("labelled", b'[["a", "b"' + b', "c"' * 1000 + b"]]", "limit of 1,000 columns"),
        ("labelled", with_sheet(book, b'r="B2"', b'r="XFD2"'), "limit of 1,000 columns"),
        ("labelled", with_sheet(book, b'row r="2"', b'row r="9999999999"'), "1,048,576 rows"),
        ("labelled dictionary corpus", b'{"a": ' + b"[" * MB, "limit of about 1,000 levels"),
        ("labelled", b'{"a": ' * 30 + b"1" + b"}" * 30, "limit of 20 levels"),
        ("dictionary", b"00000001-n:\n  members: " + b"[" * MB, "limit of 20 levels"),
        ("labelled", b"nlu: " + b"[" * MB, "limit of 20 levels"),
        ("labelled", aliased, "found an alias"),
        ("note", b'{"a": ' * 30 + b"1" + b"}" * 30, "limit of 20 levels"),
        ("corpus", page + b"<a>" * MB, "limit of 20 levels"),
        ("labelled", b"text,label\na," + b"b" * MB, "limit of 500 characters"),
        ("labelled", b"".join(b"__label__%d a\n" % i for i in range(10_001)), "limit of 10,000"),
        ("vectors", b"a" + b" 1" * MB, "limit of 16,384 dimensions"),
        ("vectors", b"1 9999999999\na " + bytes(99), "limit of 16,384 dimensions"),
        ("vectors", gzip.compress(npy((2, 10**10))), "too large for the memory"),
        ("vectors", npy((2, 20_000))[:-64] + bytes(160_000), "limit of 16,384 dimensions"),
        ("vectors", b"k" * MB + b" 1 2\n", "limit of 1,000 characters"),
        ("vectors", (b"2 1\na \0\0\x80?" + b"k", HUGE), "limit of 1,000 characters"),
        ("vectors", zipped({"w": npy((2,), "<U99999999")}), "cut short"),
        ("vectors", b"999999999999 300\na" + b" 1" * 300, "as the header says, found 1"),
        ("vectors", b"999999999999 300\na " + bytes(1200), "as the header says, found room"),
        ("vectors", gzip.compress(b"999999999999 300\na " + bytes(1200)), "says, found 1"),
        ("vectors", npy((10**10, 300)), "greater than file size"),
        ("vectors", zipped({"w": npy((10**11,), "<U1")}), "cut short"),
        ("vectors", b"\x93NUMPY\2\0\xff\xff\xff\xff{", "array is damaged"),
    ]


def test_past_each_limit_the_refusal_names_it(file, workbook):
    file("a\nb\n", "words.txt")
    jobs, expected = [], []
    for index, (readers, content, message) in enumerate(cases(workbook([("a", "b"), ("c", "d")]))):
        start, size = content if isinstance(content, tuple) else (content, len(content))
        path = file(start, f"{index}.in")
        os.truncate(path, size)
        jobs += [(reader, str(path)) for reader in readers.split()]
        expected += [message] * len(readers.split())
    child = subprocess.run(
        [sys.executable, "-c", CHILD],
        input=json.dumps(jobs),
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
    )
    found = list(map(json.loads, child.stdout.splitlines()))
    assert child.returncode == 0, (jobs[len(found) :][:1], child.stderr)
    outcomes = zip(jobs, expected, found, strict=True)
    assert [
        (job, error) for job, cause, error in outcomes if not (job[1] in error and cause in error)
    ] == []
