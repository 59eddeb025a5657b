"""The project that `bitlex app --new` writes: a short app, its spec and the Android recipe."""

import re
import shutil
from pathlib import Path

import bitlex
import bitlex_assets

_HERE = Path(__file__).parent
_BUILT = shutil.ignore_patterns("__pycache__", "_native*")


def write_project(folder: Path) -> None:
    """The recipe gets a copy of this very bitlex, so the phone runs what the desktop ran."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise bitlex.BitlexError(f"{folder}: expected a new or empty folder")
    shutil.copytree(_HERE / "recipes", folder / "recipes", ignore=_BUILT)
    for package in (Path(bitlex.__file__).parent, bitlex_assets.FOLDER):
        shutil.copytree(package, folder / "recipes/bitlex/src" / package.name, ignore=_BUILT)
    for path in (_HERE / "main.py", _HERE / "splash.png", _HERE.parent / "ui" / "icon.png"):
        shutil.copyfile(path, folder / path.name)
    # It becomes part of a Java package's name, where the prefix also keeps it from being a keyword.
    name = "app_" + re.sub(r"[^a-z0-9]", "", folder.resolve().name.lower())
    spec = (_HERE / "buildozer.spec").read_text("utf-8").replace("app_name", name.rstrip("_"))
    (folder / "buildozer.spec").write_text(spec, "utf-8")
