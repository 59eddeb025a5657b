"""Gathers the irregular forms that `bitlex.text.usage` knows."""

from collections.abc import Container, Iterable, Sequence

from bitlex.text.normalise import fold
from bitlex.text.usage import stems
from bitlex_files.dictionaries.reader import Entry


def irregular_forms(
    entries: Iterable[Entry], words: Container[str], endings: Sequence[Sequence[str]]
) -> list[str]:
    """Returns the lines of forms.tsv, for a table's `words`."""
    pairs = {(fold(entry.word), fold(entry.lemma)) for entry in entries if entry.lemma}
    return sorted(
        f"{word}\t{lemma}"
        for word, lemma in pairs
        if word in words and lemma in words and lemma not in stems(word, endings)
    )
