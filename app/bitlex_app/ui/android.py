"""The calls to Android, through pyjnius."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any

from bitlex_app.logic.errors import UserError
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.wording import quoted

_REQUEST = 0xB17
_RESULT_OK = -1
_FROM_HISTORY = 0x00100000  # Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY
_NIGHT_MASK, _NIGHT = 0x30, 0x20  # in Configuration.uiMode

_listeners: list[Callable[..., None]] = []


def _java(name: str) -> Any:
    from jnius import autoclass

    return autoclass(name)


@contextmanager
def _java_errors(message: str) -> Iterator[None]:
    """Turns a Java exception into a UserError. Another app's failure must not end this one."""
    from jnius import JavaException

    try:
        yield
    except JavaException as error:
        raise UserError(message) from error


def _activity() -> Any:
    return _java("org.kivy.android.PythonActivity").mActivity


def _string(text: str) -> Any:
    """Makes a Java String, since for a `str` pyjnius picks an overload that takes char[].

    Other apps ignore an extra of that type, and `String(char[])` gets each emoji cut to 16 bits.
    """
    return _java("java.lang.String")(text.encode(errors="replace"), "UTF-8")


def find_litert() -> None:
    """Looks LiteRT up, since only the main thread's class loader sees the app's Java classes."""
    import bitlex

    bitlex.installed_backends()


def avoid_system_bars() -> None:
    """From API 35, Android draws an app under them unless its layout asks for the room.

    SDL's layout pads itself, so Kivy's window is the part that is clear of bars and cutouts. On
    earlier versions no inset reaches that layout, and nothing changes.
    """
    from android.runnable import run_on_ui_thread

    layout = _activity().getLayout()

    def pad() -> None:
        layout.setFitsSystemWindows(True)
        layout.requestApplyInsets()

    run_on_ui_thread(pad)()


def is_dark() -> bool:
    return bool(_activity().getResources().getConfiguration().uiMode & _NIGHT_MASK == _NIGHT)


def keyboard_height(window_height: int) -> int:
    """Kivy's own figure is always 0 on Android."""
    visible = _java("android.graphics.Rect")()
    _activity().getWindow().getDecorView().getWindowVisibleDisplayFrame(visible)
    covered = window_height - visible.height()
    return covered if covered > window_height / 6 else 0  # less than that is a system bar


def pick(picked: Callable[[list[Document]], None], save_as: str = "") -> None:
    """Shows the system's document picker, which needs no permission.

    `picked` is called on Android's UI thread, unless the user cancels.
    """
    from android import activity

    intents = _java("android.content.Intent")
    intent = intents(intents.ACTION_CREATE_DOCUMENT if save_as else intents.ACTION_OPEN_DOCUMENT)
    intent.addCategory(intents.CATEGORY_OPENABLE)
    intent.setType("application/json" if save_as else "*/*")
    if save_as:
        intent.putExtra(intents.EXTRA_TITLE, _string(save_as))
    else:
        intent.putExtra(intents.EXTRA_ALLOW_MULTIPLE, True)

    def answered(request: int, result: int, answer: Any) -> None:
        if request == _REQUEST and result == _RESULT_OK and answer:
            several = answer.getClipData()
            items = map(several.getItemAt, range(several.getItemCount())) if several else ()
            uris = [item.getUri() for item in items] or [answer.getData()]
            picked([_document(uri, writing=bool(save_as)) for uri in uris])

    for earlier in _listeners:  # unbinding from within a listener would upset Java's iterator
        activity.unbind(on_activity_result=earlier)
    _listeners[:] = [answered]
    activity.bind(on_activity_result=answered)
    with _java_errors("This device has no document picker, so turn on its Files app."):
        _activity().startActivityForResult(intent, _REQUEST)


def share(text: str) -> None:
    """Offers a text to the other apps."""
    intents = _java("android.content.Intent")
    intent = intents(intents.ACTION_SEND)
    intent.setType("text/plain")
    intent.putExtra(intents.EXTRA_TEXT, _string(text))
    with _java_errors("Android would not share that note, so export it or share a shorter one."):
        _activity().startActivity(intents.createChooser(intent, None))


def receive_shares(received: Callable[[str | Document], None]) -> None:
    """Passes on the text or file that started the app, and each that is shared with it later."""
    from android import activity

    intents = _java("android.content.Intent")

    def take(intent: Any) -> None:
        # The list of recent apps starts one again with the intent that it first had.
        if intent.getAction() != intents.ACTION_SEND or intent.getFlags() & _FROM_HISTORY:
            return
        extras = map(intent.getCharSequenceExtra, (intents.EXTRA_SUBJECT, intents.EXTRA_TEXT))
        subject, text = (e if isinstance(e, str) else e.toString() if e else "" for e in extras)
        if text.strip():
            received(text if text.startswith(subject) else f"{subject}\n{text}")
        elif (files := intent.getClipData()) and (uri := files.getItemAt(0).getUri()):
            received(_document(uri, writing=False))

    activity.bind(on_new_intent=take)
    take(_activity().getIntent())


def _document(uri: Any, *, writing: bool) -> Document:
    # OpenableColumns.DISPLAY_NAME, a document's COLUMN_LAST_MODIFIED and MediaStore's DATE_MODIFIED
    name, ms, seconds = _columns(uri, "_display_name", "last_modified", "date_modified")
    name = name or str(uri.getLastPathSegment())
    modified = int(ms) / 1000 if ms.isdecimal() else int(seconds) if seconds.isdecimal() else None
    return Document(name, partial(_open, uri, name, writing=writing), modified=modified)


def _columns(uri: Any, *names: str) -> list[str]:
    """Returns what a document's provider says of it, with "" for what it does not."""
    with suppress(UserError), _java_errors(""):  # opening the file will report what is wrong
        cursor = _activity().getContentResolver().query(uri, None, None, None, None)
        if cursor is not None:
            try:
                if cursor.moveToFirst():
                    columns = map(cursor.getColumnIndex, names)
                    return [(column >= 0 and cursor.getString(column)) or "" for column in columns]
            finally:
                cursor.close()
    return [""] * len(names)


@contextmanager
def _open(uri: Any, name: str, *, writing: bool) -> Iterator[IO[bytes]]:
    """A cloud provider uploads a file when Java's descriptor closes, so that is closed last."""
    verb, java_mode, mode = ("written", "wt", "wb") if writing else ("read", "r", "rb")
    failure = f"{quoted(name)} could not be {verb}, so check the app that holds it and try again."
    with _java_errors(failure):
        descriptor = _activity().getContentResolver().openFileDescriptor(uri, java_mode)
        if descriptor is None:  # the provider has crashed
            raise UserError(failure)
        try:
            with os.fdopen(os.dup(descriptor.getFd()), mode) as file:
                yield file
        except BaseException:
            descriptor.closeWithError("incomplete")
            raise
        descriptor.close()
