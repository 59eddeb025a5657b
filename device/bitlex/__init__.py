"""Word meaning, search and text classification, offline, on 256-bit word codes."""

from bitlex.errors import BitlexError, BitlexWarning, UnknownWordError

__version__ = "0.1.0"

__all__ = ["BitlexError", "BitlexWarning", "UnknownWordError"]
