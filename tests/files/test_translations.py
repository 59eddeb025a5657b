import pytest

from bitlex import BitlexError, BitlexWarning
from bitlex_files.translations import read_translations

PAIRS = [("Go, now.", "Geh, jetzt."), ('Say "yes"', "Sag „ja“"), ("Good day", "Grüß dich")]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{a}\t{b}\n" for a, b in PAIRS),
        "".join(f"{a}\t{b}\tCC-BY 2.0 (France)\r\n" for a, b in PAIRS),
        "".join(f"{n}\t{a}\t{n + 9}\t{b}\n" for n, (a, b) in enumerate(PAIRS)),
        "".join(f"s{n}\t{a}\t{b}\n" for n, (a, b) in enumerate(PAIRS)),
        "".join(f"menu.{'abc'[n]}\t{a}\t{b}\n" for n, (a, b) in enumerate(PAIRS)),
        "".join(f"1.0{n}\teng\t{a}\tdeu\t{b}\n" for n, (a, b) in enumerate(PAIRS)),
        "English\tDeutsch\n" + "".join(f"{a}\t{b}\n" for a, b in PAIRS),
        "key\ten\tde\tcomment\n" + "".join(f"{a[:3]}\t{a}\t{b}\tsee {b}\n" for a, b in PAIRS),
        '\ufeff"Go, now.","Geh, jetzt."\n"Say ""yes""",Sag „ja“\n\nGood day, Grüß dich',
    ],
)
def test_keys_numbers_comments_and_the_header_are_no_translations(file, text):
    assert list(read_translations(file(text))) == [PAIRS]


def test_rows_without_a_translation_are_counted_or_refused(file):
    with pytest.warns(BitlexWarning, match="left out 1 row.*line 2"):
        assert list(read_translations(file("a\tb\nc\t\nd\te\n"))) == [[("a", "b"), ("d", "e")]]
    with pytest.raises(BitlexError, match=r'line 1: .* two columns, found "just one"'):
        list(read_translations(file("just one\nand another\n")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,de,fr\nGo,Geh,Va\nYes,Ja,Oui\n", 'columns 1 "en", 2 "de", 3 "fr"; keep only'),
        ("go,Go on,Geh\nyes,Yes please,Ja bitte\n", 'columns 1 "go", 2 "Go on", 3 "Geh"'),
        ("s0,Go on\ns1,Yes please\n", 'two columns, found 1 "s0", 2 "Go on"'),
    ],
)
def test_columns_that_leave_a_doubt_are_listed(file, text, message):
    with pytest.raises(BitlexError, match=message):
        list(read_translations(file(text)))
