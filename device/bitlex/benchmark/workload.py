"""The texts that the benchmark times: as given, with a typo, and made into notes."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from os import PathLike
from random import Random

import bitlex_assets
from bitlex.arguments import as_path, as_text
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex.table import Table

MOST_TEXTS = 10_000
NOTES = 1_000  # a few years of one person's notes
LABELS, EXAMPLES_PER_LABEL = 10, 10  # about as many as someone teaches by hand

_NOTE_PART = 200  # characters, so that a file of long lines still makes notes of a usual size
_QUERY_WORDS = 3
_SHORTEST_MISTYPED = 4  # letters. One that is dropped still leaves enough for a guess
_TRIES_PER_TYPO = 4  # an edit may give a real word, or a typo that has been made before


def read_texts(texts: StrPath | Iterable[str] | None, encoding: str | None) -> list[str]:
    """Returns the first texts or lines of a file that are not blank, or the bundled demo texts."""
    name = "texts"
    if isinstance(texts, str | PathLike):
        name, texts = str(texts), _lines(texts, encoding)
    elif encoding is not None:
        raise BitlexError("an encoding was given, but no file of texts to read with it")
    elif texts is None:
        rows = bitlex_assets.DEMO_TEXTS.read_text("utf-8").splitlines()[1:]
        texts = (row.partition("\t")[2] for row in rows)
    if not (found := list(islice(filter(str.strip, map(as_text, texts)), MOST_TEXTS))):
        raise BitlexError(f"{name}: expected a text on each line, found none")
    return found


def with_typos(table: Table, texts: Iterable[str], count: int) -> list[str]:
    """Returns up to `count` texts, each with a typo in its longest word.

    No typo is in the table or comes twice, so each needs a guess that no cache has.
    """
    random, mistyped = Random(0), {}
    for text in islice(cycle(texts), _TRIES_PER_TYPO * count):
        word = max(filter(str.isalpha, text.split()), key=len, default="")
        if len(word) < _SHORTEST_MISTYPED:
            continue
        if (typo := _one_edit(word.lower(), random)) != word.lower() and typo not in table:
            mistyped[typo] = text.replace(word, typo, 1)
        if len(mistyped) == count:
            break
    return list(mistyped.values())


def notes(texts: list[str]) -> list[str]:
    """Joins the texts in pairs, so that a few texts make many different notes."""
    random = Random(0)
    pairs = (random.choices(texts, k=2) for _ in range(NOTES))
    return [" ".join(text.strip()[:_NOTE_PART] for text in pair) for pair in pairs]


def queries(texts: list[str]) -> list[str]:
    """Returns the last words of each text, since people search with few."""
    return [" ".join(text[-_NOTE_PART:].split()[-_QUERY_WORDS:]) for text in texts]


def examples(notes: list[str]) -> dict[str, list[str]]:
    """Puts notes under arbitrary labels. Teaching takes as long as it would with true ones."""
    return {
        f"label {number}": notes[number::LABELS][:EXAMPLES_PER_LABEL] for number in range(LABELS)
    }


def _one_edit(word: str, random: Random) -> str:
    """Deletes, inserts, substitutes or transposes a letter. A new one is of the word's script."""
    at, letter = random.randrange(len(word) - 1), random.choice(word)
    first, second = word[at], word[at + 1]
    edits = (second, first + letter + second, letter + second, second + first)
    return word[:at] + random.choice(edits) + word[at + 2 :]


def _lines(path: StrPath, encoding: str | None) -> Iterator[str]:
    try:
        with as_path(path).open(encoding=encoding or "utf-8") as file:
            yield from (line.removeprefix("\ufeff").removesuffix("\n") for line in file)
    except OSError as error:
        raise BitlexError(f"{path}: cannot read: {error.strerror}") from error
    except (UnicodeError, LookupError) as error:
        raise BitlexError(
            f"{path}: expected plain text in {encoding or 'UTF-8'} ({error}); "
            "name the file's encoding with encoding="
        ) from error
