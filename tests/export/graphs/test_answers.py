"""Graphs that take text answer as `predict` and `encode` do, on each runtime in BITLEX_RUNTIMES."""

import unicodedata
from contextlib import ExitStack
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
import bitlex_assets
from bitlex import Classifier
from bitlex.classifier.classifier import engine_of
from bitlex.intents.results import REASONS
from bitlex.locate import language_path
from bitlex_export import pipeline
from tests.export.graphs import languages
from tests.intents import COMMANDS, OFF_TOPIC, TRAIN, UNSEEN, write_several
from tests.runtimes.launch import RUNTIMES, TESTED, started

BYTES, TOKENS = 320, 106
LONG_WORD = "pneumono" * 12
GUESSED = {
    "inflection": ["sushis", "unfriendings", "y'all've", "d'pizza"],
    "spelling": ["restuarant", "pizzza", "lugage", "hptel", "bqlance", "passp0rt", "salarý"],
    "compound": ["pizzabox", "trainticket"],
    "n-grams": ["unbankabilities", "vegetarianistically"],
}
TYPED = [
    *(text for texts in TRAIN.values() for text in texts[:3]),
    *UNSEEN.values(),
    *OFF_TOPIC[:3],
    *(f"my {word}" for words in GUESSED.values() for word in words),
    "",
    " \t\r\n",
    "?!...",
    "zqxj vbnk",
    "a",
    "my\0pizza",
    "PAY MY BILL!!! $50, 12345678 or 70 €",
    "“The Queen’s” pizza isn‘t 'mine's' it's's 's",
    "café cafe\u0301 CAFÉ CAFE\u0301 Zürich Zu\u0308rich",
    "ＦＵＬＬ-width ﬁnd co\u00adoperate \ufeffhotel ½ ™ x²",
    "pizza🍕🍕 👍🏽 👨\u200d👩\u200d👧 ✈\ufe0f 日本語",
    "pizza pizza pizza pizza",
    "ICE CREAM, ice-cream, ice \t_ cream, ice\ncream, ice. cream, ice cream's 🇫🇷🇺🇸🇩",
    "top up top up the second world war hot dog gave up",
    "xqzt hot dog",
    *(" ".join(("my xqzt pizza is late " * 20).split()[:n]) for n in (19, 20, 21, 39, 40, 41, 42)),
    " ".join(word for words in GUESSED.values() for word in words),
    " ".join(["crad"] * 63),
    *(f"order {word}" for word in (LONG_WORD, LONG_WORD[:40], LONG_WORD[:41], "é" * 150)),
]
NEGATED = [
    "don't",
    "it is not broken",
    "not ok",
    "show me my songs",
    "Don’t open the door",
    "do not play that",
    "never play some jazz",
    "don't book a flight, order a pizza",
    "the door must not be opened but call Sam",
    "don't forget to pay my bill",
    *(f"don't call {'x ' * count}" for count in (62, 63)),
]
CUES = [
    "please", "never", "did you", "no wait", "never mind", "and", "she said", "not ok", "?", ".",
    "it is broken", "stop the song", "close the gate", "cancel the bill", "sell my car",
]  # fmt: skip
CLAUSES = ["open the door", "play jazz", "pay my bill", "book a flihgt", ",", "but", "don't"]
FOREIGN = ["我想买一只猫", "明天3点 🍕", "привет, мир", "α β", "اتصل 7", "pizza 日本", "× 2"]
MIXED = """
    Das Gift ist tödlich|I bought a gift. Das Gift ist gefährlich!|die|die Katze|plants die
    STRAẞE Straße Arbeitszimmerlampe gekocht|mach die Tür nicht auf|bitte nicht anrufen
    我想買一隻貓|不要开门|打电话给 Sam 2 次|والكتاب بالسيارة اَلْكِتَابُ ـَ|لا تفتح الباب|Pizzza hotl
""".replace("\n", "|").split("|")
INVALID = [
    b"order a pizza\xc3",
    b"pizza \xf0\x9f\x8d",
    b"caf\xe9 menu",
    b"my\x80\xbfhotel",
    b"\xc1\xa1 \xe0\x81\xa1 \xf0\x80\x81\xa1 overlong",
    b"half\xed\xa0\xbdway \xf4\x90\x80\x80 \xf8\x88\x80\x80\x80",
    b"\xff" * 100,
]


