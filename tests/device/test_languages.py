"""The bundled languages, on model-written texts."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, Classifier, TextIndex
from bitlex_assets import LANGUAGES
from tests.intents import COMMANDS, TRAIN

NOTES = [
    "buy milk and bread",
    "the dentist is on Monday",
    "my flight leaves at nine",
    "pay the rent",
]
# By language: something of each of the first three notes, and a word for dog.
ASKED = {
    "es": ("comprar leche", "cita con el dentista", "¿a qué hora sale mi vuelo?", "perro"),
    "fr": ("acheter du lait", "rendez-vous chez le dentiste", "l'avion décolle", "chien"),
    "de": ("Milch kaufen", "Zahnarzttermin", "wann geht mein Flug", "Hund"),
    "pt": ("comprar leite", "consulta no dentista", "a que horas é o meu voo", "cachorro"),
    "ru": ("купить молока", "к стоматологу", "когда мой рейс", "собака"),
    "zh": ("买牛奶", "看牙醫", "我的航班几点起飞", "狗"),
    "ja": ("牛乳を買う", "歯医者の予約", "飛行機は何時ですか", "犬"),
    "hi": ("दूध खरीदना", "दांतों का डॉक्टर", "मेरी उड़ान कब है", "कुत्ता"),
    "ar": ("شراء الحليب", "موعد طبيب الأسنان", "متى تقلع الطائرة", "كلب"),
}
FORBIDDEN = {
    "abre la puerta": "no abras la puerta",
    "ouvre la porte": "n'ouvre pas la porte",
    "die Tür öffnen": "die Tür nicht öffnen",
    "abra a porta": "não abra a porta",
    "открой дверь": "не открывай дверь",
    "打开门": "不要打开门",
    "ドアを開けて": "ドアを開けないで",
    "दरवाज़ा खोलो": "दरवाज़ा मत खोलो",
    "افتح الباب": "لا تفتح الباب",
}


@pytest.fixture(scope="module")
def table():
    return bitlex.load(languages=list(LANGUAGES))


def indexed(table, texts):
    notes = TextIndex(table)
    notes.add(texts)
    return notes


def label(model, text, threshold=None):
    return next((answer.label for answer in model.predict(text, threshold=threshold)), None)


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_query_finds_a_note_in_another_language_either_way(table, code):
    english, own = indexed(table, NOTES), indexed(table, ASKED[code][:3])
    assert [english.search(query)[0].id for query in ASKED[code][:3]] == [0, 1, 2]
    assert [own.search(query)[0].id for query in NOTES[:3]] == [0, 1, 2]


@pytest.mark.parametrize("code", LANGUAGES)
def test_neighbours_in_a_language_are_translations(table, code):
    word = ASKED[code][3]
    assert "dog" in dict(table.most_similar(word, language="en", topn=3))
    assert word.lower() in dict(table.most_similar("dog", language=code))
    assert table.similarity(word, "dog") > 0.75 > table.similarity(word, "tax")


@pytest.mark.parametrize(
    ("english", "other", "own", "theirs"),
    [
        ("a gift for you", "das Gift ist stark", "present", "poison"),
        ("the pain is back", "je veux du pain", "ache", "bread"),
        ("my son is here", "ellos son así", "daughter", "are"),
        ("they will die", "die Katze", "death", "cat"),
    ],
)
def test_a_spelling_takes_the_meaning_of_its_text(table, english, other, own, theirs):
    assert table.text_similarity(english, own) > table.text_similarity(english, theirs)
    assert table.text_similarity(other, theirs) > table.text_similarity(other, own)
    assert np.array_equal(table.encode(english), bitlex.load().encode(english))


def test_the_index_tells_two_meanings_apart_and_marks_what_was_typed(table, tmp_path):
    notes = indexed(table, ["a gift for my mother", "das Gift ist im Keller", "我想買一隻貓"])
    notes.save(tmp_path / "n.blx")
    for index in (notes, TextIndex.load(tmp_path / "n.blx"), pickle.loads(pickle.dumps(notes))):
        hits = [index.search(query)[0] for query in ("presents", "poison", "cat", "猫")]
        marked = [[hit.text[start:end] for start, end in hit.spans] for hit in hits]
        assert ([hit.id for hit in hits], marked) == (
            [0, 1, 2, 2],
            [["gift"], ["Gift"], ["貓"], ["貓"]],
        )
        assert {hit.id for hit in index.search("Gift")} == {0, 1}  # alone, it may be either


@pytest.mark.parametrize(
    ("typed", "plain"),
    [("我想買電腦", "我想买电脑"), ("اَلْكِتَابُ", "الكتاب"), ("STRASSE", "Straße"), ("ёлка", "елка")],
)
def test_two_ways_to_write_a_text_have_one_code(table, typed, plain):
    assert np.array_equal(table.encode(typed), table.encode(plain))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Zahnarzttermin", "dentist"),
        ("l'écureuil", "squirrel"),
        ("والبطيخ", "watermelon"),
        ("зонтиками", "umbrella"),
        ("bibloteca", "library"),
        ("अस्पतल", "hospital"),
    ],
)
def test_forms_compounds_and_slips_are_guessed(table, typed, meant):
    assert table.explain(typed)[0].status == "guessed"
    assert table.similarity(table.guess(typed), meant) > 0.7


def test_a_form_that_its_pack_left_out_has_neighbours_and_a_typo_has_none(table):
    assert "протест" not in table
    assert "protest" in dict(table.most_similar("протест", language="en"))
    with pytest.raises(bitlex.UnknownWordError, match="did you mean hospital"):
        table.most_similar("hospitl")


def test_an_english_classifier_answers_in_each_language_that_is_added_at_load(table, tmp_path):
    Classifier.teach(bitlex.load(), TRAIN).save(tmp_path / "m.blx")
    taught, starter = Classifier.load(tmp_path / "m.blx", table=table), Classifier.load(table=table)
    assert {label(taught, texts[2], 0) for texts in ASKED.values()} == {"travel"}
    assert {label(starter, text) for text in ("erzähl einen Witz", "讲个笑话")} == {"tell_joke"}


def test_each_language_brings_its_negation(table):
    model = Classifier.teach(table, COMMANDS)
    assert {label(model, text, 0) for text in FORBIDDEN} == {"open"}
    assert "open" not in {label(model, text, 0) for text in FORBIDDEN.values()}
    assert label(model, "la calefacción no funciona", 0) == "fault"


@pytest.mark.parametrize(
    "text", ["我想买一本日本书", "明天3点", "и в на", "の日", "α β γ", "สวัสดี 5"]
)
def test_a_script_that_no_table_covers_gets_no_answer(text):
    english = bitlex.load()
    assert not english.encode(text, return_mask=True)[1]
    assert english.text_similarity(text, text) is None
    assert {token.status for token in english.explain(text)} == {"ignored"}
    assert Classifier.load().predict(text, threshold=0) == []
    assert indexed(english, [*NOTES, "王 国 山", "ж я"]).search(text) == []
    assert indexed(english, [*NOTES, text]).search(text)[0].text == text
    assert label(Classifier.teach(english, {"mine": [text], "other": NOTES}), text) == "mine"


def test_an_error_names_the_language_that_would_read_the_text():
    with pytest.raises(BitlexError, match=r'languages=\["ja"\]'):
        bitlex.load(languages="zh_CN").encode("ありがとう")
    with pytest.raises(BitlexError, match=r'es, fr, .*found "it"; .*bitlex language'):
        bitlex.load(languages=["it"])
    with pytest.raises(BitlexError, match=r"languages are \['en'\], found \"de\""):
        bitlex.load().most_similar("dog", language="de")


def test_languages_are_named_as_phones_name_them():
    assert bitlex.load(languages=["pt-BR", "en_US", "ZH", "pt"]).languages == ["en", "pt", "zh"]


@pytest.mark.desktop
def test_a_language_that_is_not_loaded_is_never_opened():
    program = (
        "import sys; sys.addaudithook(lambda e, a: e == 'open' and print(a[0]))\n"
        "import bitlex; bitlex.Classifier.load(table=bitlex.load(languages='es')).predict('hola')"
    )
    opened = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert [code for code, name in LANGUAGES.items() if f"{name}.blx" in opened] == ["es"]
