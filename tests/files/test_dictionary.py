import json
import shutil
import tarfile
from functools import partial
from pathlib import Path

import pytest
import yaml

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.dictionaries.pairs import PairFile, pair_files, read_pairs
from bitlex_files.dictionaries.reader import Entry, read_dictionary
from tests.needs import data

GLOSSARY = [Entry("cat", "a small, furry animal"), Entry("ice cream", "a frozen sweet food")]


def entries(path):
    return list(read_dictionary(path))


def nested(word, wording):
    parts = [{"partOfSpeech": "Noun", "senses": [{"sense": wording}]}]
    return json.dumps({"word": word, "etymologies": [{"partsOfSpeech": parts}]}) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        'cat,"a small, furry animal"\nice cream,a frozen sweet food',
        "cat,a small, furry animal\nice cream,a frozen sweet food",
        "cat\ta small, furry animal\nice cream\ta frozen sweet food",
        "a small, furry animal\tcat\na frozen sweet food\tice cream",
        "1\tcat\ta small, furry animal\n2\tice cream\ta frozen sweet food",
        "Terms\n\nMeaning;TERM;By\na small, furry animal;cat;Al\na frozen sweet food;ice cream;",
        "cat: a small, furry animal\nice cream: a frozen sweet food",
        "cat - a small, furry animal\nice cream - a frozen sweet food",
        "cat=a small, furry animal\nice cream=a frozen sweet food",
        "# Terms\n- **cat**: a small, furry animal\n- **ice cream:** a frozen sweet food",
        "Acronym,Meaning (EN)\ncat,a small, furry animal\nice cream,a frozen sweet food",
        "Term\tWhat\ncat\ta small, furry animal\nice cream\ta frozen sweet food",
        "|Word|Gloss|\n|--|--|\n|cat|a small, furry animal|\n|ice cream|a frozen sweet food|",
        "noun\tcat\ta small, furry animal\nnoun\tice cream\ta frozen sweet food",
        json.dumps([entry[:2] for entry in GLOSSARY]),
        "\n".join(json.dumps(entry[:2]) for entry in GLOSSARY),
        json.dumps({e.word: {"pos": "n", "definition": e.definition} for e in GLOSSARY}),
        json.dumps({"v": 1, "terms": [{"term": e.word, "def": e.definition} for e in GLOSSARY]}),
        '{"cat": "a small, furry animal", "ice cream": ["a frozen sweet food"]}',
        json.dumps([{"Term": e.word, "Definition": e.definition} for e in GLOSSARY], indent=1),
    ],
)
def test_a_glossary_is_read_in_any_layout(file, text):
    assert entries(file(text)) == GLOSSARY


@pytest.mark.parametrize("header", [[], [("Word", "Definition")]])
def test_a_glossary_may_be_a_workbook(file, workbook, header):
    assert entries(file(workbook(header + [entry[:2] for entry in GLOSSARY]))) == GLOSSARY


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ("Term;What it means", ["pin"]),
        ("Acronym;What does it stand for?", ["pin"]),
        ("term;a fixed period", ["term", "pin"]),
    ],
)
def test_a_question_may_head_the_definitions(file, first, words):
    path = file(f"{first}\npin;the secret code of a card\n")
    assert [entry.word for entry in read_dictionary(path)] == words


def test_rows_with_no_definition_are_counted(file):
    with pytest.warns(BitlexWarning, match="skipped 1 row.*line 3"):
        assert entries(file("word,definition\ncat,a pet\ndog,\n")) == [Entry("cat", "a pet")]


def test_a_whole_dictionary_in_one_object_may_define_word_and_meaning(file):
    words = ["word", "meaning", *(f"w{index}" for index in range(40))]
    found = entries(file(json.dumps(dict.fromkeys(words, "a thing"))))
    assert found == [Entry(word, "a thing") for word in words]


def test_sentences_are_not_silently_taken_for_dict2vec_definitions(file):
    with pytest.warns(BitlexWarning, match="found no separator"):
        entries(file("Cat\nA small animal.\n\nDog\nIt barks.\n"))


