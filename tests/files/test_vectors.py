import gzip
import io
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.opening.decoding import LOOKAHEAD
from bitlex_files.vectors.decimals import parse_rows
from bitlex_files.vectors.reader import read_vectors
from bitlex_files.vectors.writer import Vectors, write_vectors
from tests.archives import zipped
from tests.needs import data

WORDS = ["Apple", "apple", "café"]
MATRIX = np.array([[0.5, -1.25], [3e30, 1e-30], [0.1, 2]], np.float32)
ROWS = "Apple 0.5 -1.25\napple 3e30 1e-30\ncafé 0.1 2\n"


def binary(keys=WORDS, matrix=MATRIX, between=b"\n", header=None):
    keys = [key.encode() if isinstance(key, str) else key for key in keys]
    records = (k + b" " + row.tobytes() + between for k, row in zip(keys, matrix, strict=True))
    return (header or b"%d %d\n" % matrix.shape) + b"".join(records)


def saved(save, *arrays, **named):
    buffer = io.BytesIO()
    save(buffer, *arrays, **named)
    return buffer.getvalue()


def check(vectors, words=WORDS, matrix=MATRIX):
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix, np.asarray(matrix, np.float32), strict=True)


FORMATS = {
    "word2vec text": "3 2\n" + ROWS,
    "GloVe": ROWS,
    "space at the end": "3 2 \n" + ROWS.replace("\n", " \n"),
    "tab at the end": ROWS.replace("\n", "\t\r\n"),
    "tabs": ROWS.replace(" ", "\t"),
    "lined up": ROWS.replace(" ", "   "),
    "empty lines": "\n3 2\n\n" + ROWS + "\n\n",
    "UTF-16": ("3 2\n" + ROWS).encode("utf-16"),
    "binary": binary(),
    "binary with no newlines": binary(between=b""),
    "binary in gzip": gzip.compress(binary()),
    "zip with a read-me": zipped({"README": "Some words", "vectors": ROWS}),
    "zip with fastText's model": zipped({"model": b"\xba\x16\x4f\x2f\x0c\0\0\0", "vectors": ROWS}),
    "CR": ("3 2\n" + ROWS).replace("\n", "\r"),
    "UTF-8 with a mark": ("3 2\n" + ROWS).encode("utf-8-sig"),
    "npz": saved(np.savez, a=MATRIX, b=np.array(WORDS)),
    "npz of bytes": saved(np.savez_compressed, z=MATRIX, w=np.char.encode(WORDS, "utf-8")),
    "matrix and list in a zip": zipped({"a": saved(np.save, MATRIX), "b": "\n".join(WORDS)}),
    "npz by columns": saved(np.savez, a=np.asfortranarray(MATRIX, ">f8"), b=np.array(WORDS)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_vectors(file, name):
    path = file(FORMATS[name])
    check(read_vectors(path))
    check(read_vectors(path, limit=2), WORDS[:2], MATRIX[:2])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.words.txt", "Apple\napple\ncafé\n"),
        ("vocab.txt", "Apple 9\napple 8\ncafé 7\n"),
        ("v.json", '["Apple", "apple", "café"]'),
        ("vocab.json", '{"café": 2, "Apple": 0, "apple": 1}'),
        ("v_words.npy", saved(np.save, np.array(WORDS))),
    ],
    ids=lambda value: value[:12],
)
def test_a_matrix_finds_its_word_list_beside_it(file, name, content):
    file(content, name)
    check(read_vectors(file(saved(np.save, MATRIX), "v.npy")))


def test_a_matrix_needs_as_many_words_as_rows(file):
    path = file(saved(np.save, MATRIX), "v.npy")
    with pytest.raises(BitlexError, match="expected a word list beside it"):
        read_vectors(path)
    with pytest.raises(BitlexError, match="each of its 3 rows, found 2 words"):
        read_vectors(path, words=file("a\nb\n"))
    check(read_vectors(path, words=file("\n".join(WORDS))))


