"""The code that calls Java, against Python stand-ins that keep Java's documented rules.

That checks our side of each call. tests/android/java.py puts a real pyjnius between the two.
"""

import os
import runpy
import sys
from contextlib import closing
from importlib.util import find_spec
from types import SimpleNamespace
from unittest.mock import MagicMock, call

import numpy as np
import pytest

import bitlex
from bitlex.classifier import litert_java
from bitlex_app.logic import teaching
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.files import backup, importing
from bitlex_app.logic.session import Session
from bitlex_app.ui import android


class ByteBuffer:
    def __init__(self, capacity):
        self.data, self.native = bytearray(capacity), False
        self.clear()

    def order(self, order):
        self.native = order == "native"

    def clear(self):
        self.position, self.limit = 0, len(self.data)

    def rewind(self):
        self.position = 0

    def flip(self):
        self.position, self.limit = 0, self.position

    def remaining(self):
        return self.limit - self.position

    def put(self, content):
        assert len(content) <= self.remaining()
        self.data[self.position : self.position + len(content)] = content
        self.position += len(content)

    def get(self, target):
        assert len(target) <= self.remaining()
        target[:] = self.data[self.position : self.position + len(target)]


class JavaString(str):
    pass


class HashMap(dict):
    put = dict.__setitem__


class Options:
    xnnpack = True

    def setUseXNNPACK(self, use):  # noqa: N802
        self.xnnpack = use

    def setNumThreads(self, count):  # noqa: N802
        pass


def tensors(details):
    """Java's two methods for these: their count, and one by its place."""

    def tensor(place):
        size = int(details[place]["shape"].prod()) * np.dtype(details[place]["dtype"]).itemsize
        return SimpleNamespace(name=lambda: details[place]["name"], numBytes=lambda: size)

    return lambda: len(details), tensor


class Interpreter:
    """`org.tensorflow.lite.Interpreter`, on top of the real interpreter's Python API."""

    def __init__(self, model, options):
        assert model.native
        self.xnnpack = options.xnnpack
        runtime = pytest.importorskip("ai_edge_litert.interpreter")
        self.inner = runtime.Interpreter(model_content=bytes(model.data))
        self.getInputTensorCount, self.getInputTensor = tensors(self.inner.get_input_details())
        self.getOutputTensorCount, self.getOutputTensor = tensors(self.inner.get_output_details())

    def resizeInput(self, place, shape):  # noqa: N802
        assert not self.xnnpack
        self.inner.resize_tensor_input(self.inner.get_input_details()[place]["index"], shape)

    def runForMultipleInputsOutputs(self, inputs, outputs):  # noqa: N802
        self.inner.allocate_tensors()
        for tensor, buffer in zip(self.inner.get_input_details(), inputs, strict=False):
            assert buffer.data, "Java cannot fill an empty tensor, which has no memory"
            assert (buffer.native, buffer.position) == (True, 0)
            array = np.frombuffer(buffer.data, tensor["dtype"]).reshape(tensor["shape"])
            self.inner.set_tensor(tensor["index"], array)
        self.inner.invoke()
        for place, buffer in outputs.items():
            buffer.put(
                self.inner.get_tensor(self.inner.get_output_details()[place]["index"]).tobytes()
            )


class ParcelFileDescriptor:
    """A cloud provider's: it uploads what the file holds when the descriptor is given up."""

    def __init__(self, path):
        self.path, self.fd, self.uploaded = path, os.open(path, os.O_CREAT | os.O_RDWR), None

    def getFd(self):  # noqa: N802
        return self.fd

    def detachFd(self):  # noqa: N802
        self.uploaded = self.path.read_bytes()
        return self.fd

    def close(self):
        os.close(self.detachFd())

    def closeWithError(self, message):  # noqa: N802
        os.close(self.fd)
        self.uploaded = message


@pytest.fixture
def java(monkeypatch):
    classes = {
        "java.nio.ByteBuffer": SimpleNamespace(allocateDirect=ByteBuffer),
        "java.nio.ByteOrder": SimpleNamespace(nativeOrder=lambda: "native"),
        "java.lang.String": JavaString,
        "java.util.HashMap": HashMap,
        "android.content.Intent": MagicMock(),
        "org.kivy.android.PythonActivity": MagicMock(),
    }
    jnius = SimpleNamespace(autoclass=classes.__getitem__, JavaException=KeyError)
    monkeypatch.setitem(sys.modules, "jnius", jnius)
    monkeypatch.setenv("ANDROID_ARGUMENT", "app")
    litert_java.classes.cache_clear()
    yield classes
    litert_java.classes.cache_clear()


