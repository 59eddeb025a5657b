"""Notes that are found by meaning. layout.kv has the screen."""

import os
from pathlib import Path

from kivy.app import App
from kivy.core.window import Window
from kivy.lang import Builder
from kivy.uix.widget import Widget
from kivy.utils import platform

import bitlex

LANGUAGES: list[str] = []  # such as "es"; name its pack in buildozer.spec too
THEME = "system"  # or "light" or "dark"; "system" follows Android, and is light on a desktop
LIGHT = {"page": "#f5f4f0", "card": "#ffffff", "text": "#1b1c22", "muted": "#5a5d69"}
LIGHT |= {"accent": "#4338ca", "danger": "#b3261e"}
DARK = {"page": "#121318", "card": "#1e2028", "text": "#ececf1", "muted": "#a6a9b8"}
DARK |= {"accent": "#aaa6ff", "danger": "#ffb4ab"}


def is_dark() -> bool:
    if THEME == "system" and platform == "android":
        from android import mActivity

        return mActivity.getResources().getConfiguration().uiMode & 0x30 == 0x20  # night mode
    return THEME == "dark"


def avoid_system_bars() -> None:
    """From API 35, Android draws an app under them unless its layout asks for the room."""
    from android import mActivity
    from android.runnable import run_on_ui_thread

    def pad() -> None:
        mActivity.getLayout().setFitsSystemWindows(True)
        mActivity.getLayout().requestApplyInsets()

    run_on_ui_thread(pad)()


class MyNotesApp(App):  # on a desktop, Kivy names the data folder after this class
    title = "My notes"

    def build(self) -> Widget:
        self.colours = DARK if is_dark() else LIGHT
        Window.clearcolor = self.colours["page"]
        Window.softinput_mode = "below_target"  # the keyboard never hides a field
        if platform == "android":
            avoid_system_bars()
        else:
            Window.size = 400, 720
        if platform == "linux":  # Kivy makes only the last folder of its path
            config = os.environ.get("XDG_CONFIG_HOME", "~/.config")
            Path(config).expanduser().mkdir(parents=True, exist_ok=True)
            Path(self.user_data_dir).chmod(0o700)  # other users may not read the notes
        self.path = Path(self.user_data_dir) / "notes.blx"
        self.table = bitlex.load(languages=LANGUAGES)
        self.load()
        self.credit = "Word meanings from bitlex, {licence}: {credit}".format(**bitlex.info())
        return Builder.load_file(str(Path(__file__).with_name("layout.kv")))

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
