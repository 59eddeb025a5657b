"""Lab: the tools that show how bitlex works."""

from kivy.properties import ListProperty

from bitlex_app.ui.screens import Screen, new_screen

_TOOLS = {
    "Compare": "How alike two words or texts are",
    "Classify": "The labels that a model gives a text",
    "Teach": "Make labels of your own",
    "Bits": "A word's neighbours, bit by bit",
    "Analogy": "Man is to king as woman is to what?",
    "Benchmark": "Speed and memory on this device",
    "Models": "Tables and classifiers",
}


class LabScreen(Screen):
    items = ListProperty([{"text": name, "detail": detail} for name, detail in _TOOLS.items()])
    kept = False

    def open(self, tool: str) -> None:
        self.app.root.open(new_screen(tool))
