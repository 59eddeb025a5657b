"""Teach: the user's labels, one label's examples, and one example."""

from collections.abc import Callable
from functools import partial

from kivy.properties import ListProperty, ObjectProperty, StringProperty

from bitlex_app.logic import teaching
from bitlex_app.logic.settings import TAUGHT
from bitlex_app.logic.wording import counted, quoted
from bitlex_app.ui import rows  # noqa: F401  the layout names its widgets
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Sheet, Tile

_PREVIEW = 300  # characters: more than a row can show


class ExampleRow(Tile):
    detail = StringProperty()
    tapped = ObjectProperty()


class TeachScreen(Screen):
    labels = ListProperty()

    def refresh(self) -> None:
        self.ask(lambda: self.session.training_set.examples, self._show)

    def add(self) -> None:
        label, text = self.ids.label.text, self.ids.example.text

        def added(_: object) -> None:
            if self.ids.example.text == text:
                self.ids.example.text = ""

        if label.strip() and text.strip():
            self.change(partial(self._teach, {label: [text]}), added)

    def add_examples(self) -> None:
        self.change(partial(self._teach, teaching.EXAMPLES))

    def act(self) -> None:
        self.change(lambda: self.session.choose_model(TAUGHT))
        self.app.root.go("Lab")
        self.app.root.screen.open("Classify")

    def _teach(self, examples: teaching.Examples) -> None:
        self.session.training_set.merge(examples)
        self.session.choose_model(TAUGHT)

    def _open(self, label: str) -> None:
        self.app.root.open(LabelScreen(title=label))

    def _show(self, examples: teaching.Examples) -> None:
        self.labels = [*reversed(examples)]
        data = [
            {
                "text": label,
                "detail": f"{counted(len(some), 'example')}: {_one_line(some[-1])}",
                "tapped": partial(self._open, label),
            }
            for label, some in reversed(examples.items())
        ]
        self.ids.rows.show(data, from_top=False)


class LabelScreen(Screen):
    """Its title is the label."""

    def refresh(self) -> None:
        self.ask(lambda: self.session.training_set.examples.get(self.title), self._show)

    def rename(self) -> None:
        def renamed(name: str) -> None:
            self.title = name
            self.app.root.close(screen)

        def save(name: str) -> None:
            self.worker.do(lambda: self.session.training_set.rename(self.title, name), renamed)

        self.app.root.open(screen := RenameScreen(save, self.title))

    def delete(self) -> None:
        def deleted(examples: teaching.Examples) -> None:
            undo = partial(self.change, lambda: self.session.training_set.merge(examples))
            self.app.root.show_message(f"Deleted {quoted(self.title)}", undo)

        def go_ahead() -> None:
            self.change(lambda: self.session.training_set.delete(self.title), deleted)

        sheet = Sheet(title=f"Delete {quoted(self.title)}?", body="Its examples go with it.")
        sheet.offer({"Keep": None, "Delete": go_ahead}, danger="Delete")

    def _open(self, text: str) -> None:
        self.app.root.open(ExampleScreen(self.title, text))

    def _show(self, examples: list[str] | None) -> None:
        if examples is None:  # its last one has gone
            self.app.root.close(self)
        else:
            data = [
                {"text": _one_line(t), "detail": "", "tapped": partial(self._open, t)}
                for t in examples
            ]
            self.ids.rows.show(data[::-1], from_top=False)


class RenameScreen(Screen):
    def __init__(self, save: Callable[[str], None], name: str) -> None:
        self._save = save
        super().__init__()
        self.ids.field.text = name
        self.start_typing(self.ids.field.ids.input)

    def act(self) -> None:
        self._save(self.ids.field.text)


class ExampleScreen(Screen):
    """A change is saved on leaving the screen, as a note's is."""

    def __init__(self, label: str, text: str) -> None:
        super().__init__()
        self.ids.label.text, self.ids.input.text = label, text
        self._text, self._shown = text, self._typed()

    def act(self) -> None:
        self.app.root.back()

    def back(self) -> bool:
        """The screen stays in view if the change is refused."""
        self._save(lambda _: self.app.root.close(self))
        return True

    def save(self) -> None:
        self._save()

    leave = save

    def delete(self) -> None:
        self._shown = self._typed()
        relabel(self, self._text, None, "Example deleted")
        self.app.root.close(self)

    def _typed(self) -> tuple[str, str]:
        return self.ids.label.text, self.ids.input.text

    def _save(self, done: Callable[[object], None] | None = None) -> None:
        label, text = typed = self._typed()

        def replace() -> None:
            if typed != self._shown and text.strip():
                self.session.training_set.replace([self._text], {label: [text]})
                self._text, self._shown = text, typed

        self.worker.do(replace, done)


def relabel(screen: Screen, text: str, label: str | None, message: str) -> None:
    """Labels a text, or with None deletes it, and offers to undo that."""

    def change(to: str | None) -> str | None:
        return screen.session.training_set.relabel(text, to)

    def offer_undo(before: str | None) -> None:
        screen.app.root.show_message(message, partial(screen.change, partial(change, before)))

    screen.change(partial(change, label), offer_undo)


def _one_line(text: str) -> str:
    return " ".join(text[:_PREVIEW].split())
