"""A word's senses, and the word for a description. docs/methods.md explains the method."""

from bitlex.dictionary.dictionary import Dictionary, Sense
from bitlex.dictionary.meanings import describe

__all__ = ["Dictionary", "Sense", "describe"]
