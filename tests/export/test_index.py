"""`index --teacher`, with a teacher that knows what the table does not: which words go together."""

import json
import random

import numpy as np
import pytest
import tokenizers

import bitlex
from bitlex import BitlexError, TextIndex
from bitlex_cli import main
from bitlex_export import pipeline
from bitlex_export.teacher import coding
from bitlex_export.teacher.onnx_encoder import OnnxEncoder
from bitlex_train.distill import queries
from tests.export.test_distill import write_encoder

draw = random.Random(0)
TOPICS = [["".join(draw.choices("bcdfgjkqvwxz", k=9)) for _ in range(20)] for _ in range(5)]
# No two notes share a word. Those of one topic have ids that differ by a multiple of five.
NOTES = [" ".join(words[at : at + 5]) for at in range(0, 20, 5) for words in TOPICS]


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    monkeypatch.setattr(queries, "_FEWEST", 1000)
    monkeypatch.setattr(coding, "_ENOUGH", 1000)
    monkeypatch.setattr(coding, "_EVERYDAY", 1000)


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    folder, normal = tmp_path_factory.mktemp("teacher"), np.random.default_rng(0).standard_normal
    rows = np.repeat(normal((5, 24)), 20, axis=0) + 0.4 * normal((100, 24))
    write_encoder(folder, np.vstack([0.01 * normal(24), rows]).astype(np.float32))
    ids = {word: id for id, word in enumerate(["[UNK]", *np.ravel(TOPICS).tolist()])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(ids, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture
def taught(teacher, tmp_path):
    def index(texts, table=None, **options):
        notes = texts if isinstance(texts, TextIndex) else TextIndex(table)
        notes.add([] if notes is texts else texts)
        pipeline.index(
            notes, tmp_path / "n.blx", teacher=teacher, cache=tmp_path, threads=1, **options
        )
        return TextIndex.load(tmp_path / "n.blx")

    return index


def found(index, query, k=4):
    return [hit.id for hit in index.search(query, k)]


def test_a_query_finds_the_notes_that_only_the_teacher_knows_to_be_related(taught):
    plain = TextIndex()
    plain.add(NOTES)
    index = taught(plain)
    for id, text in enumerate(NOTES):
        assert found(plain, text) == [id]
        first, *others = found(index, text)
        assert (first, {other % 5 for other in others}, len(others)) == (id, {id % 5}, 3)


def test_a_later_note_ranks_among_the_teachers_by_its_meaning(taught):
    index = taught(NOTES)
    (id,) = index.add([" ".join(TOPICS[2][5::3])])
    assert set(found(index, NOTES[2], 5)) == {2, 7, 12, 17, id}
    index.update(id, " ".join(TOPICS[3][5::3]))
    assert id not in found(index, NOTES[2], 5)
    assert id in found(index, NOTES[3], 5)


def test_ids_and_metadata_stay_and_removed_notes_do_not_reach_the_teacher(taught, tmp_path):
    notes = TextIndex()
    notes.add(["zxsecret", *NOTES[:2]], ids=[9, "a", 4], metadata=[None, {"year": 2026}, None])
    notes.remove(9)
    index = taught(notes)
    assert (dict(index), index.metadata("a")) == (dict(notes), {"year": 2026})
    assert b"zxsecret" not in (tmp_path / "n.blx").read_bytes()


def test_a_second_run_is_all_from_a_cache_that_holds_no_text(taught, tmp_path, monkeypatch):
    shares, asked, run = [], [], OnnxEncoder.__call__
    taught(NOTES, progress=lambda stage, done: shares.append(done))
    first = (tmp_path / "n.blx").read_bytes()
    monkeypatch.setattr(OnnxEncoder, "__call__", lambda *a: asked.extend(a[1]) or run(*a))
    taught(NOTES)
    (cache,) = (tmp_path / "outputs").iterdir()
    assert (shares[0], asked, (tmp_path / "n.blx").read_bytes()) == (0, ["a"], first)
    assert not any(word.encode() in cache.read_bytes() for word in TOPICS[0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("texts", "languages", "query"),
    [
        (["milk"], [], "where is the milk"),
        (["# Roof\n" + "🦷 12 " * 500, "", "?!", "the " * 2000], [], "roof 12 🦷"),
        (["Den Zahnarzt anrufen", "买牛奶和面包"], ["de", "zh"], "when do I call the dentist"),
    ],
)
def test_odd_collections_and_language_packs_are_coded_too(taught, texts, languages, query):
    assert found(taught(texts, bitlex.load(languages=languages)), query, 1) == [0]


def test_the_command_names_the_teacher_but_not_its_path(teacher, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("\n".join(NOTES))
    command = ["index", str(tmp_path / "notes.txt"), "-o", str(tmp_path / "n.blx"), "--json"]
    assert main([*command, "--teacher", str(teacher), "--cache", str(tmp_path), "--threads=1"]) == 0
    assert json.loads(capsys.readouterr().out)["notes"] == len(NOTES)
    assert bitlex.info(tmp_path / "n.blx")["teacher"] == teacher.name
    assert main([*command, "--cache", str(tmp_path)]) != 0
    assert "expected --teacher MODEL" in capsys.readouterr().err


def test_texts_with_no_word_and_other_objects_are_refused(taught, teacher, tmp_path):
    with pytest.raises(BitlexError, match="found none"):
        taught(["?!"])
    with pytest.raises(BitlexError, match="expected a TextIndex, found list"):
        pipeline.index(NOTES, tmp_path / "n.blx", teacher=teacher)
    assert not (tmp_path / "n.blx").exists()


def test_an_edit_leaves_the_other_passages_their_queries():
    passages, weights = [text.split() for text in NOTES], dict.fromkeys(np.ravel(TOPICS), 100)
    synonyms = {word: ["other"] for word in weights}
    before = set(queries.synthetic_queries(passages, weights, synonyms))
    after = set(queries.synthetic_queries([passages[0][1:], *passages[1:]], weights, synonyms))
    assert 0 < len(after - before) <= 1000 / len(passages)


def test_a_quotation_is_found_in_a_note_that_is_about_something_else(taught):
    quotation = " ".join(words[at] for words in TOPICS[1:] for at in (0, 10))
    index = taught([*NOTES, " ".join([*TOPICS[0], quotation, *TOPICS[0]])])
    assert found(index, quotation, 1) == [len(NOTES)]
