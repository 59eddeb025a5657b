import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, BitlexWarning
from bitlex_export import pipeline
from bitlex_files.vectors.writer import Vectors, write_vectors
from bitlex_train.evaluation.words import W11
from tests.train.topics import clustered

STEMS = [a + b + c + "ung" for a in "bdfgklmn" for b in "aeiou" for c in "prstw"]
WORDS = [*STEMS, *(stem + "en" for stem in STEMS[:150]), "New_York"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A made-up language whose plurals end in -en."""
    folder, stems = tmp_path_factory.mktemp("tables"), clustered(201, 40)
    plurals = stems[:150] + 0.2 * clustered(150, 40, seed=1)
    write_vectors(folder / "v.vec", Vectors(WORDS, np.vstack([stems[:200], plurals, stems[200:]])))
    with pytest.warns(BitlexWarning, match="estimated from row order"):
        pipeline.binarize(folder / "v.vec", folder / "t.blx", licence="CC0", credit="nobody")
    return folder


@pytest.fixture(scope="module")
def table(folder):
    return bitlex.load(folder / "t.blx")


def test_a_table_learns_its_languages_endings(table):
    plural, english = table.explain(f"{STEMS[-1]}en {STEMS[-1]}ing")
    assert (plural.method, plural.sources) == ("inflection", (STEMS[-1],))
    assert english.method != "inflection"


def test_the_report_and_credit_stay_in_the_file(folder):
    info = bitlex.info(folder / "t.blx")
    assert (info["words"], info["dim"], info["licence"], info["credit"]) == (
        351,
        40,
        "CC0",
        "nobody",
    )
    assert info["report"]["recall"] > 0.6
    assert "w11" not in info["report"]


@pytest.mark.filterwarnings("ignore:.*row order")
def test_only_bitlex_data_finds_the_evaluation_sets(folder, tmp_path, monkeypatch):
    data, scored = tmp_path / "shared/data", [f"{WORDS[0]}\t{WORDS[n]}\t{n}.5\n" for n in (4, 2, 3)]
    (data / "eval/wordsim").mkdir(parents=True)
    for name in W11:
        (data / f"eval/wordsim/{name}.txt").write_text("".join(scored))

    def report():
        return pipeline.binarize(folder / "v.vec", tmp_path / "t.blx", method="lsh")["report"]

    monkeypatch.delenv("BITLEX_DATA", raising=False)
    monkeypatch.chdir(tmp_path / "shared")  # from where ../shared/data is the folder
    assert "w11" not in report()
    with pytest.raises(BitlexError, match="needs DATA"):
        pipeline.evaluate()
    monkeypatch.setenv("BITLEX_DATA", "")
    monkeypatch.chdir(data)
    assert "w11" not in report()
    monkeypatch.setenv("BITLEX_DATA", str(data))
    assert (
        report()["w11"]["coverage"] == pipeline.evaluate(tmp_path / "t.blx")["w11"]["coverage"] == 1
    )


@pytest.mark.filterwarnings("ignore:.*row order")
def test_sign_has_no_more_bits_than_dimensions(folder, tmp_path):
    with pytest.raises(BitlexError, match="each of 40 dimensions, not 48"):
        pipeline.binarize(folder / "v.vec", tmp_path / "t.blx", method="sign", bits=48)
    with pytest.warns(BitlexWarning, match="the first 32 of 40"):
        pipeline.binarize(folder / "v.vec", tmp_path / "t.blx", method="sign", bits=32)


def test_a_corpus_sets_order_and_weights(folder, tmp_path):
    (tmp_path / "c.txt").write_text(f"{WORDS[9]} " * 50 + WORDS[5])
    pipeline.binarize(folder / "v.vec", tmp_path / "t.blx", corpus=tmp_path / "c.txt", bits=128)
    table = bitlex.load(tmp_path / "t.blx")
    assert table.words[:3] == [WORDS[9], WORDS[5], WORDS[0]]
    assert table.most_similar(WORDS[9], topn=1)[0][0] == WORDS[9] + "en"
    assert table.explain(WORDS[9])[0].weight < table.explain(WORDS[5])[0].weight


def test_pruning_keeps_the_listed_words_with_their_codes(folder, table, tmp_path):
    (tmp_path / "keep.txt").write_text(f"{WORDS[7]}\nnew york\nmissing\n")
    (tmp_path / "c.txt").write_text(f"Some {WORDS[3]}.")
    keep = {"keep": tmp_path / "keep.txt", "corpus": tmp_path / "c.txt"}
    with pytest.warns(BitlexWarning, match='the first "missing"'):
        pipeline.prune(tmp_path / "p.blx", table=folder / "t.blx", **keep)
    pruned = bitlex.load(tmp_path / "p.blx")
    assert list(pruned) == [WORDS[3], WORDS[7], table.words[-1]]
    assert np.array_equal(pruned.codes, table.codes[[3, 7, -1]])
    assert bitlex.info(tmp_path / "p.blx")["licence"] == "CC0"


def test_a_byte_budget_is_filled_and_not_passed(folder, tmp_path):
    size = pipeline.prune(tmp_path / "p.blx", table=folder / "t.blx", max_size=25_000)["size"]
    assert 24_700 < size <= 25_000
    with pytest.raises(BitlexError, match="at the least"):
        pipeline.prune(tmp_path / "p.blx", table=folder / "t.blx", max_size=1000)


def test_a_glossary_adds_words_and_changes_no_other(tmp_path):
    rows = [
        "word,definition",
        "Zorblat,a small stringed musical instrument",
        "qq1,xqzt",
    ]
    (tmp_path / "g.csv").write_text("\n".join(rows))
    with pytest.warns(BitlexWarning, match='"qq1"'):
        assert pipeline.extend(tmp_path / "g.csv", tmp_path / "t.blx")["added"] == 1
    before, after = bitlex.load(), bitlex.load(tmp_path / "t.blx")
    assert np.array_equal(after.codes[:-1], before.codes)
    both_files_and_ranks = bitlex.info()["size"] + bitlex.info("english-1")["size"] + 4 * len(after)
    assert bitlex.info(tmp_path / "t.blx")["size"] < 1.01 * both_files_and_ranks
    assert after.similarity("zorblat", "violin") > after.similarity("zorblat", "tax") + 0.1


@pytest.mark.parametrize("suffix", [".bin", ".vec"])
def test_gensim_loads_the_reconstructed_vectors(folder, table, tmp_path, suffix):
    models = pytest.importorskip("gensim.models")
    path = pipeline.export(folder / "t.blx", tmp_path / f"v{suffix}")["path"]
    theirs = models.KeyedVectors.load_word2vec_format(path, binary=suffix == ".bin")
    assert np.allclose(theirs["New_York"], table.reconstruct("New York"), atol=1e-5)


def test_faiss_loads_the_index_and_agrees(folder, table, tmp_path):
    faiss = pytest.importorskip("faiss")
    index = faiss.read_index_binary(pipeline.export(folder / "t.blx", tmp_path / "t.faiss")["path"])
    distances, ids = index.search(table.codes[:1], 2)
    words = (tmp_path / "t.words.txt").read_text().splitlines()
    assert [(words[ids[0, 1]], 1 - distances[0, 1] / 256)] == table.most_similar(WORDS[0], topn=1)


def test_numpy_loads_the_codes(folder, table, tmp_path):
    pipeline.export(folder / "t.blx", tmp_path / "t.npy")
    assert np.array_equal(np.load(tmp_path / "t.npy"), table.codes)


def test_the_nlb_text_format_has_the_first_bit_highest(folder, table, tmp_path):
    pipeline.export(folder / "t.blx", tmp_path / "t.nlb")
    header, (word, *numbers), *_ = map(str.split, (tmp_path / "t.nlb").read_text().splitlines())
    assert header == ["351", "256"]
    assert "".join(f"{int(n):064b}" for n in numbers) == "".join(
        map(str, np.unpackbits(table[word]))
    )


def test_the_stripes_show_the_words_bits(table):
    from bitlex_export.pictures.plots import stripes

    near, far = stripes(table, WORDS[0]).axes
    words = [label.get_text() for label in near.get_yticklabels()]
    assert words[:2] == [WORDS[0], WORDS[0] + "en"]
    assert np.array_equal(near.images[0].get_array()[1], np.unpackbits(table[words[1]]))
    assert far.images[0].get_array().shape == (50, 256)


def test_quality_is_drawn_against_size(folder, tmp_path):
    pipeline.plot(tmp_path / "q.svg", sizes=[folder / "t.blx"])
    assert "256 bits" in (tmp_path / "q.svg").read_text()
