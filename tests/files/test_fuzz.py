"""Damaged files give a sound result or a BitlexError. BITLEX_FUZZ multiplies the rounds."""

import bz2
import gzip
import io
import lzma
import os
import random
import tarfile
import warnings
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.dictionaries.pairs import pair_files, read_pairs
from bitlex_files.dictionaries.reader import read_dictionary
from bitlex_files.judgements import is_analogy_file, read_analogies, read_similarity
from bitlex_files.labelled.reader import read_labelled
from bitlex_files.notes import read_documents
from bitlex_files.translations import read_translations
from bitlex_files.vectors.reader import read_vectors
from tests.archives import zipped

ROUNDS = 30 * int(os.environ.get("BITLEX_FUZZ", "1"))


def vectors(path):
    found = read_vectors(path)
    assert len(set(found.words)) == len(found.matrix)
    assert np.isfinite(found.matrix).all()
    assert found.matrix.any(axis=1).all()
    return found.words


def labelled(path, *columns):
    found = read_labelled(path, *columns)
    assert len(found.texts) == len(found.labels) > 0
    slots = [found.texts[at][s.start : s.end] for at, some in enumerate(found.slots) for s in some]
    values = [value for entity in found.entities.values() for value in entity.values]
    return found.texts + found.labels + slots + values


def label_sets(path, multi_label):
    found = read_labelled(path, multi_label=multi_label)
    assert len(found.texts) == len(found.label_sets) > 0
    assert all(len(set(labels)) == len(labels) for labels in found.label_sets)
    if found.multi_label:
        assert len(set(found.texts)) == len(found.texts)
        return found.texts + [label for labels in found.label_sets for label in labels]
    return found.texts + found.labels


def dictionary(path):
    found = list(read_dictionary(path))
    return [text for e in found for text in (e.word, e.lemma or e.definition or "-", *e.synonyms)]


def pairs(path):
    files = filter(None, pair_files(path) or ())
    return [word for file in files for pair in read_pairs(file) for word in pair]


def analogies(path):
    is_analogy_file(path)
    return [word for section in read_analogies(path).values() for four in section for word in four]


