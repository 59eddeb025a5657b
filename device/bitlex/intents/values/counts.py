"""Reads a number, with or without what it counts: "25", "four people", "my wife and I"."""

import re
from difflib import get_close_matches

from bitlex.intents.values.numerals import NUMBER_WORDS, amounts_in_digits, as_number, decimal

# With one of these words, the number that stands in a text is not its value. "Mil" is a
# million in English and a thousand in Spanish, and "m" may be a million or a metre.
HEDGE = re.compile(
    r"\b(?:not|never|nor|or|than|between|through|over|under|above|below|least|most|except|but|plus"
    r"|minus|point|few|several|some|many|lots?|bit|bunch|while|moment|number|half|quarter|thirds|\w+ths"
    r"|dozens?|(?:hundred|thousand|[mb]illion)s?|mil|m|[ap]m|oclock|squared|nicht|pas|не)\b|[<>+*/^=±×÷√]"
)
_RELATIVE = (
    "wife|husband|partner|spouse|(?:girl|boy)?friend|colleague|(?:grand)?(?:mother|father|son"
    "|daughter|child|ma|pa)|mom|mum|dad|sister|brother|aunt|uncle|cousin|niece|nephew|kid|baby"
    "|toddler|teenager|boy|girl|adult|person"
)
_PERSON = rf"i|me|myself|(?:(?:my|our|a|1) (?:[a-z]+ )?|single )?(?:{_RELATIVE})"
_TYPO = 0.82  # difflib's ratio: "fiv" is 0.86 like "five", and "night" 0.8 like "eight"


def read_number(words: str) -> int | float | None:
    words = amounts_in_digits(words, ordinals=not re.search(r"\d second", words))
    words = re.sub(r"(?<!a )\b(\d+)th\b(?: 1$)?", r"\1", words.removeprefix("number "))
    if HEDGE.search(words):
        return None
    people = re.split(" and | with | (?=my )", words.removeprefix("for "))
    if all(re.fullmatch(_PERSON, person) for person in people):
        return len(people)
    if re.fullmatch(r"none|nobody|no 1|no(?! (?:idea|clue|way))(?: [a-z]+)", words):
        return 0
    if re.fullmatch(r"(?:for )?a(?! little| great| good)(?: (?!and)[a-z]+)+|once", words):
        return 1
    if words in ("twice", "both"):
        return 2
    alone = re.fullmatch(r"(\D* )?(\S*\d\S*)( \D*)?", words)
    if not alone or re.search(r"\b(?:no|and)\b", words) or _is_misspelt(alone[1], alone[3]):
        return None
    amount = decimal(alone[2])
    return None if amount is None else as_number(amount)


def _is_misspelt(before: str | None, after: str | None) -> bool:
    """Says whether a neighbour may be a part of the number, as in "two hundered"."""
    neighbours = (before or "").split()[-1:] + (after or "").split()[:1]
    return any(get_close_matches(word, NUMBER_WORDS, 1, _TYPO) for word in {*neighbours} - {"for"})
