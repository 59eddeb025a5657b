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
        '\ufeff"Go, now.","Geh, jetzt."\n"Say ""yes""",Sag „ja“\n\nGood day, Grüß dich',
    ],
)
def test_the_first_two_texts_of_a_row_are_a_pair(file, text):
    assert list(read_translations(file(text))) == [PAIRS]


def test_rows_without_a_translation_are_counted_or_refused(file):
    with pytest.warns(BitlexWarning, match="left out 1 row.*line 2"):
        assert list(read_translations(file("a\tb\nc\t\nd\te\n"))) == [[("a", "b"), ("d", "e")]]
    with pytest.raises(BitlexError, match=r'line 1: .* two columns, found "just one"'):
        list(read_translations(file("just one\nand another\n")))
