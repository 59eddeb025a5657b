import csv
import json
import random
import warnings

import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.labelled.reader import Examples, read_labelled
from tests.files.test_labelled import CASES, table
from tests.needs import data

NAMES = ["card", "food", "trip"]
SETS = {
    "my card is lost": ("card",),
    "pay for the pizza, please": ("card", "food"),
    "what a fine day": (),
    "a meal on the flight": ("food", "trip"),
}
EXAMPLES = Examples(list(SETS), list(SETS.values()), multi_label=True)


def cells(write, sets=SETS):
    return table([("text", "labels"), *((text, write(labels)) for text, labels in sets.items())])


def columns(yes, no, sets=SETS, prefix=""):
    header = ("id", "comment_text", *(prefix + name for name in NAMES))
    marks = [[yes if name in labels else no for name in NAMES] for labels in sets.values()]
    return [header, *((i, text, *marks[i]) for i, text in enumerate(sets))]


def tags(joiner, end, sets=SETS):
    return "".join(f"{joiner.join('__label__' + k for k in sets[t])}{end}{t}\n" for t in sets)


def records(write, sets=SETS):
    return json.dumps([{"text": text, **write(labels)} for text, labels in sets.items()])


CERTAIN = {
    "tags in a cell": cells(lambda labels: " ".join(f"__label__{k}" for k in labels)),
    "JSON lists": records(lambda labels: {"labels": labels}),
    "JSON by text": json.dumps(SETS),
    "JSON marks": records(lambda labels: {k: k in labels for k in NAMES}),
    "spaCy": records(lambda labels: {"cats": {k: float(k in labels) for k in NAMES}}),
    "JSON columns": json.dumps(
        {"text": list(SETS), **{k: [int(k in labels) for labels in SETS.values()] for k in NAMES}}
    ),
    "Python lists": cells(list),
    "JSON lists in cells": cells(json.dumps),
    "numpy lists": cells(lambda labels: str(list(labels)).replace(",", "")),
    "0 and 1": table(columns(1, 0)),
    "floats": table(columns(1.0, 0.0), "\t"),
    "true and false": table(columns(True, False), ";"),
    "x and nothing": table(columns("X", "")),
    "pandas' dummies": table(columns(1, 0, prefix="label_")),
    "a title": table([("Tickets", "of", "May", "2025"), *columns(1, 0)]),
    "joined files": table([*columns(1, 0)[:3], columns(1, 0)[0], *columns(1, 0)[3:]]),
    "unknown names": table([("Anfrage", *NAMES), *(row[1:] for row in columns(1, 0)[1:])]),
}


@pytest.mark.parametrize("name", CERTAIN)
def test_labels_that_are_surely_several_need_no_flag(file, name):
    path = file(CERTAIN[name])
    assert read_labelled(path, multi_label=None) == EXAMPLES
    assert read_labelled(path, multi_label=True) == EXAMPLES
    with pytest.raises(BitlexError, match=r'\d: expected one label, found "card", "food".*--multi'):
        read_labelled(path)


@pytest.mark.parametrize(("joiner", "end"), [(" ", " "), (",", " "), (", ", " "), ("\t", "\t")])
def test_a_line_with_no_tag_is_kept_only_with_the_flag(file, joiner, end):
    path = file(tags(joiner, end))
    with pytest.warns(BitlexWarning, match="1 line.* with no label; the first is line 3"):
        assert read_labelled(path, multi_label=True) == EXAMPLES
    with pytest.warns(BitlexWarning, match="skipped 1 row.*line 3"):
        assert read_labelled(path, multi_label=None).label_sets == [*filter(None, SETS.values())]


def test_a_sheet_may_have_a_column_for_each_label(file, workbook):
    assert read_labelled(file(workbook(columns("x", None))), multi_label=None) == EXAMPLES


JOINERS = [",", ", ", ";", "; ", "|", "\n", "、"]


def labels_of(file, *column):
    path = file(table([("text", "label"), *((f"say {i}", cell) for i, cell in enumerate(column))]))
    return read_labelled(path, multi_label=None).label_sets


@pytest.mark.parametrize("write", [*(j.join for j in JOINERS), lambda s: f"[{', '.join(s)}]", str])
@pytest.mark.parametrize("multi_label", [None, True])
def test_joined_labels_whose_parts_are_labels_too_are_several(file, write, multi_label):
    assert read_labelled(file(cells(write)), multi_label=multi_label) == EXAMPLES


