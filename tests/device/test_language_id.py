"""How a stack chooses among its languages, on small packs put together by hand."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, blx
from bitlex.table import stack_of
from bitlex.text.respelling import Respelling
from bitlex.text.tokenise import Tokenizer
from tests.device import small_tables

FILLERS = [f"w{a}{b}{c}" for a in "bcdfghjklm" for b in "bcdfghjklm" for c in "bcdfghjklm"]
OWN = ["the", "a", "for", "7", *FILLERS[:500], "gift", "die", *FILLERS[500:], "das", "日"]
GERMAN = ["die", "das", "ist", "strasse", "arbeit", "zimmer", "kochen", *FILLERS[:300], "gift"]
CHINESE = ["猫", "日", "日本", "本"]
RULES = {"prefixes": [["ge", "t", "en"]], "links": "s"}


def drawn(words, seed):
    return np.random.default_rng(seed).integers(0, 256, (len(words), 32))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    table = small_tables.table(folder := tmp_path_factory.mktemp("stack"), OWN)
    de = small_tables.language(
        folder / "de.blx", table, GERMAN, drawn(GERMAN, 1), {"ß": "ss"}, **RULES
    )
    zh = small_tables.language(folder / "zh.blx", table, CHINESE, drawn(CHINESE, 2), {"貓": "猫"})
    return folder / "small.blx", de, zh


@pytest.fixture(scope="module")
def stacked(files):
    return bitlex.load(files[0], packs=files[1:])


def plain_choice(text):
    """docs/format.md, for Latin words and digits."""
    tokens, place = [], 0
    for gap, token in re.findall(r"(\W*)(\w+)", text):
        tokens.append((token, place := place + 1 + 4 * ("." in gap)))

    def cost(words, token):
        rank = words.index(token) if token in words else None
        return token.isalpha() and (19 if rank is None else int(2 * math.log2(rank / 200 + 1)))

    def cost_in_context(number, here):
        nearness = dict(enumerate([6, 7, 3, 2, 1, 1]))
        costs = (
            nearness.get(abs(at - here), 0) * cost((OWN, GERMAN)[number], t) for t, at in tokens
        )
        return sum(costs) + 49 * number

    having = ([n for n in (0, 1) if token in (OWN, GERMAN)[n]] or [0] for token, _ in tokens)
    return [
        min(some, key=lambda n: cost_in_context(n, at))
        for some, (_, at) in zip(having, tokens, strict=True)
    ]


WORDS = st.sampled_from(["the", "for", "gift", "die", "das", "ist", "7", "x", "wbbb", "wcbb", "."])


@given(st.lists(st.lists(WORDS, max_size=14).map(" ".join), min_size=1, max_size=3))
def test_each_token_takes_the_language_that_the_format_says(stacked, texts):
    expected = [number for text in texts for number in plain_choice(text)]
    assert stack_of(stacked).reader.read(texts).languages.tolist() == expected


@given(st.text("aß貓b é\u064e'", max_size=20))
def test_respelt_spans_hold_the_respelt_tokens(text):
    letters, data = (
        Respelling(str.maketrans({"ß": "ss", "貓": "猫", "\u064e": "", "é": "e"})),
        text.encode(),
    )
    spans = Tokenizer.default().spans(data)
    respelt, moved = letters.applied(data, spans)
    expected = [data[a:b].decode().translate(letters) for a, b in spans.tolist()]
    assert [respelt[a:b].decode() for a, b in moved.tolist()] == expected


def test_a_language_replaces_nothing_and_a_spelling_is_listed_once(files, stacked):
    table = bitlex.load(files[0])
    assert list(stacked) == [
        *OWN,
        "ist",
        "strasse",
        "arbeit",
        "zimmer",
        "kochen",
        "猫",
        "日本",
        "本",
    ]
    assert np.array_equal(stacked.codes[: len(table)], table.codes)
    assert np.array_equal([stacked[word] for word in stacked], stacked.codes)
    assert (stacked.languages, table.languages, stacked.space) == (["de", "zh"], [], table.space)
    assert stacked.complete("d") == ["die", "das"]


def test_letters_are_respelt_and_a_stray_character_gives_way(stacked):
    assert stacked["Straße"].tolist() == drawn(GERMAN, 1)[3].tolist()
    assert [stacked.encode(text).tolist() for text in ("貓", "日", "日本")] == drawn(CHINESE, 2)[
        :3
    ].tolist()


@pytest.mark.parametrize(
    ("typed", "method", "sources"),
    [
        ("gekocht", "inflection", ("kochen",)),
        ("Arbeitszimmer", "compound", ("arbeit", "zimmer")),
        ("straßr", "spelling", ("strasse",)),
    ],
)
def test_a_pack_guesses_by_its_own_rules(stacked, typed, method, sources):
    (token,) = stacked.explain(typed)
    assert (token.method, token.sources) == (method, sources)


def test_a_glossary_wins_in_every_language(files, stacked, tmp_path):
    glossary = small_tables.pack(tmp_path / "mine.blx", stacked, ["gift"], np.full((1, 32), 7))
    for packs in ([glossary, files[1]], [files[1], glossary]):
        codes = (
            stack_of(bitlex.load(files[0], packs=packs))
            .reader.read(["a gift", "das ist gift"])
            .codes
        )
        assert (codes[[1, 4]] == 7).all()


def test_a_later_pack_of_a_language_takes_the_earlier_ones_place(files, stacked, tmp_path):
    newer = small_tables.language(tmp_path / "de.blx", stacked, ["katze"], fingerprint="newer")
    table = bitlex.load(files[0], packs=[files[1], newer])
    assert (table.languages, "katze" in table, "ist" in table) == (["de"], True, False)


def test_a_language_needs_a_section_that_an_older_reader_refuses(files):
    with pytest.raises(BitlexError, match="needs section"):
        blx.File.open(files[1]).refuse_if_required("table.language")
