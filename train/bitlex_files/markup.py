"""Extracts the text from HTML and XML.

It stands on `html.parser` alone. inscriptis sets a table's cells side by side, which interleaves
the lines of a page's menu with those of its text.
"""

import re
from collections import Counter
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

from bitlex.index.headings import escaped, marked

_OVERLONG = re.compile(r"&#\d{20,};?")  # html.unescape raises on thousands of digits
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_INVISIBLE = {"script", "style", "template", "svg", "nav", "en-crypt"}
# The roles of menus, and the classes that site generators give the link beside a heading.
_FURNITURE = {"navigation", "search"}, {"headerlink", "hash-link", "header-anchor"}
_VOID = re.compile("area|base|[bh]r|col|embed|img|input|link|meta|source|track|wbr")
_HEADING = re.compile("h[1-6]")
_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|div|fig.+|footer|h[1-6r]|header|"
    "li|main|nav|[ou]l|option|p|pre|section|summary|table|tr"
)
_INLINE = re.compile(
    "[abiqsu]|abbr|big|cite|code|del|em|font|ins|kbd|mark|samp|small|span|strong|su[bp]|tt|var|wbr"
)
_BALLOT_BOX = re.compile("([☐☑]) ?")  # as Google Keep draws an item's
_BOX_STATE = re.compile(r"(?:--en-checked: ?|checkbox-)(true|false|on|off)\b")  # Evernote, Notion
_KEEP_TRASH = re.compile(r'<div class="note\b.{0,2000}?<span class="trashed"', re.S)


class Page(NamedTuple):
    title: str
    body: str  # a line for each block, with headings and checklists as in Markdown
    is_trashed: bool  # in Google Keep


def unescaped(text: str) -> str:
    return unescape(_OVERLONG.sub("\ufffd", text)) if "&" in text else text


def task(text: str, *, ticked: bool) -> str:
    """Returns an item of a checklist, as Markdown writes it."""
    return f"- [{'x' if ticked else ' '}] {' '.join(text.split())}"


def page_text(html: str) -> Page:
    """Returns what a browser would show, without menus. Unknown tags separate words."""
    parser = _Parser()
    # The parser raises on "<![" with a word that it does not know, and holds back text that no
    # tag follows. Its close() would take quadratic time over tags that never end.
    parser.feed(_OVERLONG.sub("\ufffd", _CDATA.sub("", html)).replace("<![", "<!-[") + "<br>")
    parser.end_line()
    title = " ".join("".join(parser.title).split())
    return Page(title, "\n".join(parser.lines), _KEEP_TRASH.search(html) is not None)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title: list[str] = []
        self.lines: list[str] = []
        self._pieces: list[str] = []  # of the line that is being read
        self._level = 0  # of the heading that it is
        self._ticked: bool | None = None  # its checkbox, if it has one
        self._stack: list[tuple[str, bool]] = []  # the open elements, and whether each is hidden
        self._open = Counter[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._separate(tag)
        values = dict(attrs)
        if not self._is_hidden and (ticked := self._checkbox(tag, values)) is not None:
            self._ticked = ticked
        if not _VOID.fullmatch(tag):
            roles, classes = _FURNITURE
            is_hidden = self._is_hidden or tag in _INVISIBLE or values.get("role") in roles
            is_link = not classes.isdisjoint((values.get("class") or "").split())
            self._stack.append((tag, is_hidden or is_link))
            self._open[tag] += 1
        if _HEADING.fullmatch(tag):
            self._level = int(tag[1])

    def handle_endtag(self, tag: str) -> None:
        self._separate(tag)
        if _HEADING.fullmatch(tag):
            self._level = 0
        if tag == "li":  # an empty item's checkbox is not the next line's
            self._ticked = None
        closed = None
        while self._open[tag] and closed != tag:  # and all that was left open within it
            closed, _ = self._stack.pop()
            self._open[closed] -= 1

    def handle_data(self, data: str) -> None:
        if not self._is_hidden:
            pieces = self.title if self._open["title"] else self._pieces
            pieces.append(data if self._open["pre"] else data.replace("\n", " "))

    def end_line(self) -> None:
        for line in "".join(self._pieces).split("\n"):
            if line := " ".join(line.split()):
                if box := _BALLOT_BOX.match(line):
                    self._ticked, line = box[1] == "☑", line[box.end() :]
                if self._ticked is not None:
                    line = task(line, ticked=self._ticked)
                self.lines.append(marked(line, self._level) if self._level else escaped(line))
                self._level, self._ticked = 0, None
        self._pieces.clear()

    def _checkbox(self, tag: str, values: dict[str, str | None]) -> bool | None:
        """Returns whether an element is ticked, or None if it is no checkbox of a checklist."""
        if tag == "en-todo":
            return values.get("checked") == "true"
        if not self._open["li"] and tag != "li":
            return None
        if tag == "input" and values.get("type") == "checkbox":
            return "checked" in values
        state = _BOX_STATE.search(f"{values.get('style')} {values.get('class')}")
        return state[1] in ("true", "on") if state else None

    @property
    def _is_hidden(self) -> bool:
        return bool(self._stack) and self._stack[-1][1]

    def _separate(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag) and not (tag == "br" and self._level):
            self.end_line()
        elif not _INLINE.fullmatch(tag):
            (self.title if tag == "title" else self._pieces).append(" ")
