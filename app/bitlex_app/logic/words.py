"""The Words screen: one field for a word, a misspelling or a description."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import LANGUAGE_NAMES
from bitlex_app.logic.wording import counted, quoted

if TYPE_CHECKING:
    from bitlex import Sense, Table

EXAMPLES = ("fear of heights", "person who studies birds", "serendipity", "onomatopia")

_CHOICES, _MATCHES, _RELATED, _TRANSLATIONS = 6, 12, 10, 3
_MAIN_GROUPS, _MAIN_SENSES = 3, 3  # that an entry shows at first
# Unrelated words score 0.5. These were chosen by reading the lists of everyday words.
_MIN_RELATED, _MIN_TRANSLATION, _TRANSLATION_GAP, _TYPO_SIMILARITY = 0.65, 0.8, 0.04, 0.75


class Group(NamedTuple):
    """A word's senses as one part of speech."""

    heading: str
    definitions: list[str]


@dataclass(frozen=True)
class Entry:
    word: str = ""
    caption: str = ""  # above the word. It says so wherever that is not what was typed
    groups: list[Group] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    translations: list[tuple[str, list[str]]] = field(default_factory=list)  # by language's name
    has_bits: bool = False

    @property
    def main_groups(self) -> list[Group]:
        return [Group(name, some[:_MAIN_SENSES]) for name, some in self.groups[:_MAIN_GROUPS]]


@dataclass(frozen=True)
class Page:
    choices: list[str] = field(default_factory=list)  # the entry's word, and others like it
    entry: Entry | None = None
    is_guess: bool = False
    remark: str = ""  # in place of the choices
    matches: list["Sense"] = field(default_factory=list)  # for a description
    advice: str = ""


def look_up(session: Session, typed: str, *, submitted: bool = False) -> Page:
    """Looks a text up. An offensive word is defined only once the text is `submitted`."""
    if not (text := " ".join(typed.split())):
        return Page()
    completions = session.table.complete(text, _CHOICES)
    if senses := _senses(session, text, submitted=submitted):
        return _page(_entry(session, text, senses), completions)
    if " " in text:
        return _described(session, text, completions)
    spellings = session.dictionary.suggest(text, _CHOICES) if session.dictionary else []
    if text in session.table and (submitted or text.lower() in map(str.lower, completions)):
        if english := _in_english(session, text):
            return _page(_foreign(session, text, english), completions)
        if not any(_is_typo(session.base, text, word) for word in spellings[:1]):
            return _page(_entry(session, text, []), completions + spellings)
    return _guessed(session, text, completions, spellings)


def _page(entry: Entry, choices: list[str]) -> Page:
    others = (word for word in choices if word.lower() != entry.word.lower())
    return Page([*dict.fromkeys([entry.word, *others])], entry)


def _described(session: Session, text: str, completions: list[str]) -> Page:
    matches = session.dictionary.search(text, _MATCHES) if session.dictionary else []
    advice = "" if matches else "No word fits that, so try other words."
    remark = "" if completions else "Words that may fit"
    return Page(completions, remark=remark, matches=matches, advice=advice)


def _guessed(session: Session, text: str, completions: list[str], spellings: list[str]) -> Page:
    """Offers completions and corrections for a non-word, which is never shown as an entry."""
    completions = [word for word in completions if word != text.lower()]
    defined = [word for word in completions if _senses(session, word)]
    if not (words := [*defined, *spellings, *completions]):
        advice = f"No word is spelt like {quoted(text)}, so try describing it in a few words."
        return Page(remark="No such word", advice=advice)
    entry = _entry(session, words[0], _senses(session, words[0]))
    caption = "Best completion" if words[0] in completions else "Did you mean"
    advice = "Enter looks up exactly what you typed." if text in session.table else ""
    return replace(_page(replace(entry, caption=caption), words), is_guess=True, advice=advice)


def _senses(session: Session, word: str, *, submitted: bool = False) -> list["Sense"]:
    senses = session.dictionary.senses(word) if session.dictionary else []
    return [sense for sense in senses if submitted or not sense.offensive]


def _entry(session: Session, typed: str, senses: list["Sense"]) -> Entry:
    letters = [*filter(str.isalnum, typed.lower())]
    own = (s.word for s in senses[:1] if [*filter(str.isalnum, s.word.lower())] == letters)
    word, table = next(own, typed.lower()), session.base
    caption = counted(len(senses), "sense") if senses else "Not in the dictionary"
    entry = Entry(word, caption, _groups(word, senses))
    if word not in table:
        return entry
    translations = [
        (LANGUAGE_NAMES[code], found)
        for code in session.table.languages[1:]
        if (found := _translations(session.table, table[word], code))
    ]
    related = [*islice(_related(session, word, senses), _RELATED)]
    return replace(entry, related=related, translations=translations, has_bits=True)


def _related(session: Session, word: str, own: list["Sense"]) -> Iterator[str]:
    """Yields the nearest neighbours as headwords, such as "coffeehouse" for "coffeehouses"."""
    seen = {word.lower(), *(sense.word.lower() for sense in own)}
    for other, similarity in session.base.most_similar(word, topn=2 * _RELATED, forms=False):
        if similarity >= _MIN_RELATED and ((senses := _senses(session, other)) or not own):
            headword = senses[0].word if senses else other
            if headword.lower() not in seen:
                seen.add(headword.lower())
                yield headword


def _foreign(session: Session, word: str, english: list[str]) -> Entry:
    groups = _groups(word, _senses(session, english[0])[:1])
    return Entry(word, "From another language", groups, translations=[("English", english)])


def _in_english(session: Session, word: str) -> list[str]:
    """Translates a word into English. It returns [] for one that no language pack has."""
    table = session.table
    if table is session.base or table.most_similar(word) == table.most_similar(word, language="en"):
        return []
    return _translations(table, word, "en")


def _translations(table: "Table", term: Any, code: str) -> list[str]:
    """Returns the nearest words of a language, except longer forms of another among them."""
    found = table.most_similar(term, topn=3 * _TRANSLATIONS, language=code)
    cutoff = max([_MIN_TRANSLATION, *(best - _TRANSLATION_GAP for _, best in found[:1])])
    near = [word for word, similarity in found if similarity >= cutoff and word[0].isalpha()]
    shortest = (min((part for part in near if word.startswith(part)), key=len) for word in near)
    return [*dict.fromkeys(shortest)][:_TRANSLATIONS]


def _is_typo(table: "Table", typed: str, word: str) -> bool:
    """The table holds a few common typos, such as "recieve"."""
    return typed in table and word in table and table.similarity(typed, word) >= _TYPO_SIMILARITY


def _groups(word: str, senses: list["Sense"]) -> list[Group]:
    """Groups senses by part of speech. A heading names the lemma if it differs, as go for went."""
    groups: dict[str, list[str]] = {}
    for sense in senses:
        lemma = [] if sense.word == word else [sense.word]
        heading = " · ".join([*lemma, sense.part_of_speech, *["offensive"] * sense.offensive])
        groups.setdefault(heading, []).append(sense.definition)
    return [*map(Group._make, groups.items())]
