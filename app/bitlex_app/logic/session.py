"""All that the app has open. Each part is read when it is first needed, on the worker's thread."""

from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from pathlib import Path

import bitlex
import bitlex_assets
from bitlex_app.logic.folder import IMPORTED, SETTINGS, Folder, read_json
from bitlex_app.logic.lessons import Lessons
from bitlex_app.logic.notebook import Notebook

ENGLISH, STARTER, TAUGHT = "English", "Starter", "My labels"
THEMES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Settings:
    theme: str = THEMES[0]
    table: str = ENGLISH
    model: str = STARTER
    backend: str = "numpy"

    @classmethod
    def read(cls, path: Path) -> "Settings":
        """What a newer version of the app has added is passed over."""
        saved, names = read_json(path), [field.name for field in fields(cls)]
        return cls(**{name: saved[name] for name in names if isinstance(saved.get(name), str)})


class Session:
    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self.settings = self.folder.read(SETTINGS, Settings.read) or Settings()
        # A build may leave the starter out.
        self._bundled_models = [STARTER, TAUGHT] if bitlex_assets.CLASSIFIER.exists() else [TAUGHT]
        if self.settings.model == STARTER and STARTER not in self._bundled_models:
            self.settings = replace(self.settings, model=TAUGHT, backend="numpy")

    @cached_property
    def table(self) -> bitlex.Table:
        if (name := self.settings.table) != ENGLISH:
            if table := self.folder.read(_imported("table", name), _checked_table):
                return table
            self._keep(table=ENGLISH)
        return bitlex.load()

    @cached_property
    def notebook(self) -> Notebook:
        return Notebook(self.folder, self.table)

    @cached_property
    def lessons(self) -> Lessons:
        table = self.table  # first, because opening a damaged one changes the settings
        return Lessons(self.folder, table, bitlex.info(self.table_path())["fingerprint"])

    def classifier(self) -> "bitlex.Classifier | None":
        """None where the user's own labels are chosen, and there are not two of them yet."""
        fitted = None if self.settings.model == TAUGHT else self._fitted
        return fitted or self.lessons.classifier()

    def tables(self) -> list[str]:
        return [ENGLISH, *self._names("table")]

    def models(self) -> list[str]:
        return [*self._bundled_models, *self._names("model")]

    def imports(self) -> list[tuple[str, str]]:
        """The kind and name of each imported table and model."""
        return [(kind, name) for kind in ("table", "model") for name in self._names(kind)]

    def imported(self, kind: str, name: str) -> Path:
        """Where an imported "table" or "model" is kept."""
        return self.folder.path / _imported(kind, name)

    def table_path(self) -> Path | None:
        """None for the bundled one."""
        name = self.settings.table
        return None if name == ENGLISH else self.imported("table", name)

    def model_path(self, name: str) -> Path:
        return bitlex_assets.CLASSIFIER if name == STARTER else self.imported("model", name)

    def choose_theme(self, name: str) -> None:
        self._keep(theme=name)

    def choose_table(self, name: str) -> None:
        self.save()
        self._keep(table=name)
        for part in ("table", "notebook", "lessons"):
            vars(self).pop(part, None)

    def choose_model(self, name: str, backend: str = "numpy") -> None:
        """The choice stands only if the model opens."""
        if name != TAUGHT:
            self._fitted = self._open(name, backend)
        elif backend != "numpy":
            raise bitlex.BitlexError("Labels taught here run on the numpy back end alone.")
        self._keep(model=name, backend=backend)

    def let_go(self, kind: str, name: str) -> None:
        """Stop using an imported "table" or "model"."""
        if (kind, name) == ("table", self.settings.table):
            self.choose_table(ENGLISH)
        if (kind, name) == ("model", self.settings.model):
            self.choose_model(self._bundled_models[0])
        vars(self).pop("_fitted", None)  # it may hold either, even when it is not in use

    def save(self) -> None:
        if "notebook" in vars(self):
            self.notebook.save()

    @cached_property
    def _fitted(self) -> "bitlex.Classifier | None":
        name, backend = self.settings.model, self.settings.backend
        try:
            return self._open(name, backend)
        except bitlex.BitlexError as error:
            default = self._bundled_models[0]
            instead = "The starter model is" if default == STARTER else "Your own labels are"
            self.folder.notices.append(f"{error}\n\n{instead} in use instead.")
            self._keep(model=default, backend="numpy")
            return self._open(STARTER, "numpy") if default == STARTER else None

    def _open(self, name: str, backend: str) -> "bitlex.Classifier":
        if name != STARTER:
            return bitlex.Classifier.load(self.model_path(name), backend)
        table = self.table if self.settings.table == ENGLISH else None  # no need to map it twice
        return bitlex.Classifier.load(backend=backend, table=table)

    def _names(self, kind: str) -> list[str]:
        paths = self.folder.path.glob(_imported(kind, "*"))
        return sorted(path.name.removesuffix(f".{kind}.blx") for path in paths)

    def _keep(self, **changes: str) -> None:
        self.settings = replace(self.settings, **changes)
        self.folder.write_json(SETTINGS, asdict(self.settings))


def _imported(kind: str, name: str) -> str:
    return f"{IMPORTED}/{name}.{kind}.blx"  # in one folder, where a classifier finds its table


def _checked_table(path: Path) -> bitlex.Table:
    """Damage must show now, or it would be blamed on the notes that are read with the table."""
    bitlex.info(path)
    return bitlex.load(path)
