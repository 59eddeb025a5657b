"""The Words screen: one field for a word, a misspelling or a description."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from bitlex_app.logic import translations
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import LANGUAGE_NAMES
from bitlex_app.logic.wording import counted, quoted

if TYPE_CHECKING:
    from bitlex import Sense, Table

EXAMPLES = ("fear of heights", "person who studies birds", "serendipity", "onomatopia")

_CHOICES, _MATCHES, _RELATED = 6, 12, 8
_MAIN_GROUPS, _MAIN_SENSES = 3, 3  # that an entry shows at first
# Unrelated words score 0.5. These were chosen by reading the lists of everyday words.
_MIN_RELATED, _TYPO_SIMILARITY = 0.7, 0.75


class Group(NamedTuple):
    """A word's senses as one part of speech."""

    heading: str
    senses: list["Sense"]

    @property
    def lines(self) -> list[dict[str, str]]:
        """Each sense as it is shown: its number, its labels and definition, and then its use."""
        return [
            {"number": str(number), "text": _labelled(sense), "use": _use(sense)}
            for number, sense in enumerate(self.senses, 1)
        ]


@dataclass(frozen=True)
class Entry:
    word: str = ""
    caption: str = ""  # above the word. It says so wherever that is not what was typed
    groups: list[Group] = field(default_factory=list)
    translations: list[tuple[str, str]] = field(default_factory=list)  # by language's name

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
        if english := translations.into_english(session, text):
            return _page(_foreign(session, text, english), completions)
        if not any(_is_typo(session.base, text, word) for word in spellings[:1]):
            return _page(_entry(session, text, []), completions + spellings)
    return _guessed(session, text, completions, spellings)


def define(session: Session, word: str) -> Entry | None:
    """Returns the entry for a word or a phrase, or for the word that a typo stands for."""
    is_description = len(word.split()) > 1 and not _senses(session, word, submitted=True)
    return None if is_description else look_up(session, word, submitted=True).entry


def spellings(session: Session, text: str) -> Iterator[str]:
    """Yields a text, and then what it may be with a typo mended. A capital may start a name."""
    yield text
    for word in text.split():
        if word.islower() and word not in session.base and session.dictionary:
            yield from (text.replace(word, meant) for meant in session.dictionary.suggest(word))


def find_words(session: Session, description: str, k: int = 5) -> list["Sense"]:
    return session.dictionary.search(description, k) if session.dictionary else []


def related(session: Session, word: str) -> list[str]:
    """A word that the dictionary lacks, such as an emoji, has its closest neighbours."""
    if session.dictionary and _senses(session, word, submitted=True):
        return session.dictionary.related(word, _RELATED)
    if word not in session.base or translations.into_english(session, word):
        return []
    near = session.base.most_similar(word, topn=_RELATED, forms=False)
    return [other for other, similarity in near if similarity >= _MIN_RELATED]


def _page(entry: Entry, choices: list[str]) -> Page:
    """The choices start with the entry's word, and with those that it is a form of."""
    lemmas = (group.senses[0].word for group in entry.groups)
    others = (word for word in (*lemmas, *choices) if word.lower() != entry.word.lower())
    return Page([*dict.fromkeys([entry.word, *others])], entry)


def _described(session: Session, text: str, completions: list[str]) -> Page:
    matches = find_words(session, text, _MATCHES)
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
    if not senses:
        return Entry(typed.lower(), "Not in the dictionary")
    lemma = senses[0].word
    is_form = _letters(lemma) != _letters(typed)
    word = typed.lower() if is_form else lemma
    caption = f"A form of {quoted(lemma)}" if is_form else counted(len(senses), "sense")
    translated = [
        (LANGUAGE_NAMES[code], found)
        for code in session.settings.languages
        if lemma in session.english
        and (found := translations.usual(session.english, lemma, code, senses))
    ]
    return Entry(word, caption, _groups(word, senses), translated)


def _letters(word: str) -> list[str]:
    return [*filter(str.isalnum, word.lower())]


def _foreign(session: Session, word: str, english: str) -> Entry:
    groups = _groups(word, _senses(session, english)[:1])
    return Entry(word, "From another language", groups, translations=[("English", english)])


def _is_typo(table: "Table", typed: str, word: str) -> bool:
    """The table holds a few common typos, such as "recieve"."""
    return typed in table and word in table and table.similarity(typed, word) >= _TYPO_SIMILARITY


def _groups(word: str, senses: list["Sense"]) -> list[Group]:
    """Groups senses by part of speech. A heading names the lemma if it differs, as go for went."""
    groups: dict[str, list[Sense]] = {}
    for sense in senses:
        lemma = [] if sense.word == word else [sense.word]
        heading = " · ".join([*lemma, sense.part_of_speech, *["offensive"] * sense.offensive])
        groups.setdefault(heading, []).append(sense)
    return [*map(Group._make, groups.items())]


def _labelled(sense: "Sense") -> str:
    return f"({', '.join(sense.labels)}) " * bool(sense.labels) + sense.definition


def _use(sense: "Sense") -> str:
    example = [f"“{sense.example}”"] * bool(sense.example)
    opposites = [f"Opposite: {', '.join(sense.opposites)}"] * bool(sense.opposites)
    return "\n".join(example + opposites)