@pytest.mark.parametrize("joiner", [*JOINERS, "/", " + ", " & "])
def test_one_joined_cell_among_its_parts_is_several_labels(file, joiner):
    assert labels_of(file, "card", "food", f"card{joiner}food")[2] == ("card", "food")


def test_a_single_label_classifier_refuses_joined_labels(file):
    with pytest.raises(BitlexError, match='line 3: expected one label, found "card", "food"'):
        read_labelled(file('text,label\na,card\nb,"card,food"\n'))


@pytest.mark.parametrize(
    "column",
    [
        ("Arts, crafts", "Food, drink", "Sport"),
        ("Sci/Tech", "Sci", "R&D", "C++", "C"),
        ("1", "2", "1/2"),
        ("1", "1,5", "5", "4,5"),
    ],
)
def test_a_name_may_hold_a_separator(file, column):
    assert labels_of(file, *column) == [(label,) for label in column]


@pytest.mark.parametrize(
    "column",
    [("Paris, France", "Lyon, France"), ("Yes", "Yes, later"), ("Bills|Late", "Bills|Wrong")],
)
def test_names_that_only_share_a_part_stay_whole_with_a_warning(file, column):
    with pytest.warns(BitlexWarning, match="as one label.*--multi-label"):
        assert labels_of(file, *column) == [(label,) for label in column]


def test_a_name_with_a_comma_stays_whole_beside_joined_labels(file):
    found = labels_of(file, "card", "card,food", "Arts, crafts", "tea,rice")
    assert found == [("card",), ("card", "food"), ("Arts, crafts",), ("tea", "rice")]


@pytest.mark.parametrize("write", ["|".join, list, json.dumps])
def test_a_comma_can_stay_inside_a_label(file, write):
    sets = {"one": ("Arts, crafts", "l'été 👍"), "two": ("Arts, crafts",)}
    assert read_labelled(file(cells(write, sets)), multi_label=True).label_sets == [*sets.values()]


def test_the_rows_of_one_text_are_united_only_with_the_flag(file):
    path = file("text,label\npay for lunch,card\na flight,trip\npay for lunch,food\na flight,trip")
    found = read_labelled(path, multi_label=True)
    assert found == Examples(["pay for lunch", "a flight"], [("card", "food"), ("trip",)], True)
    with pytest.warns(BitlexWarning, match='1 text.*"pay for lunch".*--multi-label'):
        assert read_labelled(path, multi_label=None).labels == ["card", "trip", "food", "trip"]


def test_the_spellings_in_lists_are_merged(file):
    with pytest.warns(BitlexWarning, match="merged the spellings"):
        found = read_labelled(file("text,label\na,card|food\nb,Card\nc,card"), multi_label=True)
    assert found.label_sets == [("card", "food"), ("card",), ("card",)]


def test_multi_label_examples_have_no_single_labels():
    with pytest.raises(BitlexError, match="multi-label"):
        _ = EXAMPLES.labels


def test_tags_joined_by_commas_leave_nothing_in_the_text():
    found = read_labelled(CASES / "label-comma.txt", multi_label=None)
    assert (found.texts[2], found.label_sets[2]) == ("I was charged twice", ("card", "payment"))


@pytest.mark.parametrize("form", ["[{}, {}]", "[{} {}]", "[{}. {}.]", "({}.0, {}.0)", "{},{}"])
def test_one_hot_cells_are_named_by_their_places(file, form):
    bits = {"one": (1, 0), "two": (1, 1), "three": (0, 1), "four": (0, 0)}
    with pytest.warns(BitlexWarning, match="as one-hot"):
        found = read_labelled(file(cells(lambda b: form.format(*b), bits)), multi_label=None)
    assert found.label_sets == [("0",), ("0", "1"), ("1",), ()]


def test_one_hot_cells_in_csv_and_json_agree(file):
    path = file(records(lambda labels: {"labels": [int(k in labels) for k in NAMES]}))
    with pytest.warns(BitlexWarning, match="as one-hot"):
        assert read_labelled(path, multi_label=None).label_sets[1::2] == [("0", "1"), ("1", "2")]
    with pytest.warns(BitlexWarning, match="as one-hot"):
        found = read_labelled(CASES / "onehot.csv", multi_label=None)
    assert found.label_sets[::2] == [("0",), ("0", "1"), ("1",)]


def test_class_numbers_and_decimal_commas_are_not_one_hot(file):
    path = file(cells(list, {"one": (0, 1), "two": (1,), "three": (0, 12)}))
    assert read_labelled(path, multi_label=None).label_sets == [("0", "1"), ("1",), ("0", "12")]
    assert read_labelled(file("text;label\na;1,0\nb;0,0\n")).labels == ["1,0", "0,0"]