def test_a_word_list_is_refused_for_a_file_with_its_own_words(file):
    with pytest.raises(BitlexError, match="--words goes with a NumPy matrix"):
        read_vectors(file(ROWS), words=file("a", "words"))


ODD_KEYS = [". . .", "New York", "route 66", "1990", "3.5", "nan", "#", '"', "New_York"]
ODD_KEYS += [key for c in "\xa0\u2009\x85\u2028" for key in (c, f"a{c}b", f"a{c}")]


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize("key", ODD_KEYS)
def test_an_odd_key_is_kept_whole(file, key, header):
    vectors = read_vectors(file(f"{header}{key} 0.5 1.5\nb 2.5 3.5\nc 1 2\n"))
    check(vectors, [key, "b", "c"], [[0.5, 1.5], [2.5, 3.5], [1, 2]])


@pytest.mark.parametrize("other", ["b", "мир"])
def test_a_key_cut_inside_a_character_costs_one_warning(file, other):
    keys = [other.encode(), "да".encode()[:-1], b"c"]
    for content in (binary(keys), b"".join(key + b" 1.5 2.5\n" for key in keys)):
        with pytest.warns(BitlexWarning, match="not UTF-8") as caught:
            words = read_vectors(file(content)).words
        assert (len(caught), words[0], words[2]) == (1, other, "c")


@pytest.mark.parametrize("between", [b"", b"\n"])
def test_a_binary_key_may_hold_spaces(file, between):
    keys = ["New York", "a b", ". . .", "a cat", "Île de France", "route 66"] * 2000
    keys = [f"{index}{key}" for index, key in enumerate(keys)]
    matrix = np.random.default_rng(0).standard_normal((len(keys), 25), np.float32)
    check(read_vectors(file(binary(keys, matrix, between))), keys, matrix)


def test_a_key_may_end_in_a_version_number(file):
    assert read_vectors(file("web 2.0 0.1234 -0.5678\nb 1 2\nc 3 4\n")).words[0] == "web 2.0"


def test_the_row_that_glove_adds_after_its_count_is_left_out_as_in_gensim(file):
    with pytest.warns(BitlexWarning, match='left out "<unk>" on line 5'):
        check(read_vectors(file(f"3 2\n{ROWS}<unk> 1 2\n")))


def test_numbered_words_in_a_list_are_not_taken_for_counts(file):
    words = ["item 1", "item 2", "item 3"]
    check(read_vectors(file(saved(np.save, MATRIX), "v.npy"), words=file("\n".join(words))), words)


KEYS = st.text(
    st.sampled_from("ab1.-#\"',:{[\xa0\x85\u2028\u3000\x0c\x01\r\ufeffé中😀"),
    min_size=1,
    max_size=5,
).filter(lambda key: key[0] not in "\r\ufeff")


@given(
    st.lists(KEYS, min_size=1, max_size=6, unique=True),
    st.integers(1, 12),
    st.sampled_from([1e-20, 1e-3, 1, 1e12]),
    st.sampled_from(["binary", "text", "no header"]),
)
@settings(max_examples=150)
def test_whatever_gensim_writes_and_reads_is_read_the_same(
    tmp_path_factory, keys, dim, scale, form
):
    models = pytest.importorskip("gensim.models")
    keys = ["the", *keys] + ["end\n"] * (form == "binary")
    written, path = models.KeyedVectors(dim), tmp_path_factory.getbasetemp() / "differential"
    written.add_vectors(keys, np.random.default_rng(dim).standard_normal((len(keys), dim)) * scale)
    options = {"binary": form == "binary"}
    written.save_word2vec_format(path, write_header=form != "no header", **options)
    theirs = models.KeyedVectors.load_word2vec_format(
        path, no_header=form == "no header", **options
    )
    check(read_vectors(path), theirs.index_to_key, theirs.vectors)


