"""One note: writing it, ticking its items, and what else can be done with it."""

from collections.abc import Callable
from functools import partial

from kivy.clock import Clock
from kivy.core.clipboard import Clipboard
from kivy.properties import AliasProperty, BooleanProperty, ObjectProperty, StringProperty
from kivy.utils import platform

from bitlex_app.logic.notes import checklist, markdown
from bitlex_app.logic.notes.checklist import Line
from bitlex_app.logic.notes.notebook import Draft, Status
from bitlex_app.ui import android, rows  # noqa: F401  the layout names the rows
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.checklist import row_height
from bitlex_app.ui.screens.due import DueScreen
from bitlex_app.ui.widgets import Choices, Sheet

_SAVE_WITHIN = 0.5  # seconds of a change


class EditorScreen(Screen):
    """The editor autosaves. It shows a note as text to type in, or else as a list to tick."""

    text = StringProperty()
    listed = BooleanProperty(False)
    status = ObjectProperty(Status(), rebind=True)
    blank = AliasProperty(lambda self: not self.text.strip(), bind=["text"], cache=True)
    cleared = BooleanProperty(False)  # Undo has taken back all of a new note

    def _can_undo(self) -> bool:
        if self.blank:  # which is never saved, so the step back is to the saved text
            return self.status.is_saved and not self.cleared
        return self.status.can_undo or not self._original

    can_undo = AliasProperty(_can_undo, bind=["blank", "status", "cleared"])

    def __init__(self, draft: Draft, text: str) -> None:
        self._draft, self._original, self._saved = draft, text, text
        self._deleted = self._covered = False
        self.save_soon = Clock.create_trigger(lambda _: self.save(), _SAVE_WITHIN)
        self.measure_soon = Clock.create_trigger(lambda _: self._show_rows())
        super().__init__(text=text)
        self._views = {False: self.ids.writing.__self__, True: self.ids.ticking.__self__}
        self._switch(listed=checklist.progress(text)[1] > 0)
        if not text:
            self.start_typing(self.ids.input)

    def refresh(self) -> None:
        self._covered = False
        self.ask(lambda: self.session.notebook.status(self._draft), self.shows("status"))

    def act(self) -> None:
        self.app.root.back()

    def typed(self) -> None:
        self.text, self.cleared = self.ids.input.text, False
        self.save_soon()

    def save(self, *, step: bool = False) -> None:
        """Saves the text, with an item that is still being typed. `step` is one of Undo's."""
        self.save_soon.cancel()
        if (text := checklist.with_item(self.text, self.ids.item.text)[0]) != self._saved:
            self._saved = text
            self.worker.do(lambda: self.session.notebook.write(self._draft, text, step=step))
            self.refresh()

    def show_list(self) -> None:
        """Makes an item of each line, if the note has none yet."""
        self.app.stop_typing()
        self.save()
        self._switch(listed=True)
        self._edit(checklist.as_list(self.text))
        if not checklist.progress(self.text)[1]:
            self.start_typing(self.ids.item.ids.input)

    def show_text(self, line: Line | None = None) -> None:
        """Puts the cursor at the end of a line, or of the note."""
        self.add_item()
        self._switch(listed=False)
        above = self.text.split("\n")[: line.number + 1 if line else None]

        def place_cursor(
            _: float,
        ) -> None:  # once the field has its width, and has wrapped its lines
            field = self.ids.input
            field.cursor = field.get_cursor_from_index(len("\n".join(above)))

        self.start_typing(self.ids.input)
        Clock.schedule_once(place_cursor)

    def tap(self, line: Line) -> None:
        if line.is_task:
            self._edit(checklist.toggled(self.text, line.number))
        else:
            self.show_text(line)

    def add_item(self) -> None:
        item, self.ids.item.text = self.ids.item.text, ""
        if item.strip():
            text, number = checklist.with_item(self.text, item)
            self._edit(text)
            numbers = [row["line"].number for row in self.ids.rows.data]
            self.ids.rows.reveal(sum(other < number for other in numbers))

    def offer_item(self, line: Line) -> None:
        def remove() -> None:
            self._edit(checklist.without(self.text, line.number))

        choices: Choices = {"Edit": partial(self.show_text, line), "Remove": remove}
        Sheet(title=line.text).offer(choices, danger="Remove")

    def choose_due(self) -> None:
        self.save()
        self._covered = True
        self.app.root.open(DueScreen(self._draft))

    def undo(self) -> None:
        self.add_item()
        self.save()
        undone, unsaved = self.text, self.blank

        def show(text: str) -> None:
            if self.text == undone:  # or the user has typed on, and that stands
                self._put(text)
                self.cleared = not text
                self.app.root.show_message("Edit undone", partial(self._edit, undone), "Redo")

        def step_back() -> str:
            notebook = self.session.notebook
            is_first = not (self._original or unsaved or notebook.status(self._draft).can_undo)
            text = notebook.undo(self._draft, unsaved=unsaved)
            return "" if is_first else text

        self.change(step_back, show)

    def offer(self) -> None:
        self.save()
        own = {}
        if self.listed and checklist.progress(self.text)[0]:
            own["Untick all"] = lambda: self._edit(checklist.unticked(self.text))
            own["Clear ticked items"] = lambda: self._edit(checklist.without_ticked(self.text))
        title = markdown.title(self.text)
        offer_actions(self, self._draft, title, self.status.pinned, own, self._delete)

    def leave(self) -> None:
        if self.app.root.offer == "Redo":
            self.app.root.show_message("")
        if self._covered:
            return
        self.add_item()
        self.save()
        if self.blank and self._original.strip():  # so the bin does not get its last few letters
            self.worker.do(lambda: self.session.notebook.write(self._draft, self._original))
        if self._deleted or self.blank:
            delete(self, self._draft)

    def _delete(self) -> None:
        self._deleted = True
        self.app.root.back()

    def _switch(self, *, listed: bool) -> None:
        self.listed, is_saved = listed, self.text == self._saved
        self.ids.body.clear_widgets()
        self.ids.body.add_widget(self._views[listed])
        self._show()
        if is_saved:
            self._saved = self.text  # the field changes line ends, which is no edit

    def _edit(self, text: str) -> None:
        self.text, self.cleared = text, False
        self._show()
        self.save(step=True)

    def _put(self, text: str) -> None:
        self.text = text
        self._show()
        self._saved = self.text

    def _show(self) -> None:
        if self.listed:
            self._show_rows()
        else:
            self.ids.input.text = self.text

    def _show_rows(self) -> None:
        if self.listed and self.parent:
            width = self.ids.rows.width
            data = [
                {"line": line, "screen": self, "row_height": row_height(line, width)}
                for line in checklist.shown(self.text)
            ]
            self.ids.rows.show(data, from_top=False)


