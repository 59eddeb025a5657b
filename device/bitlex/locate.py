"""Finds bundled assets, and the files that a classifier, an index or a table was made from."""

from contextlib import suppress
from pathlib import Path

import bitlex_assets
from bitlex import blx
from bitlex.arguments import as_path, as_text
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted

ENGLISH = "en"


def bundled(path: Path) -> Path:
    """Returns the path of a file of `bitlex_assets`, or raises if this build has left it out."""
    if not path.exists():
        raise BitlexError(
            f'the bundled asset "{path.stem}" was left out of this build; add it to bitlex.assets '
            "in buildozer.spec, then run: buildozer android clean debug"
        )
    return path


def bundled_table(fingerprint: str) -> Path | None:
    """Returns the bundled table or pack with this fingerprint, or raises if it was left out."""
    name = (bitlex_assets.TABLE_NAMES | bitlex_assets.PACK_NAMES).get(fingerprint)
    return bundled(_asset(name)) if name else None


def table_path(table: StrPath | None) -> Path:
    """Returns the file for a path or a bundled table's name.

    The default never changes, so that `encode` does not. An app may ship only its base, though.
    """
    if table is None:
        present = filter(Path.exists, (bitlex_assets.TABLE, _asset("english-1")))
        return next(present, None) or bundled(bitlex_assets.TABLE)
    path, names = as_path(table), bitlex_assets.TABLE_NAMES.values()
    return bundled(_asset(str(path))) if str(path) in names and not path.is_file() else path


def classifier_path(classifier: StrPath | None) -> Path:
    """Returns the file for a path or the bundled assistant's name, and by default the starter."""
    if classifier is None:
        return bundled(bitlex_assets.CLASSIFIER)
    path, assistant = as_path(classifier), bitlex_assets.ASSISTANT
    return bundled(assistant) if str(path) == assistant.stem and not path.is_file() else path


def language_path(language: str) -> Path | None:
    """Returns the bundled pack for a code or locale, such as "pt_BR". English needs none."""
    code = language_code(language)
    if code != ENGLISH and code not in bitlex_assets.LANGUAGES:
        raise BitlexError(
            f"expected one of the languages {', '.join(bitlex_assets.LANGUAGES)}, found "
            f"{quoted(language)}; for another, make a pack with bitlex language, and load that"
        )
    return None if code == ENGLISH else bundled(_asset(bitlex_assets.LANGUAGES[code]))


def language_code(language: str) -> str:
    return as_text(language).strip().lower().replace("_", "-").partition("-")[0]


def find_file(near: Path | None, fingerprint: str, mmap: bool = False) -> blx.File | None:
    """Returns the table or pack with this fingerprint: bundled, or in a file beside `near`."""
    name = (bitlex_assets.TABLE_NAMES | bitlex_assets.PACK_NAMES).get(fingerprint)
    if name and (path := _asset(name)).exists():
        return blx.File.open(path)
    for path in sorted(near.parent.glob("*.[bB][lL][xX]")) if near else ():
        if blx.peek(path, "table").get("fingerprint") == fingerprint:
            with suppress(BitlexError):  # a sound copy may follow a damaged one
                return blx.File.open(path, mmap=mmap)
    return None


def _asset(name: str) -> Path:
    return bitlex_assets.FOLDER / f"{name}.blx"