def test_dict2vec_definitions_are_a_word_and_its_tokens(file):
    found = entries(file("cat small furry animal \nlone\ndog animal barks\n"))
    assert found == [Entry("cat", "small furry animal"), Entry("dog", "animal barks")]


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("(dated) (US, slang (rare)) A <i>big</i>  pet.", Entry("w", "A big pet.")),
        ("H<sub>2</sub>O &amp; <math>x^2</math> salt", Entry("w", "H2O & salt")),
        ("plural of cat", Entry("w", "", lemma="cat")),
        ("simple past tense and past participle of aah", Entry("w", "", lemma="aah")),
        ("third-person singular simple present indicative form of go", Entry("w", "", lemma="go")),
        ("(UK) Alternative spelling of data set.", Entry("w", "", lemma="data set")),
        ('Obsolete form of sac ("a bag")', Entry("w", "", lemma="sac")),
        ("Synonym of kitten.", Entry("w", "kitten.", ("kitten",))),
        ("Abbreviation of avenue", Entry("w", "avenue", ("avenue",))),
        ("Form of government.", Entry("w", "Form of government.")),
        ("Standard of living.", Entry("w", "Standard of living.")),
        ("Simple form of a larger thing", Entry("w", "Simple form of a larger thing")),
    ],
)
def test_a_sense_is_cleaned_or_read_as_a_form(file, wording, expected):
    left_out = nested("teh", "Misspelling of the.") + nested("x", "(slang, offensive) A person.")
    assert entries(file(nested("w", wording) + left_out)) == [expected]


def test_wiktextract_gives_glosses_synonyms_and_forms(file):
    cat = [
        {"glosses": ["An animal.", "A pet."], "synonyms": [{"word": "puss"}]},
        {"glosses": ["A man."]},
        {"tags": ["no-gloss"]},
    ]
    typo = {"glosses": ["x"], "alt_of": [{"word": "cat"}], "tags": ["misspelling"]}
    records = [
        {"word": "cat", "senses": cat, "synonyms": [{"word": "feline"}, {"word": "cat"}]},
        {"word": "Katzen", "senses": [{"glosses": ["Plural"], "form_of": [{"word": "Katze"}]}]},
        {"word": "catt", "senses": [typo]},
        {"title": "Cat", "redirect": "cat"},
    ]
    assert entries(file("\n".join(map(json.dumps, records)))) == [
        Entry("cat", "A pet.", ("puss", "feline")),
        Entry("cat", "A man."),
        Entry("Katzen", "", lemma="Katze"),
    ]


def test_wiktextract_in_several_languages_gives_the_main_one(file):
    records = [
        {"title": "Die", "redirect": "die", "pos": "hard-redirect"},
        *({"word": "die", "lang_code": c, "senses": [{"glosses": [c]}]} for c in ("de", "en")),
    ]
    with pytest.warns(BitlexWarning, match='words in "en", and left out 1'):
        assert entries(file("\n".join(map(json.dumps, records)))) == [Entry("die", "en")]


def test_real_wiktextract_entries_are_read():
    found = entries(data("samples/wiktextract-en.jsonl"))
    assert Entry("falcon", "To hunt with a falcon or falcons.") in found
    assert Entry("synonyme", "", lemma="synonym") in found
    assert not any(entry.lemma == "peninsula" for entry in found)


def test_wordnet_database_files_give_synonyms_links_and_forms(file):
    file("auto n 1 0 1 0 00000010\n", "dict/index.noun")
    file("autos auto\n", "dict/noun.exc")
    file(
        "  1 The licence\n"
        "00000010 06 n 02 auto 0 motor_car 0 002 @ 00000020 n 0000 ~ 00000010 a 0000 "
        '| (US) a vehicle; has wheels; "he drove it"  \n'
        "00000020 06 n 01 vehicle 0 000 | a conveyance\n",
        "dict/data.noun",
    )
    adjectives = file(
        "00000010 00 a 01 big(a) 0 001 & 00000030 a 0000 | large\n"
        '00000030 00 s 01 huge 0 001 & 00000010 a 0000 | very "big" indeed\n',
        "dict/data.adj",
    )
    noun, adjective = (partial(Entry, part_of_speech=part) for part in ("noun", "adjective"))
    big = [
        adjective("big", "large", (), ("huge",)),
        adjective("huge", 'very "big" indeed', (), ("big",)),
    ]
    assert entries(adjectives) == big
    assert entries(adjectives.parent) == [
        *big,
        noun("auto", "a vehicle; has wheels", ("motor car",), ("vehicle",)),
        noun("motor car", "a vehicle; has wheels", ("auto",), ("vehicle",)),
        noun("vehicle", "a conveyance"),
        Entry("autos", "", lemma="auto"),
    ]


