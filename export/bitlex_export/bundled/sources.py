"""The shippable data that the recipes read, and what they share."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import bitlex_assets
from bitlex.errors import BitlexError
from bitlex.text.normalise import fold
from bitlex_export.pipeline.sources import data_folder
from bitlex_files.opening import read_lines
from bitlex_train.progress import Progress

LICENCE = "CC BY-SA 4.0"
GLOSSARY = bitlex_assets.FOLDER / "glossary.tsv"


class Sources(NamedTuple):
    data: Path
    wordnet: Path

    @classmethod
    def find(cls, wordnet: Path) -> "Sources":
        if not (data := data_folder()):
            raise BitlexError("set BITLEX_DATA to the folder with the corpus and dictionaries")
        return cls(data, wordnet)

    @property
    def corpus(self) -> Path:
        return self.data / "corpus"

    @property
    def dictionaries(self) -> list[Path]:
        """These are the Open English Wordnet, Wiktionary, and Princeton's WordNet."""
        return [*sorted((self.data / "dictionaries").iterdir()), self.wordnet]

    def examples(self) -> Iterator[str]:
        """Yields WordNet's example sentences, which are closer to speech than Wikipedia is."""
        for path in sorted(self.wordnet.glob("data.*")):
            for line in read_lines(path):
                yield from re.findall(r'"([^"]+)"', line.partition("|")[2])


def symbols(cldr: Path) -> dict[str, list[str]]:
    """Map each emoji or other symbol, folded, to its English name and then its keywords."""
    found: dict[str, list[str]] = {}
    for folder in ("annotations", "annotationsDerived"):
        notes = ElementTree.parse(cldr / "common" / folder / "en.xml").iter("annotation")
        for note in sorted(notes, key=lambda note: note.get("type") != "tts"):
            found.setdefault(fold(note.attrib["cp"]), []).extend((note.text or "").split(" | "))
    return found


def text_file(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def announcer() -> Progress:
    """Returns a `Progress` that prints each fifth of each stage."""
    started: set[str] = set()

    def announce(stage: str, done: float) -> None:
        if (step := f"{stage} {int(done * 5) * 20}%") not in started:
            started.add(step)
            print(step, flush=True)

    return announce
