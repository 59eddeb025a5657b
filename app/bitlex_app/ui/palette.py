"""`text`, `muted`, `accent` and `danger` have a contrast of 4.5 or more on every background."""

from typing import NamedTuple


class Palette(NamedTuple):
    page: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    tint: str  # behind the accent
    differ: str  # bits on which two codes disagree
    mark: str  # behind the words that a search matched
    danger: str  # what deletes or overwrites
    danger_tint: str  # behind that


LIGHT = Palette(
    "#f5f4f0",
    "#ffffff",
    "#dddcd8",
    "#1b1c22",
    "#5a5d69",
    "#4338ca",
    "#e4e2fb",
    "#e8590c",
    "#fdeea6",
    "#b3261e",
    "#fbe4e1",
)
DARK = Palette(
    "#121318",
    "#1e2028",
    "#343744",
    "#ececf1",
    "#a6a9b8",
    "#aaa6ff",
    "#2c2a55",
    "#ffa15c",
    "#453a10",
    "#ffb4ab",
    "#4a2020",
)
