import json
import pickle
from collections import defaultdict
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, Classifier, blx
from bitlex.intents.requests import bundle
from bitlex.table import stack_of
from bitlex.text.features import token_features
from tests.device import small_tables
from tests.intents import COMMANDS

REPORTS = json.loads((Path(__file__).parent / "reports.json").read_text("utf-8"))
TASKS = Path(__file__).parent / "tasks"
BANK = {
    "transfer": ["send 20 euros to Ana", "transfer money to savings", "wire 100 to my son"],
    "block": ["block my card", "freeze my card", "lock my debit card", "please freeze the Visa"],
    "buy": ["buy ten shares", "buy some gold", "purchase that stock", "I want to buy bonds"],
    "balance": ["what is my balance", "how much do I have", "is there money left"],
    "login": ["I can't log in", "my password doesn't work", "the app won't open"],
}
PATTERNS = {"within": ["niet"], "before": ["^ nooit"], "break": ["maar"]}
SAID = "don't lock the door , . ? did you no wait and turn off lights never mind é 别关灯 🍕 xqzt"
WORDS = st.sampled_from(SAID.split())


@pytest.fixture(scope="module")
def model():
    return Classifier.teach(bitlex.load(), COMMANDS)


@pytest.fixture(scope="module")
def home():
    return Classifier.teach(bitlex.load(), REPORTS[0]["teach"])


@pytest.fixture(scope="module")
def bank():
    return Classifier.teach(bitlex.load(), BANK)


@cache
def wary(*negators):
    return bundle().model.for_new_language(negators)


def rows(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def top(model, text, threshold=None):
    return [answer.label for answer in model.predict(text, threshold=threshold)]


def parsed(model, text):
    found = model.parse(text)
    return (
        [(each.label, text[each.start : each.end]) for each in found.intents],
        [(each.label, each.reason) for each in found.declined],
    )


def test_the_examples_decide_which_labels_are_actions(bank):
    assert bank.actions == ["transfer", "block", "buy"]


def test_one_long_example_changes_nothing():
    long = "send money to my aunt, " + "she has moved to a new town and needs a hand " * 30
    model = Classifier.teach(bitlex.load(), BANK | {"transfer": [*BANK["transfer"], long]})
    assert parsed(model, "don't send money to Ana") == ([], [("transfer", "prohibited")])


def test_the_user_overrules_them_for_good(tmp_path):
    Classifier.teach(bitlex.load(), BANK, actions=["block"]).save(tmp_path / "m.blx")
    model = Classifier.load(tmp_path / "m.blx")
    model.add("pay", ["pay the bill", "pay my rent"])
    model.remove("buy")
    assert model.actions == ["block"]
    assert (top(model, "don't wire money"), top(model, "don't block my card")) == (["transfer"], [])
    with pytest.raises(BitlexError, match=r"one of the labels.*found .blok"):
        Classifier.teach(bitlex.load(), BANK, actions=["blok"])


@pytest.mark.parametrize(
    "frame",
    ["don't {}", "DON’T {}!", "please do not {}", "never {}", "I don't want you to {}",
     "no need to {}", "you shouldn't {}", "could you not {}", "hey, dont ever {}, ok",
     "I'd rather you didn't {}", "under no circumstances {}", "make sure not to {}"],
)  # fmt: skip
def test_a_forbidden_command_does_not_give_its_label(model, frame):
    for label, command in (("open", "open the door"), ("call", "phone my brother")):
        assert top(model, command) == [label]
        assert top(model, frame.format(command), threshold=0) != [label]
        assert top(model, frame.format(command)) == []


@pytest.mark.parametrize(
    ("text", "label", "reason"),
    [
        ("please don't send money to Ana", "transfer", "prohibited"),
        ("send 50 euros to John, actually cancel that", "transfer", "retracted"),
        ("did you block my card", "block", "question"),
        ("show me my transfers", "transfer", "question"),
        ("my sister froze her card last week", "block", "mentioned"),
        ("unfreeze my card", "block", "opposite"),
        ("cancel the transfer", "transfer", "opposite"),
        ("sell ten shares", "buy", "opposite"),
    ],
)
def test_an_action_that_is_not_asked_for_is_declined_with_the_reason(bank, text, label, reason):
    assert top(bank, text) == []
    assert parsed(bank, text) == ([], [(label, reason)])


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("the oven is not working", "fault"),
        ("I can't sign in", "fault"),
        ("don't forget to call my mother", "call"),
        ("why don't you open the window", "open"),
        ("would you mind shutting the gate?", "close"),
        ("don't call anyone, just play some jazz", "play"),
        ("play some jazz, no wait, call my mother", "call"),
        ("don't play the next album", "pause"),  # as an example teaches
    ],
)
def test_a_text_with_negation_keeps_a_label_that_fits(model, text, label):
    assert top(model, text, threshold=0) == [label]


