"""The user's settings."""

from dataclasses import asdict, dataclass
from pathlib import Path

import bitlex_assets
from bitlex_app.logic.folder import read_json

ENGLISH, STARTER, TAUGHT = "English", "Starter", "My labels"
THEMES = ("System", "Light", "Dark")
TEXT_SIZES = {"Small": 0.9, "Normal": 1.0, "Large": 1.15, "Largest": 1.35}  # times the system's
LANGUAGE_NAMES = {
    "es": "Spanish",
    "fr": "French",
    "de": "German",
    "pt": "Portuguese",
    "ru": "Russian",
    "zh": "Chinese",
    "ja": "Japanese",
    "hi": "Hindi",
    "ar": "Arabic",
}


@dataclass(frozen=True)
class Settings:
    theme: str = THEMES[0]
    table: str = ENGLISH
    model: str = STARTER
    backend: str = "numpy"
    text_size: str = "Normal"
    languages: tuple[str, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Settings":
        """Reads the settings, and ignores keys that a newer version of the app has added."""
        saved = read_json(path)
        names = [name for name, default in asdict(cls()).items() if isinstance(default, str)]
        chosen = saved.get("languages")
        return cls(
            **{name: saved[name] for name in names if isinstance(saved.get(name), str)},
            languages=tuple(c for c in languages() if isinstance(chosen, list) and c in chosen),
        )


def pack_path(code: str) -> Path:
    return bitlex_assets.FOLDER / f"{bitlex_assets.LANGUAGES[code]}.blx"


def languages() -> list[str]:
    """Returns the codes of the languages that this build has."""
    return [code for code in LANGUAGE_NAMES if pack_path(code).exists()]
