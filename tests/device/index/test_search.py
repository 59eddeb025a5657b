import threading
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, TextIndex
from bitlex.index import passages


def found(index, query, **options):
    return [hit.id for hit in index.search(query, **options)]


@pytest.fixture(params=["few notes", "many notes"])
def crowd(request, notes, filler):
    """Few notes are all scored; many go through the scan and the postings first."""
    notes.add(filler if request.param == "many notes" else [])
    return notes


def test_a_note_is_found_by_words_that_it_does_not_hold(crowd):
    (hit,) = crowd.search("tooth doctor")
    assert (hit.id, hit.text, hit.passage) == (1, "call the dentist", "call the dentist")
    assert 0 < hit.score < 1


def test_the_bundled_table_serves_by_default():
    notes = TextIndex()
    notes.add(["buy oat milk", "call the dentist"])
    assert found(notes, "tooth doctor") == [1]
    assert found(notes, "quantum physics") == []


def test_a_note_scores_one_against_itself(crowd):
    assert crowd.search("Call the DENTIST!")[0].score == pytest.approx(1)


@pytest.mark.parametrize("query", ["quantum physics", "the quantum", "zxqvj", "77", "", " ?! "])
def test_an_unrelated_or_empty_query_finds_nothing(crowd, query):
    assert crowd.search(query) == []


def test_a_typo_finds_its_note(crowd):
    assert found(crowd, "dentsit") == [1]


def test_numbers_and_unknown_names_match_themselves_alone(crowd):
    crowd.add([f"invoice {number}" for number in range(50_000, 50_500)])
    (id,) = crowd.add(["pay Zxqwrtk the invoice 48213 for the roof"])
    assert found(crowd, "48213") == found(crowd, "zxqwrtk") == [id]
    assert found(crowd, "invoice 48213")[0] == id
    assert found(crowd, "48214") == []


def test_only_an_unfinished_last_word_matches_as_a_prefix(crowd):
    (id,) = crowd.add(["pay 48213"])
    assert found(crowd, "de") == [1]
    assert found(crowd, "482") == found(crowd, "quantum 482") == [id]
    assert found(crowd, "482 ") == found(crowd, "482 quantum") == []


def test_a_whole_word_comes_before_one_that_it_starts(crowd):
    carrot, car = crowd.add(["buy a carrot", "buy a car"])
    assert found(crowd, "car", k=2) == [car, carrot]


def test_word_order_breaks_a_tie(crowd):
    first, second = crowd.add(["man bites dog", "dog bites man"])
    assert found(crowd, "dog bites man")[:2] == [second, first]


def test_a_long_document_appears_once_with_its_best_passage(crowd, filler):
    text = "\n\n".join([*filler[:40], "Pay the invoice for the roof.", *filler[40:80], "A roof."])
    (id,) = crowd.add([text])
    (hit,) = crowd.search("roof bill")
    assert (hit.id, hit.text) == (id, text)
    assert "invoice for the roof" in hit.passage
    assert len(hit.passage) <= passages.LONGEST


def test_one_word_of_a_long_passage_is_found_by_a_synonym(crowd, filler):
    (id,) = crowd.add([" ".join([*filler[:2], "invoice", *filler[2:4]])])
    assert found(crowd, "bill") == [id]


def test_the_passages_of_one_note_do_not_crowd_out_another(crowd):
    (id,) = crowd.add(["milk. " * 20_000])
    assert found(crowd, "milk") == [id, 0]


def test_a_search_keeps_within_the_given_ids(crowd):
    ids = crowd.add(["milk"] * 300)
    assert found(crowd, "milk", ids=[0, 1, 0]) == [0]
    assert found(crowd, "milk", ids=set(crowd) - set(ids)) == [0]
    assert found(crowd, "milk", ids=[]) == []


def test_k_is_the_most_hits(crowd):
    crowd.add(["milk"] * 300)
    assert [len(crowd.search("milk", k)) for k in (0, 3, 250, 10**9)] == [0, 3, 250, 301]
    with pytest.raises(BitlexError, match="0 or more"):
        crowd.search("milk", -1)


def test_a_query_may_be_a_whole_document(notes, filler):
    (id,) = notes.add([" ".join(filler[:30])])
    assert found(notes, notes[id]) == [id]


def test_a_note_with_no_usable_word_is_kept(table):
    notes = TextIndex(table)
    notes.add(["", "?!"])
    assert notes.search("milk") == []
    notes.add(["милк 🦷"])
    assert dict(notes) == {0: "", 1: "?!", 2: "милк 🦷"}
    assert found(notes, "🦷") == found(notes, "МИЛК") == [2]