@pytest.mark.parametrize("multi_label", [None, False])
def test_one_mark_or_item_on_each_row_is_single_label_data(file, multi_label):
    sets = {f"some {name}": (name,) for name in NAMES}
    for content in (table(columns(1, 0, sets)), cells(list, sets)):
        assert read_labelled(file(content), multi_label=multi_label).labels == NAMES


def test_one_hot_labels_may_be_called_as_marks_and_columns_are(file):
    path = file("text,yes,no,question\nsure,1,0,0\nnever,0,1,0\nwhy not,0,1,1\n")
    assert read_labelled(path, multi_label=None).label_sets[1:] == [("no",), ("no", "question")]


def test_flags_beside_the_label_are_no_labels(file):
    path = file("text,label,seen,urgent\na,1,1,0\nb,0,0,1\nc,1,1,1\n")
    assert read_labelled(path, multi_label=None).labels == ["1", "0", "1"]
    found = read_labelled(path, label_column="seen, 4", multi_label=None)
    assert found.label_sets == [("seen",), ("urgent",), ("seen", "urgent")]


def test_marks_beside_what_may_be_the_label_need_the_flag(file):
    rows = [(f"text {i}", "ab"[i % 2], "x" * (i == 1), "x" * (i < 2)) for i in range(6)]
    path = file(table([("text", "team", "seen", "urgent"), *rows]))
    with pytest.warns(BitlexWarning, match='"seen", "urgent" is a label.*--multi-label'):
        assert read_labelled(path, multi_label=None).labels == list("ababab")
    assert read_labelled(path, multi_label=True).label_sets[1] == ("seen", "urgent")


@pytest.mark.parametrize("header", ["tag1,tag2", "Label,Label 2", "category_1,category_2"])
def test_numbered_columns_of_labels_are_all_read(file, header):
    found = read_labelled(file(f"text,{header}\none,a,b\ntwo,a,\nthree,,b\n"), multi_label=None)
    assert found.label_sets == [("a", "b"), ("a",), ("b",)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((4, "more", 1, -1, 0), 'line 6: expected 0, 1.* "food", found "-1"'),
        ((4, "more", 1, 0, 0, 1), "line 6: expected 5 cells, found 6"),
    ],
)
def test_a_faulty_row_of_marks_is_refused(file, row, message):
    with pytest.raises(BitlexError, match=message):
        read_labelled(file(table([*columns(1, 0), row])), multi_label=True)


def test_data_with_no_label_at_all_is_refused(file):
    with pytest.raises(BitlexError, match="expected texts with labels, found none"):
        read_labelled(file(cells(list, {"one": (), "two": ()})), multi_label=True)


@pytest.mark.parametrize("seed", range(20))
def test_random_sets_come_back_from_every_form(file, seed):
    rng = random.Random(seed)
    words = ["tea", "no", "1", "été", "a,b", "[x]", "it's", "x;y", "суп"]
    sets = {
        f"say {i} {' '.join(rng.choices(words, k=3))}": tuple(
            k for k in NAMES if rng.random() < 0.5
        )
        for i in range(rng.randint(8, 40))
    } | {"all of them": tuple(NAMES)}
    warnings.filterwarnings("ignore", ".*with no tag")
    forms = [
        *(tags(joiner, end, sets) for joiner in " ," for end in " \t"),
        *(cells(write, sets) for write in (list, json.dumps, ",".join, "|".join)),
        *(table(columns(*marks, sets)) for marks in ((1, 0), ("x", ""), ("yes", "no"))),
        records(lambda labels: {"labels": labels}, sets),
    ]
    for content in forms:
        found = read_labelled(file(content), multi_label=True)
        assert found == Examples(list(sets), list(sets.values()), True), content


@pytest.mark.parametrize("name", ["goemotions", "nlupp-banking", "nlupp-hotels"])
def test_published_sets_agree_with_a_plain_parser(name):
    path, expected = data(f"multilabel/{name}/test.tsv"), {}
    with path.open(encoding="utf-8", newline="") as stream:
        for cell, text in list(csv.reader(stream, delimiter="\t"))[1:]:
            expected.setdefault(text.strip(), set()).update(filter(None, cell.split(",")))
    found = read_labelled(path, multi_label=True)
    assert dict(zip(found.texts, map(set, found.label_sets), strict=True)) == expected
