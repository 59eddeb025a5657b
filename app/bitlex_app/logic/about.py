"""The licences of the app, and of the files that it has open."""

from typing import Any

import bitlex
import bitlex_assets
from bitlex_app.logic.models import facts
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import LANGUAGE_NAMES, TAUGHT, pack_path


def licences(session: Session) -> list[str]:
    settings = facts(session).settings  # which leave out any file that is damaged
    credits = [
        f"bitlex {bitlex.__version__}: Apache-2.0.",
        _credit(settings.table, bitlex.info(session.table_path())),
    ]
    if settings.model != TAUGHT:
        model = bitlex.info(session.model_path(settings.model))
        credits.append(_credit(settings.model, model, "data_"))
    if bitlex_assets.DICTIONARY.exists():
        credits.append(_credit("Dictionary", bitlex.info(bitlex_assets.DICTIONARY)))
    credits += [_credit(LANGUAGE_NAMES[c], bitlex.info(pack_path(c))) for c in settings.languages]
    return credits + _notices()


def _credit(name: str, about: dict[str, Any], prefix: str = "") -> str:
    licence, credit = about.get(f"{prefix}licence"), about.get(f"{prefix}credit")
    return f"{name}: {licence or 'no licence stated'}. {credit or ''}".strip()


def _notices() -> list[str]:
    """Returns the paragraphs of the libraries' notice and of the data's licence texts."""
    folder = bitlex_assets.FOLDER
    paths = [*folder.glob("NOTICE-*.txt"), *sorted(folder.glob("LICENSE-*.txt"))]
    paragraphs = (part for path in paths for part in path.read_text("utf-8").split("\n\n"))
    return [" ".join(paragraph.split()) for paragraph in paragraphs]
