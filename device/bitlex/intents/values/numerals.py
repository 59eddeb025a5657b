"""Rewrites numbers in digits: "twenty first" as 21th, and "two and a half million" as 2500000."""

import re
from collections.abc import Callable
from decimal import Decimal

NUMERAL = r"-?(?:\d+(?:[.,']\d+)*|\.\d+)"

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
    thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth"""
_VALUES = [*range(20), *range(20, 100, 10)]
_CARDINAL = dict(zip(_CARDINALS.split(), _VALUES, strict=True))
_ORDINAL = dict(zip(_ORDINALS.split(), _VALUES, strict=True))
_SCALES = {
    "dozen": 12, "hundred": 100, "thousand": 10**3, "万": 10**4, "lakh": 10**5,
    "million": 10**6, "crore": 10**7, "亿": 10**8, "billion": 10**9, "trillion": 10**12,
}  # fmt: skip
_SCALE = f"(?:{'|'.join(_SCALES)})"
NUMBER_WORDS = (*_CARDINAL, *_SCALES)

# Digits in groups of three, or of two as in India, and then decimals after another mark.
_GROUPED = re.compile(
    r"(?P<whole>-?[1-9]\d{0,2}(?=(?P<mark>[.,']))(?:(?:(?P=mark)\d{3})+|(?:,\d\d)+,\d{3}))"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d+))?"
)
_POINT = r"(?:(\d+) |^)point ((?:\d+|oh)(?: \d| oh)*)"
_FRACTION = (
    r"(?:(?P<whole>\d+) and |(?P<mixed>\d+) (?=\d/))?"
    r"(?:(?:a |(?P<count>[13]) )?(?P<part>half|quarter)|(?P<over>[1-7])/(?P<under>[248]))"
    r"(?: of)?(?: a)?"
)


def in_digits(words: str, *, ordinals: bool = True) -> str:
    """Rewrites whole numbers. Without `ordinals`, "second" stays the unit of time."""
    return _scaled(_below_hundred(words, ordinals))


def amounts_in_digits(words: str, *, ordinals: bool = False) -> str:
    """Rewrites fractions, decimals and signs too, which would misread a date or a clock time."""
    words = _below_hundred(words, ordinals)
    words = _rewrite(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?", lambda m: m[0].replace(" ", ""), words)
    words = _rewrite(_POINT, _decimal_point, words)
    words = _rewrite(r"(?:a )?(?:couple|pair)(?: of)?", lambda _: "2", words)
    words = _rewrite(_FRACTION, _fraction, words)
    words = _scaled(_rewrite(rf"({NUMERAL}) k", lambda m: f"{m[1]} thousand", words))
    words = _rewrite(_POINT, _decimal_point, words)  # "A hundred point five" has its 100 only now.
    return _rewrite(r"minus (\d\S*)", lambda m: f"-{m[1]}", words)


def decimal(numeral: str) -> Decimal | None:
    """Reads digits with any country's separators, so that 1,250.5 and 1.250,5 are the same.

    One separator before three digits is read as in English: 1,250 and 3.142. But 1.250 is None,
    since English has no use for its last zero, and German means 1250.
    """
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d\d0", numeral):
        return None
    if re.fullmatch(r"-?(?:\d+(?:\.\d+)?|\.\d+)", numeral):
        return Decimal(numeral)
    if match := _GROUPED.fullmatch(numeral):
        return Decimal(f"{match['whole'].replace(match['mark'], '')}.{match['decimals'] or ''}")
    return Decimal(numeral.replace(",", ".")) if re.fullmatch(r"-?\d+,\d+", numeral) else None


def as_number(amount: Decimal) -> int | float:
    return int(amount) if amount == int(amount) else float(amount)


def _rewrite(pattern: str, rule: Callable[[re.Match[str]], str], words: str) -> str:
    """Applies a rule wherever the pattern matches whole words."""
    return re.sub(rf"(?<!\S)(?:{pattern})(?!\S)", rule, words)


def _numeral(amount: Decimal) -> str:
    digits = f"{amount:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _below_hundred(words: str, ordinals: bool) -> str:
    written: list[str] = []
    tens = 0  # of the word before, which a unit may complete
    for word in words.split():
        ordinal = word in _ORDINAL and (ordinals or word != "second")
        value = _ORDINAL[word] if ordinal else _CARDINAL.get(word)
        if value is None:
            written.append(word)
        else:
            if tens and 0 < value < 10:
                written.pop()
                value += tens
            written.append(f"{value}th" if ordinal else str(value))
        tens = _CARDINAL[word] if _CARDINAL.get(word, 0) >= 20 else 0
    return _rewrite(r"(\d+) (?:st|nd|rd|th)", lambda m: f"{m[1]}th", " ".join(written))


def _decimal_point(match: re.Match[str]) -> str:
    return _numeral(Decimal(f"{match[1] or 0}.{match[2].replace('oh', '0').replace(' ', '')}"))


def _fraction(match: re.Match[str]) -> str:
    over = int(match["count"] or match["over"] or 1)
    under = int(match["under"] or (2 if match["part"] == "half" else 4))
    whole = int(match["whole"] or match["mixed"] or 0)
    return _numeral(whole + Decimal(over) / under) if over < under else match[0]


def _scaled(words: str) -> str:
    run = rf"(?:a |{NUMERAL} )?{_SCALE}(?:(?: and)?(?: \d+)? {_SCALE})*(?:(?: and)? \d[\d.]*)?"
    return _rewrite(run, _sum_of_scales, words)


def _sum_of_scales(match: re.Match[str]) -> str:
    """Adds up a run such as "2 hundred and 5 thousand 30", or leaves it if it is out of order."""
    terms: list[Decimal] = []
    scales: list[int] = []  # of each term, falling
    for word in match[0].split():
        if word in _SCALES:
            count = Decimal(0 if terms else 1)
            while terms and scales[-1] < _SCALES[word]:
                count += terms.pop()
                scales.pop()
            term, scale = count * _SCALES[word], _SCALES[word]
        elif word in ("a", "and"):
            continue
        else:
            # In "a million and a half", the half is of the million.
            term, scale = decimal(word) or Decimal(0), 1
            if scales and term < 1:
                term *= scales[-1]
        if not term or (scales and abs(term) >= scales[-1]):
            return match[0]
        terms.append(abs(term))
        scales.append(scale)
    return "-" * match[0].startswith("-") + _numeral(sum(terms, Decimal(0)))
