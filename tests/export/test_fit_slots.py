"""`fit` on texts with slots, and what `parse`, `evaluate` and `info` then give."""

import json
from datetime import date, datetime, time, timedelta
from random import Random

import pytest

import bitlex
from bitlex import BitlexError, Classifier, Money
from bitlex.classifier.classifier import engine_of
from bitlex.intents.values import KINDS
from bitlex_cli import main
from bitlex_export import pipeline
from bitlex_train.tagger import fitting
from bitlex_train.tagger.wordings import wording
from tests.assistant import ROWS, write_tsv

NOW = datetime(2025, 3, 5, 9, 0)  # a Wednesday
FEW = [row for row in ROWS if row[0] in ("pay", "timer")]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    return pipeline.fit(write_tsv(folder / "t.tsv"), folder / "m.blx")


@pytest.fixture
def hasty(tmp_path, monkeypatch):
    """Fits in a few steps, for what does not depend on how well the tagger has learnt."""
    monkeypatch.setattr(fitting, "_MOST_STEPS", 4)

    def fit(rows, **options):
        pipeline.fit(write_tsv(tmp_path / "t.tsv", rows), tmp_path / "m.blx", **options)
        return tmp_path / "m.blx"

    return fit


def slots(model, text, **options):
    found = [slot for intent in model.parse(text, NOW, **options).intents for slot in intent.slots]
    assert all(text[slot.start : slot.end] == slot.text for slot in found)
    return [(slot.name, slot.text, slot.value) for slot in found]


def test_a_dozen_examples_find_values_that_none_of_them_had(fitted):
    model, money = Classifier.load(fitted["path"]), ("amount", "$1,250.50", Money(1250.5, "USD"))
    assert slots(model, "transfer $1,250.50 to Ana's account") == [money, ("person", "Ana", "Ana")]
    assert slots(model, "🙂 pay José $1,250.50") == [("person", "José", "José"), money]
    assert slots(model, "WAKE ME UP AT 5:30PM") == [("time", "5:30PM", time(17, 30))]
    assert slots(model, "set a timer for 1h 15m please") == [
        ("duration", "1h 15m", timedelta(minutes=75))
    ]
    message = "the parcel came this morning and it is in the hall"
    assert slots(model, f"text my boss saying {message}")[1:] == [("message", message, message)]
    for month_first, day in ((False, date(2025, 4, 11)), (True, date(2025, 11, 4))):
        found = slots(model, "weather in Oslo on 11/04", month_first=month_first)
        assert found == [("city", "Oslo", "Oslo"), ("date", "11/04", day)]


def test_a_slot_belongs_to_its_own_clause_and_to_an_intent_that_has_it(fitted):
    model = Classifier.load(fitted["path"])
    found = model.parse("Send $5 to Tom. Set a timer for two hours. Don't pay Lisa $9.").intents
    assert [(each.label, [slot.text for slot in each.slots]) for each in found] == [
        ("pay", ["$5", "Tom"]),
        ("timer", ["two hours"]),
    ]
    assert {name for name, *_ in slots(model, "start a timer tomorrow in Paris")} <= {"duration"}


def test_an_english_model_finds_slots_through_a_language_pack(fitted):
    model = Classifier.load(fitted["path"], table=bitlex.load(languages=["de"]))
    assert [x[:2] for x in slots(model, "Wie ist das Wetter in München?")] == [("city", "München")]


def test_fit_and_evaluate_score_slots(fitted, tmp_path):
    assert (fitted["slots_held_back"], fitted["slots"]["amount"]) == (13, ["money"])
    assert 0.6 < fitted["slot_f1"] <= 1
    rows = [
        ("pay", "send [$20](amount) to [Maria](person)"),
        ("pay", "pay John [50 euros](amount)"),  # John is found, and is not marked
        ("alarm", "start a timer"),
    ]
    scores = pipeline.evaluate(fitted["path"], write_tsv(tmp_path / "t.tsv", rows))
    assert (scores["slot_f1"], scores["wholly_right"]) == pytest.approx((6 / 7, 1 / 3))
    assert scores["per_slot"]["person"]["precision"] == 0.5


