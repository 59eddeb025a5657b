"""Reads numbers, money, durations, dates and times as people say and type them.

`words` and `numerals` rewrite a text in one spelling, and each kind's grammar must then match all
of it. So a word that could change the value gives None. Only the standard library is used.
"""

from bitlex.intents.values.inference import kind_of
from bitlex.intents.values.kinds import KINDS, Value, as_json, parse_value
from bitlex.intents.values.money import Money

__all__ = ["KINDS", "Money", "Value", "as_json", "kind_of", "parse_value"]
