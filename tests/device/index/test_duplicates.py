"""`near_duplicates` groups copies, and nothing whose deletion would lose what a note says."""

import random

import pytest

import bitlex

TABLE = bitlex.load()
LETTER = (
    "The landlord wrote again about the house on the hill, and says that the builders {} "
    "the roof, the gutters and the old garden wall before the winter weather sets in."
)


def groups(*texts, table=TABLE, **options):
    notes = bitlex.TextIndex(table)
    notes.add(texts)
    return notes.near_duplicates(**options)


@pytest.mark.parametrize("threshold", [0.6, 0.95])
@pytest.mark.parametrize(
    "texts",
    [
        ("Take 5 mg of the tablets every morning", "Take 50 mg of the tablets every morning"),
        ("Take 1.5 tablets every morning", "Take 1-5 tablets every morning"),
        ("Set the freezer to -5 degrees", "Set the freezer to 5 degrees"),
        ("Take two tablets every morning", "Take tablets every morning"),
        ("Dentist on 3 March at 10", "Dentist on 17 March at 4"),
        ("Dentist on Monday with the kids", "Dentist on Tuesday with the kids"),
        ("Dentist on 3 March at 10", "Dentist on 3 March at 10 cancelled"),
        ("Anna owes Marco 40 for the tickets", "Marco owes Anna 40 for the tickets"),
        ("Turn the heating on before we leave", "Turn the heating off before we leave"),
        ("Read the book on C++ templates", "Read the book on C# templates"),
        ("- [ ] pay the gas bill today", "- [x] pay the gas bill today"),
        (LETTER.format("will repair"), LETTER.format("will not repair")),
        (LETTER.format("can repair"), LETTER.format("can't repair")),
        (LETTER.format("repair"), LETTER.format("refuse to repair")),
        ("!!!", "???"),
    ],
)
def test_texts_that_say_different_things_are_no_duplicates(texts, threshold):
    assert groups(*texts, threshold=threshold) == []


@pytest.mark.parametrize(
    "texts",
    [
        ("Give the spare keys to Marko", "Give the spare keys to Marco"),
        ("Buy the shares when the market opens", "Sell the shares when the market opens"),
        ("Lock the back door at night", "Unlock the back door at night"),
        (LETTER.format("will raise"), LETTER.format("will lower")),
    ],
)
def test_a_word_takes_the_place_of_another_only_below_the_default_threshold(texts):
    assert groups(*texts) == []
    assert groups(*texts, threshold=0.7) == [[0, 1]]


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("de", ("Der Vermieter repariert das Dach", "Der Vermieter repariert das Dach nicht")),
        ("es", ("El casero reparará el tejado", "El casero no reparará el tejado")),
        ("zh", ("房东同意在冬天之前修理屋顶", "房东不同意在冬天之前修理屋顶")),
    ],
)
def test_a_negation_counts_in_other_languages(language, texts):
    assert groups(*texts, table=bitlex.load(languages=language), threshold=0.6) == []
    assert groups(texts[0], texts[0] + "!", table=bitlex.load(languages=language)) == [[0, 1]]


@pytest.mark.parametrize(
    "texts",
    [
        ("Buy stamps and envelopes today", "buy stamps and envelopes today!"),
        ("Buy stamps and envelopes today", "Today: buy stamps and envelopes"),
        ("Buy stamps and envelopes today", "Buy stamps and envelpoes today"),
        ("Buy stamps and envelopes today", "please buy some stamps and envelopes today"),
        ("Take 5 mg of the tablets every morning", "take 5 mg of tablets every morning."),
        (LETTER.format("won't repair"), LETTER.format("won’t repair")),
        ("!!!", "!!!"),
        ("4821377", "4821377."),
    ],
)
def test_copies_with_small_changes_are_duplicates(texts):
    assert groups("Walk the dog", *texts) == [[1, 2]]


def test_a_text_that_two_others_contain_does_not_join_them():
    short = "water the garden plants and flowers"
    assert groups(short, f"{short} early") == groups(short, f"{short} late") == [[0, 1]]
    assert groups(short, f"{short} early", f"{short} late") in ([[0, 1]], [[0, 2]])


def test_the_threshold_is_on_the_scale_of_text_similarity():
    pair = ("buy milk", "buy milk and fresh bread")
    score = TABLE.text_similarity(*pair)
    assert groups(*pair, threshold=score - 1e-3) == [[0, 1]]
    assert groups(*pair, threshold=score + 1e-3) == []


def test_each_of_many_texts_is_grouped_with_its_own_copies_alone():
    draw = random.Random(0)
    words = [word for word in TABLE.words[500:6000] if word.isalpha()]
    originals = [" ".join([*draw.sample(words, 6), str(number)]) for number in range(200)]
    changes = (str, str.upper, "{}!".format, "the {}".format)
    texts = [(n, change(text)) for n, text in enumerate(originals) for change in changes]
    draw.shuffle(texts)
    found = groups(*(text for _, text in texts))
    assert sorted([texts[at][0] for at in group] for group in found) == [
        [n] * 4 for n in range(200)
    ]
