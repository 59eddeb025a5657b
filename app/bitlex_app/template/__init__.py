"""The project that `bitlex app --new` writes: a short app, a README, a spec and the recipe."""

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import bitlex
import bitlex_assets

_HERE = Path(__file__).parent
_BUILT = shutil.ignore_patterns("__pycache__", "_native*")


def write_project(folder: Path, languages: Sequence[str] = ()) -> None:
    """Writes the project into a new or empty `folder`, or raises BitlexError.

    The recipe gets a copy of this very bitlex, so the phone runs what the desktop ran. It gets
    every asset too, and the spec says which of them to ship: English, and the `languages`.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise bitlex.BitlexError(f"{folder}: expected a new or empty folder")
    codes = bitlex.load(languages=languages).languages[1:]
    shutil.copytree(_HERE / "recipes", folder / "recipes", ignore=_BUILT)
    for package in (Path(bitlex.__file__).parent, bitlex_assets.FOLDER):
        shutil.copytree(package, folder / "recipes/bitlex/src" / package.name, ignore=_BUILT)
    for file in (
        "README.md",
        "layout.kv",
        "manifest_attributes.txt",
        "splash.png",
        "../ui/icon.png",
    ):
        shutil.copyfile(_HERE / file, folder / Path(file).name)
    # It becomes part of a Java package's name, where the prefix also keeps it from being a keyword.
    name = "app_" + re.sub(r"[^a-z0-9]", "", folder.resolve().name.lower())
    spec = (_HERE / "buildozer.spec").read_text("utf-8").replace("app_name", name.rstrip("_"))
    assets = ", ".join([bitlex_assets.TABLE.stem, *(bitlex_assets.LANGUAGES[c] for c in codes)])
    spec = re.sub(r"(?m)^(bitlex.assets = ).*", rf"\g<1>{assets}", spec)
    (folder / "buildozer.spec").write_text(spec, "utf-8")
    main = (_HERE / "main.py").read_text("utf-8").replace("= []  #", f"= {json.dumps(codes)}  #")
    (folder / "main.py").write_text(main, "utf-8")
