"""Notes that are found by meaning. Type to search; press Enter to keep what you typed."""

from pathlib import Path

from kivy.app import App
from kivy.lang import Builder
from kivy.uix.widget import Widget
from kivy.utils import platform

import bitlex

LANGUAGES: list[str] = []  # such as "es"; name its pack in buildozer.spec too
LAYOUT = """
BoxLayout:
    orientation: "vertical"
    TextInput:
        hint_text: "Try: tooth doctor"
        input_type: "text"
        multiline: False
        size_hint_y: None
        height: "48dp"
        on_text: found.text = app.search(self.text)
        on_text_validate: app.keep(self.text); self.text = ""
    Label:
        id: found
        text: app.search("")
        text_size: self.size
        padding: "16dp"
        valign: "top"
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
        self.path = Path(self.user_data_dir) / "notes.blx"
        table = bitlex.load(languages=LANGUAGES)
        if self.path.exists():
            self.notes = bitlex.TextIndex.load(self.path, table)
        else:
            self.notes = bitlex.TextIndex(table)
            self.notes.add(["buy oat milk", "call the dentist"])
        return Builder.load_string(LAYOUT)

    def search(self, query: str) -> str:
        hits = [hit.text for hit in self.notes.search(query)]
        return "\n\n".join(hits if query else list(self.notes.values())[-10:])

    def keep(self, text: str) -> None:
        if text.strip():
            self.notes.add([text])
            self.notes.save(self.path)


if __name__ == "__main__":
    MyNotesApp().run()
