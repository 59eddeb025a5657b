"""Slots: markup in tables, and the entities of Rasa, Dialogflow, Snips and LUIS."""

import json
import os
import random
import warnings

import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.labelled.reader import Entity, read_labelled
from tests.files.test_assistants import MARKDOWN, NLU, agent, intent
from tests.needs import data

ROUNDS = 200 * int(os.environ.get("BITLEX_FUZZ", "1"))
TIMER = "set a timer for [ten minutes](duration)"


def table(*texts):
    return "".join(json.dumps({"text": text, "label": "a"}) + "\n" for text in texts)


def shown(examples):
    """Writes the slots back into the texts."""
    texts = []
    for text, spans in zip(examples.texts, examples.slots, strict=True):
        for name, start, end in reversed(spans):
            text = f"{text[:start]}<{name}={text[start:end]}>{text[end:]}"
        texts.append(text)
    return texts


def test_a_slot_has_offsets_into_the_text_without_markup(file):
    found = read_labelled(file(f"label,text\ntimer,{TIMER}\nstop,stop it\n"))
    assert found.texts == ["set a timer for ten minutes", "stop it"]
    assert found.slots == [(("duration", 16, 27),), ()]


@pytest.mark.parametrize(
    "content",
    [
        f"text\tlabel\n{TIMER}\ta\n",
        f"__label__a {TIMER}\n",
        json.dumps({"a": [TIMER]}),
        f"| text | label |\n| --- | --- |\n| {TIMER} | a |\n",
    ],
)
def test_any_table_may_have_markup(file, content):
    assert shown(read_labelled(file(content))) == ["set a timer for <duration=ten minutes>"]


MARKED = {
    "设个[两小时后](time)的闹钟": "设个<time=两小时后>的闹钟",
    "[कल](तारीख) [b](2nd_stop)": "<तारीख=कल> <2nd_stop=b>",
    "[九点]（time）": "<time=九点>",
    "  😀 [ Zoë ](who)[5](n)pm ": "😀  <who=Zoë> <n=5>pm",
    "a\0 [b\0c](alarm/name) [d](to.city)": "a <alarm/name=bc> <to.city=d>",
    "[5:30 (sharp)](start time)": "<start time=5:30 (sharp)>",
    "wait[an hour](duration)": "wait<duration=an hour>",
    "open [bbc.com](url) [1] :[": "open <url=bbc.com> [1] :[",
    '[Oslo]{"entity": "city", "role": "to"}': "<city.to=Oslo>",
}


@pytest.mark.parametrize("text", MARKED)
def test_markup_is_read_in_any_script_and_place(file, text):
    assert shown(read_labelled(file(table(TIMER, text))))[1] == MARKED[text]


ORDINARY = [
    "see [the docs](https://example.com/a_(b)) first",
    "see [the docs](www.example.com), [this](example.org/a) and [that](docs/README.md)",
    'a [spoiler](/s), a [part](#usage), [me](mailto:a@example.com) and [it](page "A title")',
    "![a cat](cat)",
    "why does handlers[i](event) or grid[0][1](x) fail",
    r"\usepackage[utf8]{inputenc}",
]


@pytest.mark.parametrize("text", ORDINARY[:-1])
def test_links_and_code_are_no_slots_even_beside_slots(file, text):
    assert shown(read_labelled(file(table(TIMER, text))))[1] == text


@pytest.mark.parametrize(
    "texts",
    [
        [*ORDINARY, "[NAME] was [sic](not my words) :[", "a [half open", "auto f = [&](int x) {}"],
        ["so [sad](lol)", *(f"review {number}" for number in range(200))],
        ["the [template](url)", *(f"a [link](https://example.com/{n})" for n in range(3))],
    ],
)
def test_a_file_whose_brackets_are_no_markup_is_read_as_it_is(file, texts):
    found = read_labelled(file(table(*texts)))
    assert (found.texts, found.slots) == (texts, [])


def test_a_few_slots_in_a_large_file_are_found(file):
    texts = [f"wait [{n} minutes](duration)" for n in range(5)] + ["stop"] * 1000
    assert sum(map(len, read_labelled(file(table(*texts))).slots)) == 5


