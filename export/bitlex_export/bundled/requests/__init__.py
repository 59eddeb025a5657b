"""The recipe of the request model: its texts, its words and its file."""
