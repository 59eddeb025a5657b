"""The training data of Rasa and Dialogflow."""

import json
import shutil

import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.labelled.reader import read_labelled
from tests.archives import zipped
from tests.files.test_labelled import CASES, single

NLU = """\
# Made by hand
version: "3.1"
nlu:
- intent: travel
  metadata: &shared {sentiment: neutral}
  examples: |
    - fly to [Rome](city) or [NYC](city:New York)
    # - left out for now

    - from [Oslo]{"entity": "city", "role": "from"} [today][{"entity": "a"}, {"entity": "b"}]
- synonym: New York
  examples: |
    - the big apple
- regex: zip
  examples: |
    - [0-9]{5}
- lookup: city
  examples: |
    - Paris
- intent: no
  examples:
  - text: |
      not [this](thing): see [1] #2
    metadata: *shared
  - off
stories:
- story: a trip
  steps:
  - user: hello
    intent: travel
"""
TEXTS = ["fly to Rome or NYC", "from Oslo today", "not this: see [1] #2", "off"]
EXAMPLES = single(TEXTS, ["travel", "travel", "no", "no"])
MARKDOWN = """\
<!-- ## intent:old
- gone -->
## intent:travel
- fly to [Rome](city) or [NYC](city:New York) <!-- two -->
* from [Oslo]{"entity": "city"} today

## synonym:New York
- the big apple

## intent: no
- not [this](thing): see [1] #2
+ off
"""


def intent(name, *examples):
    return f"nlu:\n- intent: {name}\n  examples: |\n" + "".join(f"    {e}\n" for e in examples)


def test_three_exports_of_one_assistant_agree(tmp_path):
    shutil.unpack_archive(CASES / "agent.zip", tmp_path / "agent")
    found = read_labelled(CASES / "nlu.yml")
    assert found.labels == ["card"] * 6 + ["food"] * 6 + ["travel"] * 6
    assert (found.texts[0], found.texts[-1]) == ("my card is lost", "a ferry to the island")
    for path in ("rasa.json", "agent.zip", tmp_path / "agent", tmp_path / "agent/intents"):
        assert read_labelled(CASES / path, slots=False) == found


@pytest.mark.parametrize("content", [NLU, NLU.replace("\n", "\r\n").encode("utf-16"), MARKDOWN])
def test_rasas_intents_come_without_markup_and_without_other_blocks(file, content):
    assert read_labelled(file(content), slots=False) == EXAMPLES


def test_a_rasa_project_gives_its_training_examples_alone(file, tmp_path):
    file(NLU, "bot/data/nlu.yml")
    file("stories:\n" + "- story: a\n" * 7000 + intent("on", "- lights"), "bot/data/stories.yml")
    file("rules:\n- rule: a\n  steps:\n  - intent: travel\n", "bot/data/rules.yml")
    expected = single([*TEXTS, "lights"], [*EXAMPLES.labels, "on"])
    assert read_labelled(tmp_path / "bot/data", slots=False) == expected
    file("intents:\n- travel\n", "bot/domain.yml")
    file("import rasa_sdk\n", "bot/actions/actions.py")
    file(intent("travel", "- held out"), "bot/tests/nlu.yml")
    with pytest.warns(BitlexWarning, match="left out 2 file.*actions.py"):
        assert read_labelled(tmp_path / "bot", slots=False) == expected


def test_rasas_joined_intents_are_several(file):
    path = file(intent("faq/c++", "- a") + intent("hi+bye", "- b") + intent("hi", "- c"))
    found = read_labelled(path, multi_label=None)
    assert found.label_sets == [("faq/c++",), ("hi", "bye"), ("hi",)]


def test_rasas_lines_without_a_dash_or_an_intent_are_counted(file):
    with pytest.warns(BitlexWarning, match="skipped 1 row.*line 5"):
        assert read_labelled(file(intent("a", "- one", "two"))).texts == ["one"]
    examples = [{"text": "one", "intent": "a"}, {"text": "Rome", "entities": []}]
    path = file(json.dumps({"rasa_nlu_data": {"common_examples": examples}}))
    with pytest.warns(BitlexWarning, match="skipped 1 row.*record 2"):
        assert read_labelled(path, multi_label=True).texts == ["one"]


