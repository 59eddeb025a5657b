"""Notes that are found by meaning. Add one in the first field, and search in the second."""

import os
from pathlib import Path

from kivy.app import App
from kivy.lang import Builder
from kivy.uix.widget import Widget
from kivy.utils import platform

import bitlex

LANGUAGES: list[str] = []  # such as "es"; name its pack in buildozer.spec too
LAYOUT = """
<Entry@TextInput>:
    input_type: "text"
    multiline: False
    size_hint_y: None
    height: "48dp"
    padding: "8dp", "14dp"

<Note@BoxLayout>:
    note_id: 0
    text: ""
    Label:
        text: root.text
        text_size: self.size
        max_lines: 3
        padding: "8dp", 0
        valign: "middle"
    Button:
        text: "Delete"
        size_hint_x: None
        width: "80dp"
        on_release: app.delete(root.note_id)

BoxLayout:
    orientation: "vertical"
    Entry:
        hint_text: "Add a note, and press Enter"
        on_text_validate: app.keep(self.text); self.text = query.text = ""
    Entry:
        id: query
        hint_text: "Try a search: tooth doctor"
        on_text: app.show(); found.scroll_y = 1
    RecycleView:
        id: found
        viewclass: "Note"
        RecycleBoxLayout:
            orientation: "vertical"
            default_size: None, dp(64)
            default_size_hint: 1, None
            size_hint_y: None
            height: self.minimum_height
    Label:
        text: app.credit
        font_size: "10sp"
        text_size: self.width, None
        padding: "8dp"
        size_hint_y: None
        height: self.texture_size[1]
"""


def avoid_system_bars() -> None:
    """From API 35, Android draws an app under them unless its layout asks for the room."""
    from android import mActivity
    from android.runnable import run_on_ui_thread

    def pad() -> None:
        mActivity.getLayout().setFitsSystemWindows(True)
        mActivity.getLayout().requestApplyInsets()

    run_on_ui_thread(pad)()


class MyNotesApp(App):  # on a desktop, Kivy names the data folder after this class
    def build(self) -> Widget:
        if platform == "android":
            avoid_system_bars()
        elif platform == "linux":  # Kivy makes only the last folder of its path
            config = os.environ.get("XDG_CONFIG_HOME", "~/.config")
            Path(config).expanduser().mkdir(parents=True, exist_ok=True)
            Path(self.user_data_dir).chmod(0o700)  # other users may not read the notes
        self.path = Path(self.user_data_dir) / "notes.blx"
        self.table = bitlex.load(languages=LANGUAGES)
        self.load()
        self.credit = "Word meanings from bitlex, {licence}: {credit}".format(**bitlex.info())
        return Builder.load_string(LAYOUT)

    def on_start(self) -> None:
        self.show()

    def show(self) -> None:
        query = self.root.ids.query.text
        ids = [hit.id for hit in self.notes.search(query)] if query else [*self.notes][::-1]
        self.root.ids.found.data = [{"note_id": id, "text": self.notes[id]} for id in ids]

    def keep(self, text: str) -> None:
        if text.strip():
            self.load()
            self.notes.add([text])
            self.save()

    def delete(self, id: int) -> None:
        self.load()
        if id in self.notes:
            self.notes.remove(id)
        self.save()

    def load(self) -> None:
        """It runs before each change too, since a second window may have saved."""
        if self.path.exists():
            self.notes = bitlex.TextIndex.load(self.path, self.table)
        else:
            self.notes = bitlex.TextIndex(self.table)
            self.notes.add(["buy oat milk", "call the dentist"])

    def save(self) -> None:
        self.notes.save(self.path)
        self.show()


if __name__ == "__main__":
    MyNotesApp().run()
