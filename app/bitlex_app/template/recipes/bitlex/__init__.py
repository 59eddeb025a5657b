"""python-for-android's recipe for bitlex: the device package, its assets and its C kernel.

The kernel needs neither Python.h nor libc, so one compiler call builds it. A wheel build would
bring the desktop packages and their dependencies too, and would carry on without the kernel if it
failed to compile.
"""

import os
import shlex
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from typing import Any

from pythonforandroid.recipe import Recipe
from pythonforandroid.util import BuildInterruptingException

HERE = Path(__file__).resolve().parent
FLAGS = ("-O3", "-fPIC", "-shared", "-Wl,-z,max-page-size=16384", "-Wl,--no-undefined")
ARCH_FLAGS = {"armeabi-v7a": ("-mfpu=neon",)}  # after the toolchain's own -mfpu=vfp, so it wins
DEFAULT_ASSETS = "english-2,starter"  # for a spec without `bitlex.assets`
# The assets that each depends on: its table, and that table's base.
NEEDS = {"english-2": ["english-1"], "dictionary": ["english-2", "english-1"]}
# The credit, the benchmark's texts, the lists of offensive words, and the request model.
ALWAYS_SHIPPED = (
    "__init__.py",
    "MODEL_CARD.md",
    "demo.tsv",
    "forms.tsv",
    "offensive.txt",
    "offensive-languages.tsv",
    "requests-1.blx",
)
# A .tsv has a pack's word alignments. No .onnx: python-for-android cannot build its runtime.
ASSET_SUFFIXES = (".blx", ".tflite", ".tsv")

# python-for-android loads a recipe before it first runs pip, and hands its environment on.
os.environ["PIP_CONSTRAINT"] = " ".join(
    [*os.environ.get("PIP_CONSTRAINT", "").split(), (HERE / "constraints.txt").as_uri()]
)


def packages() -> tuple[Path, Path]:
    """Returns the copies that `bitlex app --new` made, or else those in bitlex's repository."""
    if (HERE / "src").is_dir():
        return HERE / "src" / "bitlex", HERE / "src" / "bitlex_assets"
    return HERE.parents[4] / "device" / "bitlex", HERE.parents[4] / "assets" / "bitlex_assets"


def readers() -> list[Path]:
    """Returns the readers of notes, which only the full app in bitlex's repository imports."""
    return [] if (HERE / "src").is_dir() else [HERE.parents[4] / "train" / "bitlex_files"]


def chosen_assets(storage: Path) -> list[str]:
    """Returns the names in `bitlex.assets`.

    buildozer tells a recipe nothing of its spec. That is the one which names this recipe's folder,
    above the build's `storage` folder or above the recipe.
    """
    for folder in (*storage.parents, *reversed(HERE.parents)):
        spec = ConfigParser(allow_no_value=True)
        spec.read(folder / "buildozer.spec", "utf-8")
        recipes = spec.get("app", "p4a.local_recipes", fallback="")
        if recipes and (folder / Path(recipes).expanduser()).resolve() == HERE.parent:
            names = spec.get("app", "bitlex.assets", fallback=DEFAULT_ASSETS) or ""
            return names.replace(",", " ").split()
    return DEFAULT_ASSETS.split(",")


def asset_files(folder: Path, names: list[str]) -> list[Path]:
    known = sorted(path.stem for path in folder.glob("*.blx"))
    if unknown := [name for name in names if name not in known]:
        raise BuildInterruptingException(
            f"bitlex.assets in buildozer.spec: expected some of {', '.join(known)}, "
            f"found {', '.join(unknown)}"
        )
    names = [*names, *(needed for name in names for needed in NEEDS.get(name, ()))]
    wanted = {*ALWAYS_SHIPPED, *(name + suffix for name in names for suffix in ASSET_SUFFIXES)}
    return [path for path in folder.iterdir() if path.name in wanted]


class BitlexRecipe(Recipe):
    depends = ["python3", "numpy"]  # noqa: RUF012

    def prepare_build_dir(self, arch: str) -> None:
        Path(self.get_build_dir(arch)).mkdir(parents=True, exist_ok=True)
        self.assets()  # a misspelt name fails now, and not after Python and numpy are built

    def assets(self) -> list[Path]:
        return asset_files(packages()[1], chosen_assets(Path(self.ctx.storage_dir)))

    def build_arch(self, arch: Any) -> None:
        site = Path(self.ctx.get_python_install_dir(arch.arch))
        code, assets = packages()
        for package in (code, assets, *readers()):
            shutil.rmtree(site / package.name, ignore_errors=True)
        leave_out = shutil.ignore_patterns("__pycache__", "_native*", "*.[ch]")
        for package in (code, *readers()):
            shutil.copytree(package, site / package.name, ignore=leave_out)
        (site / assets.name).mkdir()
        for path in (*self.assets(), *assets.glob("*.txt")):  # the latter are licence notices
            shutil.copy(path, site / assets.name)
        # Kivy's recipe asks for chardet, and the pip stage would take the build machine's wheel.
        pure = ("--only-binary=:all:", "--platform=any", "--no-deps", "--no-compile", "--upgrade")
        pip = (sys.executable, "-m", "pip", "install", "--quiet")
        subprocess.run([*pip, *pure, "--target", site, "chardet"], check=True)

        env = self.get_recipe_env(arch)
        sources = sorted((code / "kernel").glob("*.c"))
        flags = [*FLAGS, *ARCH_FLAGS.get(arch.arch, ())]
        library = site / "bitlex" / "kernel" / "_native.so"
        subprocess.run(
            [*shlex.split(env["CC"]), *flags, *sources, "-o", library], env=env, check=True
        )


recipe = BitlexRecipe()
