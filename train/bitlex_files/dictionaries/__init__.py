"""Reads dictionaries, glossaries and dict2vec's pair files."""