BROKEN = [
    "for [ten minutes(duration)",
    "for [ten minutes](duration",
    "for [ten minutes](duration and [noon](time)",
    "for ten minutes](duration)",
    "for [ten minutes",
    "for [ten minutes]()",
    "for [](duration)",
    "for [ ](duration)",
    "for [ten minutes] (duration)",
    "for (ten minutes)[duration]",
    "for [ten minutes]{duration}",
    "for [[ten](number) minutes](duration)",
    "for [ten minutes](duration, time)",
    'for [ten minutes]{"entity": "duration"',
    "for [ten minutes]{'entity': 'duration'}",
    'for [ten minutes]{"role": "duration"}',
]


@pytest.mark.parametrize("text", BROKEN)
def test_broken_markup_is_refused_with_its_line_unless_slots_are_ignored(file, text):
    path = file(table(TIMER, text), "rows.jsonl")
    with pytest.raises(BitlexError, match=r"rows.jsonl, line 2: expected a slot.*--no-slots"):
        read_labelled(path)
    found = read_labelled(path, slots=False)
    assert (found.texts[0], found.slots) == ("set a timer for ten minutes", [])


def test_a_files_only_slot_may_be_the_broken_one(file):
    with pytest.raises(BitlexError, match="line 2: expected a slot"):
        read_labelled(file(table("stop", TIMER[:-1])))


def test_brackets_without_a_name_get_a_warning(file):
    with pytest.warns(BitlexWarning, match="1 text.*no slot's name.*line 2"):
        assert read_labelled(file(table(TIMER, "for [an hour]"))).texts[1] == "for [an hour]"


def test_spellings_of_a_slots_name_are_merged(file):
    with pytest.warns(BitlexWarning, match='spellings of 1 slot.*"duration", "Duration"'):
        found = read_labelled(file(table("[an hour](Duration)", TIMER, TIMER)))
    assert shown(found)[0] == "<duration=an hour>"


def test_rows_of_one_text_pool_their_slots(file):
    path = file("text,label\nto Rome today,a\nto [Rome](city) today,b\nto Rome [today](date),c\n")
    assert shown(read_labelled(path, multi_label=True)) == ["to <city=Rome> <date=today>"]


def test_random_slots_come_back_where_they_were_put(file):
    rng = random.Random(0)
    words = ["a", "Zoë", "😀", "两", "(b)", "5:30", "{c}", "'", "\\n", "e\u0301", "d d"]
    texts, expected = [], []
    for _ in range(ROUNDS):
        parts = [
            (rng.choice(words), rng.choice(["", "x", "y.z"])) for _ in range(rng.randint(1, 6))
        ]
        gap = rng.choice(["", " ", ", "])
        texts.append(gap.join(f"[{w}]({name})" if name else w for w, name in parts))
        expected.append(gap.join(f"<{name}={w}>" if name else w for w, name in parts))
    assert shown(read_labelled(file(table(*texts)))) == expected


def read_or_message(path):
    warnings.simplefilter("ignore", BitlexWarning)
    try:
        return read_labelled(path)
    except BitlexError as error:
        return str(error)


def test_random_brackets_give_sound_slots_or_a_message(file):
    rng, outcomes = random.Random(0), set()
    pieces = [*'[]()[](){}:\0 "', "a", "[b](x)", "](x)", '{"entity": "x"}', "[{", "//", "\ud800"]
    for _ in range(ROUNDS):
        path = file(table(TIMER, "z" + "".join(rng.choices(pieces, k=rng.randint(1, 8)))))
        ignored = read_labelled(path, slots=False)
        if isinstance(found := read_or_message(path), str):
            assert "line 2: expected a slot" in found
            outcomes.add("refused")
            continue
        assert found.texts == ignored.texts
        last_end = 0
        for _, start, end in found.slots[1]:
            words = found.texts[1][start:end]
            assert last_end <= start < end == start + len(words.strip())
            last_end = end
            outcomes.add("slots")
    assert outcomes == {"refused", "slots"}


@pytest.mark.parametrize(
    "piece", ["[", "[a", "[a](", "[a]{'", "[a][{", "] ", "[a](b)", "[1]", ")("]
)
def test_a_long_run_of_brackets_is_read_or_refused(file, piece):
    """In quadratic time, each would take minutes."""
    path = file(intent("a", "- " + piece * 20_000 + " " * 30_000 + "z"))
    found = read_or_message(path)
    assert (
        "line 4: expected a slot" in found if isinstance(found, str) else found.texts[0][-1] == "z"
    )