BROKEN = [
    ("version: '3.1'\nstories: []\n", 'the key "nlu", found "version", "stories"'),
    ("nlu:\n", "found none"),
    ("nlu:\n  intent: a\n", "line 2: expected a list of intents, found a mapping"),
    ("nlu:\n- intent: a\n  example: b\n", 'line 2: .*found "intent", "example"'),
    (intent("a", "- b") + "  intent: c\n", 'line 5: .*"intent" again'),
    (intent("a", "- b", "- c").replace("|", ">"), 'line 3: .*found "examples: >"'),
    ("nlu:\n- intent: a\n  examples:\n  - note: b\n", 'line 4: expected the key "text"'),
    ("nlu:\n- &a {intent: a, examples: [b]}\n- *a\n", "line 2: .*found an alias"),
    ("nlu:\n- intent: a\n examples: b\n", "line 3: not valid YAML"),
    ('{"rasa_nlu_data": {"common_examples": ["a"]}}', "record 1: expected an object"),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_faulty_rasa_data_is_refused_with_the_cause(file, content, message):
    with pytest.raises(BitlexError, match=f"nlu.yml.*{message}"):
        read_labelled(file(content, "nlu.yml"))


def says(*parts, **more):
    return {"data": [{"text": part, "meta": "@sys.any"} for part in parts], **more}


def agent(file, files):
    members = {f"intents/{name}.json": json.dumps(value) for name, value in files.items()}
    return file(zipped({"agent.json": '{"language": "de"}', **members}))


def test_a_dialogflow_intent_has_its_own_name_and_not_its_files(file):
    files = {
        "buy_sell_": {"name": "buy/sell? 👍"},
        "buy_sell__usersays_de": [says("nach ", "Rom", " fliegen")],
        "test - yes_usersays_de": [says("ja")],
        "agent": {"name": "agent"},
        "agent_usersays_de": [says("ein Mensch")],
        "no phrases": {"name": "no phrases"},
    }
    expected = single(
        ["ein Mensch", "nach Rom fliegen", "ja"], ["agent", "buy/sell? 👍", "test - yes"]
    )
    assert read_labelled(agent(file, files)) == expected


def test_only_the_agents_default_language_is_read(file):
    phrases = {"a_usersays_de": "eins", "a_usersays_de-ch": "eis", "a_usersays_en": "one"}
    files = {name: [says(text)] for name, text in phrases.items()}
    files |= {f"{name}_usersays_en": [says("two")] for name in "bc"}
    with pytest.warns(BitlexWarning, match='in "de", and left out "en"'):
        assert sorted(read_labelled(agent(file, files)).texts) == ["eins", "eis"]


def test_a_fallbacks_phrases_are_negative_examples(file):
    files = {"a_usersays_de": [says("eins")], "b_usersays_de": [says("zwei")]}
    path = agent(file, files | {"b": {"name": "Fallback", "fallbackIntent": True}})
    with pytest.warns(BitlexWarning, match='"Fallback" is a fallback.*--none-label'):
        assert read_labelled(path).labels == ["a", "Fallback"]
    with pytest.warns(BitlexWarning, match="fallback"):
        assert read_labelled(path, multi_label=True).label_sets == [("a",), ()]


def test_templates_with_entities_are_left_out(file):
    phrases = [says(text, isTemplate=True) for text in ("hallo", "nach @sys.geo-city:ort")]
    with pytest.warns(BitlexWarning, match="1 template.*record 2"):
        found = read_labelled(agent(file, {"a_usersays_de": [*phrases, says("an @max")]}))
    assert found.texts == ["hallo", "an @max"]


def test_a_dialogflow_cx_package_is_read(file):
    parts = [{"text": "nach "}, {"text": "Rom", "parameterId": "city"}]
    files = {
        "a%2Fb/a%2Fb": {"name": "0f3c", "displayName": "a/b"},
        "a%2Fb/trainingPhrases/de": {"trainingPhrases": [{"parts": parts}]},
    }
    assert read_labelled(agent(file, files), slots=False) == single(["nach Rom"], ["a/b"])


def test_a_faulty_dialogflow_phrase_is_refused_with_its_place(file):
    with pytest.raises(BitlexError, match=r'de\.json, record 2: expected a list for "data"'):
        read_labelled(agent(file, {"a_usersays_de": [says("eins"), {"data": "zwei"}]}))
