"""Back-transliteration: the English words behind Japanese's katakana loans.

The teacher knows only the commonest of these loans, and takes the others for names. Of those that
it is unsure of, it has one in six right by Tatoeba's translations, and these rules three in four.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator

_MIN_LENGTH = 4  # characters. Shorter words sound like too many others
_KATAKANA = re.compile(f"[ァ-ヴー]{{{_MIN_LENGTH},}}")
# From Unicode's names for the syllables to how they sound. A small one changes the one before it.
_SOUNDS = {
    "~tu": "", "si": "shi", "ti": "chi", "tu": "tsu", "[zd]i": "ji", "(?<![sc])hu": "fu",
    r"\bu~": "w", "(?<=[hj])i~y": "", "[aeiou]~": "",
}  # fmt: skip
_VOWEL, _SOFT = "[aeiouy]", "(?=[eiy])"
_R = f"r(?!{_VOWEL}|r)"
_FINAL_E = "e[sd]?$"
# How Japanese may say each English spelling, likeliest first. The first that fits is taken.
_VOWELS = {
    "igh": "ai", "(?<=[^aeiou][lr])e(?=s?$)": "|a-", f"(?={_FINAL_E})e": "|i|e",
    f"(?:[eiu]|ea){_R}": "a-|a|eru", f"ou?{_R}": "o-|a-|a|oru|oa", f"a{_R}": "a-|aru|o-|a",
    "(?:are|air|ear)(?=s?$)": "ea|ia|ya-", "ee|ea|ie": "i-|e|i|ia|e-|ei|ai",
    "oo|ew|ue|ui": "u-|u|yu-", "ou": "au|a|u-|o-", "oa|ow|au|aw": "o-|au|ou|o|aw",
    "[ae][iy]": "e-|ei|ai|i-|e", f"a(?=.{_FINAL_E})": "e-|ei|a|a-", f"i(?=.{_FINAL_E})": "ai|i|i-",
    f"o(?=.{_FINAL_E})": "o-|a|o", "a": "a|e-|ya|ei|o|a-|o-", "e": "e|i|i-", "i": "i|ai|i-",
    "y": "i-|i|ai|y", "o": "o|o-|a", "u": "a|yu-|u|yu|u-|ya",
}  # fmt: skip
_CONSONANTS = {
    "(?:sh?|t)i(?=on|al)": "sh|j|ch", "t?ch": "ch|k|sh", "sh": "sh", "th": "s|z|sh", "ph": "f",
    "wh": "how|w", "ck": "k", "qu": "ku|k", "x": "kus|kis|kush|kish|guz", "dg|j": "j", "ts": "ts",
    "ds": "z", f"s?c{_SOFT}": "s|sh", "[ckq]": "k", f"g{_SOFT}": "j|g", "g": "g",
    "s(?=[iy])": "sh|j", "s": "s|z", "t(?=[eiuy])": "t|ch|ts", "t": "t", "d(?=[iu])": "d|j",
    "d": "d", "z": "z|j", "[bv]": "b|v", "[lr]": "r", "f": "f", "h": "h", "m(?=[bp])": "n",
    "m": "m", "n": "n", "p": "p", ".": "w|u",
}  # fmt: skip
# The vowel that follows a consonant where English has none. After the others it is u.
_EPENTHETIC = {"t": "o", "d": "o", "ch": "i", "j": "i", "n": ""}
_SPELLINGS = re.compile("|".join(f"({spelling})" for spelling in _VOWELS | _CONSONANTS))
_PRONUNCIATIONS = [options.split("|") for options in (_VOWELS | _CONSONANTS).values()]
_RANK_COST = 0.15  # for each unit of a rank's logarithm. The nth pronunciation costs log n
_MAX_COST = 3.5


def sources(words: Iterable[str], english: Iterable[str]) -> dict[str, str]:
    """Returns the likeliest English source of each word in katakana that has one.

    `english` is most frequent first.
    """
    by_sound: dict[str, list[str]] = {}
    for word in filter(_KATAKANA.fullmatch, words):
        by_sound.setdefault(_romanised(word), []).append(word)
    starts = {sound[:size] for sound in by_sound for size in range(len(sound) + 1)}
    found = []
    for rank, source in enumerate(english if by_sound else (), 1):
        sounds = {"": _RANK_COST * math.log(rank)}
        for options in _pronunciations(source):
            longer = (
                (cost + math.log(n), s + option)
                for s, cost in sounds.items()
                for n, option in enumerate(options, 1)
            )
            sounds = {s: cost for cost, s in sorted(longer, reverse=True) if s in starts}
        found += [(cost, sound, source) for sound, cost in sounds.items() if cost < _MAX_COST]
    best = {sound: source for _, sound, source in sorted(found, reverse=True)}
    return {word: best[sound] for sound in by_sound if sound in best for word in by_sound[sound]}


def _pronunciations(word: str) -> Iterator[list[str]]:
    """Yields the Japanese pronunciations of each part of an English word."""
    word = re.sub(r"([^aeor])\1", r"\1", word).replace("rr", "l")
    for part in _SPELLINGS.finditer(word):
        options = _PRONUNCIATIONS[(number := part.lastindex or 0) - 1]
        before_vowel = re.match(f"(?!{_FINAL_E}){_VOWEL}", word[part.end() :])
        is_bare = number > len(_VOWELS) and not before_vowel
        yield [*(o + _EPENTHETIC.get(o, "u") for o in options), *options] if is_bare else options


def _romanised(word: str) -> str:
    """アラカルト is arakaruto, and シャワー is shawa-."""
    names = ("-" if c == "ー" else unicodedata.name(c)[len("KATAKANA LETTER ") :] for c in word)
    sound = " ".join(names).lower().replace(" small ", "~")
    for spelt, romaji in _SOUNDS.items():
        sound = re.sub(spelt, romaji, sound)
    return sound.replace(" ", "")
