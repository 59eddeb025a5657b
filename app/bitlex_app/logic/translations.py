"""A word's usual translation, or none. A pack's further ones are too often wrong to show."""

import gc
import re

import bitlex
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import ENGLISH, LANGUAGE_NAMES, languages, pack_path

_FORMS = 8  # translations, among which are the first one's forms
_MIN_SIMILARITY = 0.78  # below this, a development word's first translation was mostly wrong
_MIN_LINKS = 20  # unless it had so many percent of the word's links in parallel text
_OTHER_NAMES = {
    "en": "inglés anglais englisch",
    "es": "español espanol castilian",
    "fr": "français francais",
    "de": "deutsch",
    "pt": "português portugues brazilian",
    "zh": "mandarin",
}


def language_named(name: str) -> str | None:
    """Returns the code of English or of a language that this build has, for "Spanish"."""
    names = {"en": ENGLISH} | {code: LANGUAGE_NAMES[code] for code in languages()}
    known = {
        each: code
        for code, own in names.items()
        for each in (own.lower(), *_OTHER_NAMES.get(code, "").split())
    }
    return next((known[word] for word in name.lower().split() if word in known), None)


def translate(session: Session, word: str, code: str) -> str:
    """Returns a word's translation into a language, whether or not that is on in Settings.

    The word is English or in a language that is on. Into English, it may be in any. The answer is
    "" for a word that is unknown, or is in that language already.
    """
    on = session.settings.languages
    found = _translated(session, session.english, word, code) if code in ("en", *on) else ""
    further = [each for each in languages() if each not in on and code in ("en", each)]
    if further and not found:
        found = _translated(session, bitlex.load(languages=[*on, *further]), word, code)
        gc.collect()  # so that a language that is off keeps no memory
    return found


def into_english(session: Session, word: str) -> str:
    """Translates a word of a language that is on."""
    return _translated(session, session.english, word, "en")


def usual(table: "bitlex.Table", word: str, code: str, senses: list["bitlex.Sense"]) -> str:
    """Returns the first translation, if it can be trusted: that or a form of it must be similar."""
    if senses and senses[0].offensive:  # its translations are hidden, and the next words are wrong
        return ""
    found = table.most_similar(word, topn=_FORMS, language=code)
    first = found[0][0]
    similarity = max(near for each, near in found if each.startswith(first))
    if similarity < _MIN_SIMILARITY and not _are_aligned(word, first, code):
        return ""
    parts = [sense.part_of_speech for sense in senses[:3]]
    is_noun = parts[:1] == ["noun"] and "adjective" not in parts
    return first.capitalize() if is_noun and code == "de" else first  # packs are in lower case


def _translated(session: Session, table: "bitlex.Table", word: str, code: str) -> str:
    try:
        own, other = (table.most_similar(word, topn=2, language=each) for each in (None, code))
    except bitlex.UnknownWordError:
        return ""
    senses = session.dictionary.senses(word) if session.dictionary and code != "en" else []
    return "" if own == other else usual(table, word, code, senses)


def _are_aligned(word: str, translation: str, code: str) -> bool:
    """Parallel text may vouch for a translation whose code is that of its other sense."""
    if code == "en" or not (path := pack_path(code).with_suffix(".tsv")).exists():
        return False
    line = rf"(?m)^{re.escape(word.lower())}(\t.*)?\t{re.escape(translation)} (\d+)"
    found = re.search(line, path.read_text("utf-8"))
    return found is not None and int(found[2]) >= _MIN_LINKS