def test_the_commands_show_slots(fitted, capsys):
    text = "send $20 to Maria"
    main(["parse", "--model", fitted["path"], text])
    assert '  amount\t{"amount": 20, "currency": "USD"}\t$20\n' in capsys.readouterr().out
    main(["parse", "--model", fitted["path"], "--json", "timer for an hour"])
    assert json.loads(capsys.readouterr().out)["intents"][0]["slots"][0]["value"] == 3600
    main(["info", fitted["path"]])
    assert "7: amount, city, date" in capsys.readouterr().out


def test_markup_changes_no_intent_and_adds_at_most_300_kb(fitted, hasty):
    plain = hasty(ROWS, slots=False)
    texts, models = ["pay it", "ring at six"], map(Classifier.load, (plain, fitted["path"]))
    assert len({str(model.predict_many(texts, 9, 0)) for model in models}) == 1
    assert bitlex.info(plain)["slots"] == {}
    assert 0 < fitted["size"] - plain.stat().st_size <= 300_000


def test_a_secret_and_the_order_of_rows_leave_no_trace(hasty):
    def fit(name, number, order):
        rows = [*FEW, ("pay", f"pay [{name}](person) [{number} euros](amount) with pin {number}1")]
        return engine_of(Classifier.load(hasty(rows[::order]))).model.fingerprint

    assert fit("Xqzvrk", "48213", 1) == fit("Vkwjqz", "90577", -1) != fit("Robert", "48213", 1)


def test_examples_decide_affixes_and_the_user_decides_kinds(hasty):
    rows = [*FEW, ("eat", "go to [Wendy's](place)"), ("eat", "fill it to [5](level)%")]
    model = engine_of(Classifier.load(hasty(rows, slot_kinds={"amount": "number"}))).model
    takes = dict(zip(model.slots.names, model.slots.affixes[:, :2].tolist(), strict=True))
    assert (takes["place"], takes["person"], takes["level"]) == ([1, 1], [0, 1], [0, 0])
    assert model.slots.kinds_by_name()["amount"] == ["number"]


def test_several_labels_share_a_text_s_slots(hasty, monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_STEPS", 60)
    both = [("pay,timer", f"{a} {b}") for _, a in FEW[12:] for _, b in FEW[:3]]
    model = Classifier.load(hasty(FEW + both, max_size=60_000))
    found = model.parse("send $20 to Maria timer for an hour").intents
    named = {each.label: [slot.text for slot in each.slots] for each in found}
    assert named == {"pay": ["$20", "Maria"], "timer": ["an hour"]}


@pytest.mark.parametrize(
    "options", [{"max_size": 25_000}, {"max_size": 400_000, "standalone": True}]
)
def test_slots_keep_within_the_size(hasty, options):
    path = hasty([*FEW, ("pay", "so " * 2000 + "pay [Tom](person) " + "now " * 2000)], **options)
    assert path.stat().st_size <= options["max_size"]
    assert len(bitlex.info(path)["slots"]) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slot_kinds": {"sum": "money"}}, 'one of the slots "amount", .*found .sum.'),
        ({"slot_kinds": {"amount": "cash"}}, "a kind is one of number, .*found .cash."),
        ({"max_size": 15_000}, "2 labels and their slots need .* more bytes"),
    ],
)
def test_what_cannot_be_learnt_is_explained(hasty, options, message):
    with pytest.raises(BitlexError, match=message):
        hasty(FEW, **options)


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_nearly_every_made_up_wording_is_a_value_of_its_kind(kind):
    random = Random(0)
    values = [bitlex.parse_value(wording(kind, random), kind, NOW) for _ in range(100)]
    assert values.count(None) <= 5
