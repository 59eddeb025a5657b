import json
import random

import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.dictionaries.pairs import pair_files, read_pairs
from bitlex_files.dictionaries.reader import read_dictionary
from bitlex_files.judgements import read_analogies, read_similarity
from bitlex_files.labelled.reader import read_labelled
from bitlex_files.notes import read_documents
from bitlex_files.opening import read_lines
from bitlex_files.vectors.reader import read_vectors
from tests.needs import data

LINES = ["Où est le café?", "", "„Gruß“ costs 5 €", "naïveté"]
GUESSED = "which is a guess.*--encoding"


@pytest.fixture
def lines_of(file):
    return lambda content, encoding=None: list(read_lines(file(content), encoding=encoding))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_and_any_line_end_give_the_same_lines_with_no_warning(lines_of, encoding, end):
    assert lines_of(end.join(LINES).encode(encoding)) == LINES
    assert lines_of(end.join([*LINES, ""]).encode(encoding)) == LINES


def test_unicode_separators_do_not_end_a_line(lines_of):
    line = "a\x85b\u2028c\u2029d\x0be\x0cf\x1cg\ufeffh"
    assert lines_of(line.encode()) == [line]


PAGES = [
    ("cp1250", "Zgubiłem kartę i chcę zamówić nową.\nKiedy przyjdą pieniądze?"),
    ("cp1250", "Ztratil jsem kartu a potřebuji ještě jednu.\nKdy přijdou peníze na účet?"),
    ("cp1250", "Elvesztettem a kártyámat, új kellene.\nMikor jön meg az első tőke a hűtőre?"),
    ("cp1250", "Izgubio sam karticu, hoću novu.\nKada će novac stići na račun?"),
    ("cp1254", "Kartımı kaybettim, değiştirmek istiyorum.\nParam hesabıma ne zaman düşecek?"),
    ("cp1257", "Pamečiau kortelę ir noriu naujos.\nKada pinigai įkris į sąskaitą, ačiū?"),
    ("cp1251", "Я потерял свою карту и хочу заказать новую.\nКогда придёт перевод?"),
    ("cp1251", "text,label\nпривет,hello"),
    ("cp1252", "name,note\nNúñez,called about the rent"),
    ("koi8_r", "Я потерял свою карту и хочу заказать новую.\nКогда придёт перевод?"),
    ("cp1253", "Έχασα την κάρτα μου και θέλω μια καινούργια."),
    ("cp1255", "איבדתי את הכרטיס שלי ואני רוצה להזמין אחד חדש"),
    ("cp1256", "لقد فقدت بطاقتي وأريد أن أطلب بطاقة جديدة من البنك"),
    ("cp1252", "Où est le café? Très bien, déjà vu, la crème brûlée à Noël, un cœur"),
    ("cp1252", "Ich möchte für März 20 m² – schöne Grüße, Übung, „so“"),
    ("cp1252", "¿Cuándo llega mi tarjeta, señor? ¡Aún no está aquí! 1º día"),
    ("cp1252", "Não recebi o cartão, você já viu as informações?"),
    ("cp1252", "Perché è così? Però non c’è più, città"),
    ("cp1252", "Jeg må købe æbler på lørdag, så kære venner"),
    ("cp1252", "I don’t know… “it” costs £5 or €€€ — 20°C, ½ off, Acme™ ±3, 5‰, note†"),
    ("cp1252", "Søren, Müller, São Paulo, señor, crème, Þór, façade, Tromsø, Niccolò"),
    ("cp874", "ฉันทำบัตรหายและต้องการสั่งบัตรใหม่"),
    ("cp932", "カードをなくしたので、新しいものを注文したいです。"),
    ("euc_jp", "カードをなくしたので、新しいものを注文したいです。"),
    ("gb18030", "我的银行卡丢了，想申请一张新的。"),
    ("big5", "我的銀行卡丟了，想申請一張新的。"),
    ("euc_kr", "카드를 잃어버려서 새 카드를 신청하고 싶습니다."),
]


@pytest.mark.parametrize(("page", "text"), PAGES, ids=[page for page, _ in PAGES])
def test_any_other_encoding_is_guessed_with_one_warning_or_named_with_none(lines_of, page, text):
    with pytest.warns(BitlexWarning, match=GUESSED) as caught:
        assert lines_of(text.encode(page)) == text.split("\n")
    assert len(caught) == 1
    assert lines_of(text.encode(page), page) == text.split("\n")


