"""Extracts the text from HTML and XML."""

import re
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

_OVERLONG = re.compile(r"&#\d{20,};?")  # html.unescape raises on thousands of digits
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_INVISIBLE = {"script", "style", "template", "svg"}
_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|div|fig.+|footer|h[1-6r]|header|"
    "li|main|nav|[ou]l|option|p|pre|section|summary|table|tr"
)
_INLINE = re.compile(
    "[abiqsu]|abbr|big|cite|code|del|em|font|ins|mark|small|span|strong|su[bp]|wbr"
)
_KEEP_TRASH = re.compile(r'<div class="note\b.{0,2000}?<span class="trashed"', re.S)


class Page(NamedTuple):
    title: str
    body: str  # a line for each block
    is_trashed: bool  # in Google Keep


def unescaped(text: str) -> str:
    return unescape(_OVERLONG.sub("\ufffd", text)) if "&" in text else text


def page_text(html: str) -> Page:
    """Returns what a browser would show. Unknown tags, such as XML's, separate words."""
    parser = _Parser()
    # The parser raises on "<![" with a word that it does not know, and holds back text that no
    # tag follows. Its close() would take quadratic time over tags that never end.
    parser.feed(_OVERLONG.sub("\ufffd", _CDATA.sub("", html)).replace("<![", "<!-[") + "<br>")
    lines = (" ".join(line.split()) for line in "".join(parser.body).split("\n"))
    title = " ".join("".join(parser.title).split())
    return Page(title, "\n".join(filter(None, lines)), _KEEP_TRASH.search(html) is not None)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title: list[str] = []
        self.body: list[str] = []
        self._open: set[str] = set()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._open.add(tag)
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        self._open.discard(tag)
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if self._open.isdisjoint(_INVISIBLE):
            parts = self.title if "title" in self._open else self.body
            parts.append(data if "pre" in self._open else data.replace("\n", " "))

    def _separate(self, tag: str) -> None:
        parts = self.title if tag == "title" else self.body
        parts.append("\n" if _BLOCKS.fullmatch(tag) else "" if _INLINE.fullmatch(tag) else " ")
