"""A word's plain forms: what is left when it is typed without accents, case or separators.

These are the index's own. A table reads text as its tokenizer says, and knows nothing of them.
"""

import re
import unicodedata
from functools import lru_cache

# Marks that writers leave out: accents, Hebrew points, Arabic vowels and hamzas, and the tatweel.
# Those of Hindi, Thai or Japanese make another letter, and stay.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]")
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
    """A word of a pack's language, as the index holds it. No other word has a line feed."""
    return f"{word}\n{language}"


def bare(word: str) -> str:
    return word.partition("\n")[0]


def language_of(word: str) -> str:
    """Empty for the table's own."""
    return word.partition("\n")[2]


def forms(word: str) -> list[str]:
    """The plain forms of a folded word, the usual one first: müller is muller and mueller."""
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
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFD", letter.casefold()))
    return _REPLACED.get(bare) or unicodedata.normalize("NFC", bare)