def test_wordnet_yaml_links_across_files_and_keeps_words_as_strings(file):
    file("00000002-n:\n  definition:\n  - a reply\n  members:\n  - answer\n", "y/noun.b.yaml")
    path = file(
        "00000001-n:\n  definition:\n  - a negative\n    reply\n  example:\n  - source: x\n"
        "    text: he said no\n  hypernym:\n  - 00000002-n\n  ili: i1\n  members:\n  - no\n  - 0\n",
        "y/noun.a.yaml",
    )
    assert entries(path.parent) == [
        Entry("no", "a negative reply", ("0",), ("answer",), part_of_speech="noun"),
        Entry("0", "a negative reply", ("no",), ("answer",), part_of_speech="noun"),
        Entry("answer", "a reply", part_of_speech="noun"),
    ]


def test_real_wordnet_yaml_agrees_with_a_plain_load(file):
    with tarfile.open(data("dictionaries/oewn-2025-synsets-yaml.tar.xz"), "r|xz") as archive:
        text = archive.extractfile(next(m for m in archive if m.name == "adj.ppl.yaml")).read()
    synsets = yaml.load(text, yaml.BaseLoader).values()
    found = entries(file(text))
    assert [entry.word for entry in found] == [w for s in synsets for w in s["members"]]
    wordings = [s["definition"][-1] for s in synsets for _ in s["members"]]
    assert all(
        w.endswith(e.definition) and e.definition for w, e in zip(wordings, found, strict=True)
    )


def test_real_wiktionary_entries_are_read():
    found = read_dictionary(data("dictionaries/wiktionary-en.jsonl.xz"))
    assert next(e for e in found if e.word == "aahed") == Entry("aahed", "", lemma="aah")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a", nested("a", "b") + '{"word": "c", "senses": [1]}', 'line 2: expected a "word"'),
        ("a", nested("a", "b") + '{"word": "c", "sen', "line 2: not valid JSON"),
        ("a", '{"word": ' + "[" * 100_000, "nested past the limit"),
        ("a", "00000010 06 n 01 a 0 000 | b\n00000020 06 n 05 a | b", "line 2: expected a WordNet"),
        ("a", "00000001-n:\n  members: [a\n  x: : y", r"line \d: not valid YAML"),
        ("a", "00000001-n:\n  members: " + "[" * 50, "nested past the limit of 20"),
        ("a", "<?xml version='1.0'?><LexicalResource/>", "found markup"),
        ("index.noun", "auto n 1 0 1 0 00000010\n", "only comes with them"),
        ("a", '[{"de": "Hund", "en": "dog"}, {"de": "Tee", "en": "tea"}]', 'expected a "word"'),
        ("a", "00000001-n:\n  members: ", "expected members"),
        ("a", "%PDF-1.4", "a PDF document"),
        ("a", "cat\ndog\n", "found none"),
        ("a.csv", "cat\nice cream\n", "line 1: expected a word and its definition"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_dictionary_is_refused_with_the_cause(file, name, text, message):
    with pytest.raises(BitlexError, match=message):
        entries(file(text, name))


def test_a_folder_or_archive_of_pairs_is_recognised_and_read(file, tmp_path):
    file("car auto\r\n\r\nbig huge \r\n", "p/strong-pairs-K5.txt")
    file("About these pairs", "p/README")
    for text, expected in [("", []), ("car road", [("car", "road")])]:
        folder = file(text, "p/weak.txt").parent
        for path in (folder, shutil.make_archive(tmp_path / "z", "zip", folder)):
            strong, weak = (list(read_pairs(found)) for found in pair_files(path))
            assert (strong, weak) == ([("car", "auto"), ("big", "huge")], expected)


def test_a_lone_pair_file_is_strong_unless_its_name_says_weak(file):
    assert pair_files(path := file("a b\nc d\n", "mine")) == (PairFile(path), None)
    assert pair_files(path := file("a b\nc d\n", "my-weak-pairs")) == (None, PairFile(path))


@pytest.mark.parametrize(
    "text", ["cat\tpet\n", "cat small animal\ndog pet\n", "cat,a pet\n", "a b\nc d e"]
)
def test_a_dictionary_is_no_pair_file(file, text):
    path = file(text)
    assert pair_files(path) is None
    assert pair_files(path.parent) is None
    assert pair_files(Path(f"{path}-gone")) is None


def test_a_line_that_is_no_pair_is_refused(file):
    with pytest.raises(BitlexError, match='line 2: expected two words, found "c d e"'):
        list(read_pairs(PairFile(file("a b\nc d e\n"))))


def test_a_glossarys_column_of_ids_holds_no_headwords(file):
    found = entries(file("g1,cat,a small pet that purrs\ng2,dog,a pet that barks\n", "a.csv"))
    assert [entry.word for entry in found] == ["cat", "dog"]
