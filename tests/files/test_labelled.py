import csv
import io
import json
import lzma
import shutil
import warnings
from contextlib import nullcontext

import openpyxl
import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.labelled.reader import Examples, read_labelled
from tests.needs import ROOT, data


def single(texts, labels):
    return Examples(texts, [(label,) for label in labels])


CASES = ROOT / "tests" / "files" / "cases"
TEXTS = [
    "My card, the new one, is lost",
    "The card has not arrived yet",
    "Où est le café; je ne sais pas",
    'She said "two pizzas" for dinner',
    "Is there a table for two",
]
LABELS = ["card", "card", "food", "food", "food"]
EXAMPLES = single(TEXTS, LABELS)
PAIRS = list(zip(TEXTS, LABELS, strict=True))
RECORDS = [{"text": text, "label": label} for text, label in PAIRS]
BY_LABEL = {"card": TEXTS[:2], "food": TEXTS[2:]}

TABLES = {
    "header": [("text", "label"), *PAIRS],
    "other order and case": [(" LABEL", "Text "), *(pair[::-1] for pair in PAIRS)],
    "no header": PAIRS,
    "no header, label first": [pair[::-1] for pair in PAIRS],
    "no header, ids": [(f"id-{i}", *pair) for i, pair in enumerate(PAIRS)],
    "title": [("Support tickets",), (), ("Message", "Category"), *PAIRS],
    "title in two cells": [("Exported", "3 May"), ("text", "label"), *PAIRS],
    "extra columns": [
        ("", "userText", "", "Intent", "by"),
        *((1, t, "", k, "Al") for t, k in PAIRS),
    ],
    "an abbreviated name": [("No.", "Query", "Dept."), *((i, *p) for i, p in enumerate(PAIRS))],
    "one known name": [("Kundenanfrage", "label"), *PAIRS],
    "numbered names": [("v1", "v2", "", ""), *((k, t, "", "") for t, k in PAIRS)],
    "joined files": [("text", "label"), *PAIRS[:2], ("text", "label"), *PAIRS[2:]],
}