def open_note(screen: Screen, id: int) -> None:
    """Opens a note over a screen, if that is still in view when the note has been read."""

    def show(text: str) -> None:
        if screen.app.root.screen is screen:
            screen.app.root.open(EditorScreen(Draft(id), text))

    screen.worker.ask(Draft, lambda: screen.session.notebook.text(Draft(id)), show)


def offer_actions(
    screen: Screen,
    draft: Draft,
    title: str,
    pinned: bool,
    own: Choices,
    deleting: Callable[[], None],
) -> None:
    """Offers the screen's `own` choices, and then those that every note has."""

    def pin() -> None:
        screen.change(lambda: screen.session.notebook.pin(draft, not pinned))

    pin_text = "Unpin" if pinned else "Pin to the top"
    share_text = "Share" if platform == "android" else "Copy"
    choices = {**own, pin_text: pin, share_text: partial(_share, screen, draft), "Delete": deleting}
    Sheet(title=title).offer(choices, danger="Delete")


def delete(screen: Screen, draft: Draft) -> None:
    def deleted(was_saved: bool) -> None:
        if was_saved:
            restore = partial(screen.session.notebook.restore, draft)
            screen.app.root.show_message("Moved to the bin", partial(screen.change, restore))

    screen.change(lambda: screen.session.notebook.delete(draft), deleted)


def _share(screen: Screen, draft: Draft) -> None:
    def send(text: str) -> None:
        if platform == "android":
            with screen.app.showing_errors():
                android.share(text)
        else:
            Clipboard.copy(text)
            screen.app.root.show_message("Copied")

    screen.worker.do(lambda: screen.session.notebook.text(draft), send)
