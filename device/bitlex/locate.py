"""Finds the table that a classifier or a text index was made from."""

from contextlib import suppress

import bitlex_assets
from bitlex import blx
from bitlex.errors import BitlexError
from bitlex.lexicon import Lexicon


def find_table(file: blx.File, fingerprint: str) -> Lexicon | None:
    """The table with this fingerprint: in the file, in a file beside it, or bundled."""
    if "table" in file.entries:
        return Lexicon(file)
    beside = sorted(file.path.parent.glob("*.[bB][lL][xX]")) if file.path else []
    for path in (*beside, *bitlex_assets.FOLDER.glob("*.blx")):
        with suppress(BitlexError):  # any other file, sound or not, is none of our business
            lexicon = Lexicon(blx.File.open(path))
            if lexicon.fingerprint == fingerprint:
                return lexicon
    return None
