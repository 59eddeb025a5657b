import pytest

from bitlex import TextIndex

TEXTS = [
    "apple pie recipe",
    "Apple gaming-laptop repair",
    "paint the Garden\nshed green",
    "the shed is behind the garden",
    "garden sheds for sale",
    "clean up with rm -rf build",
    "send an e-mail when it is -5 outside",
    "Café Müller, apple cake",
    "learn C++ and apple scripts",
    "apple 我的牙医很好",
    "apple นัดหมอฟันวันจันทร์",
]


@pytest.fixture(scope="module")
def index():
    index = TextIndex()
    index.add(TEXTS)
    return index


def found(index, query, **options):
    return [hit.id for hit in index.search(query, 20, **options)]


@pytest.mark.parametrize(
    ("operators", "gone"),
    [
        ("-laptop", {1}),
        ("-LAPTOP -pie,", {0, 1}),
        ("-mueller", {7}),
        ("-c++", {8}),
        ("-牙医", {9}),
        ("-หมอฟัน", {10}),
        ('-"apple pie"', {0}),
        ('-"pie apple"', set()),
        ("-lap", set()),
    ],
)
def test_a_hyphen_leaves_out_the_notes_with_a_word(index, operators, gone):
    every = set(found(index, "apple "))
    assert every >= gone
    for query in (f"apple {operators}", f"{operators} apple "):
        assert set(found(index, query)) == every - gone


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"garden shed"', [2]),
        ("“garden shed” paint", [2]),
        ('"cafe muller"', [7]),
        ('"shed" -paint', [3]),
        ('"牙医"', [9]),
        ('"shed garden"', []),
        ('apple "purple elephant"', []),
        ("-apple", []),
    ],
)
def test_quotes_keep_the_notes_with_those_words_together(index, query, expected):
    assert found(index, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        *("rm -rf", "RM -RF build", "e-mail", "it is -5", "apple --pie", "apple - pie", "apple -"),
        *('"garden shed', 'garden shed"', 'a 5" garden 6" shed', 'apple ""', 'apple "?"', 'pie -"'),
        '"Where is the garden hut?"',
        'where is the "garden hut" that I should paint',
    ],
)
def test_what_only_looks_like_an_operator_is_text(index, query):
    assert index.search(query) == index.search(query, operators=False) != []


def test_operators_can_be_turned_off(index):
    assert found(index, "apple -laptop", operators=False)[0] == 1
    assert 3 in found(index, '"garden shed"', operators=False)


def test_a_phrase_is_found_across_passages_and_among_many_notes(notes, filler):
    notes.add(["man bites dog"] * 500 + filler[:500])
    (id,) = notes.add([f"{' '.join(filler[:4])} dog\n\nbites {' '.join(filler[4:8])}"])
    notes.remove(notes.add(["dog bites", "car -man"]))
    assert found(notes, '"dog bites"') == found(notes, "dog -man") == [id]


def test_speech_with_its_comma_after_the_quote_is_text(index):
    assert found(index, '"shed garden", he said') == found(index, "shed garden, he said") != []
