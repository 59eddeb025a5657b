"""Search by meaning among an app's own texts. docs/methods.md explains the method."""

from bitlex.index.hit import Hit
from bitlex.index.text_index import TextIndex

__all__ = ["Hit", "TextIndex"]
