"""A pack's words: from wordfreq's list and the user's sentences, commonest first."""

import gzip
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files
from itertools import islice

import msgpack
import wordfreq
from wordfreq.preprocess import preprocess_text

from bitlex.kernel.text import LONGEST_PHRASE
from bitlex.lexicon import Lexicon
from bitlex.words import respelling, scripts
from bitlex.words.respelling import Respelling
from bitlex.words.tokenizer import fold
from bitlex_train.codes.morphology import is_spelt

_LISTS = {"hr": "sh", "sr": "sh"}  # wordfreq's names
_SAME_LETTERS = {"ru": {"ё": "е"}}  # which print and people mix freely
_LISTED = 150_000  # words that are taken from a list
# Chosen, with no tuning on record.
_CORPUS_SHARE = 0.25  # the weight of the user's sentences, where the list weighs 1
_SCRIPT_SHARE = 0.05  # of running text, below which a script is not the language's own
# A word that is so many times commoner in English is left to the table: first among the words that
# show a text's language, and then among the rest, where it is a name or a loan.
_FRAME, _NOISE, _LOAN = 3_000, 20, 0.5
_QUOTED, _QUOTE = ("es", "fr", "de", "it", "pt", "nl", "sv", "id"), 4  # likewise, the other way


def has_list(code: str) -> bool:
    return _LISTS.get(code, code) in wordfreq.available_languages()


def respelling_of(code: str) -> Respelling:
    """What wordfreq did to the letters of its list."""
    letters = map(chr, range(0x80, 0x2000))
    rules = {c: preprocess_text(c, code) for c in letters if fold(c) == c and is_spelt(c)}
    if code == "zh":  # wordfreq.chinese would need jieba
        packed = (files("wordfreq") / "data" / "_chinese_mapping.msgpack.gz").read_bytes()
        simplified = msgpack.loads(gzip.decompress(packed), strict_map_key=False)
        rules |= {chr(point): simplified.get(ord(to), to) for point, to in simplified.items()}
    rules |= _SAME_LETTERS.get(code, {})
    changed = ((c, to) for c, to in rules.items() if c != to and len(to) <= respelling.LONGEST)
    return Respelling({ord(c): to for c, to in changed})


def common_english(table: Lexicon, count: int) -> dict[str, float]:
    """With their frequencies. It leaves out what English only quotes, such as "ich" and "una"."""
    others = [wordfreq.get_frequency_dict(code, "small") for code in _QUOTED]

    def is_english(rank: int, word: str, share: float) -> bool:
        own = len(word) > 2 and max(other.get(word, 0) for other in others) < _QUOTE * share
        return word.isalpha() and (rank < _FRAME or own) and table.row(word) is not None

    listed = enumerate(wordfreq.get_frequency_dict("en").items())
    return dict(islice((item for rank, item in listed if is_english(rank, *item)), count))


def frequencies(
    code: str, tokens: Mapping[str, int], letters: Respelling, table: Lexicon
) -> dict[str, float]:
    """Of folded and respelt words. `tokens` counts those of the user's sentences."""
    listed = wordfreq.get_frequency_dict(_LISTS.get(code, code)) if has_list(code) else {}
    shares: dict[str, float] = {}
    counts = Counter[str]()
    for word, share in islice(listed.items(), _LISTED):
        key = fold(word).translate(letters)
        shares[key] = shares.get(key, 0) + share
    for word, count in tokens.items():
        counts[word.translate(letters)] += count
    each = _CORPUS_SHARE / max(counts.total(), 1)
    for word, count in counts.items():  # beside a list, one occurrence may be chance
        shares[word] = shares.get(word, 0) + (count - bool(listed)) * each

    used = {word: frozenset(scripts.used_in(word)) for word in shares}
    total, by_script = sum(shares.values()), dict.fromkeys(used.values(), 0.0)
    for word, share in shares.items():
        by_script[used[word]] += share / total
    own = {name for some, share in by_script.items() if share >= _SCRIPT_SHARE for name in some}
    english = wordfreq.get_frequency_dict("en")

    def belongs(rank: int, word: str) -> bool:
        if not (used[word] and used[word] <= own and is_spelt(word.replace("'", ""))):
            return False
        if len(word.encode()) > LONGEST_PHRASE or "".join(table.tokenizer(word)) != word:
            return False
        borrowed = english.get(word, 0) >= shares[word] * (_NOISE if rank < _FRAME else _LOAN)
        return counts[word] > 1 or not borrowed or table.row(word) is None

    ranked = enumerate(sorted(shares, key=shares.__getitem__, reverse=True))
    return {word: shares[word] / total for rank, word in ranked if belongs(rank, word)}