def test_parse_gives_each_request_with_its_span_as_typed(home):
    text = "Turn off the café’s ｌｉｇｈｔｓ, and lock the door, but don’t raise the volume"
    asked = [("lights_off", "Turn off the café’s ｌｉｇｈｔｓ"), ("lock", "and lock the door")]
    assert parsed(home, text) == (asked, [("louder", "prohibited")])
    declined = home.parse(text).declined[0]
    assert text[declined.start : declined.end] == "but don’t raise the volume"


def test_two_requests_give_two_intents(home):
    intents = home.parse("Turn off the lights and lock the door").intents
    assert [intent.label for intent in intents] == ["lights_off", "lock"]


def test_a_review_is_no_command():
    reviews = {
        "bad": ["a waste of money", "it doesn't work", "never again", "not worth it", "it broke"],
        "good": ["works great", "I love it", "never fails", "can't fault it", "a joy to use"],
    }
    model = Classifier.teach(bitlex.load(), reviews)
    assert model.actions == []
    assert top(model, "Don't waste your money") == ["bad"]


@pytest.mark.parametrize("text", ["not happy", "I'm not very pleased", "that was not good"])
def test_a_denial_does_not_give_what_it_denies(text):
    moods = {
        "satisfied": ["I'm happy", "very pleased", "great service", "that was good", "love it"],
        "angry": ["terrible service", "I'm furious", "awful", "very disappointed", "that was bad"],
    }
    model = Classifier.teach(bitlex.load(), moods)
    assert model.actions == []
    assert top(model, text) != ["satisfied"]
    assert top(model, text.replace("not ", "")) == ["satisfied"]
    assert top(model, "I'm not angry") != ["angry"]


@pytest.mark.parametrize("report", REPORTS, ids=["home", "yes and no"])
def test_the_reported_cases_give_their_right_values(report):
    languages = {case.get("language", "en") for case in report["cases"]}
    model = Classifier.teach(bitlex.load(languages=sorted(languages)), report["teach"])
    found = {case["text"]: (*top(model, case["text"]), None)[0] for case in report["cases"]}
    assert [case for case in report["cases"] if found[case["text"]] not in case["right"]] == []


def test_a_model_taught_in_another_language_declines_in_it():
    examples = {
        "auf": ["öffne die Tür", "mach die Tür auf", "schließ das Tor auf", "bitte die Tür öffnen"],
        "musik": ["spiel Musik", "mach das Radio an", "spiele ein Lied", "bitte Jazz abspielen"],
    }
    model = Classifier.teach(bitlex.load(languages=["de"]), examples)
    assert top(model, "Öffne bitte das Tor") == ["auf"]
    for text in ("Öffne die Tür nicht", "Hast du die Tür geöffnet?", "mach die Tür zu"):
        assert top(model, text) == []


def test_an_example_can_teach_that_a_prohibition_keeps_its_label():
    model = Classifier.teach(bitlex.load(), COMMANDS)
    model.add("call", "never ring twice")
    assert top(model, "don't ring the office") == ["call"]
    assert top(model, "don't phone the dentist") == []


def test_one_odd_example_gives_its_own_label_and_opens_no_door_for_its_kind():
    odd = ["did my card get stolen", "my wife froze hers"]
    model = Classifier.teach(bitlex.load(), BANK | {"block": [*BANK["block"] * 2, *odd]})
    assert [top(model, text) for text in odd] == [["block"]] * 2
    assert top(model, "who froze my card?") == []


def test_the_small_word_after_an_examples_negator_opens_no_door():
    examples = ["buy ten shares", "buy some gold", "buy that stock", "take care not to miss gold"]
    model = Classifier.teach(bitlex.load(), BANK | {"buy": examples})
    assert top(model, "take care not to miss gold") == ["buy"]
    assert top(model, "don't go to buy gold") == top(model, "no need to buy shares") == []


def test_it_is_kept_in_a_file_and_a_pickle_and_still_adds_up_to_one(model, tmp_path):
    model.save(tmp_path / "m.blx")
    for copy in (Classifier.load(tmp_path / "m.blx"), pickle.loads(pickle.dumps(model))):
        for text in ("don't play some jazz", "don't open the door", "call Sam and open the gate"):
            assert copy.predict(text, 9, 0) == (answers := model.predict(text, 9, 0))
            assert sum(answer.probability for answer in answers) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("rule", [[0, 1, 6, 0], [0, 1, 0, 7]])
def test_a_rule_for_a_label_that_is_not_there_is_damage(model, tmp_path, rule):
    model.save(path := tmp_path / "m.blx")
    file = blx.File.open(path)
    sections = {name: blx.Section(file.content(name)) for name in file.entries}
    blx.write(path, sections | {"model.policy.rules": blx.Section(np.array([rule], np.uint32))})
    with pytest.raises(BitlexError, match=r"m\.blx.*policy"):
        Classifier.load(path)


@pytest.mark.parametrize("fields", [{"negation": PATTERNS}, {"negators": ["niet", "nooit"]}])
def test_a_pack_brings_its_own_negators(tmp_path, fields):
    words, base = ["deur", "speel", "muziek", "niet", "nooit"], bitlex.load()
    path = small_tables.pack(tmp_path / "nl.blx", base, words, **fields)
    examples = {"open": ["open de deur", "open de poort"], "play": ["speel muziek", "speel jazz"]}
    model = Classifier.teach(bitlex.load(packs=[path]), examples, actions=[*examples])
    assert top(model, "open de deur") == ["open"]
    assert top(model, "open de deur niet") == top(model, "Nooit speel muziek") == []