def test_the_slots_of_a_published_set_are_all_read():
    path = data("slots/topv2/dev.tsv")
    found = read_labelled(path)
    assert sum(map(len, found.slots)) == path.read_text("utf-8").count("](") > 2000
    assert not any("](" in text for text in found.texts)


def test_rasas_yaml_gives_entities_roles_lookups_and_synonyms(file):
    found = read_labelled(file(NLU))
    assert shown(found) == [
        "fly to <city=Rome> or <city=NYC>",
        "from <city.from=Oslo> <a=today>",
        "not <thing=this>: see [1] #2",
        "off",
    ]
    synonyms = dict.fromkeys(["NYC", "New York", "the big apple"], "New York")
    city = Entity(("NYC", "New York", "Paris", "the big apple"), synonyms)
    assert found.entities == {"city": city, "city.from": city}


def test_rasas_markdown_gives_the_same(file):
    found = read_labelled(file(MARKDOWN + "## lookup:city\n- Paris\ndata/cities.txt\n"))
    assert found.entities["city"] == read_labelled(file(NLU)).entities["city"]


def test_a_rasa_list_goes_to_the_slots_that_share_a_value_with_it(file):
    lists = "- lookup: towns\n  examples: [rome, Oslo]\n- synonym: mum\n  examples: [mom]\n"
    found = read_labelled(file(intent("a", "- [Ana](who) in [Rome](city)") + lists))
    anywhere = {"mum": "mum", "mom": "mum"}
    assert found.entities == {
        "who": ((), anywhere, None),
        "city": (("rome", "Oslo"), anywhere, None),
    }


def rasa_json(*entities, **more):
    example = {"text": " to NYC by train", "intent": "a", "entities": entities}
    return json.dumps({"rasa_nlu_data": {"common_examples": [example], **more}})


def test_rasas_json_gives_entities_by_their_offsets(file):
    content = rasa_json(
        {"start": 11, "end": 16, "entity": "by", "value": {"any": "object"}},
        {"start": 1, "end": 7, "entity": "outer"},
        {"start": 3, "end": 7, "entity": "city", "role": "to", "value": "New York"},
        entity_synonyms=[{"value": "train", "synonyms": ["rail"]}],
        lookup_tables=[{"name": "by", "elements": ["bus"]}, {"name": "a", "elements": "a.txt"}],
    )
    found = read_labelled(file(content))
    assert shown(found) == ["to <city.to=NYC> by <by=train>"]
    assert found.entities["by"] == (
        ("bus", "train", "rail"),
        {"train": "train", "rail": "train"},
        None,
    )
    assert found.entities["city.to"].synonyms["NYC"] == "New York"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"start": 4, "end": 99}, "within the text's 16 characters, found it from 4 to 99"),
        ({"start": -1, "end": 4}, 'an offset for "start", found "-1"'),
        ({"start": 1, "end": 3, "entity": ""}, "a slot's name"),
    ],
)
def test_a_slot_that_is_not_in_its_text_is_refused(file, fields, message):
    with pytest.raises(BitlexError, match=f"record 1: .*{message}"):
        read_labelled(file(rasa_json({"entity": "city"} | fields)))


ROME = {"value": "Roma", "synonyms": ["Rom", "ewige Stadt"]}
CITY = Entity(("Roma", "Rom", "ewige Stadt"), dict.fromkeys(["Roma", "Rom", "ewige Stadt"], "Roma"))
TRIP = ["nach <to=Rom> <when=morgen>"], {"to": CITY, "when": Entity((), {}, "date")}


def test_dialogflow_es_gives_parameters_values_and_kinds(file):
    parts = [
        {"text": "nach ", "meta": "@sys.ignore"},
        {"text": "Rom ", "alias": "to", "meta": "@city"},
        {"text": "morgen", "alias": "when", "meta": "@sys.date"},
    ]
    files = {
        "a_usersays_de": [{"data": parts}],
        "city_entries_de": [ROME, {"value": "@region:region", "synonyms": []}],
        "city_entries_en": [{"value": "Rome"}],
        "unused_entries_de": [{"value": "morgen"}],
    }
    found = read_labelled(agent(file, files))
    assert (shown(found), found.entities) == TRIP