@pytest.mark.parametrize(
    "case",
    [
        "de:cp1252",
        "es:cp1252",
        "fr:cp1252",
        "pt:cp1252",
        "ru:cp1251",
        "ru:koi8_r",
        "ar:cp1256",
        "ja:cp932",
        "zh:gb18030",
    ],
)
def test_twenty_real_lines_show_their_encoding(lines_of, case):
    language, page = case.split(":")
    rows = data(f"languages/bitext/en-{language}.tsv").read_text("utf-8").splitlines()
    texts = [row.split("\t")[1] for row in rows]
    texts = [text for text in texts if text.encode(page, "replace").decode(page) == text]
    lines = random.Random(0).sample(texts, 20)
    with pytest.warns(BitlexWarning, match=GUESSED):
        assert lines_of("\n".join(lines).encode(page)) == lines


def test_a_first_accent_is_found_far_into_a_file(lines_of):
    with pytest.warns(BitlexWarning, match=GUESSED):
        assert lines_of(b"some plain text\n" * 200_000 + b"at the caf\xe9")[-1] == "at the café"


def test_a_file_that_is_held_in_memory_is_guessed_from_all_of_it(file):
    rows = b"text,label\n" + (b"plain text " * 100 + b",a\n") * 8000 + b"at the caf\xe9,b"
    with pytest.warns(BitlexWarning, match=GUESSED):
        assert read_labelled(file(rows)).texts[-1] == "at the café"


@pytest.mark.parametrize("stray", [b"\xa3", b"\x92", b"\xff", b"\xc3", "😀".encode()[:3]])
@pytest.mark.parametrize("text", ["Don’t forget", "José", "😀", "купить молоко", "我的卡"])
def test_a_stray_byte_leaves_the_rest_of_a_utf8_file_right(lines_of, text, stray):
    line, damaged = text.encode() + b"\n", b"price " + stray + b"5\n"
    with pytest.warns(BitlexWarning, match="line 2: bytes that are not UTF-8"):
        assert lines_of(line + damaged) == [text, "price \ufffd5"]
    with pytest.warns(BitlexWarning, match="line 1: bytes that are not UTF-8"):
        assert lines_of(damaged + line) == ["price \ufffd5", text]


@pytest.mark.parametrize(
    ("content", "encoding", "last"),
    [
        (b"tea\ncaf\xe9", "utf-8", "caf\ufffd"),
        (b"plain text\n" * 800_000 + b"caf\xe9 noir", None, "caf\ufffd noir"),
        ("café".encode("utf-16")[:-1], None, "caf\ufffd"),
    ],
    ids=["named", "past the lookahead", "cut short"],
)
def test_invalid_bytes_are_marked_and_their_line_is_named(lines_of, content, encoding, last):
    line = content.count(b"\n") + 1
    with pytest.warns(BitlexWarning, match=f"line {line}: .* are not UTF-.*--encoding"):
        assert lines_of(content, encoding)[-1] == last


def test_a_replacement_character_in_the_file_is_no_cause_for_a_warning(lines_of):
    assert lines_of("caf\ufffd".encode()) == ["caf\ufffd"]


def test_a_folder_gets_one_warning_for_each_encoding(file):
    for name in "abc":
        folder = file("Où est le café? Très bien".encode("cp1252"), f"notes/{name}").parent
    with pytest.warns(BitlexWarning, match=r"notes.a: .*Windows-1252") as caught:
        assert len(list(read_lines(folder))) == 3
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("café".encode("utf-16-le"), "utf-16", "input: .*BOM.*--encoding"),
        *(
            (b"a", name, f'an encoding such as .* found "{name}"')
            for name in ("x", "", "hex", "idna")
        ),
    ],
)
def test_a_wrong_or_unknown_encoding_is_refused(lines_of, content, encoding, message):
    with pytest.raises(BitlexError, match=message):
        lines_of(content, encoding)


WORD = "ġenn"  # Maltese, whose code page is never guessed
READERS = {
    f"text,label\n{WORD},a\n": lambda path, **given: read_labelled(path, **given).texts[0],
    json.dumps({WORD: "a"}, ensure_ascii=False): lambda path, **given: (
        next(read_dictionary(path, **given)).word
    ),
    f"{WORD} a\n": lambda path, **given: next(read_pairs(pair_files(path, **given)[0], **given))[0],
    f"{WORD} 1 2\n": lambda path, **given: read_vectors(path, **given).words[0],
    f"1 1\n{WORD} \0\0\0?": lambda path, **given: read_vectors(path, **given).words[0],
    f"{WORD} a 1\n": lambda path, **given: read_similarity(path, **given)[0][0],
    f"{WORD} a b c\n": lambda path, **given: read_analogies(path, **given)["analogies"][0][0],
    f"{WORD}\n": lambda path, **given: next(read_corpus([path], **given)).strip(),
    WORD: lambda path, **given: read_documents([path], **given).popitem()[1],
}


@pytest.mark.parametrize("content", READERS, ids=range(len(READERS)))
def test_every_reader_takes_the_encoding_that_is_named(file, content):
    assert READERS[content](file(content.encode("iso8859_3")), encoding="iso8859-3") == WORD
