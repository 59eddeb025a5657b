"""Takes a project through the steps of an Android build that need no SDK and no NDK.

Usage: python stage.py PROJECT OUT [HOSTPYTHON], with buildozer and python-for-android installed.
It leaves the app in OUT/app, and what the recipe installs, built for this machine, in OUT/site.
OUT/versions.json has the version of all that the APK would get.
The pip stage needs HOSTPYTHON: the prefix of a spare Python, which it patches, of the version that
python-for-android builds.
"""

import compileall
import io
import json
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from importlib.metadata import distributions
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch
from xml.etree import ElementTree

import jinja2
import pythonforandroid
from buildozer import Buildozer
from pythonforandroid.androidndk import AndroidNDK
from pythonforandroid.bootstrap import Bootstrap
from pythonforandroid.build import Context, run_pymodules_install
from pythonforandroid.graph import get_recipe_order_and_bootstrap
from pythonforandroid.logger import logger
from pythonforandroid.recipe import Recipe

# It stands in for the NDK's clang, which would bring Android's headers and libc.
CLANG = """#!/bin/sh
PATH={path} exec clang-19 -ffreestanding -nostdlibinc -nostdlib -fuse-ld=lld "$@"
"""
MACHINES = {"arm64-v8a": "AArch64", "armeabi-v7a": "ARM"}
KIVY_NEEDS = {"certifi", "chardet", "charset_normalizer", "filetype", "idna", "requests", "urllib3"}
ANDROID = "{http://schemas.android.com/apk/res/android}"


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
    wanted = []
    for requirement in spec.getlist("app", "requirements"):  # as the `create` command reads them
        name, _, version = requirement.partition("==")
        wanted.append(name)
        if version:
            os.environ[f"VERSION_{name}"] = version
    bootstrap = Bootstrap.get_bootstrap("sdl2", context)  # buildozer's default
    order, context.python_modules, _ = get_recipe_order_and_bootstrap(context, wanted, bootstrap)
    assert order.index("bitlex") > order.index("numpy")
    print("recipes:", *order)

    context.recipe_build_order, context.bootstrap = order, bootstrap
    context.python_recipe = Recipe.get_recipe("python3", context)
    bootstrap.distribution = SimpleNamespace(name="app")
    bootstrap.build_dir = bootstrap.get_build_dir()
    context.ndk_api = spec.getint("app", "android.ndk_api")
    context.set_archs(spec.getlist("app", "android.archs"))
    return context


def stand_in_for_ndk(context, out):
    context.ndk = AndroidNDK(str(out / "ndk"))
    context.env = {"PATH": os.environ["PATH"]}
    context.with_debug_symbols = True  # so that nothing calls the NDK's strip
    clang = Path(context.ndk.clang)
    clang.parent.mkdir(parents=True)
    clang.write_text(CLANG.format(path=shlex.quote(os.environ["PATH"])))
    clang.chmod(0o755)


def stand_in_for_hostpython(context, prefix):
    host = Recipe.get_recipe("hostpython3", context)
    Path(host.local_dir).parent.mkdir(parents=True)
    Path(host.local_dir).symlink_to(prefix)
    context.hostpython = host.python_exe
    assert output(host.python_exe, "--version").split() == ["Python", host.version]
    # Without this patch a venv can be made twice, and one fault of the real build would not show.
    assert host.patches == ["fix_ensurepip.patch"]
    (ensurepip,) = {path.resolve() for path in prefix.glob("lib/python3*/ensurepip/__init__.py")}
    if not (original := ensurepip.with_suffix(".py.orig")).exists():
        ensurepip.rename(original)
    output("patch", "-o", ensurepip, original, Path(host.get_recipe_dir(), *host.patches))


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


def run_pip_stage(context):
    """python-for-android's own code, with the real pip and PyPI. A failure raises pip's output."""
    os.environ |= {"COLUMNS": "100", "PIP_COMPILE": "0"}  # it asks for a terminal's width
    with patch("pythonforandroid.logger.stdout", io.StringIO()):  # its progress line
        for arch in context.archs:
            modules = sorted(set(context.python_modules))
            run_pymodules_install(context, arch, modules, ignore_setup_py=True)


