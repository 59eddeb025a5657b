"""A project names the bundled assets that it ships, and bitlex names one that was left out."""

import os
import re
import runpy
import shutil
import sys
from types import SimpleNamespace

import pytest

import bitlex
import bitlex_assets
from bitlex_app.logic import models, teaching
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.files.importing import discard, receive
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import TAUGHT
from bitlex_app.template import write_project
from tests.needs import ROOT

ALWAYS = {
    "__init__.py",
    "MODEL_CARD.md",
    "demo.tsv",
    "forms.tsv",
    "offensive.txt",
    "offensive-languages.tsv",
    "requests-1.blx",
}
RELEASED = {"english-1.blx", "english-2.blx", "starter.blx", "starter.tflite"}
ADVICE = "was left out of this build; add it to bitlex.assets in buildozer.spec"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects") / "notes"
    write_project(folder)
    (folder / "recipes/bitlex/src/bitlex_assets/later.blx").touch()
    return folder


@pytest.fixture
def shipped(monkeypatch):
    """The files that a recipe picks. .ci/android runs it inside the real python-for-android."""
    stand_in = SimpleNamespace(Recipe=object, BuildInterruptingException=ValueError)
    for name in ("pythonforandroid.recipe", "pythonforandroid.util"):
        monkeypatch.setitem(sys.modules, name, stand_in)
    monkeypatch.setenv("PIP_CONSTRAINT", "mine.txt")

    def shipped(recipes, storage="/"):
        recipe = runpy.run_path(str(recipes / "bitlex/__init__.py"))["recipe"]
        recipe.ctx = SimpleNamespace(storage_dir=storage)
        return {path.name for path in recipe.assets()} - ALWAYS

    return shipped


def write_spec(folder, line, recipes="recipes"):
    (folder / "buildozer.spec").write_text(f"[app]\np4a.local_recipes = {recipes}\n{line}\n")


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("", RELEASED),  # as 1.0.0 wrote it
        ("bitlex.assets = english-1", {"english-1.blx"}),
        ("bitlex.assets = english-2", {"english-1.blx", "english-2.blx"}),
        ("bitlex.assets = later, english-2,\n  starter", {"later.blx", *RELEASED}),
        ("bitlex.assets = dictionary", {"dictionary.blx", "english-1.blx", "english-2.blx"}),
        ("bitlex.assets =", set()),
    ],
)
def test_the_recipe_ships_what_the_spec_names(project, shipped, line, files):
    write_spec(project, line)
    assert shipped(project / "recipes") == files


def test_a_misspelt_asset_stops_the_build(project, shipped):
    write_spec(project, "bitlex.assets = english")
    with pytest.raises(ValueError, match=r"some of .*english-2, es-1, .*later.*, found english$"):
        shipped(project / "recipes")


def test_a_project_ships_and_loads_only_the_languages_that_it_names(shipped, tmp_path):
    write_project(tmp_path, ["es", "zh_TW"])
    assert shipped(tmp_path / "recipes") == {
        "english-1.blx",
        "english-2.blx",
        *("es-1.blx", "es-1.tsv"),
        *("zh-1.blx", "zh-1.tsv"),
    }
    assert 'LANGUAGES: list[str] = ["es", "zh"]' in (tmp_path / "main.py").read_text()


def test_recipes_may_lie_outside_the_project(project, shipped, tmp_path):
    write_spec(tmp_path, "bitlex.assets = later", recipes=project / "recipes")
    assert shipped(project / "recipes", tmp_path / ".buildozer/android") == {"later.blx"}


def test_the_apps_recipe_reads_the_apps_spec_and_keeps_the_users_constraints(shipped):
    every = {path.name for path in bitlex_assets.FOLDER.glob("*.blx")} - {"assistant.blx"} - ALWAYS
    every |= {path.name for path in bitlex_assets.FOLDER.glob("??-1.tsv")}
    assert shipped(ROOT / "app/bitlex_app/template/recipes") == RELEASED | every
    assert re.fullmatch(r"mine.txt file:\S+/constraints.txt", os.environ["PIP_CONSTRAINT"])


def test_every_bundled_table_can_be_named_by_its_fingerprint():
    files = {path.stem: bitlex.info(path) for path in bitlex_assets.FOLDER.glob("*.blx")}
    tables = {i["fingerprint"]: name for name, i in files.items() if i["kind"] == "table"}
    assert tables == bitlex_assets.TABLE_NAMES
    packs = {name: i for name, i in files.items() if i["kind"] == "pack"}
    assert {i["fingerprint"]: name for name, i in packs.items()} == bitlex_assets.PACK_NAMES
    assert {i["language"]: name for name, i in packs.items()} == bitlex_assets.LANGUAGES
    assert all(i["size"] <= 2_000_000 and "Tatoeba" in i["credit"] for i in packs.values())


@pytest.fixture
def build_with(tmp_path, monkeypatch):
    def build_with(name):
        (folder := tmp_path / "assets").mkdir()
        shutil.copy(bitlex_assets.FOLDER / name, folder)
        monkeypatch.setattr(bitlex_assets, "FOLDER", folder)
        for constant in ("TABLE", "CLASSIFIER"):
            path = folder / getattr(bitlex_assets, constant).name
            monkeypatch.setattr(bitlex_assets, constant, path)

    return build_with


@pytest.mark.parametrize(
    "call", [bitlex.load, bitlex.info, bitlex.TextIndex, bitlex.Classifier.load, bitlex.bench]
)
@pytest.mark.filterwarnings("ignore:left out classifying")
def test_a_table_that_was_left_out_is_named_with_the_way_to_add_it(build_with, call):
    build_with("starter.blx")
    with pytest.raises(bitlex.BitlexError, match=f'"english-2" {ADVICE}'):
        call()


def test_a_language_that_was_left_out_is_named_too(build_with):
    build_with("english-1.blx")
    with pytest.raises(bitlex.BitlexError, match=f'"es-1" {ADVICE}'):
        bitlex.load(languages="es")


def test_without_the_starter_the_rest_still_works(build_with):
    build_with("english-1.blx")
    with pytest.raises(bitlex.BitlexError, match=f'"starter" {ADVICE}'):
        bitlex.Classifier.load()
    with pytest.warns(bitlex.BitlexWarning, match=f'"starter" {ADVICE}'):
        result = bitlex.bench(runs=1)
    assert (result["bytes"]["model"], result["memory_bytes"]) == (None, {})
    assert "teach" in result["latency_us"]


def test_without_the_starter_the_app_offers_the_users_own_labels(build_with, tmp_path):
    build_with("english-1.blx")
    session = Session(tmp_path / "data")
    assert (session.models(), session.classifier()) == ([TAUGHT], None)
    assert "Classifier" not in dict(models.facts(session).rows)

    bitlex.Classifier.teach(session.table, teaching.EXAMPLES).save(tmp_path / "Mine.blx")
    receive(session, [Document.at(tmp_path / "Mine.blx")])
    assert models.facts(session).imported == [("model", "Mine")]
    discard(session, "model", "Mine")
    assert (session.settings.model, session.folder.notices) == (TAUGHT, [])

    session.folder.write_json("settings.json", {"model": "Gone"})
    session.folder.close()
    session = Session(tmp_path / "data")
    assert (session.classifier(), session.settings.model) == (None, TAUGHT)
    assert session.folder.notices == [
        "“Gone” could not be opened, so import it and its table again."
    ]
    session.folder.close()