def test_ids_are_the_apps_own_or_never_used_before(notes):
    assert notes.add(["cheese", "plane", "roof"], ids=["7", np.int64(7), -(2**70)])[:2] == ["7", 7]
    assert (found(notes, "cheese")[0], found(notes, "plane")[0]) == ("7", 7)
    notes.remove(7)
    assert notes.add(["dog"]) == [8]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda notes: notes.add("one text"), "list of texts"),
        (lambda notes: notes.add(["dog", None]), "expected text"),
        (lambda notes: notes.add(["dog", "\ud83e"]), "half a character"),
        (lambda notes: notes.add(["dog", "man"], ids=[9]), "expected 2 ids"),
        (lambda notes: notes.add(["dog", "man"], ids=[9, 9]), "9 is taken"),
        (lambda notes: notes.add(["dog", "man"], ids=[9, 1]), "1 is taken"),
        (lambda notes: notes.add(["dog"], ids=[1.5]), "found float"),
        (lambda notes: notes.update(9, "dog"), "^the index has no text with the id 9"),
        (lambda notes: notes.remove([0, "1"]), 'the id "1"'),
        (lambda notes: notes.search("dog", ids=[9]), "the id 9"),
        (lambda notes: notes.near_duplicates(95), "threshold"),
    ],
)
def test_a_refused_call_changes_nothing(notes, change, message):
    before = dict(notes)
    with pytest.raises(BitlexError, match=message):
        change(notes)
    assert dict(notes) == before
    assert notes.search("dog") == []


def test_it_reads_like_a_dict(notes):
    notes.update(0, "buy cheese")
    notes.remove(1)
    assert list(notes.items()) == [(0, "buy cheese"), (2, "book a flight")]
    assert (len(notes), 1 in notes, notes.get(1), notes[2]) == (2, False, None, "book a flight")


def test_a_note_that_was_edited_often_hides_no_other(notes, filler):
    notes.add(filler)
    for number in range(100):
        notes.update(2, f"cheese dairy cheese dairy{'!' * number}")
    notes.remove(2)
    assert found(notes, "the dairy for a cheese") == [0]


def test_the_words_of_a_query_count_together_across_a_notes_passages(crowd, filler):
    gap = ". ".join(filler[:8])
    _, both, _ = crowd.add([f"dog {gap} oat", f"dog {gap} roof", f"oat {gap} roof"])
    assert found(crowd, "dog roof ")[0] == both


def test_removed_and_replaced_texts_are_never_found(notes, filler):
    ids = notes.add(filler)
    for number in range(200):
        notes.update(0, f"cheese {number}")
    assert [hit.text for hit in notes.search("cheese 7 ")] == ["cheese 199"]
    notes.remove(ids[:-1])  # enough for the dead rows to be dropped
    assert found(notes, filler[-1]) == [ids[-1]]
    assert found(notes, "tooth") == [1]
    notes.remove(list(notes))
    assert notes.search("tooth") == []


def test_near_duplicates_come_in_groups(crowd):
    texts = ["Call the dentist!", "call dentist", "pay 1234", "pay 9876", "?", "?", "!"]
    ids, copies = crowd.add(texts), crowd.add([f"dog {'!' * n}" for n in range(30)])
    assert crowd.near_duplicates() == [[1, *ids[:2]], ids[4:6], copies]


def test_the_threshold_is_on_the_scale_of_text_similarity(notes, table):
    (id,) = notes.add(["buy oat cheese"])
    alike = table.text_similarity("buy oat milk", "buy oat cheese")
    assert notes.near_duplicates(alike - 0.001) == [[0, id]]
    assert notes.near_duplicates(alike + 0.001) == []


def test_threads_can_change_and_search_one_index(notes):
    results = []

    def work(name):
        for number in range(40):
            (id,) = notes.add([f"pay {name}{number:03}"])
            results.append(found(notes, f"{name}{number:03}") == [id])
            notes.remove(id)

    threads = [threading.Thread(target=work, args=(name,)) for name in range(1, 5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [True] * 160
    assert list(notes) == [0, 1, 2]


@given(st.lists(st.sampled_from(["word ", "End. ", "\n\n", "字" * 70, "x" * 400]), max_size=200))
def test_passages_cover_the_text_and_are_short(pieces):
    text = "".join(pieces)
    spans = list(passages.split(text))
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(end - start <= passages.LONGEST for start, end in spans)
    assert all(before[1] == after[0] for before, after in pairwise(spans))


def test_a_passage_ends_with_a_paragraph_or_else_a_sentence():
    sentence = "Some words, and then some more of them. "
    text = 3 * sentence + "\n\n" + 12 * sentence
    assert [end for _, end in passages.split(text)] == [122, 442, 602]


def test_hits_are_frozen():
    with pytest.raises(AttributeError):
        bitlex.Hit(0, "text", 1.0).score = 0


@pytest.fixture(scope="module")
def manual():
    index = TextIndex()
    index.add(["Restart the router to fix a slow network.", "Refunds reach a card in five days."])
    index.add(f"Invoice {number} is paid." for number in range(100))
    return index


def test_a_question_that_only_shares_a_word_with_a_note_finds_nothing(manual):
    question = "is a sourdough starter slow to rise in a cold kitchen before you bake"
    assert found(manual, question) == found(manual, question, ids=[0]) == []
    assert found(manual, "sourdough starter oven router") == [0]  # keywords are no question
    assert found(manual, "how many days until I get my money back", k=1) == [1]


def test_a_filter_does_not_make_a_question_off_topic(manual):
    question = "why has the network of my router been so slow for days"
    assert found(manual, question) == [0, 1]
    assert found(manual, question, ids=[1]) == [1]


def test_words_that_are_all_on_one_page_are_never_off_topic(filler):
    index, words = TextIndex(), ["violin", "under", "penalty", "with", "yeast"]
    index.add(filler)
    (id,) = index.add([" ".join(f"{word} {' '.join(filler[:4])}." for word in words)])
    assert found(index, " ".join(words)) == [id]
    assert found(index, " ".join([*words[:-1], "volcano"])) == []
