"""The real sentences that the request model learns from, beside its frames."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random

import bitlex
from bitlex.intents.requests import Kind, Polarity
from bitlex.locate import ENGLISH
from bitlex.table import stack_of
from bitlex_export.bundled.dictionary import wordnets
from bitlex_export.bundled.requests.english import ANY, Labelled, Labeller
from bitlex_export.bundled.requests.grammar import Grammar, Verb
from bitlex_export.bundled.requests.texts import Writer
from bitlex_export.bundled.sources import Sources
from bitlex_files.opening import read_lines

# Each file of real sentences, and the most that are taken from it.
_SENTENCES = {
    "en/tatoeba": 70_000, "en/schema-guided": 20_000, "en/taskmaster": 10_000,
    "en/common-voice": 20_000, "help/stackexchange-bodies": 12_000,
    "help/assistant-topv2": 25_000, "help/assistant-star": 12_000, "help/howto-and-apps": 8_000,
    "help/stackexchange-titles": 6_000, "help/questions": 4_000,
}  # fmt: skip
_MOST_CHARACTERS, _MOST_OBJECTS = 110, 150  # of a real sentence; and commands with one verb
_EVERYDAY = 12_000  # words, by rank
_PARAGRAPHS = 30_000  # of Wikipedia
_GOODS = (6, 13)  # WordNet's lexicographer files of artifacts and of foods
# MASSIVE's intents that are actions, by their ends.
_MASSIVE = {
    ("_remove", "off"): {Polarity.CANCEL},
    ("_down", "dim"): {Polarity.NEGATIVE},
    ("_mute",): {Polarity.NEGATIVE, Polarity.CANCEL},
    ("_up", "lightup", "_on", "lighton"): {Polarity.POSITIVE},
    ("_set", "add", "play_music", "_radio", "_order", "_taxi", "_ticket", "_post", "sendemail"): {
        Polarity.NEUTRAL,
        Polarity.POSITIVE,
    },
}


def writer(code: str, sources: Sources, random: Random) -> Writer:
    """Returns the writer of one language's texts."""
    grammar, labeller = (
        Grammar(code, random),
        Labeller(Grammar(ENGLISH, random).verbs, sources.wordnet),
    )
    if code != ENGLISH:
        real = chain(_translated(sources, code, labeller), _massive(sources, code))
        return Writer(grammar, real, [], [], "" if code in ("zh", "ja") else " ")
    _widen(grammar, sources.wordnet)
    sentences = _english(sources, random)
    real = chain(filter(None, map(labeller.label, sentences)), _massive(sources, code))
    return Writer(grammar, real, _mined(sentences, labeller, random), [*_prose(sources)], " ")


def _widen(grammar: Grammar, wordnet: Path) -> None:
    """Makes half of the frames' names and goods WordNet's, since users' own are seldom common.

    With common names alone, the model takes a rare word that opens a text for a verb. Goods such as
    "drop cloth" come oftener, so that a verb inside an object does not give the clause's polarity.
    """
    nouns = wordnets.read(wordnet / "data.noun").synsets.values()
    members = [(word, each.lexicographer_file) for each in nouns for word in each.members]
    names = sorted({word.lower() for word, _ in members if word.istitle() and word.isalpha()})
    goods = sorted({word for word, file in members if file in _GOODS and word.islower()})
    directed = (verb for verb in grammar.verbs if verb["polarity"] in ("negative", "cancel"))
    verbs = {verb[form] for verb in directed for form in ("v", "prt")}
    compounds = [each for each in goods if " " in each and not verbs.isdisjoint(each.split())]
    goods += compounds * (len(goods) // len(compounds))
    for section, more in ("name", names), ("item_n", goods):
        own = grammar.sections[section]
        grammar.sections[section] = own * (len(more) // len(own)) + more


def _english(sources: Sources, random: Random) -> list[str]:
    found = [text for _, text in _massive_rows(sources, ENGLISH)]
    for name, most in _SENTENCES.items():
        (path,) = (sources.data / "sentences").glob(f"{name}.*")
        lines = [line.strip() for line in read_lines(path) if 0 < len(line) < _MOST_CHARACTERS]
        found += [
            each
            for line in random.sample(lines, most)
            for each in re.split(r"(?<=\w\w[.!?]) +", line)
        ]
    random.shuffle(found)
    return found


def _prose(sources: Sources) -> Iterator[Labelled]:
    """Yields sentences that ask for nothing, and their tails, which read like notes or reviews."""
    paragraphs = islice(read_lines(min(sources.corpus.iterdir())), _PARAGRAPHS)
    sentences = (each for line in paragraphs for each in re.split(r"(?<=[a-z]\.) +", line))
    captions = read_lines(sources.data / "sentences" / "en" / "snli-cad.txt")
    mention, either = frozenset({Kind.MENTION}), frozenset({Kind.HINT, Kind.MENTION})
    for number, sentence in enumerate(map(str.strip, chain(sentences, captions))):
        if 0 < len(sentence) < 2 * _MOST_CHARACTERS:
            yield Labelled(sentence, mention if sentence.endswith(".") else either)
            if number % 2 and (tail := re.search(r" (?:is |(?=(an?|the|its|has) ))(.+)", sentence)):
                yield Labelled(tail[2], either)


def _mined(sentences: list[str], labeller: Labeller, random: Random) -> list[Verb]:
    """Returns the verbs of real commands, and other everyday verbs with the objects of those."""
    verbs, counts = [], Counter[str]()
    for verb in filter(None, map(labeller.verb, sentences)):
        counts[verb["v"]] += 1
        verbs += [verb] * (counts[verb["v"]] <= _MOST_OBJECTS)
    table = stack_of(bitlex.load()).language
    everyday = {table.vocabulary.words[row] for row in table.by_frequency[:_EVERYDAY].tolist()}
    others = labeller.rare_verbs(everyday.__contains__)
    return verbs + [verb | {"o": random.choice(verbs)["o"], "part": "-"} for verb in others]


def _translated(sources: Sources, code: str, labeller: Labeller) -> Iterator[Labelled]:
    (path,) = (sources.data / "sentences" / "parallel").glob(f"en-{code}.*")
    for english, _, translation in (line.partition("\t") for line in read_lines(path)):
        if len(english) < _MOST_CHARACTERS and (labelled := labeller.label(english)):
            yield labelled._replace(text=translation.strip(), polarities=ANY)


def _massive(sources: Sources, code: str) -> Iterator[Labelled]:
    for intent, text in _massive_rows(sources, code):
        for ends, polarities in _MASSIVE.items():
            if intent.endswith(ends):
                yield Labelled(text, frozenset({Kind.REQUEST, Kind.HINT}), frozenset(polarities))


def _massive_rows(sources: Sources, code: str) -> Iterator[tuple[str, str]]:
    for path in sources.data.glob(f"slots/massive-{code}/train.tsv"):
        for intent, _, text in (line.partition("\t") for line in read_lines(path)):
            yield intent, re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text.strip())
