"""The recipe of the bundled dictionary, and of the list of offensive words."""
