import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.vectors.reader import read_vectors


def rows(*keys):
    return "".join(f"{key} {number} 1\n" for number, key in enumerate(keys))


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_prefix_of_a_single_language_is_taken_off(file, language):
    with pytest.warns(BitlexWarning, match=f'took the prefix "/c/{language}/" off the keys$'):
        found = read_vectors(file(rows(f"/c/{language}/tea", f"/c/{language}/a/b")))
    assert found.words == ["tea", "a/b"]


@pytest.mark.parametrize("before", [1, 30_000])
def test_english_is_kept_however_late_it_comes_and_the_limit_counts_it(file, before):
    german = (f"/c/de/{'tee' * 10}{i}" for i in range(before))
    path = file(rows(*german, "/c/en/tea", "/c/en/pot", "/c/en/cup", "/c/fr/tea"))
    with pytest.warns(BitlexWarning, match='left out the rows with "/c/de/"'):
        found = read_vectors(path, limit=2)
    assert found.words == ["tea", "pot"]
    assert found.matrix.tolist() == [[before, 1], [before + 1, 1]]


def test_several_languages_without_english_are_refused_with_their_prefixes(file):
    with pytest.raises(BitlexError, match='found "/c/de/", "/c/fr/"'):
        read_vectors(file(rows("/c/de/tee", "/c/fr/thé")))


@pytest.mark.parametrize("prefix", ["en:", "/en/", "en_"])
def test_any_other_shared_prefix_stays_and_is_shown(file, prefix):
    with pytest.warns(BitlexWarning, match=f'every key starts with "{prefix}", so "tea"'):
        assert read_vectors(file(rows(f"{prefix}tea", f"{prefix}toast"))).words[0] == f"{prefix}tea"


@pytest.mark.parametrize("keys", [["item_1", "item_2"], ["tea", "/c/en/tea", "pot"]])
def test_numbered_keys_and_a_stray_prefix_are_left_alone(file, keys):
    assert read_vectors(file(rows(*keys))).words == keys
