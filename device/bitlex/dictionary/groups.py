"""Keeps stereotypes out of the answers to a text that only names a group of people.

"Psychopath" is no slur, but it is an insult beside "person with Down syndrome". The corpus puts
such words near a group's name, so they are withheld until some other word asks for them. The lists
are model-written.
"""

import re
from collections.abc import Callable

from bitlex.dictionary import forms
from bitlex.dictionary.meanings import Entry, MeaningStore
from bitlex.dictionary.query import Description, read_english
from bitlex.stack import Stack

# These two match by code, so their synonyms, translations and misspellings do too.
_GROUPS = """
    man woman men women boy girl lady guy wife gay lesbian bisexual transgender trans nonbinary
    intersex asexual black white brown color race native indigenous aboriginal immigrant refugee
    foreigner african asian european american latino arab indian chinese japanese turkish mexican
    german french italian irish english polish russian romani muslim jew jewish christian hindu
    atheist disabled disability wheelchair blind deaf hear see speak walk amputee autistic autism
    adhd syndrome dyslexia epilepsy dementia depression schizophrenia bipolar mentally mental old
    elderly fat overweight thin short poor homeless unemployed unmarried
"""
_FILLERS = """
    person people someone somebody child human individual young single male female mixed dark skin
    origin descent born cannot can't cant unable uses down ill illness health learning
    intellectual disorder problem condition
"""
# With a capital, a word that is so defined names a country, a people or a religion.
_PEOPLE = re.compile(
    r"\b(?:native|inhabitant|people|member|follower|relating|pertaining|republic|country|nation"
    r"|kingdom|monarchy|continent|religio\w+|language|adherent)\b"
)
# These match by spelling: by code, a group's own name is near its stereotypes.
_BLAME = re.compile(
    r"\b(?:terroris|extremis|jihad|islamist|fanatic|fascis|nazi|hitler|racist|bigot|skinhead|slaver"
    r"|crime|criminal|gang(?!l|es|w)|mafia|assassin|murder|thie[fv]|swindl|smuggl|traitor|drunk"
    r"|(?:during a|on) strike|hypocri|despic|selfish|obsess|psychopath|sociopath|psycho[st]i[sc]"
    r"|neuro[st]i[sc]|insan|madness|derang|unsound|infantil|stupid|idiot|lazy|ugly|dirty|savage"
    r"|primitive|uncivili|heathen|misfit|perver|pa?ed(?:oph|eras)|nymph|promiscu|prostitut|seduc"
    r"|adulter|vagrant|beggar|derelict|crippl|deform|(?:black|white)face|miscegen"
    r"|(?:inter|cross)bre|(?:ape|monkey|animal|bird|horse|leopard)s?\b)",
    re.I,
)
_REGISTERS = re.compile("archaic|dated|derogatory|historical|humorous|informal|slang")
# Chosen on development descriptions: the match from which a word is a listed one, and the weight
# below which it is a stop word.
_LISTED, _STOP_WORD = 0.8, 0.5
_LONGEST = 80  # characters


def respectful(meanings: MeaningStore, stack: Stack, text: str) -> Callable[[Entry], bool]:
    """Returns a filter for a text's answers. It passes all unless the text only names a group."""

    def is_neutral(entry: Entry) -> bool:
        """Beside a group's name, a word that is a slur in any of its senses reads as that slur."""
        return not (
            _BLAME.search(f"{entry.word} {entry.meaning.definition}")
            or _REGISTERS.search(" ".join(entry.details.labels))
            or any(e.offensive and "dated" not in e.details.labels for e in meanings.of(entry.word))
        )

    return is_neutral if _names_group(meanings, stack, text) else lambda _: True


def _names_group(meanings: MeaningStore, stack: Stack, text: str) -> bool:
    if len(text) > _LONGEST or _BLAME.search(text):
        return False
    if not (query := Description.read(stack, _apart(text))):
        return False
    senses = (each for word in stack.tokenizer(text) for each in forms.entries(meanings, word))
    peoples = [e.word for e in senses if e.word.istitle() and _PEOPLE.search(e.meaning.definition)]
    listed = read_english(stack, [_apart(" ".join([_GROUPS, *peoples])), _apart(_FILLERS)])
    is_group, is_filler = query.matches(listed.words).T >= _LISTED
    return bool(is_group.any() and all(is_group | is_filler | (query.weights < _STOP_WORD)))


def _apart(text: str) -> str:
    """Parts the words, so that "poor person" is not read as one phrase."""
    return ", ".join(text.split())