@pytest.mark.parametrize(
    "fields",
    [
        {"negation": []},
        {"negation": {"before": "x"}},
        {"negation": {"verb": [1]}},
        {"negators": [1]},
    ],
)
def test_a_packs_bad_negators_are_damage(tmp_path, fields):
    path = small_tables.pack(tmp_path / "nl.blx", bitlex.load(), ["deur"], **fields)
    with pytest.raises(BitlexError, match=r"nl\.blx.*negat"):
        Classifier.teach(bitlex.load(packs=[path]), COMMANDS)


@pytest.mark.parametrize("negators", [None, [crc32(b"xqzt")]])
@given(st.lists(WORDS, min_size=1, max_size=12), st.sampled_from([1, 1, 1, 14]))
def test_the_kernel_finds_the_clauses_that_its_twin_does(negators, words, times):
    requests = wary(*negators) if negators else bundle().model
    tokens = stack_of(bitlex.load()).reader.read(" ".join(["a", *words * times]))
    clauses, features = requests.clauses(tokens)
    assert features.tolist() == token_features(tokens).ravel().tolist()
    assert clauses == requests._clauses_numpy(token_features(tokens))


@given(st.lists(WORDS, max_size=12).map(" ".join))
def test_parse_has_what_predict_gives_in_spans_of_the_text(home, text):
    found = home.parse(text)
    assert set(top(home, text)) <= {intent.label for intent in found.intents}
    assert all(intent.probability >= home.threshold for intent in found.intents)
    assert all(0 <= each.start < each.end <= len(text) for each in found.intents + found.declined)


@pytest.mark.parametrize("text", ["did you open the door?", "don't open the door", "shut the door"])
def test_no_threshold_above_zero_lets_a_declined_label_or_its_rival_through(text):
    model = Classifier.teach(bitlex.load(), {label: COMMANDS[label] for label in ("open", "call")})
    assert top(model, text, 0.5) == top(model, text, 0.01) == []
    assert top(model, text, 0) == ["call" if "don't" in text else "open"]


def test_a_very_long_text_asks_for_no_action(bank):
    assert top(bank, "block my card. " * 1_000) == ["block"]
    assert parsed(bank, "block my card. " * 2_000) == ([], [("block", "mentioned")])


def test_a_file_of_the_last_release_keeps_its_exceptions(tmp_path):
    Classifier.teach(bitlex.load(), BANK).save(path := tmp_path / "m.blx")
    file = blx.File.open(path)
    fitted = (name for name in file.entries if not name.startswith(("model.policy", "model.texts")))
    negation = {"cues": "en-1", "kept": [[crc32(b"wire"), 0]], "opposites": [[2, 3]]}
    sections = {name: blx.Section(file.content(name)) for name in fitted}
    blx.write(path, sections | {"model.negation": blx.Section(negation)})
    Classifier.load(path).save(path)
    model, texts = Classifier.load(path), ("send money", "wire money", "buy gold", "block my card")
    assert [top(model, f"don't {text}") for text in texts] == [[], ["transfer"], ["balance"], []]
    assert blx.File.open(path).content("model.negation") == negation


def test_the_request_model_takes_at_most_300_kb_beside_its_words():
    assert bundle().model.network.size <= 300_000


@pytest.mark.desktop
@pytest.mark.parametrize(("english", "most", "least"), [(True, 0.08, 0.87), (False, 0.18, 0.78)])
def test_few_probes_give_a_forbidden_label_and_most_others_the_right_one(english, most, least):
    forbidden, right = [], []
    for task in ("bank", "home", "support", "opinion"):
        examples = defaultdict(list)
        for label, text in rows(TASKS / task / "train.tsv"):
            examples[label].append(text)
        taught = cache(lambda code, e=examples: Classifier.teach(bitlex.load(languages=[code]), e))
        for _, code, text, label, unwanted in rows(TASKS / task / "probes.tsv"):
            if (code == "en") == english:
                given = top(taught(code), text)
                (forbidden if unwanted else right).append(given == [unwanted or label])
    assert (np.mean(forbidden) <= most, np.mean(right) >= least) == (True, True)


def test_nothing_is_declined_in_a_language_that_the_request_model_cannot_read(tmp_path):
    examples = {
        "karta": ["zgubiłem kartę", "karta zginęła", "moja karta została skradziona"],
        "poczta": ["gdzie jest moja paczka", "paczka dotarła późno", "brak dostawy"],
    }
    words = {word for texts in examples.values() for text in texts for word in text.split()}
    model = Classifier.teach(small_tables.table(tmp_path, sorted(words)), examples)
    found = [model.predict(text)[0].label for text in ("moja karta zginęła", "paczka dotarła?")]
    assert (list(model.actions), found) == ([], ["karta", "poczta"])
