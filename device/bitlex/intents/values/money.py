"""Reads an amount of money: "$1,250.50", "1.250,50 €", "five pounds fifty", "2k"."""

import re
from decimal import Decimal
from typing import NamedTuple

from bitlex.intents.values.numerals import NUMERAL, amounts_in_digits, as_number, decimal
from bitlex.intents.values.words import tokenise


class Money(NamedTuple):
    """An amount, with its ISO 4217 currency code, or None where the text names no one currency."""

    amount: int | float
    currency: str | None


# A sign or a name that several countries share has its usual meaning in English, if it has one.
_NAMES = {
    "USD": "$, US$, dollar, buck, US dollar, U.S. dollar, American dollar, dólar, dólares, доллар, "
    "доллара, долларов, 美元, ドル, دولار, डॉलर",
    "EUR": "€, euro, евро, 欧元, ユーロ, يورو, यूरो",
    "GBP": "£, pound, quid, sterling, pounds sterling, British pound, Pfund, libra, 英镑",
    "JPY": "¥, yen, Japanese yen, 円, 日元",
    "CNY": "CN¥, yuan, RMB, renminbi, 元, 块, 块钱, 人民币",
    "INR": "₹, Rs, rupee, Indian rupee, रुपये, रुपए",
    "RUB": "₽, ruble, rouble, руб, рубль, рубля, рублей",
    "CAD": "C$, CA$, Canadian dollar", "AUD": "A$, AU$, Australian dollar",
    "NZD": "NZ$, New Zealand dollar", "HKD": "HK$, Hong Kong dollar",
    "SGD": "S$, Singapore dollar", "MXN": "MX$, Mexican peso", "BRL": "R$, reais",
    "CHF": "Swiss franc, Franken", "KRW": "₩, won, 원", "TRY": "₺, Turkish lira",
    "PLN": "zł, zloty", "ZAR": "rand", "UAH": "₴", "ILS": "₪, shekel", "NGN": "₦, naira",
    "PHP": "₱", "THB": "฿, baht", "VND": "₫",
    None: "peso, franc, kr, krona, kronor, krone, kroner, dirham, dinar, riyal, lira, ريال, درهم",
}  # fmt: skip
_OTHER_CODES = "AED ARS BDT CLP COP CZK DKK EGP HUF IDR KES MAD MYR NOK PKR QAR RON SAR SEK TWD"
_CURRENCIES = {
    **{" ".join(tokenise(name)): code for code in _NAMES for name in _NAMES[code].split(",")},
    **{code.lower(): code for code in [*_NAMES, *_OTHER_CODES.split()] if code},
}
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_CENTS = "cents?|c|¢|centavos?|céntimos?|centimes?|pence|penny|p"
_MONEY = (
    r"(?:(?:for|of|to|by|at|from|with|worth|de|a(?= \d)) )*(?P<minus>minus )?"
    rf"(?:(?P<before>{_CURRENCY}) )??(?:(?P<amount>{NUMERAL}|a) )"
    rf"(?:de )?(?:(?P<after>{_CURRENCY})s? )?(?:(?P<code>[a-z]{{3}}) )??"
    rf"(?:(?:and )?(?P<cents>\d\d?|0\.5) )?(?:(?P<unit>{_CENTS}) )?(?:worth )?"
)


def read_money(words: str) -> Money | None:
    words = re.sub(r"(?<=\d) m\b", " million", words)
    match = re.fullmatch(_MONEY, amounts_in_digits(words) + " ")
    if not match:
        return None
    names = [name for name in match.group("before", "after", "code") if name]
    # "$20 CAD" is Canadian: a shared sign gives way to a name.
    codes = {_CURRENCIES.get(name, "") for name in [n for n in names if n not in "$¥"] or names}
    if len(codes) > 1 or "" in codes:
        return None
    currency = next(iter(codes), "GBP" if match["unit"] in ("p", "pence") else None)
    amount = _amount(match, currency)
    if amount is None:
        return None
    return Money(as_number(-amount if match["minus"] else amount), currency)


def _amount(match: re.Match[str], currency: str | None) -> Decimal | None:
    numeral, cents = match["amount"], match["cents"]
    if numeral == "a":
        numeral = "1" if match["after"] or match["unit"] else ""
    elif re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", numeral):
        # No price has three decimals, so 1.250 € is 1250. With $ or £ it may be a rate or a typo.
        numeral = "" if currency in (None, "USD", "GBP") else numeral.replace(".", "")
    amount = decimal(numeral)
    if amount is None or cents is None:
        return amount / 100 if amount and match["unit"] else amount
    # "Twelve fifty" may be 12.50 or 1250, so cents need the currency between the two numbers.
    if not match["after"] or amount != int(amount) or (len(cents) == 1 and not match["unit"]):
        return None
    return amount + (Decimal(cents) / (1 if "." in cents else 100)).copy_sign(amount)
