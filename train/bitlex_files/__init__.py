"""This private package reads users' files, and writes word vectors for other tools."""