def test_dialogflow_cx_gives_the_same(file):
    parts = [{"text": "nach "}, {"text": "Rom ", "parameterId": "to"}]
    parameters = [{"id": "to", "entityType": "@city"}, {"id": "when", "entityType": "@sys.date"}]
    files = {
        "a/a": {"displayName": "a", "parameters": parameters},
        "a/trainingPhrases/de": {
            "trainingPhrases": [{"parts": [*parts, {"text": "morgen", "parameterId": "when"}]}]
        },
        "city/entities/de": {"entities": [ROME]},
    }
    found = read_labelled(agent(file, files))
    assert (shown(found), found.entities) == TRIP


def test_snips_json_gives_the_same(file):
    parts = [
        {"text": "nach "},
        {"text": "Rom ", "slot_name": "to", "entity": "city"},
        {"text": "morgen", "slot_name": "when", "entity": "snips/date"},
    ]
    entities = {"city": {"data": [ROME], "use_synonyms": True}, "snips/date": {}}
    dataset = {"entities": entities, "intents": {"a": {"utterances": [{"data": parts}]}}}
    found = read_labelled(file(json.dumps(dataset)))
    assert (shown(found), found.entities) == TRIP


def test_a_file_of_snips_benchmark_is_read(file):
    parts = [{"text": "play "}, {"text": "jazz", "entity": "genre"}]
    found = read_labelled(file(json.dumps({"PlayMusic": [{"data": parts}]})))
    assert (shown(found), found.labels) == (["play <genre=jazz>"], ["PlayMusic"])


SNIPS = """\
---
type: intent
name: travel
slots:
  - {name: when, entity: snips/date}
utterances:
  - nach [to](Rom) [when](morgen)
  - nach [to:city] oder [to]
"""


def test_snips_yaml_names_the_slot_first_and_may_leave_out_its_words(file, tmp_path):
    file(SNIPS, "bot/intents/travel.yaml")
    file(
        "type: entity\nname: city\nvalues:\n- [Roma, Rom, ewige Stadt]\n", "bot/entities/city.yaml"
    )
    found = read_labelled(tmp_path / "bot")
    assert (shown(found), found.entities) == ([*TRIP[0], "nach <to=Roma> oder <to=Rom>"], TRIP[1])
    with pytest.warns(BitlexWarning, match="1 utterance.*no value.*line 9"):
        assert len(read_labelled(file(SNIPS + "  - um [at:snips/time]\n")).texts) == 2
    with pytest.raises(BitlexError, match=r"line 9: expected a slot such as \[room\]"):
        read_labelled(file(SNIPS + "  - nach [to](Rom\n"))


def label(entity, start, last, **more):
    return {"entity": entity, "startPos": start, "endPos": last, **more}


def test_luis_gives_its_innermost_labels_and_the_values_of_its_lists(file):
    order = label("order", 3, 11, children=[label("size", 3, 5), label("dish", 7, 11)])
    utterances = [
        {"text": "🍕 big pizza", "intent": "a", "entities": [order]},
        {"text": "Ewige  Stadt, Romeo, Rom", "intent": "b", "entities": [label("to", 21, 23)]},
        {"text": "pay $5", "intent": "c", "entities": [label("money", 4, 5, role="tip")]},
    ]
    app = {
        "closedLists": [
            {"name": "city", "subLists": [{"canonicalForm": "Roma", "list": ROME["synonyms"]}]}
        ],
        "prebuiltEntities": [{"name": "money"}, {"name": "age"}],
        "utterances": utterances,
        "luis_schema_version": "7.0.0",
    }
    with pytest.warns(BitlexWarning, match='prebuilt entities "age", so'):
        found = read_labelled(file(json.dumps(app)))
    assert shown(found) == [
        "🍕 <order.size=big> <order.dish=pizza>",
        "<city=Ewige  Stadt>, Romeo, <to=Rom>",
        "pay <money.tip=$5>",
    ]
    assert found.entities == {"city": CITY, "money.tip": Entity((), {}, "money")}


def test_hassils_templates_are_refused_by_name(file):
    content = "language: en\nintents:\n  On:\n    data:\n      - sentences:\n        - (a|b) [c]\n"
    with pytest.raises(BitlexError, match=r"on\.yaml: expected examples, found hassil's"):
        read_labelled(file(content, "on.yaml"))
