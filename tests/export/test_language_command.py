"""`language`, for a made-up one: English spelt backwards. It needs the extra `torch`."""

import json

import numpy as np
import pytest
import tokenizers

import bitlex
from bitlex import BitlexError
from bitlex.codec import signs
from bitlex_cli import main
from bitlex_export import pipeline
from tests.export.test_distill import write_encoder

pytest.importorskip("torch")
pytest.importorskip("wordfreq")

from bitlex_export.languages import loans, making, words

TABLE = bitlex.load()
ENGLISH = [word for word in TABLE.words[:900] if word.isalpha() and len(word) > 2][:300]
HIDDEN = ENGLISH[200:220]  # the teacher has never seen their translations


def translated(text):
    return " ".join(f"{word[::-1]}ũ" for word in text.split())


@pytest.fixture
def options(tmp_path, monkeypatch):
    """A teacher that gives a word and its translation one vector, and 600 translated sentences."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(making, "common_english", lambda *_: dict.fromkeys(ENGLISH, 1e-3))
    random, folder = np.random.default_rng(0), tmp_path / "teacher"
    folder.mkdir()
    vectors = signs(np.stack([TABLE[word] for word in ENGLISH])) @ random.normal(size=(256, 24))
    write_encoder(folder, np.vstack([np.ones((1, 24)), vectors]).astype(np.float32))
    ids = {word: number for number, word in enumerate(["[UNK]", *ENGLISH])}
    ids |= {translated(word): ids[word] for word in ENGLISH if word not in HIDDEN}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"[UNK]": 0}, "[UNK]"))
    stored = json.loads(tokenizer.to_str()) | {"pre_tokenizer": {"type": "Whitespace"}}
    stored["model"]["vocab"] = ids
    (folder / "tokenizer.json").write_text(json.dumps(stored))
    texts = [" ".join(random.choice(ENGLISH, 6)) for _ in range(600)]
    (tmp_path / "corpus.txt").write_text("\n".join(map(translated, texts)), "utf-8")
    rows = "".join(f"{translated(text)}\t{text}\n" for text in texts)  # English may come second
    (tmp_path / "pairs.tsv").write_text(rows, "utf-8")
    return {"teacher": folder, "cache": tmp_path / "cache", "threads": 1}


def likeness(pack, some):
    table = bitlex.load(packs=pack)
    return np.mean([table.similarity(translated(word), word) for word in some])


def test_a_corpus_gives_the_teachers_meanings_and_translations_mend_the_rest(options):
    stages = set()
    alone = pipeline.language("gl", "a.blx", corpus="corpus.txt", **options)
    helped = pipeline.language(
        "gl",
        "b.blx",
        parallel="pairs.tsv",
        credit="Me",
        progress=lambda s, _: stages.add(s),
        **options,
    )
    assert likeness("a.blx", ENGLISH[:200]) > 0.85
    assert likeness("b.blx", HIDDEN) > 0.85 > likeness("a.blx", HIDDEN) + 0.2
    assert alone["report"]["recall"] > alone["report"]["recall_before"]
    assert (alone["report"]["made_up"], alone["report"]["found"]) == (False, None)
    report = helped["report"]
    assert (report["translations"], report["held_out"], report["found"]) == (570, 30, 1)
    assert (helped["language"], helped["credit"][-4:]) == ("gl", "; Me")
    assert {"aligning", "tuning"} <= stages


def test_wordfreqs_list_alone_makes_a_pack_of_the_size_asked_for(options, capsys):
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert main(["language", "it-IT", "-o", "it.blx", "--max-size", "100KB", *flags]) == 0
    assert "500 synthetic" in capsys.readouterr().out
    assert 95_000 < bitlex.info("it.blx")["size"] <= 100_000
    assert "perché" in bitlex.load(packs="it.blx")


def test_what_cannot_make_a_pack_is_refused_before_the_teacher_starts(options, tmp_path):
    (tmp_path / "few.txt").write_text("unha dúas tres")
    (tmp_path / "other.tsv").write_text("unha dúas\tuno dos\ncan\tperro\n")
    for asked, cause in (
        ({}, "add --corpus or --parallel"),
        ({"corpus": "few.txt"}, "expected 100 distinct words"),
        ({"parallel": "other.tsv"}, "expected English in one"),
        ({"max_size": 10}, "--max-size must be"),
    ):
        with pytest.raises(BitlexError, match=cause):
            pipeline.language("gl", "p.blx", teacher="nowhere", **asked)


@pytest.mark.parametrize(
    ("code", "typed", "listed"),
    [
        ("de", "straße", "strasse"),
        ("zh", "電腦", "电脑"),
        ("ar", "كِتـاب", "كتاب"),
        ("sr", "љубав", "ljubav"),
    ],
)
def test_words_are_respelt_as_wordfreq_lists_them(code, typed, listed):
    assert typed.translate(words.respelling_of(code)) == listed


def test_a_loan_in_katakana_finds_its_english_word_by_sound():
    expected = {"コンピューター": "computer", "シャワー": "shower", "ファッション": "fashion"}
    expected |= {"チョコレート": "chocolate", "ナビゲーション": "navigation", "スカート": "skirt"}
    english = ["show", "skate", *expected.values(), "fusion", "commuter"]
    assert loans.sources([*expected, "ピカピカ", "こんにちは"], english) == expected