# Each gives texts, none of which may be empty or unfit to write.
READERS = [
    vectors,
    labelled,
    lambda path: labelled(path, "text", "2"),
    lambda path: label_sets(path, None),
    lambda path: label_sets(path, True),
    dictionary,
    pairs,
    lambda path: list(read_corpus([path])),
    lambda path: [text for *texts, _ in read_similarity(path) for text in texts],
    lambda path: [text for pairs in read_translations(path) for pair in pairs for text in pair],
    analogies,
    lambda path: read_documents([path]).values(),
    lambda path: read_documents([path], "row").values(),
    lambda path: read_documents([path], None, "text", "1").values(),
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


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


SEEDS = {
    "bzip2": bz2.compress(b"__label__a one two\n"),
    "xz": lzma.compress(b"cat: a pet\n"),
    "zip": zipped({"strong.txt": "a b\n", "weak.txt": "c d\n"}),
    "code page": "text;label\nproszę o nową kartę;żółć\n".encode("cp1250") + b"\xef\xf0\xe8\xe2;b",
    "glossary": b'# A\n- **cat**: plural of "pet"\ndog - (old) <i>barks</i> &amp; bites\n',
    "glossary table": b"Term|Meaning\n--|--\ncat|a pet\n",
    "json glossary": b'[{"terms": [{"term": "a", "def": ["b"]}]},["c","d"],{"e": {"gloss": "f"}}]',
    "json corpus": b'{"title": "A", "text": "b &lt;i&gt;"}\n{"text": null}\n',
    "wikiextractor": b'<doc id="1" title="A">\nA\n\nb formula_1 &amp; c\n</doc>\n',
    "text vectors": "2 3\ncafé 0.5 1 -2e3\n. . . 1.5 2 3\n".encode(),
    "binary vectors": b"2 2\na " + np.float32([1, 2]).tobytes() + b"\nb " + bytes(range(8)),
    "npz": npz(),
    "npy": npy(),
    "tar": tar(),
    "gzip": gzip.compress(b"a 1 2\nb 3 4\n", mtime=0),
    "csv": b'Title\ntext,label,id\n"one, ""two""\nthree",a,1\nfour five,b,2\n',
    "tsv": "a\tone “two” three\t1.5\nb\tfour five\t2\n".encode("utf-16"),
    "fasttext": b"__label__a one two\n__label__b three\n",
    "tags with spaces": b"__label__a b,__label__c\tone\n__label__a b\ttwo\n",
    "lists in cells": b"text\tlabels\none\t['a', \"\\u00e9\"]\ntwo\t[]\nthree\t[3 4]\n",
    "one-hot cells": b'text,labels\none,"[1, 0]"\ntwo,[1. 1.]\n',
    "one-hot columns": b"id,text,label_a,label_b\n1,one,1,0\n2,two,1,1\n3,three,0,0\n",
    "rasa": b"nlu:\n- intent: a+b\n  examples: &e |\n    - [c](d) [e]{f}\n- intent: no\n"
    b"  examples:\n  - text: g\n    metadata: *e\n- regex: h\n",
    "rasa json": b'{"rasa_nlu_data": {"common_examples": [{"text": "a", "intent": "b", "entities":'
    b'[{"start": 0, "end": 1, "entity": "c"}]}], "lookup_tables": [{"elements": ["d"]}]}}',
    "markup": b'a\t[b](c:d) [e]{"entity": "f"}\ng\t[h](c) [i](https://j) and more\n',
    "snips": b"type: intent\nname: a\nutterances:\n- b [c:d](e) [c]\n---\ntype: entity\nname: d\n"
    b"values: [f, [g, h]]\n",
    "snips json": b'{"intents": {"a": {"utterances": [{"data": [{"text": "b", "entity": "c"}]}]}},'
    b'"entities": {"c": {"data": [{"value": "d", "synonyms": ["e"]}]}}}',
    "luis": b'{"luis_schema_version": "7", "utterances": [{"text": "a b", "intent": "c", "entities"'
    b':[{"children": [{"entity": "d", "startPos": 0, "endPos": 0}]}]}], "closedLists": [{"name":'
    b'"e", "subLists": [{"canonicalForm": "b", "list": ["f"]}]}]}',
    "rasa markdown": b"## intent:a\n- [b](c) <!-- d -->\n## synonym:e\n- f\n",
    "dialogflow": zipped(
        {
            "agent.json": '{"language": "en"}',
            "intents/a.json": '{"name": "b", "fallbackIntent": false}',
            "intents/a_usersays_en.json": '[{"data": [{"text": "c", "alias": "f"}]}]',
            "entities/f_entries_en.json": '[{"value": "c", "synonyms": ["g"]}]',
            "intents/d/trainingPhrases/en.json": '{"trainingPhrases":[{"parts":[{"text":"e"}]}]}',
        }
    ),
    "numberbatch": b"3 2\n/c/de/tee 1 2\n/c/en/tea 3 4\n/c/en/a 5 6\n",
    "numbered": b"0 one two\n1 three four\n0 five\n",
    "json": b'{"train": [{"text": "a b", "label": ["x"], "m": {"k": 1}}], "test": [["c", "y"]]}',
    "json columns": b'{"text": {"0": "a b", "1": "c"}, "label": ["x", "y"]}',
    "wiktextract": b'{"word": "a", "senses": [{"glosses": ["b"], "form_of": [{"word": "c"}]}]}\n'
    b'{"word": "d", "etymologies": [{"partsOfSpeech": [{"senses": [{"sense": "(e) f"}]}]}]}\n',
    "wordnet": b'00000010 06 n 01 a 0 001 @ 00000020 n 0000 | b; "c"\n00000020 06 n 01 d 0 000 | e',
    "yaml": b"00000001-n:\n  definition:\n  - a\n  members: [b, c]\n  similar:\n  - 00000001-n\n",
    "dump": b"<mediawiki><page><title>A</title><ns>0</ns><revision><text>[[b|c]] {{d}}</text>"
    b"</revision></page></mediawiki>",
    "keep": b'{"title": "a", "listContent": [{"text": "<p>b</p>"}], "isTrashed": false}',
    "simplenote": b'{"activeNotes": [{"id": "a", "content": "b"}], "trashedNotes": ["c"]}',
    "html": b"<html><title>a</title><![if b]><p>c &#99; <!-- d --><pre>e</pre><style>f</style>",
    "evernote": b"<en-export><note><title>a</title><tag>b</tag><content><![CDATA[<en-note><h1>c"
    b"</h1>d</en-note>]]></content></note></en-export>",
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


def damaged_inside(content, rng):
    """An archive's checksums would stop most damage before it reaches the parser."""
    members = unzipped(content)
    name = rng.choice([name for name in members if not name.startswith(("docProps", "xl/theme"))])
    return zipped(members | {name: damaged(members[name], rng)})


@pytest.mark.parametrize("name", [*SEEDS, "xlsx", "inside xlsx", "inside npz", "inside dialogflow"])
def test_a_damaged_file_raises_nothing_but_a_bitlex_error(file, workbook, name):
    seed = SEEDS.get(name.removeprefix("inside ")) or workbook([("text", "label"), ("one two", 1)])
    damage = damaged_inside if name.startswith("inside") else damaged
    file("a\nb\n", "words.txt")
    rng, results = random.Random(name), 0
    warnings.simplefilter("ignore", BitlexWarning)
    for content in [seed, *(damage(seed, rng) for _ in range(ROUNDS))]:
        path = file(content)
        for read in READERS:
            with suppress(BitlexError):
                assert all(text.encode() for text in read(path)), content
                results += 1
    assert 0 < results < len(READERS) * ROUNDS  # both outcomes were reached
