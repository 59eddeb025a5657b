"""Reads notes: lines, rows of a table, documents, and what note apps export."""

from bitlex_files.notes.reader import read_documents, read_notes

__all__ = ["read_documents", "read_notes"]