@pytest.mark.parametrize("pyjnius", [True, False])
def test_an_app_built_without_litert_has_no_java_interpreter(java, monkeypatch, pyjnius):
    if not pyjnius:
        monkeypatch.setitem(sys.modules, "jnius", None)
    assert litert_java.classes() is None


@pytest.mark.parametrize("input", ["text", "codes"])
def test_litert_through_java_answers_as_numpy_does(java, tmp_path, input):
    pytest.importorskip("ai_edge_litert")
    from bitlex_export import pipeline

    path, started = tmp_path / "model.blx", MagicMock(wraps=Interpreter)
    plain = bitlex.Classifier.teach(bitlex.load(), teaching.EXAMPLES)
    plain.save(path)
    pipeline.export(path, path.with_suffix(".tflite"), input=input)
    java["org.tensorflow.lite.Interpreter"] = started
    java["org.tensorflow.lite.Interpreter$Options"] = Options
    litert_java.classes.cache_clear()
    model = bitlex.Classifier.load(path, "tflite")
    assert started.called
    for text in ("order a pizza for the team meeting", "airport"):  # the second has no feature
        ours, expected = (each.predict(text, 3, 0.0) for each in (model, plain))
        assert [each.label for each in ours] == [each.label for each in expected]
        assert ours[0].probability == pytest.approx(expected[0].probability, abs=0.02)


def test_the_document_picker_hands_over_one_file_and_nothing_when_cancelled(
    java, monkeypatch, tmp_path
):
    listeners, picked = [], []
    activity = SimpleNamespace(
        bind=lambda on_activity_result: listeners.append(on_activity_result),
        unbind=lambda on_activity_result: listeners.remove(on_activity_result),
    )
    monkeypatch.setitem(sys.modules, "android", SimpleNamespace(activity=activity))
    monkeypatch.setattr(android, "_listeners", [])
    main = java["org.kivy.android.PythonActivity"].mActivity
    resolver = main.getContentResolver()
    resolver.query().configure_mock(**{"getColumnIndex.return_value": 0})
    resolver.query().getString.return_value = "mine.json"
    resolver.openFileDescriptor.return_value = cloud = ParcelFileDescriptor(tmp_path / "out")

    for result in (0, -1):  # RESULT_CANCELED, RESULT_OK
        android.pick(picked.append, save_as="notes.json")
        (listener,) = listeners
        answer = MagicMock(**{"getClipData.return_value": None})
        listener(main.startActivityForResult.call_args.args[1], result, answer)
    ((document,),) = picked
    with document.open() as file:
        file.write(b"notes")
    assert (document.name, cloud.uploaded) == ("mine.json", b"notes")
    assert resolver.openFileDescriptor.call_args.args[1] == "wt"  # "w" may keep an old file's end
    _, title = java["android.content.Intent"]().putExtra.call_args.args
    assert (title, type(title)) == ("notes.json", JavaString)


@pytest.fixture
def session(tmp_path):
    with closing(Session(tmp_path / "data")) as session:
        yield session


@pytest.fixture
def resolver(java):
    """It knows no names. `java` makes KeyError the JavaException."""
    resolver = java["org.kivy.android.PythonActivity"].mActivity.getContentResolver()
    resolver.query.side_effect = KeyError("SecurityException")
    return resolver


def document(name, *, writing=False):
    return android._document(SimpleNamespace(getLastPathSegment=lambda: name), writing=writing)


def test_a_file_that_its_provider_refuses_does_not_end_an_import(session, resolver, tmp_path):
    (tmp_path / "c.txt").write_text("milk")
    readable = ParcelFileDescriptor(tmp_path / "c.txt")
    resolver.openFileDescriptor.side_effect = [KeyError("FileNotFoundException"), None, readable]
    message = importing.receive(session, [*map(document, ("a.txt", "b.txt", "c.txt"))])
    assert message == "Added 1 note; 2 could not be read"
    assert session.folder.notices[0].startswith("“a.txt” could not be read")


