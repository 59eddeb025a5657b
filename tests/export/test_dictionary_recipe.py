"""The rules by which the bundled dictionary is edited, each on a few made-up senses."""

import pytest

import bitlex
from bitlex.dictionary.meanings import Lemma
from bitlex_export.bundled.dictionary import editorial, examples, offence, wiktionary
from bitlex_export.bundled.dictionary.drafts import Draft, parsed
from bitlex_export.bundled.dictionary.editorial import Lead
from bitlex_export.bundled.dictionary.entries import Entry, Evidence
from bitlex_export.bundled.dictionary.forms import Forms
from bitlex_export.bundled.dictionary.order import Order


def draft(word, gloss, **fields):
    labels, definition = parsed(gloss)
    return Draft(word, "noun", definition, labels, **fields)


@pytest.mark.parametrize(
    ("gloss", "labels", "definition"),
    [
        ("(transitive, colloquial, UK) To eat.", ["informal", "British"], "To eat."),
        ("(law) a wrong", ["law"], "a wrong"),
        ("(mildly vulgar) A mess", ["informal"], "A mess"),
        ("informal terms for a mother", ["informal"], "a mother"),
        ("(To) yourself", [], "(To) yourself"),
        ("(of the tone of a bell) low", [], "low (of the tone of a bell)"),
        ("H<sub>2</sub>O &amp; `ice'", [], "H₂O & ‘ice’"),
        ("10^-3 of O<sup>&minus;</sup>", [], "10⁻³ of O⁻"),
        ("street names for a drug", ["slang"], "a drug"),
        ("A flap. See Appendix:Flaps.", [], "A flap"),
        ("A flap (compare flip) of cloth", [], "A flap of cloth"),
        ("unable to see the road", [], "unable to see the road"),
        ("a thing; entity, singular, other pronoun; quantifier: other", [], "a thing"),
        ("a point in space; a point in space", [], "a point in space"),
        ("Clipping of laboratory.", [], "short for laboratory."),
    ],
)
def test_labels_and_markup_leave_the_text(gloss, labels, definition):
    assert parsed(gloss) == (labels, definition)


@pytest.mark.parametrize("text", ["Of a person:", "See bank.", "A plant of the genus .", "<math>x"])
def test_a_heading_or_a_cut_text_is_no_definition(text):
    assert not wiktionary.is_whole(text)


@pytest.mark.parametrize(
    ("gloss", "offensive"),
    [
        ("(ethnic slur) A person", True),
        ("(derogatory) A Welsh person", True),
        ("a loud unpleasant woman", True),
        ("a disparaging term for a blind or deaf man", True),
        ("(derogatory) One who hoards money", False),
        ("a player on the offensive team", False),
        ("a woman who flies aircraft", False),
    ],
)
def test_an_insult_to_a_group_is_offensive_and_a_word_for_conduct_is_not(gloss, offensive):
    offence.judge(sense := draft("blorp", gloss))
    assert sense.offensive == offensive


def test_a_word_is_offensive_by_its_likely_senses_and_a_form_by_its_word():
    def senses(word, share):
        rude = draft(word, "x", offensive=True, probability=share)
        return [rude, draft(word, "y", probability=1 - share)]

    entries = {"bone": senses("bone", 0.1), "blorp": senses("blorp", 0.8)}
    forms = {"blorpen": [Lemma("blorp", "noun")]}
    found = offence.offensive_words(entries, ["bones", "blorps", "blorpen"], forms)
    assert {word for word in found if word.startswith(("bon", "blo"))} >= {"blorps", "blorpen"}
    assert not found & {"bone", "bones"}


def test_an_example_has_the_word_or_a_form_of_it():
    sense, forms = Draft("take off", "verb", "remove"), {"took": [Lemma("take", "verb")]}
    texts = ["remove your hat", "off he goes, take care", "she took her coat off"]
    assert examples.best(sense, texts, forms) == texts[2]
    assert examples.best(sense, texts[:2], forms) is None


def test_wiktionary_gives_labels_and_order_but_no_second_wording_to_read():
    texts = ("a measure of wool or cloth", "a small boat with oars", "a small boat that has oars")
    wordnet = [draft("blorp", text, synonyms=("blorp",), place=0) for text in texts]
    theirs = ["A little rowing boat.", "(archaic) An old measure for cloth and wool."]
    evidence = Evidence(wordnet, [draft("blorp", text) for text in theirs], [], [], [])
    senses = Entry(evidence, 1000, False, bitlex.load(), Order([])).senses
    assert [("boat" in each.definition, each.labels) for each in senses] == [
        (True, []),
        (False, ["archaic"]),
    ]


def test_written_senses_lead_in_their_order_and_stand_for_the_adverbs_of_wordnet():
    written = [Draft("blorp", "preposition", "next to"), Draft("blorp", "adverb", "nearby")]
    wordnet = [
        Draft("blorp", "adverb", "in the vicinity", count=900),
        Draft("blorp", "noun", "a small boat", count=900),
    ]
    theirs = [Draft("blorp", "preposition", "Against.")]
    entry = Entry(Evidence(wordnet, theirs, [], written, []), 10, False, bitlex.load(), Order([]))
    assert [each.definition for each in entry.senses] == ["next to", "nearby", "a small boat"]


def test_leads_come_first_in_their_order_and_a_plainer_definition_serves_the_synset():
    def boat(word):
        return draft(word, "a craft for water", synonyms=("blorp", "skiff"))

    entries = {
        "blorp": [draft("blorp", "a measure"), draft("blorp", "A hat"), boat("blorp")],
        "skiff": [boat("skiff")],
    }
    editorial.put_first(entries, [Lead("blorp", "a craft", "a boat"), Lead("blorp", "a hat")])
    assert [each.definition for each in entries["blorp"]] == ["a boat", "A hat", "a measure"]
    assert entries["skiff"][0].definition == "a boat"


@pytest.mark.parametrize(
    ("word", "start", "count"), [("blorp", "a boat", 0), ("blorp", "a ha", 2), ("zorp", "a", 0)]
)
def test_a_lead_must_name_one_sense(word, start, count):
    entries = {"blorp": [draft("blorp", "a hat"), draft("blorp", "a hammer")]}
    with pytest.raises(bitlex.BitlexError, match=f'leads.tsv.*"{word}".*"{start}", found {count}'):
        editorial.put_first(entries, [Lead(word, start)])


def test_a_listed_reading_leads_whatever_the_counts_say_and_must_be_defined(tmp_path):
    for name in ("noun", "verb", "adj", "adv"):
        (tmp_path / f"{name}.exc").write_text("geese goose\n")
    forms, lemma = Forms([], tmp_path), Lemma("blorp", "noun")
    senses = {"blorps": [draft("blorps", "wages", count=50)], "blorp": [draft("blorp", "a boat")]}
    assert forms.readings([], senses, {"blorps": [lemma]})["blorps"] == [lemma, Lemma("blorps")]
    with pytest.raises(bitlex.BitlexError, match=r'lemmas\.tsv: found no verb "blorp"'):
        forms.readings([], senses, {"blorps": [Lemma("blorp", "verb")]})


def test_the_bundled_dictionary_has_every_written_sense_with_its_example():
    words = bitlex.Dictionary.load()
    for sense in editorial.senses():
        shown = {(s.definition, s.example or "") for s in words.senses(sense.word, offensive=True)}
        assert (sense.definition, *sense.examples) in shown, sense.word
