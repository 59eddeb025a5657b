"""The one reading of a text: normalisation, tokens, vocabulary, phrases, guesses and languages."""