@pytest.mark.parametrize(
    "dated", [{"last_modified": "1700000000000"}, {"date_modified": "1700000000"}]
)
def test_a_file_keeps_the_date_that_its_provider_gives(session, resolver, tmp_path, dated):
    row = {"_display_name": "c.txt", **dated}
    resolver.query.side_effect, cursor = None, resolver.query.return_value
    cursor.getColumnIndex = lambda name: [*row].index(name) if name in row else -1
    cursor.getString = [*row.values()].__getitem__
    (tmp_path / "c.txt").write_text("milk")
    resolver.openFileDescriptor.return_value = ParcelFileDescriptor(tmp_path / "c.txt")
    importing.receive(session, [document("17")])
    assert [note[1:5] for note in session.notebook.notes()] == [(1.7e9, 1.7e9, 0, "c\nmilk")]


def test_an_export_that_fails_is_never_called_exported(session, resolver, tmp_path):
    resolver.openFileDescriptor.return_value = cloud = ParcelFileDescriptor(tmp_path / "out")
    cloud.close = MagicMock(side_effect=KeyError("IOException"))
    with pytest.raises(UserError, match="could not be written"):
        backup.export(session, document("out.json", writing=True))
    cloud.fd = os.open(cloud.path, os.O_RDONLY)
    with pytest.raises(OSError, match="Bad file descriptor"):
        backup.export(session, document("out.json", writing=True))
    assert cloud.uploaded == "incomplete"


def test_a_note_that_android_will_not_share_gets_a_sentence(java):
    java["java.lang.String"] = MagicMock()
    java["org.kivy.android.PythonActivity"].mActivity.startActivity.side_effect = KeyError
    with pytest.raises(UserError, match="would not share"):
        android.share("a megabyte of text")


def test_a_shared_text_or_file_is_received_once(java, monkeypatch):
    intents, main = (
        java["android.content.Intent"],
        java["org.kivy.android.PythonActivity"].mActivity,
    )

    def sent(subject, text, flags=0, action=intents.ACTION_SEND):
        extras = {intents.EXTRA_SUBJECT: subject, intents.EXTRA_TEXT: text}
        answers = {"getAction.return_value": action, "getFlags.return_value": flags}
        return MagicMock(getCharSequenceExtra=extras.get, **answers)

    activity, received = MagicMock(), []
    monkeypatch.setitem(sys.modules, "android", SimpleNamespace(activity=activity))
    main.getIntent.return_value = sent("Soup", SimpleNamespace(toString=lambda: "leeks"))
    main.getContentResolver().query.return_value = None
    android.receive_shares(received.append)
    later = activity.bind.call_args.kwargs["on_new_intent"]
    later(sent(None, "milk"))
    later(sent(None, "from the list of recent apps", flags=0x00100000))
    later(sent(None, "not shared", action=intents.ACTION_MAIN))
    later(file := sent(None, None))
    name = str(file.getClipData().getItemAt(0).getUri().getLastPathSegment())
    assert (received[:2], [document.name for document in received[2:]]) == (
        ["Soup\nleeks", "milk"],
        [name],
    )


@pytest.mark.parametrize("module", ["bitlex_app.ui.android", "bitlex_app.template.main"])
def test_both_apps_pad_their_layout_by_the_system_bars_on_the_ui_thread(java, monkeypatch, module):
    main, queued = java["org.kivy.android.PythonActivity"].mActivity, []
    runnable = SimpleNamespace(run_on_ui_thread=lambda job: lambda: queued.append(job))
    monkeypatch.setitem(sys.modules, "android", SimpleNamespace(mActivity=main))
    monkeypatch.setitem(sys.modules, "android.runnable", runnable)
    for name in ("", ".app", ".core.window", ".lang", ".uix.widget", ".utils"):
        monkeypatch.setitem(sys.modules, f"kivy{name}", MagicMock(App=object))
    runpy.run_path(find_spec(module).origin)["avoid_system_bars"]()
    assert main.getLayout().mock_calls == []
    queued.pop()()
    assert main.getLayout().mock_calls == [
        call.setFitsSystemWindows(True),
        call.requestApplyInsets(),
    ]
