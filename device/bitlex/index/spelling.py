"""A word's plain forms: what is left when it is typed without accents, case or separators.

These are the index's own. A table reads text as its tokenizer says, and knows nothing of them.
"""

import re
import unicodedata
from functools import lru_cache

from bitlex.text.normalise import unaccented

_WHOLE_LETTERS = "йїў"  # Unicode gives these an accent, but no one types them without it
# Letters that Unicode does not take apart, and those that keyboards or writers put for each other.
_REPLACED = dict(zip("ıøđðłħŧŋґىیةک", "ioddlhtnгييهك", strict=True))
_REPLACED |= {"æ": "ae", "œ": "oe", "þ": "th"}
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
_KATAKANA, _TO_HIRAGANA = range(0x30A1, 0x30F7), -0x60

_SEPARATORS = re.compile(r"[ \t_.,:/'&()\-\u2010-\u2015\u2212]")
_DECIMAL = re.compile(r"(\d+)[.,](\d\d?)")
_THOUSANDS = re.compile(r"(\d+)k")

# Thai, Lao, Myanmar and Khmer, which put no space between words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")


def tagged(word: str, language: str) -> str:
    """Returns a word as the index holds it: with its language after a line feed, if a pack's."""
    return f"{word}\n{language}" if language else word


def bare(word: str) -> str:
    return word.partition("\n")[0]


def language_of(word: str) -> str:
    """Returns the code of a word's language, or "" for the table's own."""
    return word.partition("\n")[2]


def forms(word: str) -> list[str]:
    """Returns a folded word's plain forms, the usual one first: müller is muller and mueller."""
    if (word := bare(word)).isascii() and word.isalpha():
        return [word]
    if decimal := _DECIMAL.fullmatch(word):  # 14.50 is not 1450
        return [".".join(map(_plain, decimal.groups()))]
    if thousands := _THOUSANDS.fullmatch(word):
        return [_plain(word), _plain(thousands[1]) + "000"]
    return list(dict.fromkeys([_plain(word), _plain(word.translate(_SPELT_OUT))]))


def _plain(word: str) -> str:
    joined = _SEPARATORS.sub("", word)
    return (joined if joined.isascii() else "".join(map(_plain_letter, joined))) or word


@lru_cache(maxsize=1 << 13)
def _plain_letter(letter: str) -> str:
    if letter in _WHOLE_LETTERS:
        return letter
    if letter.isdecimal():
        return str(int(letter))
    if ord(letter) in _KATAKANA:
        return chr(ord(letter) + _TO_HIRAGANA)
    bare = unaccented(letter.casefold())
    return _REPLACED.get(bare) or unicodedata.normalize("NFC", bare)
