"""All that the app has open. Each part is loaded lazily, on the worker's thread."""

import gc
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import bitlex
import bitlex_assets
from bitlex_app.logic.ask.corrections import Corrections
from bitlex_app.logic.ask.reading import Reader
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.folder import IMPORTED, SETTINGS, Folder
from bitlex_app.logic.notes.changes import Changes
from bitlex_app.logic.notes.notebook import Notebook
from bitlex_app.logic.settings import ENGLISH, STARTER, TAUGHT, Settings, languages, pack_path
from bitlex_app.logic.teaching import TrainingSet
from bitlex_app.logic.word_lists import WordLists
from bitlex_app.logic.wording import quoted


class Session:
    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self.settings = self.folder.read(SETTINGS, Settings.read) or Settings()
        # A build may leave the starter out.
        self._bundled_models = [STARTER, TAUGHT] if bitlex_assets.CLASSIFIER.exists() else [TAUGHT]
        if self.settings.model == STARTER and STARTER not in self._bundled_models:
            self.settings = replace(self.settings, model=TAUGHT, backend="numpy")

    @cached_property
    def base(self) -> "bitlex.Table":
        """The chosen table, without language packs."""
        if (name := self.settings.table) != ENGLISH:
            if table := self.folder.read(_imported("table", name), _checked_table):
                return table
            self._update(table=ENGLISH)
        return bitlex.load() if self.settings.languages else self.english

    @cached_property
    def english(self) -> "bitlex.Table":
        """The bundled table, with the language packs that are on."""
        return bitlex.load(languages=self.settings.languages)

    @property
    def table(self) -> "bitlex.Table":
        """The table that encodes the user's texts. An imported one takes no language packs."""
        base = self.base  # first, because opening a damaged one changes the settings
        return self.english if self.settings.table == ENGLISH else base

    @cached_property
    def dictionary(self) -> "bitlex.Dictionary | None":
        """The dictionary, or None where a build has left it out."""
        present = bitlex_assets.DICTIONARY.exists()
        return bitlex.Dictionary.load(table=self.english) if present else None

    @cached_property
    def word_lists(self) -> WordLists:
        return WordLists(self.folder)

    @cached_property
    def notebook(self) -> Notebook:
        return Notebook(self.folder, lambda: self.table, lambda x: self.corrections.forget_notes(x))

    @cached_property
    def corrections(self) -> Corrections:
        return Corrections(self.folder)

    @cached_property
    def reader(self) -> Reader:
        """It reads what is typed into Ask, in English and in the languages that are on."""
        try:
            model = bitlex.Classifier.load(bitlex_assets.ASK, table=self.english)
        except bitlex.BitlexError as error:
            raise UserError("This copy of the app cannot read requests, so use a tab.") from error
        return Reader(model, self.english, self.corrections)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.notebook)

    @cached_property
    def training_set(self) -> TrainingSet:
        return TrainingSet(self.folder, self.table, self._fingerprint)

    def classifier(self) -> "bitlex.Classifier | None":
        """Returns None where the user's own labels are chosen, and there are fewer than two."""
        fitted = None if self.settings.model == TAUGHT else self._fitted
        return fitted or self.training_set.classifier()

    def tables(self) -> list[str]:
        return [ENGLISH, *self._names("table")]

    def models(self) -> list[str]:
        return [*self._bundled_models, *self._names("model")]

    def imports(self) -> list[tuple[str, str]]:
        """Returns the kind and name of each imported table and model."""
        return [(kind, name) for kind in ("table", "model") for name in self._names(kind)]

    def imported(self, kind: str, name: str) -> Path:
        """Returns the path of an imported "table" or "model"."""
        return self.folder.path / _imported(kind, name)

    def table_path(self) -> Path | None:
        """Returns None for the bundled table."""
        name = self.settings.table
        return None if name == ENGLISH else self.imported("table", name)

    def model_path(self, name: str) -> Path:
        return bitlex_assets.CLASSIFIER if name == STARTER else self.imported("model", name)

    def choose_appearance(self, theme: str, text_size: str) -> None:
        self._update(theme=theme, text_size=text_size)

    def choose_table(self, name: str) -> None:
        self._update(table=name)
        self._invalidate()

    def switch_language(self, code: str) -> None:
        on = set(self.settings.languages) ^ {code}
        self._update(languages=tuple(each for each in languages() if each in on))
        self._invalidate("english", "dictionary", "reader", "_fitted")

    def choose_model(self, name: str, backend: str = "numpy") -> None:
        """The choice stands only if the model opens."""
        if name != TAUGHT:
            self._fitted = self._open(name, backend)
        elif backend != "numpy":
            raise UserError("Your own labels run on numpy alone, so pick that or another model.")
        self._update(model=name, backend=backend)

    def close_dictionary(self) -> None:
        """Frees the largest part of the app's memory. The dictionary reopens when it is needed."""
        vars(self).pop("dictionary", None)
        gc.collect()

    def close_classifier(self) -> None:
        vars(self).pop("_fitted", None)

    def release(self, kind: str, name: str) -> None:
        """Stops using an imported "table" or "model"."""
        if (kind, name) == ("table", self.settings.table):
            self.choose_table(ENGLISH)
        if (kind, name) == ("model", self.settings.model):
            self.choose_model(self._bundled_models[0])
        self.close_classifier()  # it may hold either, even when it is not in use

    def save(self) -> None:
        if "notebook" in vars(self):
            self.notebook.save()

    def close(self) -> None:
        if "notebook" in vars(self):
            self.notebook.close()
        self.folder.close()

    def _invalidate(self, *parts: str) -> None:
        """Drops these cached properties, and all that depends on the table."""
        for part in ("base", "training_set", *parts):
            vars(self).pop(part, None)
        self.notebook.table_changed()

    def _fingerprint(self) -> str:
        table = self.table_path()
        paths = [table, *(() if table else map(pack_path, self.settings.languages))]
        return "+".join(bitlex.info(path)["fingerprint"] for path in paths)

    @cached_property
    def _fitted(self) -> "bitlex.Classifier | None":
        name, backend = self.settings.model, self.settings.backend
        try:
            return self._open(name, backend)
        except UserError as error:
            default = self._bundled_models[0]
            self.folder.notices.append(str(error))
            self._update(model=default, backend="numpy")
            return self._open(STARTER, "numpy") if default == STARTER else None

    def _open(self, name: str, backend: str) -> "bitlex.Classifier":
        try:
            if name == STARTER:
                return bitlex.Classifier.load(backend=backend, table=self.english)
            return bitlex.Classifier.load(self.model_path(name), backend)
        except bitlex.BitlexError as error:
            problem = "could not be opened, so import it and its table again"
            if backend != "numpy":
                problem = f"needs its {backend} graph, so import that first"
            raise UserError(f"{quoted(name)} {problem}.") from error

    def _names(self, kind: str) -> list[str]:
        paths = self.folder.path.glob(_imported(kind, "*"))
        return sorted(path.name.removesuffix(f".{kind}.blx") for path in paths)

    def _update(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.folder.write_json(SETTINGS, asdict(self.settings))


def _imported(kind: str, name: str) -> str:
    return f"{IMPORTED}/{name}.{kind}.blx"  # in one folder, where a classifier finds its table


def _checked_table(path: Path) -> "bitlex.Table":
    """Verifies the checksums first, or damage would be blamed on the notes that use the table."""
    bitlex.info(path)
    return bitlex.load(path)
