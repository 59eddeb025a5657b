"""Packs, and the phrases that they and english-2 bring."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, Classifier, TextIndex
from bitlex.classifier import features
from bitlex.classifier.classifier import engine_of
from bitlex.table import stack_of
from tests import intents
from tests.device import small_tables

ENGLISH = bitlex.load()
WORDS = ["the", "pot", "Pot", "soup", "bank", "pan"]


def codes(*values):
    return [[value] * 32 for value in values]


@pytest.fixture
def base(tmp_path):
    return small_tables.table(tmp_path, WORDS, codes(0, 1, 2, 3, 4, 5))


@pytest.fixture
def stacked(tmp_path, base):
    def stacked(**packs):
        paths = [
            small_tables.pack(tmp_path / f"{name}.blx", base, list(words), codes(*words.values()))
            for name, words in packs.items()
        ]
        return bitlex.load(tmp_path / "small.blx", packs=paths)

    return stacked


def test_a_packs_words_follow_the_tables_and_a_later_code_wins(base, stacked):
    table = stacked(a={"pot": 7, "vault": 8, "purse": 9}, b={"purse": 10, "coin": 11})
    assert list(table) == [*WORDS, "vault", "purse", "coin"] == table.words[:]
    assert table.codes[:, 0].tolist() == [0, 7, 7, 3, 4, 5, 8, 10, 11]
    assert [table[word][0] for word in table] == table.codes[:, 0].tolist()
    assert (table.encode("pot")[0], base["pot"][0], table.space) == (7, 1, base.space)
    assert not table.codes.flags.writeable


@given(
    st.lists(st.lists(st.text("abc", min_size=1, max_size=2), min_size=1), min_size=1, max_size=3)
)
def test_a_stack_answers_as_one_table_of_its_words_does(tmp_path_factory, packs):
    folder, random = tmp_path_factory.mktemp("packs"), np.random.default_rng(0)
    base, paths = small_tables.table(folder, ["a", "bb", "cab"]), []
    expected = {word: base[word] for word in base}
    for number, words in enumerate(map(sorted, map(set, packs))):
        rows = random.integers(0, 256, (len(words), 32), np.uint8)
        paths.append(small_tables.pack(folder / f"{number}.blx", base, words, rows))
        expected |= dict(zip(words, rows, strict=True))
    stacked = bitlex.load(folder / "small.blx", packs=paths)
    whole = small_tables.table(folder, list(expected), list(expected.values()))
    assert (list(stacked), stacked.codes.tolist()) == (list(whole), whole.codes.tolist())
    for word in whole:
        assert stacked.most_similar(word, topn=4) == whole.most_similar(word, topn=4)
        assert set(stacked.complete(word, 99)) == set(whole.complete(word, 99))
    assert stacked.encode(" ".join(whole)).tolist() == whole.encode(" ".join(whole)).tolist()


def test_a_packs_ranks_decide_completions_and_guesses(tmp_path, base):
    for rank, completions, meant in ((0, ["pat", "pot"], "pat"), (900, ["pot", "Pot"], "pot")):
        pack = small_tables.pack(tmp_path / f"{rank}.blx", base, ["pat"], ranks=[rank])
        table = bitlex.load(tmp_path / "small.blx", packs=pack)
        assert (table.complete("p", 2), table.explain("pmt")[0].sources) == (completions, (meant,))


def test_what_is_no_pack_of_this_space_is_refused(tmp_path, base):
    pack = small_tables.pack(tmp_path / "p.blx", base, ["vault"])
    for arguments, packs, cause in (
        ((), [pack], 'p.blx: its codes are in the space "test", and those of .* in "english-1"'),
        ((), [tmp_path / "small.blx"], "expected a pack, found a table; bitlex extend --as-pack"),
        ((pack,), [], "expected a table, found a pack; lay it over one with --pack"),
        ((), {pack, tmp_path}, "expected packs in order, found a set"),
    ):
        with pytest.raises(BitlexError, match=cause):
            bitlex.load(*arguments, packs=packs)
    assert (bitlex.info(pack)["kind"], bitlex.info(pack)["space"]) == ("pack", "test")


@pytest.fixture
def pots(tmp_path):
    """A pack in which a pot is money, and a table with it."""
    (tmp_path / "packs").mkdir()
    rows = [ENGLISH["savings"], ENGLISH["pizza"]]
    path = small_tables.pack(tmp_path / "packs/pots.blx", ENGLISH, ["pot", "zorble"], rows)
    return path, bitlex.load(packs=[path])


@pytest.mark.filterwarnings("error")
def test_an_index_and_a_classifier_find_their_whole_stack_beside_them(pots):
    pack, table = pots
    notes = TextIndex(table)
    notes.add(["open a new pot", "boil the soup in a saucepan"])
    notes.save(pack.with_name("notes.blx"))
    Classifier.teach(table, intents.TRAIN).save(pack.with_name("model.blx"))
    assert TextIndex.load(pack.with_name("notes.blx")).search("savings")[0].id == 0
    model = pickle.loads(pickle.dumps(Classifier.load(pack.with_name("model.blx"))))
    assert [model.predict(text, threshold=0)[0].label for text in ("pot", "zorble")] == [
        "money",
        "food",
    ]
    with pytest.raises(BitlexError, match="the output is also an input"):
        notes.save(pack)


def test_a_fitted_classifier_takes_further_packs_at_load(pots):
    def words(model):
        return [influence.word for influence in model.explain("xqzt")]

    pack = small_tables.pack(pots[0].with_name("more.blx"), ENGLISH, ["xqzt"])
    assert words(Classifier.load(table=bitlex.load(packs=[pots[0], pack]))) == ["xqzt"]
    assert words(Classifier.load()) == []


def test_the_order_of_packs_is_part_of_the_fingerprint(stacked):
    a, b = {"coin": 1}, {"coin": 2}
    assert stack_of(stacked(a=a, b=b)).fingerprint != stack_of(stacked(b=b, a=a)).fingerprint


PHRASES = ["a b", "b c", "a b c d", "c d", "d's a", "日本", "a.b"]


def joined_by_hand(text):
    tokens, found, at = [m.span() for m in re.finditer(r"[a-d]+(?:'s)?|[日本]", text)], [], 0
    while at < len(tokens):
        runs = (text[tokens[at][0] : end].removesuffix("'s") for _, end in tokens[at:])
        keys = [re.sub(r"[ \t_-]+", " ", run) for run in runs]
        last = max(n for n, key in enumerate(keys) if n == 0 or key in PHRASES)
        found.append(keys[last])
        at += last + 1
    return found


@pytest.fixture(scope="module")
def phrases(tmp_path_factory):
    words = [*"abcd日本", *PHRASES]
    return small_tables.table(tmp_path_factory.mktemp("t"), words, tokenizer="words-2")


PIECES = st.tuples(
    st.sampled_from([*"aabbcdd日本", "d's"]), st.sampled_from([*"    -_\t\n.,", " - "])
)


@given(st.lists(PIECES, max_size=9))
def test_the_longest_phrase_is_taken_from_the_left(phrases, pieces):
    text = "".join(token + gap for token, gap in pieces).replace("日 本", "日本")
    assert [token.text for token in phrases.explain(text)] == joined_by_hand(text)
    stack = stack_of(phrases)
    tokens = stack.reader.read(text)
    assert tokens.rows.tolist() == stack.language.look_up(tokens.text, tokens.spans).tolist()


def test_no_phrase_runs_from_one_text_into_the_next():
    assert ENGLISH.encode(["ice", "cream"]).tolist() == [
        ENGLISH[w].tolist() for w in ("ice", "cream")
    ]


def test_a_table_of_1_0_0s_kind_joins_nothing(tmp_path):
    table = small_tables.table(tmp_path, ["a", "b", "a b"])
    assert [token.text for token in table.explain("a b")] == ["a", "b"]


@pytest.mark.parametrize(
    "text", ["ice cream", "top-up my  credit card", "xqzt zzkq hot dog", "🇫🇷🇩🇪"]
)
def test_the_c_classifier_reads_phrases_as_the_reference_does(text):
    for engine in map(engine_of, (Classifier.load(), Classifier.teach(ENGLISH, intents.TRAIN))):
        tokens, answers = engine.stack.reader.read(text), engine.predict(text, 1, 0)
        ids = features.ids_of(tokens, engine.model.network.features)
        assert bool(answers) == features.is_usable(tokens, ids)
        assert answers == [] or answers[0].probability == pytest.approx(
            engine.reference(tokens, engine.encoder, ids).max(), abs=1e-3
        )
