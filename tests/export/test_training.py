import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from bitlex import BitlexError
from bitlex_export import pipeline
from bitlex_files.vectors.reader import read_vectors
from tests.train import topics

QUICK = {"dim": 16, "threads": 1, "epochs": 3}


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus.txt").write_text(topics.corpus())
    return tmp_path / "corpus.txt"


@pytest.fixture
def glossary(tmp_path):
    (tmp_path / "glossary.csv").write_text("word,definition\nreda,a bluea\nbluea,the reda\n")
    return tmp_path / "glossary.csv"


def similarity(path):
    vectors = read_vectors(path)
    return lambda a, b: topics.cosine(vectors.matrix, vectors.words, a, b)


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "skipgram"},
        {"model": "cbow"},
        {"model": "skipgram", "hierarchical": True},
        {"model": "cbow", "hierarchical": True},
        {"subwords": True, "negative": 9},
        {"threads": 8},
    ],
)
def test_every_model_puts_a_topics_words_together(corpus, tmp_path, settings):
    pipeline.train(corpus, tmp_path / "v.bin", **QUICK | settings)
    score = similarity(tmp_path / "v.bin")
    assert score("reda", "redb") > 0.9
    assert score("reda", "blueb") < 0.6


@pytest.mark.parametrize("ready_made", [False, True])
def test_a_dictionary_draws_its_pairs_together(corpus, glossary, tmp_path, ready_made):
    if ready_made:
        assert pipeline.pairs(glossary, tmp_path / "pairs")["strong_pairs"] == 1
        assert (tmp_path / "pairs" / "strong.txt").read_text() in ("reda bluea\n", "bluea reda\n")
    dictionary = tmp_path / "pairs" if ready_made else glossary
    pipeline.train(corpus, tmp_path / "v.vec", dictionaries=dictionary, **QUICK)
    score = similarity(tmp_path / "v.vec")
    assert score("reda", "bluea") > score("redb", "blueb") + 0.4


def test_the_thesis_preset_extends_strong_pairs_from_a_first_pass(corpus, glossary, tmp_path):
    result = pipeline.train(corpus, tmp_path / "v.bin", dictionaries=glossary, preset="thesis")
    assert (result["dim"], result["settings"]["strong_draws"]) == (100, 4)
    assert result["strong_pairs"] > 5


def test_gensim_reads_the_vectors(corpus, tmp_path):
    models = pytest.importorskip("gensim.models")
    pipeline.train(corpus, tmp_path / "v.bin", **QUICK)
    theirs = models.KeyedVectors.load_word2vec_format(tmp_path / "v.bin", binary=True)
    assert theirs.most_similar("greya", topn=1)[0][0].startswith("grey")


def test_a_stopped_run_resumes_to_the_same_bytes(corpus, glossary, tmp_path):
    def stop_in_the_last_epoch(stage, done):
        if stage == "training" and done > 0.6:
            raise KeyboardInterrupt

    options = QUICK | {"dictionaries": glossary}
    whole, resumed = tmp_path / "whole.bin", tmp_path / "resumed.bin"
    pipeline.train(corpus, whole, **options)
    with pytest.raises(KeyboardInterrupt):
        pipeline.train(corpus, resumed, progress=stop_in_the_last_epoch, **options)
    with pytest.raises(BitlexError, match="another dim; repeat that command"):
        pipeline.train(corpus, resumed, resume=True, **options | {"dim": 8})
    seen = []
    pipeline.train(corpus, resumed, resume=True, progress=lambda *at: seen.append(at), **options)
    assert min(done for stage, done in seen if stage == "training") > 0.6
    assert resumed.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))
    pipeline.train(corpus, resumed, seed=2, **options)
    assert resumed.read_bytes() != whole.read_bytes()


def test_a_killed_run_leaves_the_old_vectors_and_a_checkpoint(corpus, tmp_path):
    output = tmp_path / "v.bin"
    output.write_bytes(b"old")
    command = [sys.executable, "-m", "bitlex_cli", "train", corpus, "-o", output, "--dim=16"]
    with subprocess.Popen([*command, "--epochs=1000000"]) as process:
        while process.poll() is None and not (tmp_path / "v.bin.checkpoint").exists():
            time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert output.read_bytes() == b"old"
    with np.load(tmp_path / "v.bin.checkpoint") as saved:
        assert saved["inputs"].shape == (32, 16)


def test_a_damaged_checkpoint_is_named(corpus, tmp_path):
    (tmp_path / "v.bin.checkpoint").write_bytes(b"PK\3\4")
    with pytest.raises(BitlexError, match=r"checkpoint: it is damaged .*; leave out --resume"):
        pipeline.train(corpus, tmp_path / "v.bin", resume=True, **QUICK)


@pytest.mark.parametrize("definition", ["", "some other words " * 9])
def test_too_small_a_corpus_names_min_count(corpus, glossary, tmp_path, definition):
    corpus.write_text("a b c")
    glossary.write_text(f"word,definition\nhut,a {definition}\n")
    with pytest.raises(BitlexError, match="lower --min-count or add text"):
        pipeline.train(corpus, tmp_path / "v.bin", dictionaries=glossary)


def test_neighbours_need_vectors_of_the_dictionarys_words(glossary, tmp_path):
    (tmp_path / "v.vec").write_text("reda 1 0\nother 0 1\n")
    with pytest.raises(BitlexError, match="--vectors shares no words"):
        pipeline.pairs(glossary, tmp_path / "pairs", vectors=tmp_path / "v.vec", neighbours=1)


def test_divergence_stops_with_advice_and_writes_nothing(corpus, tmp_path):
    with pytest.raises(BitlexError, match=r"diverged.*lower --rate"):
        pipeline.train(corpus, tmp_path / "v.bin", rate=50, **QUICK)
    assert list(tmp_path.iterdir()) == [corpus]


def test_a_dictionary_that_shares_no_word_is_refused(corpus, tmp_path):
    (tmp_path / "d.csv").write_text("word,definition\n" + "hund,ein tier\ntier,ein hund\n" * 9)
    with pytest.raises(BitlexError, match=r"d\.csv: no word of it"):
        pipeline.train(corpus, tmp_path / "v.bin", dictionaries=tmp_path / "d.csv", **QUICK)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "dict2vec"}, "needs --dictionary"),
        ({"strong_draws": 2}, "--strong-draws needs --model dict2vec"),
        ({"buckets": 9}, "--buckets needs --subwords"),
        ({"dim": 0}, "--dim must be from 1"),
        ({"size": 9}, "no setting 'size'"),
    ],
)
def test_a_setting_that_could_not_take_effect_is_refused(corpus, tmp_path, settings, message):
    with pytest.raises(BitlexError, match=message):
        pipeline.train(corpus, tmp_path / "v.bin", **settings)


def test_the_corpus_is_never_overwritten(corpus):
    with pytest.raises(BitlexError, match="also an input"):
        pipeline.train(corpus, corpus)


def test_retrofitting_moves_only_the_paired_words(corpus, glossary, tmp_path):
    pipeline.train(corpus, tmp_path / "v.bin", **QUICK)
    pipeline.retrofit(tmp_path / "v.bin", glossary, tmp_path / "r.bin")
    before, after = similarity(tmp_path / "v.bin"), similarity(tmp_path / "r.bin")
    assert after("reda", "bluea") > before("reda", "bluea") + 0.4
    assert after("redb", "blueb") == pytest.approx(before("redb", "blueb"), abs=1e-5)