def table(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_the_same_examples_in_any_layout(file, workbook, name, separator):
    rows = TABLES[name]
    content = workbook(rows) if separator == "xlsx" else table(rows, separator)
    assert read_labelled(file(content)) == EXAMPLES


SHAPES = {
    "records": json.dumps(RECORDS, indent=2),
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "lines in a fence": "```json\n// exported\n" + "\n".join(map(json.dumps, RECORDS)) + "\n```",
    "tokens": json.dumps([{"tokens": t.split(), "label": k} for t, k in PAIRS]),
    "Markdown": "| text | label |\n|---|---|\n" + "".join(f"| {t} | {k} |\n" for t, k in PAIRS),
    "pairs": json.dumps(PAIRS),
    "wrapped": json.dumps({"version": 1, "data": RECORDS}),
    "nested": json.dumps([{"data": {"text": t}, "labels": [k]} for t, k in PAIRS]),
    "columns": json.dumps({"text": TEXTS, "label": LABELS}),
    "pandas": json.dumps({"text": dict(enumerate(TEXTS)), "label": dict(enumerate(LABELS))}),
    "pandas split": json.dumps({"columns": ["text", "label"], "data": PAIRS}),
    "by id": json.dumps(dict(enumerate(RECORDS))),
    "by label": json.dumps(BY_LABEL),
    "by text": json.dumps(dict(PAIRS)),
    "intents": json.dumps({"intents": [{"tag": k, "patterns": t} for k, t in BY_LABEL.items()]}),
    "fastText": "".join(f"__label__{label} {text}\n" for text, label in PAIRS),
    "fastText, tag last": "".join(f"{text}\t__label__{label}\n" for text, label in PAIRS),
    "fastText tags in a table": table((f"__label__{label}", text) for text, label in PAIRS),
}


@pytest.mark.parametrize("name", SHAPES)
def test_json_and_fasttext_give_the_same_examples(file, name):
    assert read_labelled(file(SHAPES[name])) == EXAMPLES


def test_each_folder_is_a_label_also_inside_a_zip(file, tmp_path):
    for index, (text, label) in enumerate(PAIRS):
        file(text, f"set/{label}/{index}.txt")
    file("About this set", "set/README.md")
    assert read_labelled(tmp_path / "set") == EXAMPLES
    assert read_labelled(shutil.make_archive(tmp_path / "z", "zip", tmp_path, "set")) == EXAMPLES


def test_test_data_in_a_folder_is_never_mixed_in(file, tmp_path):
    for index, (text, label) in enumerate(PAIRS):
        file(text, f"set/train/{label}/{index}.txt")
    file("held out", "set/test/card/0.txt")
    with pytest.warns(BitlexWarning, match='read the folder "train"'):
        assert read_labelled(tmp_path / "set") == EXAMPLES
    file(table(PAIRS), "flat/train.csv")
    with pytest.raises(BitlexError, match=r"found test\.csv, train\.csv; name the file"):
        read_labelled(file(table(PAIRS), "flat/test.csv").parent)


def test_splits_are_known_by_part_of_a_folders_name(file, tmp_path):
    for index, (text, label) in enumerate(PAIRS):
        file(text, f"set/news-Train/{label}/{index}")
        file("held out", f"set/news-Test/{label}/{index}")
    with pytest.warns(BitlexWarning, match='read the folder "news-Train"'):
        assert read_labelled(tmp_path / "set") == EXAMPLES


def test_a_folder_that_only_wraps_sets_of_examples_is_no_label(file, tmp_path):
    for name in ("a.txt", "b.txt"):
        file(SHAPES["fastText"], f"set/data/{name}")
    assert read_labelled(tmp_path / "set") == single(TEXTS * 2, LABELS * 2)


def test_no_file_in_a_labels_folder_is_dropped_silently(file, tmp_path):
    for name, text in {"a/notice.txt": "one", "a/2": "two", "b/3": "three", "b/4": ""}.items():
        file(text, f"set/{name}")
    with pytest.warns(BitlexWarning, match="skipped 1 row"):
        assert read_labelled(tmp_path / "set") == single(["two", "one", "three"], list("aab"))


def test_a_row_of_totals_is_no_example(file):
    with pytest.warns(BitlexWarning, match="line 4: left out a row of totals"):
        assert read_labelled(file("text,label\na,1\nb,1\nTotal,2\n")).labels == ["1", "1"]


def test_a_column_chosen_by_content_among_others_is_named(file):
    rows = [("text", "agent", "source"), *((text, label, "web") for text, label in PAIRS)]
    with pytest.warns(BitlexWarning, match='took "text" for the text and "agent" for the label'):
        assert read_labelled(file(table(rows))) == EXAMPLES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r", "\n\n"])
def test_encoding_and_line_ends_change_no_example(file, encoding, end):
    for content in (table(TABLES["header"], ";"), SHAPES["lines"], SHAPES["fastText"]):
        is_guessed = encoding == "cp1252" and not content.isascii()
        with pytest.warns(BitlexWarning, match="guess") if is_guessed else nullcontext():
            assert read_labelled(file(end.join(content.splitlines()).encode(encoding))) == EXAMPLES


def test_quoted_newlines_and_stray_quotes_stay_in_their_text(file):
    assert read_labelled(file('text,label\n"one,\ntwo",a\n')).texts == ["one,\ntwo"]
    found = read_labelled(file('label\ttext\na\t"one\nb\ttwo\na\tthree"\nb\ta 5" nail\n'))
    assert found == single(['"one', "two", 'three"', 'a 5" nail'], list("abab"))


def test_a_text_with_unquoted_commas_is_kept_whole_with_a_warning(file):
    for rows in (PAIRS, [pair[::-1] for pair in PAIRS]):
        with pytest.warns(BitlexWarning, match="1 row.*more cells.*line 1"):
            assert read_labelled(file("\n".join(map(",".join, rows)))) == EXAMPLES


def test_a_cell_after_the_label_is_not_taken_for_the_label(file):
    with pytest.raises(BitlexError, match="line 7: expected 2 cells, found 3"):
        read_labelled(file(table([*TABLES["header"], ("Some tea", "food", "check this")])))


@pytest.mark.parametrize(
    "header",
    [
        ("No.", "Customer wrote", "Team"),
        ("#", "What the customer wrote to us", "The team that should answer"),
        ("What did you want to tell us?", "Who should read it?"),
    ],
)
def test_a_header_in_the_users_own_words_is_no_example(file, header):
    rows = [(f"T-{i}", *pair)[-len(header) :] for i, pair in enumerate(PAIRS)]
    with pytest.warns(BitlexWarning, match="took line 1 for the header"):
        assert read_labelled(file(table([header, *rows]))) == EXAMPLES


def test_a_header_with_unknown_names_is_taken_with_a_warning(file):
    rows = [("Anfrage", "Thema", "Stand"), *((*pair, "ok") for pair in PAIRS)]
    for width in (2, 3):
        with pytest.warns(BitlexWarning, match="took line 1 for the header"):
            assert read_labelled(file(table(row[:width] for row in rows))) == EXAMPLES


@pytest.mark.parametrize("label", ["question", "text", "only once"])
def test_a_first_example_is_not_taken_for_a_header(file, label):
    rows = [("What time is it now", label), *PAIRS]
    assert read_labelled(file(table(rows))).labels == [label, *LABELS]


def test_ambiguous_columns_are_listed_and_can_be_chosen(file):
    rows = [("a", "b", "c"), *((text, text.upper(), label) for text, label in PAIRS)]
    path = file(table(rows))
    with pytest.raises(BitlexError, match=r'1 "a", 2 "b", 3 "c".*--text-column and --label-column'):
        read_labelled(path)
    assert read_labelled(path, "A") == read_labelled(path, "a", "c") == EXAMPLES
    assert read_labelled(file(table(rows[1:]), "bare"), "1", "3") == EXAMPLES
    with pytest.raises(BitlexError, match='expected a column "z", found 1 "a"'):
        read_labelled(path, "z")


def test_row_numbers_are_no_labels(file):
    with pytest.raises(BitlexError, match="cannot tell the text and the label"):
        read_labelled(file(table([("No.", "Team"), *enumerate(LABELS, 1)])))


def test_two_columns_of_labels_are_ambiguous(file):
    rows = [("text", "topic", "sentiment"), *((text, label, "good") for text, label in PAIRS)]
    with pytest.raises(BitlexError, match="--label-column"):
        read_labelled(file(table(rows)))
    assert read_labelled(file(table(rows)), label_column="topic") == EXAMPLES


def test_labels_come_back_as_typed(file, workbook):
    labels = ["007", "7", "1.10", "très bien 👍", "NA"]
    rows = [("text", "label"), *zip(TEXTS, labels, strict=True)]
    assert read_labelled(file(table(rows))).labels == labels
    assert read_labelled(file(workbook(rows))).labels == labels
    assert read_labelled(file(workbook([rows[0], ("a", 3.0), ("b", 4)]))).labels == ["3", "4"]
    numbers = '[{"text": "a", "label": 1.10}, {"text": "b", "label": 0}]'
    assert read_labelled(file(numbers)).labels == ["1.10", "0"]


def test_spellings_of_a_label_are_merged_with_a_warning(file):
    path = file("text,label\na,Spam\nb,spam\nc,spam \nd,spam\ne,ham\nf,ham.\n")
    with pytest.warns(BitlexWarning, match='"spam", "Spam", "spam "'):
        assert read_labelled(path).labels == ["spam", "spam", "spam", "spam", "ham", "ham"]


def test_a_whole_number_is_one_label_with_or_without_a_point(file):
    with pytest.warns(BitlexWarning, match=r'"0", "0.0"; "1", "1.0"'):
        assert read_labelled(CASES / "float-labels.csv").labels == list("000111")
    assert read_labelled(file("text,label\na,1.0\nb,1.5\nc,10\n")).labels == ["1.0", "1.5", "10"]


def test_a_tab_ends_a_tag_that_holds_spaces(file):
    found = read_labelled(CASES / "label-spaces.txt")
    assert found.labels[::2] == ["card lost", "card payment", "trip booking"]
    assert found.texts[0] == "my card is lost"
    last = file("one\t__label__card lost\ntwo\t__label__trip\n")
    assert read_labelled(last) == single(["one", "two"], ["card lost", "trip"])


def test_a_tag_with_spaces_may_be_a_cell_of_a_table(file):
    path = file(table((f"__label__my {label}", text) for text, label in PAIRS))
    assert read_labelled(path).labels == [f"my {label}" for label in LABELS]


def test_a_tab_inside_a_text_ends_no_tag(file):
    content = "".join(f"__label__{label} {text}\t{len(text)}\n" for text, label in PAIRS)
    assert read_labelled(file(content)).labels == LABELS
    with pytest.warns(BitlexWarning, match="line 6: ended the label .* at its first space"):
        assert read_labelled(file(SHAPES["fastText"] + "__label__a b\tc")).labels[-1] == "a"


def test_rows_with_no_text_or_no_label_are_counted(file):
    path = file(table([*TABLES["header"], (" ", "card"), ("No label here", ""), ("Nor here",)]))
    with pytest.warns(BitlexWarning, match="skipped 3 row.*line 7"):
        assert read_labelled(path) == EXAMPLES


def test_a_file_with_one_label_is_returned_as_it_is(file):
    assert read_labelled(file(table(PAIRS[2:]))) == single(TEXTS[2:], LABELS[2:])


def test_the_fullest_sheet_is_read_and_the_others_named(file, workbook):
    with pytest.warns(BitlexWarning, match="read the sheet S1, and left out S0"):
        assert read_labelled(file(workbook([("Notes",)], TABLES["header"]))) == EXAMPLES


def test_sheets_with_one_header_are_all_read(file, workbook):
    header = ("text", "label")
    assert read_labelled(file(workbook([header, *PAIRS[:2]], [header, *PAIRS[2:]]))) == EXAMPLES


def test_a_sheet_of_test_data_is_left_out_even_if_it_is_the_longest(file, workbook):
    book = openpyxl.load_workbook(file(workbook(TABLES["header"], TABLES["header"] * 2), "a.xlsx"))
    book["S0"].title, book["S1"].title = "Train", "Test"
    book.save(path := file(b""))
    with pytest.warns(BitlexWarning, match="read the sheet Train, and left out Test"):
        assert read_labelled(path) == EXAMPLES


def test_each_row_of_a_merged_cell_has_its_label(file, workbook):
    book = openpyxl.load_workbook(file(workbook(TABLES["header"]), "a.xlsx"))
    for cells in ("B2:B3", "B4:B6"):
        book["S0"].merge_cells(cells)
    book.save(path := file(b""))
    assert read_labelled(path) == EXAMPLES


def test_a_table_past_the_limit_of_columns_is_refused(file, workbook):
    keys = [f"k{i}" for i in range(1001)]
    for content in (workbook([keys]), json.dumps([dict.fromkeys(keys, "a")])):
        with pytest.raises(BitlexError, match="limit of 1,000 columns"):
            read_labelled(file(content))


BROKEN = [
    ("__label__a one\n__label__a __label__b two\n", 'line 2: .*"a", "b".*--multi-label'),
    ("__label__a one\n__label__a two __label__b\n", "line 2: .*multi-label"),
    ("__label__a one\n__label__a,__label__b two\n", "line 2: .*multi-label"),
    ('[{"text": "a", "labels": ["x", "y"]}]', "record 1: .*multi-label"),
    ('{"text": "a", "label": "x"}\n{"text": "b", "lab\n', "line 2: not valid JSON"),
    ('label,text\n__label__a,"__label__b,one"\n', "line 2: expected a text"),
    ("one,__label__a __label__b\n", "line 1: expected a space before a tag"),
    ("text,label\n", "expected examples under the header"),
    ("text,label\nsome words,\n", 'the column "label" is empty'),
    ("\n".join(TEXTS), "found one column"),
    ("[]", "found none"),
    ("<html>\n<td>a, b</td>", "found HTML or XML"),
    ("%PDF-1.4", "expected labelled texts, found a PDF document"),
    ("text,label\na," + "x" * 501, "limit of 500 characters"),
    ("text,label\n" + "".join(f"a,k{i}\n" for i in range(10_001)), "limit of 10,000"),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_what_cannot_be_read_is_refused_with_the_cause(file, content, message):
    with pytest.raises(BitlexError, match=f"input.*{message}"):
        read_labelled(file(content))


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def split_at(text, separator):
    return [line.split(separator, 1)[::-1] for line in text.split("\n") if line]


ORIGINALS = {
    "banking77/train.csv": lambda text: rows_of(text)[1:],
    "banking77/test.csv": lambda text: rows_of(text)[1:],
    "ag_news/test.csv.xz": lambda text: [
        (f"{title.strip()} {body.strip()}", label) for label, title, body in rows_of(text)
    ],
    "ag_news/test.tsv.xz": lambda text: split_at(text, "\t")[1:],
    "clinc150/data_full.json.xz": lambda text: json.loads(text)["train"],
    "dbpedia14/test.json.xz": lambda text: [(r["sentence"], r["label"]) for r in json.loads(text)],
    "sms_spam/SMSSpamCollection": lambda text: split_at(text, "\t"),
    "sms_spam/spam.csv": lambda text: [(row[1], row[0]) for row in rows_of(text)[1:]],
    "sst2/stsa.binary.train": lambda text: split_at(text, " "),
    "yelp_polarity/test.tsv": lambda text: split_at(text, "\t")[1:],
}
# Of joined columns, of other splits, and of an encoding that is guessed.
WARNED = ("ag_news/test.csv.xz", "clinc150/data_full.json.xz", "sms_spam/spam.csv")


@pytest.mark.parametrize("name", ORIGINALS)
def test_published_files_agree_with_a_parser_written_for_each(name):
    path = data(f"classification/{name}")
    with (lzma.open if name.endswith(".xz") else open)(
        path, "rt", encoding="cp1252" if name.endswith("spam.csv") else "utf-8"
    ) as stream:
        expected = [(text.strip(), label) for text, label in ORIGINALS[name](stream.read())]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = read_labelled(path)
    assert list(zip(found.texts, found.labels, strict=True)) == expected
    assert len(caught) == (name in WARNED)