def test_the_first_of_a_repeated_key_wins_with_one_warning(file):
    with pytest.warns(BitlexWarning, match='2 row.*repeated; the first is "a" on line 3') as caught:
        check(read_vectors(file("3 2\na 1 2\na 3 4\na 5 6\n")), ["a"], [[1, 2]])
    assert len(caught) == 1


def test_a_row_of_zeros_is_left_out_with_a_warning(file):
    with pytest.warns(BitlexWarning, match='no direction; the first is "pad"'):
        check(read_vectors(file("pad 0 -0.0\nb 1 2\n")), ["b"], [[1, 2]])


BROKEN = [
    ("4 2\n" + ROWS, "line 1: expected 4 rows, as the header says, found 3"),
    ("2 2\n" + ROWS, "line 1: expected 2 rows, as the header says, found 3"),
    ("3 3\n" + ROWS, 'line 2: expected 3 numbers after "Apple", found 2'),
    ("3 1\n" + ROWS, 'line 2: expected 1 numbers after "Apple", found 2'),
    (ROWS + "paris 0.5\n", 'line 4: expected 2 numbers after "paris", found 1'),
    ("paris 0.5\n" + ROWS, 'line 1: expected 2 numbers after "paris", found 1'),
    (ROWS + "paris 0.5 1 2\n", 'line 4: expected 2 numbers after "paris", found 3'),
    (ROWS + "paris 0.5 1.5 rome 2.5 3.5\n", "line 4: expected one key and 2 numbers, found 6"),
    (ROWS + "paris 0.5 1,5\n", 'line 4: expected a number after "paris", found "1,5"'),
    (ROWS + "paris 0.5 nan\n", 'line 4: expected finite .* after "paris", found nan'),
    (ROWS + "paris -inf 1\n", "line 4: .* found -inf"),
    (ROWS + "paris 1e39 1\n", r"line 4: .* found 1e\+39"),
    (ROWS + "k" * 1001 + " 1 2\n", "line 4: .* limit of 1,000 characters"),
    ("1 99999\na 1\n", "limit of 16,384 dimensions, found 99,999"),
    ("0 2\n", "found none"),
    ("Dear reader,\nthis is a letter.\n", "line 1: expected a word and its numbers"),
    (binary(header=b"4 2\n"), "expected 4 rows, as the header says, found 3"),
    (binary(header=b"3 1\n"), "row 2: expected a key"),
    (binary(header=b"2 2\n"), "expected 2 rows, as the header says, found 3"),
    (binary(header=b"999999999999 2\n"), "found room for at most"),
    (gzip.compress(binary(header=b"999999999999 2\n")), "found 3"),
    (binary()[:-3], "found 2 and part of another"),
    (binary(matrix=MATRIX * np.float32("nan")), "row 1: .* found nan"),
    (b"\xba\x16\x4f\x2f\x0c\0\0\0", r"fastText's own model; .* input\.vec"),
    (b"%PDF-1.4", "expected word vectors, found a PDF document"),
    (saved(np.savez, a=MATRIX, b=np.array(WORDS, object)), "pickled objects"),
    (saved(np.save, MATRIX) * 2, r"one array of shape \(3, 2\), found more"),
    (gzip.compress(saved(np.save, MATRIX)[:-4]), "cut short"),
    (zipped({"small": ROWS, "large": ROWS}), "found large, small; unpack it and name the one"),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_a_broken_file_is_refused_with_what_was_expected_and_found(file, content, message):
    with pytest.raises(BitlexError, match=f"input.*{message}"):
        read_vectors(file(content))


@pytest.mark.parametrize(
    "name",
    [
        "crime-and-punishment.vec",
        "euclidean_vectors.bin",
        "lee_fasttext.vec",
        "pang_lee_polarity_fasttext-cut.vec",
        "test_glove.txt",
        "word2vec_pre_kv_c",
    ],
)
def test_real_files_read_as_gensim_reads_them(name):
    models = pytest.importorskip("gensim.models")
    path = data(f"samples/vectors/{name}")
    theirs = models.KeyedVectors.load_word2vec_format(
        path,
        binary=name.endswith(".bin"),
        no_header="glove" in name,
        encoding="cp1252" if "pang" in name else "utf-8",
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*pang.*not UTF-8")
        check(read_vectors(path), theirs.index_to_key, theirs.vectors)


@pytest.mark.parametrize("name", ["v.bin", "v.vec", "v.TXT"])
def test_written_vectors_come_back_exactly_here_and_in_gensim(tmp_path, name):
    matrix = np.random.default_rng(0).standard_normal((5000, 60), np.float32)
    words = [f"mot-é{i}" for i in range(len(matrix))]
    write_vectors(tmp_path / name, Vectors(words, matrix))
    check(read_vectors(tmp_path / name), words, matrix)
    models = pytest.importorskip("gensim.models")
    theirs = models.KeyedVectors.load_word2vec_format(tmp_path / name, binary=name == "v.bin")
    check(Vectors(theirs.index_to_key, theirs.vectors), words, matrix)


@pytest.mark.parametrize("form", ["%.4f", "%.9g", "%r", "%.18e", "%.2E", "%d"])
def test_the_compiled_parser_agrees_with_python(form):
    rng = np.random.default_rng(0)
    values = rng.standard_normal((200, 50)) * 10.0 ** rng.integers(-30, 15, (200, 50))
    rows = [" ".join(form % value for value in row) for row in values.tolist()]
    expected = np.float32([[float(field) for field in row.split()] for row in rows])
    assert parse_rows(rows, 50).astype(np.float32).tobytes() == expected.tobytes()


@given(st.lists(st.text("0123456789" * 2 + "..--+eE x", max_size=6), min_size=1, max_size=3))
@settings(max_examples=500)
def test_the_compiled_parser_declines_whatever_it_would_misread(fields):
    row = " ".join(fields)
    if (matrix := parse_rows([row], 2)) is not None:
        assert matrix[0].tolist() == pytest.approx([float(field) for field in row.split(" ")])


def test_odd_rows_far_into_a_large_file_are_treated_like_early_ones(file):
    numbers = " 0.25" * 100
    rows = "".join(f"w{i}{numbers}\n" for i in range(4000))
    assert read_vectors(file(f"{rows}. . .{numbers}\n")).words[-1] == ". . ."
    with pytest.raises(BitlexError, match='line 4001: expected 100 numbers after "z", found 99'):
        read_vectors(file(f"{rows}z{numbers[5:]}\ny{numbers} 0.25\n"))


def test_spaces_in_keys_are_written_as_underscores(tmp_path):
    with pytest.warns(BitlexWarning, match='"New York"'):
        write_vectors(tmp_path / "v.bin", Vectors(["New York"], MATRIX[:1]))
    assert read_vectors(tmp_path / "v.bin").words == ["New_York"]


def test_an_unknown_suffix_or_nan_writes_nothing(tmp_path):
    with pytest.raises(BitlexError, match=r'\.bin .* found "\.npy"'):
        write_vectors(tmp_path / "v.npy", Vectors(WORDS, MATRIX))
    with pytest.raises(BitlexError, match='"Apple" holds NaN'):
        write_vectors(tmp_path / "v.vec", Vectors(WORDS, MATRIX * np.nan))
    assert list(tmp_path.iterdir()) == []


def test_reading_makes_no_second_copy_of_the_matrix(tmp_path):
    matrix = np.ones((10_000, 1000), np.float32)
    write_vectors(tmp_path / "v.bin", Vectors([str(i) for i in range(len(matrix))], matrix))
    tracemalloc.start()
    read_vectors(tmp_path / "v.bin")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * matrix.nbytes + 2 * LOOKAHEAD
