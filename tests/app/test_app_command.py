import configparser
import sys

import pytest

from bitlex_cli import main
from tests.needs import ROOT


def spec(path):
    parser = configparser.ConfigParser()
    parser.read(path)
    return parser["app"]


def test_a_new_project_holds_all_that_its_spec_and_recipe_name(tmp_path):
    folder = tmp_path / "2 Cool-Notes"
    assert main(["app", "--new", str(folder)]) == 0
    app = spec(folder / "buildozer.spec")
    assert app["package.name"] == "app_2coolnotes"
    recipe = folder / app["p4a.local_recipes"] / "bitlex"
    needed = [
        folder / name for name in ("main.py", app["icon.filename"], app["presplash.filename"])
    ]
    needed += [folder / name for name in ("README.md", "layout.kv")]
    needed += [folder / app["android.extra_manifest_application_arguments"]]
    needed += [recipe / name for name in ("__init__.py", "constraints.txt")]
    needed += [recipe / "src/bitlex/kernel/kernel.h", recipe / "src/bitlex_assets/starter.blx"]
    assert [path for path in needed if not path.is_file()] == []
    assert list(recipe.glob("src/bitlex_assets/english-*.blx"))
    assert not list(recipe.rglob("_native*"))


def test_a_new_project_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "main.py").write_text("mine")
    assert main(["app", "--new", str(tmp_path)]) == 2
    assert "new or empty folder" in capsys.readouterr().err
    assert (tmp_path / "main.py").read_text() == "mine"


@pytest.mark.parametrize("folder", ["app", "app/bitlex_app/template"])
def test_the_specs_ask_for_no_permission_and_no_backup(folder):
    app = spec(ROOT / folder / "buildozer.spec")
    assert "android.permissions" not in app
    assert app.getboolean("android.allow_backup") is False


def test_the_docs_show_the_app_that_is_written():
    source = (ROOT / "app/bitlex_app/template/main.py").read_text(encoding="utf-8")
    shown = (ROOT / "docs/android.md").read_text(encoding="utf-8").split("```python\n")[1]
    assert " ".join(shown.partition("```")[0].split()) in " ".join(source.split())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_it_says_so(monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    assert main(["app"]) == 2
    assert "DISPLAY is not set" in capsys.readouterr().err