@pytest.fixture(scope="module")
def sources(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    table = languages.write(folder / "languages.blx")
    examples = {
        "Häuser 🏠": ["die schöne Wohnung", "Tür und Küche", f"{LONG_WORD} 4711", "Hause"],
        "Züge": ["der Zug fährt über die Straße", "Bahnhof", "новый Fahrt 日本"],
    }
    Classifier.teach(bitlex.load(table), examples).save(folder / "german.blx")
    english = {"english": bitlex_assets.TABLE, "fitted": fitted}
    Classifier.teach(bitlex.load(), COMMANDS).save(folder / "commands.blx")
    pipeline.fit(write_several(folder / "t.tsv"), folder / "several.blx", multi_label=True)
    made = {name: folder / f"{name}.blx" for name in ("german", "commands", "several")}
    stacked = {"packs": [language_path(code) for code in ("de", "zh", "ar")], "max_size": 1_200_000}
    made["stack"] = pipeline.prune(folder / "stack.blx", **stacked)["path"]
    Classifier.teach(bitlex.load(made["stack"]), COMMANDS).save(folder / "stacked.blx")
    made["stacked"] = folder / "stacked.blx"
    return english | made | {"languages": table}


@pytest.fixture(scope="module", params=TESTED)
def graphs(request, sources, tmp_path_factory):
    """By a source's name: its running graph, and what bitlex makes of the same file."""
    folder, backend = tmp_path_factory.mktemp("graphs"), RUNTIMES[request.param].backend

    @cache
    def start(name):
        path = pipeline.export(sources[name], folder / f"{name}.{backend}")["path"]
        load = bitlex.load if name in ("english", "languages", "stack") else Classifier.load
        return running.enter_context(started(request.param, path)), load(sources[name])

    with ExitStack() as running:
        yield start


def assert_answers(outputs, source, text):
    if isinstance(source, bitlex.Table):
        code, usable = source.encode(text, return_mask=True)
        assert (outputs["code"].tolist(), outputs["answered"]) == (code.tolist(), usable), text
        assert np.linalg.norm(outputs["vector"]) == pytest.approx(float(usable), abs=1e-5)
        return
    assert outputs["answered"] == bool(source.predict(text)), text
    declined = [] if outputs["answered"] else source.parse(text).declined
    assert outputs["declined"] == (REASONS.index(declined[0].reason) + 1 if declined else 0), text
    if source.multi_label:
        names = [name.tobytes().rstrip(b"\0").decode() for name in outputs["labels"]]
        given = {name for name, applies in zip(names, outputs["applies"], strict=True) if applies}
        assert given == {answer.label for answer in source.predict(text, len(names))}, text
    else:
        assert outputs["probabilities"].sum() == pytest.approx(1, abs=1e-5)
    label = outputs["label"].tobytes().rstrip(b"\0").decode()
    assert label == source.labels[outputs["probabilities"].argmax()]
    plain = engine_of(source)._forward(engine_of(source).stack.reader.read(text))[0]
    if source.actions and not source.multi_label and np.ptp(np.sort(plain)[-2:]) < 2e-4:
        return  # rounding picks the best label, and with it whose rules apply
    for expected in source.predict(text, len(source.labels), threshold=0):
        found = outputs["probabilities"][source.labels.index(expected.label)]
        assert found == pytest.approx(expected.probability, abs=1e-3), text


def assert_agrees(graph, source, typed):
    """A byte of no character separates words, as half a character does in Python."""
    outputs = graph(typed)
    assert outputs["truncated"] == 0
    assert_answers(outputs, source, typed.decode(errors="surrogateescape"))


def test_the_texts_call_for_every_kind_of_guess():
    table = bitlex.load()
    for method, words in GUESSED.items():
        assert [table.explain(word)[0].method for word in words] == [method] * len(words)


@pytest.mark.parametrize("name", ["english", "fitted"])
def test_typed_texts_and_broken_ones_get_bitlexs_answers(graphs, name):
    for typed in (*map(str.encode, TYPED + FOREIGN), *INVALID):
        assert_agrees(*graphs(name), typed)


@pytest.mark.parametrize("name", ["commands", "several"])
def test_a_taught_classifier_and_one_of_several_labels_give_their_answers(graphs, name):
    for text in (*TYPED, *NEGATED):
        assert_agrees(*graphs(name), text.encode())


@pytest.mark.parametrize("name", ["commands", "several"])
@given(st.lists(st.sampled_from(CUES) | st.sampled_from(CLAUSES), min_size=2, max_size=5))
def test_any_run_of_cues_and_commands_gets_the_same_answer(graphs, name, parts):
    assert_agrees(*graphs(name), " ".join(parts).encode())


@pytest.mark.parametrize("name", ["languages", "german"])
def test_words_of_many_scripts_are_found_in_capitals_and_decomposed(graphs, name):
    for word in (*languages.WORDS, LONG_WORD, "4700", "ngu\u031bo\u0300\u031bi vie\u0302\u0323t"):
        for form in (word, word.upper(), unicodedata.normalize("NFD", word)):
            assert_agrees(*graphs(name), f"{form} ist".encode())


def test_a_vectors_products_are_the_tables_similarities(graphs):
    graph, table = graphs("english")
    a, b = "my crad was stolen", "someone took my wallet"
    cosine = graph(a.encode())["vector"] @ graph(b.encode())["vector"]
    assert (1 + cosine) / 2 == pytest.approx(table.text_similarity(a, b), abs=1e-6)


@st.composite
def mistyped(draw, words, letters):
    """A few words, each with up to two edits, an ending or another word stuck to it."""
    typed = []
    for word in draw(st.lists(st.sampled_from(words), min_size=1, max_size=5)):
        for _ in range(draw(st.integers(0, 2))):
            at, letter = draw(st.integers(0, len(word))), draw(st.sampled_from(letters))
            head, tail = word[:at], word[at:]
            edits = [tail[1:], letter + tail, letter + tail[1:], tail[1::-1] + tail[2:]]
            word = head + draw(
                st.sampled_from([*edits, tail + "en", tail + words[at % len(words)][:9]])
            )
        typed.append(word)
    return " ".join(typed).encode()[: BYTES - 1]


@pytest.mark.parametrize("name", ["english", "fitted"])
@given(mistyped(bitlex.load().words[:60_000:23], "aeiosnzq'1é"))
def test_any_typo_in_english_gets_the_same_guess(graphs, name, typed):
    assert_agrees(*graphs(name), typed)


@pytest.mark.parametrize("name", ["languages", "german"])
@given(mistyped(languages.WORDS, "aensäßйё'٣"))
def test_any_typo_in_other_scripts_gets_the_same_guess(graphs, name, typed):
    assert_agrees(*graphs(name), typed)


@pytest.mark.parametrize("name", ["stack", "stacked"])
def test_a_stack_of_languages_gives_its_answers(graphs, name):
    for text in (*MIXED, *FOREIGN, *TYPED, *NEGATED):
        assert_agrees(*graphs(name), text.encode())


@pytest.mark.parametrize("name", ["stack", "stacked"])
@given(mistyped(" ".join([*MIXED, *CLAUSES, "."]).split(), "aensß.الَ猫"))
def test_any_mix_of_languages_and_typos_is_read_alike(graphs, name, typed):
    assert_agrees(*graphs(name), typed)


@given(st.lists(st.binary(max_size=4) | st.sampled_from([b" pizza", b"'s", b"\xc3"]), max_size=30))
def test_any_bytes_are_read_as_python_reads_them(graphs, pieces):
    assert_agrees(*graphs("fitted"), b"".join(pieces))


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("pizza".rjust(BYTES - 1), True),
        ("pizza".rjust(BYTES), False),
        ("pizza".rjust(BYTES - 1) + "é", False),
        ("pizza".rjust(BYTES - 1) + "\0 never", False),
        ("order a pizza " * 100, False),
        ("$" * (TOKENS - 1) + "pizza", True),
        ("pizza" + "$" * TOKENS, False),
        ("pizza" + "\u00ad" * 150, True),
        ("ﷺ " * 16 + "pizza", True),  # each folds to eighteen characters
        ("pizza " + "ﷺ " * 17, False),
    ],
    ids=lambda text: text if isinstance(text, bool) else f"{text.strip()[:2]}-{len(text)}",
)
@pytest.mark.parametrize("name", ["english", "fitted", "several"])
def test_a_text_that_was_not_read_whole_gets_no_answer(graphs, name, text, fits):
    graph, source = graphs(name)
    if fits:
        assert_agrees(graph, source, text.encode())
    else:
        assert_refused(graph(text.encode()))


@pytest.mark.parametrize("name", ["stack", "stacked"])
def test_a_text_that_outgrows_the_graph_as_it_is_respelt_gets_no_answer(graphs, name):
    graph, source = graphs(name)
    start = "open the door " + "ﷺ " * 15  # 299 characters once folded, and ß is respelt ss
    assert_agrees(graph, source, (start + "ß" * 10).encode())
    assert_refused(graph((start + "ß" * 11).encode()))


def assert_refused(outputs):
    assert outputs["truncated"] == 1
    assert not any(np.any(outputs.get(key, 0)) for key in ("answered", "applies", "code", "vector"))
    assert np.ptp(outputs.get("probabilities", 0)) == 0
