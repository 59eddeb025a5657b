"""Codes for another language's words, in an English table's space."""
