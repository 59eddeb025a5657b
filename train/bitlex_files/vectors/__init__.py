"""Reads and writes word vectors in other tools' formats."""
