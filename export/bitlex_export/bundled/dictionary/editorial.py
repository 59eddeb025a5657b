"""The editorial choices for the commonest words, which a language model wrote as three tables.

`senses.tsv` has the senses of function words, and the everyday ones that the sources lack.
`leads.tsv` names the sources' senses that come first, and `lemmas.tsv` a form's first readings.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, MutableMapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from bitlex.dictionary.meanings import BETWEEN_ITEMS, Lemma, key
from bitlex.errors import BitlexError, quoted
from bitlex_export.bundled.dictionary.drafts import Draft
from bitlex_files.opening import read_lines

_FOLDER = Path(__file__).parents[1]


class Lead(NamedTuple):
    word: str
    start: str  # of a source's definition
    plainer: str = ""  # a definition to show in its place, for the whole synset


def rows(name: str) -> Iterator[list[str]]:
    """Yields a table's rows after its header. A row may leave out its last columns."""
    header, *lines = (line.split("\t") for line in read_lines(_FOLDER / name))
    return (line + [""] * (len(header) - len(line)) for line in lines)


def senses() -> Iterator[Draft]:
    for word, part, definition, example, labels, opposites in rows("senses.tsv"):
        draft = Draft(word, part, definition, _items(labels), (word,), place=0, support=1)
        draft.examples, draft.opposites = [example], tuple(_items(opposites))
        yield draft


def leads() -> list[Lead]:
    return [Lead(*row) for row in rows("leads.tsv")]


def lemmas() -> dict[str, list[Lemma]]:
    """Returns readings by key. A word with a written sense is itself first, unless it is listed."""
    listed = defaultdict(list)
    for form, lemma, part in rows("lemmas.tsv"):
        listed[key(form)].append(Lemma(key(lemma), part))
    return {sense.key: [Lemma(sense.key)] for sense in senses()} | listed


def put_first(entries: MutableMapping[str, list[Draft]], leads: Iterable[Lead]) -> None:
    """Moves each lead's sense to the front of its entry. A word's leads keep their order."""
    plainer = {}
    for word, start, text in reversed([*leads]):
        entry = entries.get(key(word), [])
        found = [each for each in entry if each.definition.lower().startswith(start.lower())]
        if len(found) != 1:
            raise BitlexError(
                f"leads.tsv: expected one sense of {quoted(word)} to start with {quoted(start)}, "
                f"found {len(found)}"
            )
        entry.sort(key=lambda each: each not in found)
        if text:
            plainer[found[0].synset] = text
    for sense in chain(*entries.values()):
        sense.definition = plainer.get(sense.synset, sense.definition)


def _items(text: str) -> list[str]:
    return text.split(BETWEEN_ITEMS) if text else []
