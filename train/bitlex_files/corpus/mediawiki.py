"""Extracts the articles of a MediaWiki XML dump as plain text."""

import re
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from bitlex.errors import BitlexError
from bitlex_files.markup import unescaped
from bitlex_files.opening import Source
from bitlex_files.opening.decoding import MAX_LINE
from bitlex_files.rows.json_values import check_depth

# By their parents, since a revision's other slots have a model and a text too.
_FIELDS = {("page", "title"), ("page", "ns"), ("revision", "model"), ("revision", "text")}
_NOT_PROSE = re.compile(
    "categorytree|ce|chem|gallery|graph|hiero|imagemap|includeonly|inputbox|mapframe|math|pre|ref|"
    "references|score|source|syntaxhighlight|table|templatedata|templatestyles|timeline",
    re.I,
)
# Removed before parsing: they are half of an article's markup, and errors in them stay in them.
_COMMENTS_AND_NOTES = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*(?<!/)>[^<]*</ref>", re.S | re.I)
# What the parser hands back as text: emphasis, switches, and markup that was never closed.
_LEFTOVERS = re.compile(
    r"'{2,}|__[A-Z]+__|</?[A-Za-z][^<>\n]*>|^[ \t]*(?:\{\||[|!]).*|\[\[|\]\]|\{\{|\}\}", re.M
)
# A dump does not list a namespace's older names, such as Bild for Datei.
_IMAGE = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|webp|og[agv]|webm)$", re.I)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


def articles(source: Source) -> Iterator[str]:
    """Yields the title and paragraphs of each article's last revision, one to a line."""
    dump = _Dump(source.name)
    for chunk in source.chunks():
        for title, markup in dump.feed(chunk):
            yield f"{title}\n{_plain(markup, dump.namespaces)}"
    dump.feed("")


class _Dump:
    def __init__(self, name: str) -> None:
        self.namespaces = {"file", "image", "category", "media"}  # valid in every language
        self._name = name
        self._started = False
        self._open: list[str] = []
        self._page: dict[str, str] = {}
        self._text: list[str] = []
        self._length = 0
        self._articles: list[tuple[str, str]] = []
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._characters
        self._parser.EntityDeclHandler = lambda *_: self._fail("found an entity declaration")

    def feed(self, chunk: str) -> list[tuple[str, str]]:
        """Parses a chunk, and returns the articles that end in it. An empty one ends the dump."""
        try:
            self._parser.Parse(chunk if self._started else chunk.lstrip(), not chunk)
        except expat.ExpatError as error:
            self._fail(f"found it damaged or cut short ({expat.ErrorString(error.code)})")
        self._started = True
        found, self._articles = self._articles, []
        return found

    def _fail(self, found: str) -> None:
        line = self._parser.CurrentLineNumber
        raise BitlexError(f"{self._name}, line {line}: expected a MediaWiki dump, {found}")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._text, self._length = [], 0
        self._open.append(tag)
        check_depth(self._name, len(self._open))
        if tag == "page":
            self._page = {}
        elif tag == "redirect":
            self._page[tag] = ""

    def _characters(self, text: str) -> None:
        self._text.append(text)
        self._length += len(text)
        if self._length > MAX_LINE:
            self._fail(f"found a page longer than the limit of {MAX_LINE:,} characters")

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "namespace" and self._text:
            self.namespaces.add("".join(self._text).strip().lower())
        elif (*self._open[-1:], tag) in _FIELDS:
            self._page[tag] = "".join(self._text).strip()
        elif tag == "page" and self._is_article():
            self._articles.append((self._page.get("title", ""), self._page["text"]))

    def _is_article(self) -> bool:
        page = self._page
        prefix, colon, _ = page.get("title", "").partition(":")
        by_title = "other" if colon and prefix.lower() in self.namespaces else "0"  # before 2012
        redirect = "redirect" in page or re.match(r"#\w+:? *\[\[", page.get("text", ""))
        is_wikitext = "text" in page and page.get("model", "wikitext") == "wikitext"
        return page.get("ns", by_title) == "0" and is_wikitext and not redirect


def _plain(markup: str, namespaces: set[str]) -> str:
    import mwparserfromhell

    code = mwparserfromhell.parse(_COMMENTS_AND_NOTES.sub("", markup), skip_style_tags=True)
    text = unescaped(_LEFTOVERS.sub("", "".join(_prose(code, namespaces))))
    return "".join(f"{line}\n" for line in map(str.strip, text.split("\n")) if line)


def _prose(code: Any, namespaces: set[str]) -> Iterator[str]:
    """Yields the visible text. `strip_code` would keep footnotes, tables and image options."""
    from mwparserfromhell import nodes

    for node in code.nodes if code else ():
        if isinstance(node, nodes.Text | nodes.HTMLEntity):
            yield str(node)
        elif isinstance(node, nodes.Wikilink):
            prefix, colon, rest = str(node.title).strip().partition(":")
            translation = _LANGUAGE.fullmatch(prefix) and not node.text
            if not (colon and (prefix.lower() in namespaces or translation or _IMAGE.search(rest))):
                yield from _prose(node.text or node.title, namespaces)
        elif isinstance(node, nodes.Heading | nodes.ExternalLink):
            yield from _prose(node.title, namespaces)
        elif isinstance(node, nodes.Tag) and not _NOT_PROSE.fullmatch(str(node.tag)):
            yield from " " if node.self_closing else _prose(node.contents, namespaces)
