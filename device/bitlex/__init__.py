"""Word meaning, search and text classification, offline, on 256-bit word codes."""

from bitlex.describe import info
from bitlex.errors import BitlexError, BitlexWarning, UnknownWordError
from bitlex.hamming import HammingIndex
from bitlex.table import Table, Token, load

__version__ = "0.1.0"

__all__ = [
    "BitlexError",
    "BitlexWarning",
    "HammingIndex",
    "Table",
    "Token",
    "UnknownWordError",
    "info",
    "load",
]
