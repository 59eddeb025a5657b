"""An index's graph finds what `TextIndex.search` does, on each runtime in BITLEX_RUNTIMES."""

from contextlib import ExitStack
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, BitlexWarning, Hit, TextIndex, blx
from bitlex.codec import unit
from bitlex.index import storage, student
from bitlex.index.dense import Dense
from bitlex.index.notes import Notes
from bitlex.index.terms import Numberer
from bitlex.index.text_index import notes_of
from bitlex.kernel.ranking import DIM
from bitlex.locate import language_path
from bitlex_export import pipeline
from bitlex_export.graphs.index import search
from tests.device.index.test_spellings import FOUND
from tests.intents import OFF_TOPIC
from tests.needs import ROOT
from tests.recorded.test_ranking_quality import judged, ndcg
from tests.runtimes.launch import RUNTIMES, TESTED, started

CASES = ROOT / "tests" / "device" / "index" / "cases"
NOTES, QUERIES = (
    [line.split("\t")[1] for line in (CASES / name).read_text("utf-8").splitlines()[1:]]
    for name in ("notes.tsv", "queries.tsv")
)
# The guide lists these: a symbol, unspaced text, and a compound of words that the table lacks.
BEYOND = {"§", "หมอฟัน", "นม ", "ไปหมอฟันวันนี้", "termin", "zahnarzt "}
MARKED = {
    "pie": "apple pie recipe",
    "repair": "Apple LAPTOP repair",
    "paint": "paint the garden shed green",
    "behind": "the shed is behind the garden",
    "rm": "rm -rf removes a folder",
    "rmdir": "rmdir removes a folder",
    "Büro/Gäste.md": "# Guests\n\n🙂 Visitors sign in here.\n\n# Parking\n\nUse level two. ",
    "visits": "guests, guests and more guests",
    "long": "apple trees. " + "Rain falls in May. " * 300 + "Bring a laptop to the orchard.",
    "hound": "Der Hund bellt im Garten",
    "cat": "我想买一只猫",
    7: "",
}
TEXTS = {
    "notes": [*dict.fromkeys([*NOTES, *(text for texts in FOUND.values() for text in texts)])],
    "marked": MARKED,
    "one": ["dentist"],
    "taught": [*NOTES[:50], " ".join(NOTES[:20])],
}


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """By name: the file. A small table makes each export quick."""
    folder, packs = tmp_path_factory.mktemp("indexes"), map(language_path, ("de", "zh"))
    tables = {"marked": {"packs": [*packs], "max_size": 1_500_000}, "one": {"max_size": 100_000}}

    @cache
    def write(name):
        pruned = name in tables and pipeline.prune(folder / f"{name}-table.blx", **tables[name])
        index = TextIndex(bitlex.load(pruned["path"]) if pruned else None)
        index.add(TEXTS[name])
        index.save(folder / f"{name}.blx")
        if name == "taught":
            with_teacher(index, folder / "taught.blx")
            index = TextIndex.load(folder / "taught.blx")
            index.add(NOTES[50:])
            index.save(folder / "taught.blx")
        return folder / f"{name}.blx"

    return write


@pytest.fixture(scope="module", params=TESTED)
def graphs(request, indexes):
    """By name: a function from a query to the graph's outputs, and the index."""

    @cache
    def start(name):
        path = indexes(name).with_suffix(f".{RUNTIMES[request.param].backend}")
        if not path.exists():
            pipeline.export(indexes(name), path)
        run = running.enter_context(started(request.param, path))
        return lambda query: run(query.encode()), TextIndex.load(indexes(name))

    with ExitStack() as running:
        yield start


