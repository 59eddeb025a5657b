"""A word's senses, and the word for a description. docs/methods.md explains the method."""

from bitlex.dictionary.dictionary import Dictionary, Sense

__all__ = ["Dictionary", "Sense"]
