"""python-for-android's recipe for bitlex: the device package, its assets and its C kernel.

The kernel needs neither Python.h nor libc, so one compiler call builds it. A wheel build would
bring the desktop packages too, and would carry on without the kernel if it failed to compile.
"""

import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from pythonforandroid.recipe import Recipe

HERE = Path(__file__).resolve().parent
FLAGS = ("-O3", "-fPIC", "-shared", "-Wl,-z,max-page-size=16384", "-Wl,--no-undefined")
ARCH_FLAGS = {"armeabi-v7a": ("-mfpu=neon",)}  # after the toolchain's own -mfpu=vfp, so it wins


def packages() -> list[Path]:
    """The copies that `bitlex app --new` made, or else those in bitlex's own repository."""
    if (HERE / "src").is_dir():
        return [HERE / "src" / "bitlex", HERE / "src" / "bitlex_assets"]
    return [HERE.parents[4] / "device" / "bitlex", HERE.parents[4] / "assets" / "bitlex_assets"]


class BitlexRecipe(Recipe):
    depends = ["python3", "numpy"]  # noqa: RUF012

    def prepare_build_dir(self, arch: str) -> None:
        Path(self.get_build_dir(arch)).mkdir(parents=True, exist_ok=True)

    def build_arch(self, arch: Any) -> None:
        site = Path(self.ctx.get_python_install_dir(arch.arch))
        leave_out = shutil.ignore_patterns("__pycache__", "_native*", "*.[ch]")
        for package in packages():
            shutil.rmtree(site / package.name, ignore_errors=True)
            shutil.copytree(package, site / package.name, ignore=leave_out)

        env = self.get_recipe_env(arch)
        sources = sorted((packages()[0] / "kernel").glob("*.c"))
        flags = [*FLAGS, *ARCH_FLAGS.get(arch.arch, ())]
        library = site / "bitlex" / "kernel" / "_native.so"
        subprocess.run(
            [*shlex.split(env["CC"]), *flags, *sources, "-o", library], env=env, check=True
        )


recipe = BitlexRecipe()