def check_libraries(site, abi):
    """The kernel, and no other library: one from pip would be for the wrong machine."""
    library = site / "bitlex/kernel/_native.so"
    assert list(site.rglob("*.so")) == [library], list(site.rglob("*.so"))
    headers = output("llvm-readelf-19", "-hlW", library).splitlines()
    (machine,) = (line.split()[-1] for line in headers if "Machine:" in line)
    assert machine == MACHINES[abi]
    assert {line.split()[-1] for line in headers if line.split()[:1] == ["LOAD"]} == {"0x4000"}
    assert "hamming_neon" in output("llvm-nm-19", library).split()
    print(f"{abi}: the recipe built the NEON kernel, with 16 KB pages")


def check_packages(site, abi):
    found = {path.name for path in site.iterdir() if (path / "__init__.py").exists()}
    assert found - {"bitlex_files"} == {"bitlex", "bitlex_assets", *KIVY_NEEDS}, found
    print(f"{abi}: the pip stage installed what Kivy asks for, and nothing for bitlex")


def versions(context, site):
    """Returns the version of each recipe and of each package that pip installed, by its name."""
    recipes = (Recipe.get_recipe(name, context) for name in context.recipe_build_order)
    found = {recipe.name: (recipe.version or "").lstrip("v") for recipe in recipes}
    return found | {each.name.lower(): each.version for each in distributions(path=[str(site)])}


def check_notices(site, names):
    """The notice names all that is in the APK. It need not name the host's Python, or bitlex."""
    notice = (site / "bitlex_assets/NOTICE-Android.txt").read_text().lower()
    spellings = {"python3": "python", "sqlite3": "sqlite", "android": "python-for-android"}
    named = set(re.findall(r"[\w-]+", notice))
    assert {spellings.get(name, name) for name in names} - named == {"hostpython3", "bitlex"}
    assert len([*site.glob("bitlex_assets/LICENSE-*.txt")]) == 2
    print("the notice names every recipe and package")


def check_assets(spec, site):
    shipped = sorted(path.stem for path in site.glob("bitlex_assets/*.blx"))
    assert shipped == sorted(["english-1", "requests-1", *spec.getlist("app", "bitlex.assets")])
    print("assets:", *shipped)


def check_play_profile(spec):
    """What can be read off the spec. Its branch of python-for-android is not on PyPI."""
    commit = spec.getdefault("app", "p4a.commit")
    assert commit == f"v{pythonforandroid.__version__}", "the default is not what was checked"
    spec.apply_profile("play")
    keys = ("p4a.branch", "p4a.commit", "android.api", "android.release_artifact")
    assert [spec.get("app", key) for key in keys] == ["develop", "HEAD", "36", "aab"]

    templates = Path(pythonforandroid.__file__).parent / "bootstraps/_sdl_common/build/templates"
    attributes = Path(spec.get("app", "android.extra_manifest_application_arguments")).read_text()
    arguments = defaultdict(
        str, min_sdk_version=24, extra_manifest_application_arguments=attributes
    )
    template = jinja2.Template((templates / "AndroidManifest.tmpl.xml").read_text())
    application = ElementTree.fromstring(template.render(args=arguments)).find("application")
    assert application.get(f"{ANDROID}enableOnBackInvokedCallback") == "false"
    print("the play profile applies, and the manifest keeps Back a key")


def main(project, out, hostpython=None):
    logger.setLevel(logging.WARNING)
    out.mkdir(parents=True)
    os.chdir(project)
    spec = stage_app(out)
    context = resolve_recipes(spec, out)
    stand_in_for_ndk(context, out)
    recipe = Recipe.get_recipe("bitlex", context)
    assert {arch.arch for arch in context.archs} == MACHINES.keys()
    sites = {arch.arch: build(recipe, arch) for arch in context.archs}
    if hostpython:
        stand_in_for_hostpython(context, hostpython)
        run_pip_stage(context)
    for abi, site in sites.items():
        check_libraries(site, abi)
        if hostpython:
            check_packages(site, abi)
        check_notices(site, shipped := versions(context, site))
    (out / "versions.json").write_text(json.dumps(shipped))

    env = {"CC": "cc", "PATH": os.environ["PATH"]}
    shutil.move(build(recipe, SimpleNamespace(arch="host", get_env=lambda **_: env)), out / "site")
    check_assets(spec, out / "site")
    check_play_profile(spec)
    for folder in (out / "app", out / "site"):  # an APK holds optimised bytecode, and no source
        assert compileall.compile_dir(folder, quiet=1, legacy=True, optimize=2)
        for source in folder.rglob("*.py"):
            source.unlink()


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
