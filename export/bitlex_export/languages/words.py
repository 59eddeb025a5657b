"""A pack's vocabulary, from wordfreq's list and the user's sentences."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Mapping
from importlib.resources import files
from itertools import islice

import msgpack
import wordfreq
from wordfreq.preprocess import preprocess_text

from bitlex.stack import Stack
from bitlex.text import respelling, scripts
from bitlex.text.normalise import fold
from bitlex.text.phrases import LONGEST_PHRASE
from bitlex.text.respelling import Respelling
from bitlex_train.codes.morphology import is_alphabetic

_LISTS = {"hr": "sh", "sr": "sh"}  # wordfreq's names
_SAME_LETTERS = {"ru": {"ё": "е"}}  # which print and people mix freely
_LISTED = 150_000  # words that are taken from a list
# Chosen, with no tuning on record.
_CORPUS_WEIGHT = 0.25  # the weight of the user's sentences, where the list weighs 1
_SCRIPT_SHARE = 0.05  # of running text, below which a script is not the language's own
# A word that is so many times commoner in English is left to the table: first among the words that
# show a text's language, and then among the rest, where it is a name or a loan.
_TOP_RANKS, _NOISE_RATIO, _LOAN_RATIO = 3_000, 20, 0.5
_QUOTED, _QUOTE_RATIO = ("es", "fr", "de", "it", "pt", "nl", "sv", "id"), 4  # the other way


def has_list(code: str) -> bool:
    return _LISTS.get(code, code) in wordfreq.available_languages()


def respelling_of(code: str) -> Respelling:
    """Returns how wordfreq normalised the letters of its list."""
    letters = map(chr, range(0x80, 0x2000))
    rules = {c: preprocess_text(c, code) for c in letters if fold(c) == c and is_alphabetic(c)}
    if code == "zh":  # wordfreq.chinese would need jieba
        packed = (files("wordfreq") / "data" / "_chinese_mapping.msgpack.gz").read_bytes()
        simplified = msgpack.loads(gzip.decompress(packed), strict_map_key=False)
        rules |= {chr(point): simplified.get(ord(to), to) for point, to in simplified.items()}
    rules |= _SAME_LETTERS.get(code, {})
    changed = ((c, to) for c, to in rules.items() if c != to and len(to) <= respelling.LONGEST)
    return Respelling({ord(c): to for c, to in changed})


def common_english(table: Stack, count: int) -> dict[str, float]:
    """Returns frequent English words, without those that English only quotes, such as "ich"."""
    others = [wordfreq.get_frequency_dict(code, "small") for code in _QUOTED]

    def is_english(rank: int, word: str, freq: float) -> bool:
        own = len(word) > 2 and max(other.get(word, 0) for other in others) < _QUOTE_RATIO * freq
        known = word.isalpha() and table.language.row(word) is not None
        return known and (rank < _TOP_RANKS or own)

    listed = enumerate(wordfreq.get_frequency_dict("en").items())
    return dict(islice((item for rank, item in listed if is_english(rank, *item)), count))


def frequencies(
    code: str, tokens: Mapping[str, int], letters: Respelling, table: Stack
) -> dict[str, float]:
    """Returns the frequencies of normalised words. `tokens` counts the user's sentences' words."""
    listed = wordfreq.get_frequency_dict(_LISTS.get(code, code)) if has_list(code) else {}
    merged, counts = defaultdict[str, float](float), Counter[str]()
    for word, freq in islice(listed.items(), _LISTED):
        merged[fold(word).translate(letters)] += freq
    for word, count in tokens.items():
        counts[word.translate(letters)] += count
    per_token = _CORPUS_WEIGHT / max(counts.total(), 1)
    for word, count in counts.items():  # beside a list, one occurrence may be chance
        merged[word] += (count - bool(listed)) * per_token

    used = {word: frozenset(scripts.used_in(word)) for word in merged}
    total, by_script = sum(merged.values()), dict.fromkeys(used.values(), 0.0)
    for word, freq in merged.items():
        by_script[used[word]] += freq / total
    own = {name for names, freq in by_script.items() if freq >= _SCRIPT_SHARE for name in names}
    english = wordfreq.get_frequency_dict("en")

    def belongs(rank: int, word: str) -> bool:
        if not (used[word] and used[word] <= own and is_alphabetic(word.replace("'", ""))):
            return False
        if len(word.encode()) > LONGEST_PHRASE or "".join(table.tokenizer(word)) != word:
            return False
        ratio = _NOISE_RATIO if rank < _TOP_RANKS else _LOAN_RATIO
        borrowed = english.get(word, 0) >= ratio * merged[word]
        return counts[word] > 1 or not borrowed or table.language.row(word) is None

    ranked = enumerate(sorted(merged, key=merged.__getitem__, reverse=True))
    return {word: merged[word] / total for rank, word in ranked if belongs(rank, word)}
