"""Takes a project through the steps of an Android build that need no SDK and no download.

Usage: python stage.py PROJECT OUT, with buildozer and python-for-android installed.
It leaves the app in OUT/app, and what the recipe installs, built for this machine, in OUT/site.
"""

import compileall
import logging
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from buildozer import Buildozer
from pythonforandroid.androidndk import AndroidNDK
from pythonforandroid.build import Context
from pythonforandroid.graph import get_recipe_order_and_bootstrap
from pythonforandroid.logger import logger
from pythonforandroid.recipe import Recipe

# It stands in for the NDK's clang, which would bring Android's headers and libc.
CLANG = """#!/bin/sh
PATH={path} exec clang-19 -ffreestanding -nostdlibinc -nostdlib -fuse-ld=lld "$@"
"""


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def stage_app(out):
    tool = Buildozer()  # which checks the spec
    tool.config.read_dict({"buildozer": {"build_dir": str(out / "buildozer"), "log_level": "0"}})
    tool.logger.set_level(0)
    tool.targetname = "android"
    tool._copy_application_sources()
    shutil.move(tool.app_dir, out / "app")
    for picture in ("icon.filename", "presplash.filename"):
        assert Path(tool.config.get("app", picture)).read_bytes().startswith(b"\x89PNG")
    count = sum(path.is_file() for path in (out / "app").rglob("*"))
    print(f"{tool.package_full_name} {tool.get_version()}: staged {count} files")
    return tool.config


def resolve_recipes(spec, out):
    context = Context()
    context.setup_dirs(str(out / "p4a"))
    context.local_recipes = str(Path(spec.get("app", "p4a.local_recipes")).resolve())
    wanted = spec.getlist("app", "requirements")
    order, from_pip, bootstrap = get_recipe_order_and_bootstrap(context, wanted)
    assert order.index("bitlex") > order.index("numpy")
    assert "bitlex" not in from_pip
    assert bootstrap.name == "sdl2"
    print("recipes:", *order)

    context.recipe_build_order, context.bootstrap = order, bootstrap
    context.python_recipe = Recipe.get_recipe("python3", context)
    bootstrap.distribution = SimpleNamespace(name="app")
    context.ndk, context.ndk_api = (
        AndroidNDK(str(out / "ndk")),
        spec.getint("app", "android.ndk_api"),
    )
    context.env = {"PATH": os.environ["PATH"]}
    clang = Path(context.ndk.clang)
    clang.parent.mkdir(parents=True)
    clang.write_text(CLANG.format(path=shlex.quote(os.environ["PATH"])))
    clang.chmod(0o755)
    context.set_archs(spec.getlist("app", "android.archs"))
    return context


def build(recipe, arch):
    """The calls that python-for-android makes of a recipe, after its downloads."""
    recipe.prepare_build_dir(arch.arch)
    recipe.prebuild_arch(arch)
    recipe.apply_patches(arch)
    assert recipe.should_build(arch)
    recipe.build_arch(arch)
    recipe.install_libraries(arch)
    recipe.postbuild_arch(arch)
    return Path(recipe.ctx.get_python_install_dir(arch.arch))


def check_library(site, abi):
    (library,) = site.glob("bitlex/kernel/_native*")
    headers = output("llvm-readelf-19", "-hlW", library).splitlines()
    (machine,) = (line.split()[-1] for line in headers if "Machine:" in line)
    assert machine == {"arm64-v8a": "AArch64", "armeabi-v7a": "ARM"}[abi]
    assert {line.split()[-1] for line in headers if line.split()[:1] == ["LOAD"]} == {"0x4000"}
    assert "hamming_neon" in output("llvm-nm-19", library).split()
    print(f"{abi}: the recipe built the NEON kernel, with 16 KB pages")


def main(project, out):
    logger.setLevel(logging.WARNING)
    out.mkdir(parents=True)
    os.chdir(project)
    context = resolve_recipes(stage_app(out), out)
    recipe = Recipe.get_recipe("bitlex", context)
    assert {arch.arch for arch in context.archs} == {"arm64-v8a", "armeabi-v7a"}
    for arch in context.archs:
        check_library(build(recipe, arch), arch.arch)
    env = {"CC": "cc", "PATH": os.environ["PATH"]}
    shutil.move(build(recipe, SimpleNamespace(arch="host", get_env=lambda **_: env)), out / "site")

    for folder in (out / "app", out / "site"):  # an APK holds optimised bytecode, and no source
        assert compileall.compile_dir(folder, quiet=1, legacy=True, optimize=2)
        for source in folder.rglob("*.py"):
            source.unlink()


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
