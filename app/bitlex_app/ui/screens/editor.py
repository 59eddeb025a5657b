"""One note: writing it, and what else can be done with it."""

from collections.abc import Callable
from functools import partial

from kivy.clock import Clock
from kivy.core.clipboard import Clipboard
from kivy.properties import ObjectProperty
from kivy.utils import platform

from bitlex_app.logic.notes.notebook import Draft, Status
from bitlex_app.ui import android
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.widgets import Sheet

_SAVE_WITHIN = 0.5  # seconds of a change


class EditorScreen(Screen):
    """The editor autosaves."""

    status = ObjectProperty(Status(), rebind=True)

    _saved: str

    def __init__(self, draft: Draft, text: str) -> None:
        self._draft, self._original, self._deleted = draft, text, False
        self.save_soon = Clock.create_trigger(lambda _: self.save(), _SAVE_WITHIN)
        super().__init__()
        self._put(text)
        if not text:
            self.start_typing(self.ids.input)

    def refresh(self) -> None:
        self.ask(lambda: self.session.notebook.status(self._draft), self.shows("status"))

    def act(self) -> None:
        self.app.root.back()

    def save(self) -> None:
        self.save_soon.cancel()
        if (text := self.ids.input.text) != self._saved:
            self._saved = text
            self.worker.do(lambda: self.session.notebook.write(self._draft, text))
            self.refresh()

    def undo(self) -> None:
        self.save()
        undone = self.ids.input.text

        def show(text: str) -> None:
            if self.ids.input.text == undone:  # or the user has typed on, and that stands
                self._put(text)
                self.app.root.show_message("Edit undone", partial(self._redo, undone), "Redo")

        # A blank text was never saved, so the step back is to the saved one.
        unsaved = not undone.strip()
        self.change(lambda: self.session.notebook.undo(self._draft, unsaved=unsaved), show)

    def offer(self) -> None:
        self.save()
        title = self.ids.input.text.lstrip().partition("\n")[0]
        offer_actions(self, self._draft, title, self.status.pinned, self._delete)

    def leave(self) -> None:
        self.save()
        if self.app.root.offer == "Redo":
            self.app.root.show_message("")
        blank = not self.ids.input.text.strip()
        if blank and self._original.strip():  # so that the bin does not get its last few letters
            self.worker.do(lambda: self.session.notebook.write(self._draft, self._original))
        if self._deleted or blank:
            delete(self, self._draft)

    def _delete(self) -> None:
        self._deleted = True
        self.app.root.back()

    def _redo(self, text: str) -> None:
        self.ids.input.text = text
        self.save()

    def _put(self, text: str) -> None:
        self.ids.input.text = text
        self._saved = self.ids.input.text  # the field changes line ends, which is no edit


def offer_actions(
    screen: Screen, draft: Draft, title: str, pinned: bool, deleting: Callable[[], None]
) -> None:
    def pin() -> None:
        screen.change(lambda: screen.session.notebook.pin(draft, not pinned))

    pin_text = "Unpin" if pinned else "Pin to the top"
    share_text = "Share" if platform == "android" else "Copy"
    share = partial(_share, screen, draft)
    Sheet(title=title).offer({pin_text: pin, share_text: share, "Delete": deleting})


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