def with_teacher(index, path):
    """Writes it with a random student, and a teacher that reads each text much as that does."""
    stack, contents = notes_of(index).store.stack, notes_of(index).contents()
    random, pages = np.random.default_rng(0), contents.passages.chunks(contents.texts.strings)
    codes = random.integers(256, size=(len(contents.terms), DIM // 8), dtype=np.uint8)
    scales = random.uniform(0, 1e5, len(codes)).astype(np.float32)
    fitted = student.Student(random.integers(-127, 128, (stack.bits, DIM), np.int8), codes, scales)
    read = student.read(stack, [chunk.text for page in pages for chunk in page])
    number = Numberer(contents.terms).__getitem__
    vectors = unit(np.array([fitted.encode(v, [*map(number, words)]) for v, words in read]))
    dense = Dense.of("made up", fitted, pages, vectors + random.normal(0, 0.03, vectors.shape))
    blx.write(path, storage.sections(Notes.of(stack, contents._replace(dense=dense))))


def ids_of(outputs):
    return [row.tobytes().rstrip(b"\0").decode() for row in outputs["ids"][outputs["rows"] >= 0]]


def hits_of(outputs):
    return [Hit(int(id), "", 0) for id in ids_of(outputs)]


def assert_nothing(outputs):
    assert outputs["rows"].tolist() == [-1] * 10
    assert not any(outputs[name].any() for name in ("answered", "scores", "ids", "spans"))


def test_hard_queries_and_spellings_get_the_indexs_first_hit_at_about_its_score(graphs):
    graph, index = graphs("notes")
    gaps = []
    for query in sorted({*QUERIES, *FOUND} - BEYOND):
        outputs, hits = graph(query), index.search(query, 1)
        assert ids_of(outputs)[:1] == [str(hit.id) for hit in hits], query
        gaps += [abs(outputs["scores"][0] - hit.score) for hit in hits]
    assert np.median(gaps) < 0.002


@pytest.mark.parametrize(
    "query",
    [
        *("apple", "apple -laptop", "-LÁPTOP apple", "apple -xqzt", "apple - laptop", "-laptop"),
        *('"garden shed"', "“shed garden”", '"garden shed', 'apple -"pie recipe"', "rm -rf"),
        *('how do I paint a "shed garden" in green', "guests", "level parking", "orch", "orch "),
        *("dog", "Katze", "猫", "Apfel -Laptop", "", "?!", "xqzt"),
    ],
)
def test_operators_titles_passages_and_languages_give_the_indexs_hits(graphs, query):
    graph, index = graphs("marked")
    outputs, hits = graph(query), index.search(query)
    assert ids_of(outputs) == [str(hit.id) for hit in hits]
    assert outputs["rows"][: len(hits)].tolist() == [[*index].index(hit.id) for hit in hits]
    assert outputs["spans"][: len(hits)].tolist() == [[hit.start, hit.end] for hit in hits]
    assert outputs["answered"] == bool(hits)


@given(
    st.lists(st.sampled_from([*" ".join(NOTES).split(), *'-" +#é日']), max_size=40), st.booleans()
)
def test_any_query_gives_distinct_rows_best_first_and_then_nothing(graphs, words, spaced):
    graph, index = graphs("notes")
    outputs = graph((" " * spaced).join(words))
    rows, scores = outputs["rows"], outputs["scores"]
    assert (np.diff([1, *scores, 0]) <= 0).all()
    assert (rows >= 0).tolist() == (scores > 0).tolist()
    assert ids_of(outputs) == [str(row) for row in dict.fromkeys(rows.tolist()) if row in index]


def test_a_teachers_codes_rank_as_they_do_in_the_index_with_later_notes_too(graphs):
    graph, index = graphs("taught")
    gaps, firsts = [], []
    for query in (f"where is {query}" for query in QUERIES):
        outputs, hits = graph(query), index.search(query, 3)
        scores = dict(zip(outputs["rows"].tolist(), outputs["scores"].tolist(), strict=True))
        gaps += [abs(scores.get(hit.id, 0) - hit.score) for hit in hits]
        firsts.append(ids_of(outputs)[:1] == [str(hit.id) for hit in hits[:1]])
    assert np.median(gaps) < 0.002
    assert np.mean(firsts) > 0.9


@pytest.mark.parametrize("name", ["notes", "taught"])
def test_a_question_that_the_index_takes_for_off_topic_finds_nothing(graphs, name):
    graph, index = graphs(name)
    foreign = [text for text in OFF_TOPIC if not index.search(text)]
    assert len(foreign) > len(OFF_TOPIC) / 2
    # The graph takes the best cosine of other candidates, which can lift a near miss over the bar.
    assert sum(graph(text)["rows"][0] >= 0 for text in foreign) <= 1


def test_an_index_of_one_word_finds_it_or_nothing(graphs):
    graph, _ = graphs("one")
    assert graph("dentist")["rows"].tolist() == [0] + [-1] * 9
    assert_nothing(graph("xqzt"))


def test_a_query_that_was_not_read_whole_finds_nothing(graphs):
    graph, _ = graphs("marked")
    assert ids_of(graph("pie".rjust(319))) == ["pie"]
    for query in ("pie".ljust(319) + "-apple", "pie" + "$" * 106):
        assert graph(query)["truncated"] == 1
        assert_nothing(graph(query))


def test_a_small_graph_keeps_the_indexs_words_and_says_what_it_lost(indexes, tmp_path):
    path, queries = tmp_path / "s.onnx", tmp_path / "queries.txt"
    queries.write_text("\n".join([*QUERIES, "long " * 80]), encoding="utf-8")
    with pytest.warns(BitlexWarning, match="context layer"):
        report = pipeline.export(
            indexes("taught"), path, max_size=700_000, max_bytes=64, topn=3, data=queries
        )
    assert 690_000 < path.stat().st_size <= 700_000
    assert 0.5 < report["parity"]["same_first"] < 1
    assert report["parity"]["truncated"] == 2
    with started("onnxruntime", path) as run:
        rows = run(b"dentsit")["rows"]
    assert len(rows) == 3
    assert "Dentist" in TextIndex.load(indexes("taught"))[int(rows[0])]


def test_long_documents_rank_nearly_as_well_without_the_context_layer(tmp_path):
    (texts, queries), index = judged("cranfield"), TextIndex()
    index.add(texts)
    index.save(tmp_path / "i.blx")
    assert not pipeline.export(tmp_path / "i.blx", tmp_path / "i.onnx")["context"]
    with started("onnxruntime", tmp_path / "i.onnx") as run:
        found = [ndcg(hits_of(run(query.encode())), relevant) for query, relevant in queries]
    expected = [ndcg(index.search(query), relevant) for query, relevant in queries]
    assert np.mean(found) > np.mean(expected) - 0.01


def test_what_cannot_be_a_graph_is_refused_by_name(indexes, tmp_path, monkeypatch):
    def assert_refused(message, file, **options):
        with pytest.raises(BitlexError, match=message):
            pipeline.export(file, tmp_path / "s.onnx", **options)
        assert not (tmp_path / "s.onnx").exists()

    TextIndex().save(tmp_path / "empty.blx")
    assert_refused("no word to search for", tmp_path / "empty.blx")
    assert_refused("needs a classifier, found a text index", indexes("one"), input="codes")
    assert_refused("from 1 to 100, found 101", indexes("one"), topn=101)
    assert_refused("--topn needs an index", "english-1", topn=5)
    assert_refused("--max-size is too small", indexes("one"), max_size=50_000)
    monkeypatch.setattr(search, "_MOST_PASSAGES", 5)
    monkeypatch.delattr(TextIndex, "load")
    assert_refused(r"up to 5 passages, found \d\d;", indexes("marked"))
