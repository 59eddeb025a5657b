"""What must hold on every screen."""

import re
from itertools import combinations

SMALLEST = ("-m", "bitlex_cli", "app", "--size", "320x568")
CLIPBOARD = "__import__('kivy.core.clipboard').core.clipboard.Clipboard.paste()"
DESTROYS = re.compile(r"(?i)(delete|remove|empty|replace)\b")


def problems(user):
    """Yields what is too small for a finger, leaves its box, overlaps, or hides that it deletes."""
    width, items = user.ask("Window.width"), user.look()
    for item in items:
        left, bottom, right, top = item["box"]
        if item["kind"] != "text" and min(right - left, top - bottom) < 47.5:
            yield "small", item
        if item["kind"] == "button" and DESTROYS.match(item["text"]) and not item["danger"]:
            yield "looks harmless", item
        if left < -0.5 or right > width + 0.5:
            yield "outside", item
        if item["ink"][0] > right - left + 1 or item["ink"][1] > top - bottom + 1:
            yield "spills", item
    # A message or a floating button lies over the rest.
    if not user.ask("app.root.message or app.root.screen.floats"):
        for a, b in combinations([i for i in items if i["kind"] == "text" and i["text"]], 2):
            low, high = (
                map(max, a["seen"][:2], b["seen"][:2]),
                map(min, a["seen"][2:], b["seen"][2:]),
            )
            if all(end - start > 1 for start, end in zip(low, high, strict=True)):
                yield "overlaps", a, b
