"""Reads corpora as plain text: text files, WikiExtractor's output and MediaWiki dumps."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex_files.corpus.mediawiki import articles
from bitlex_files.markup import page_text, unescaped
from bitlex_files.opening import Source, packed_size, text_sources
from bitlex_files.rows.json_values import encodable, is_json, json_values

_CHUNK = 1 << 19  # characters
_ALLOWANCE = 4_000_000_000  # unpacked bytes, whatever the ratio: a corpus is never held in memory
_DUMP = re.compile(r"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(mediawiki|!DOCTYPE mediawiki)\b", re.S)
# A document with nothing under its title is a redirect, or a page that held only markup.
_DOC_LINE = re.compile(r"<doc [^<\n]*+\n(?:[^\n]{0,300}+\s*+</doc>[ \t]*\n)?|</doc>[ \t]*\n")
# WikiExtractor leaves links and some tags in, escaped or not, and numbers the formulas and code.
_TAG = re.compile(
    r"</?(?:a|b|i|br|d[dlt]|h\d|img|li|nowiki|[ou]l|ref|su[bp]|templatestyles)(?=[ />])[^<>\n]*>"
    r"|__[A-Z]++__|formula_\d+|codice_\d+"
)
_TEXT_KEYS = ("text", "content", "body", "article", "document", "sentence")


def read_corpus(
    paths: Iterable[StrPath],
    progress: Callable[[str, float], None] = lambda stage, done: None,
    *,
    encoding: str | None = None,
) -> Iterator[str]:
    """Yields the text in large chunks, each ending at a line end or else at a space.

    `paths` are files, folders or archives, in `encoding` if that is given. `progress` is called
    with a stage and the share done. Raises BitlexError for one that holds no text or is damaged.
    """
    paths = [paths] if isinstance(paths, str) else paths
    sizes = [(path, packed_size(path)) for path in paths]  # a missing file is reported at once
    return _chunked(_pieces(sizes, progress, encoding))


def _pieces(
    sizes: list[tuple[StrPath, int]], progress: Callable[[str, float], None], encoding: str | None
) -> Iterator[str]:
    total, before = max(sum(size for _, size in sizes), 1), 0
    for path, size in sizes:
        for source in text_sources(path, encoding=encoding, allowance=_ALLOWANCE):
            piece, reported = "\n", -1.0
            for piece in filter(None, _plain_text(source)):
                if (done := source.done()) > reported:
                    reported = done
                    progress("reading", (before + size * done) / total)
                yield piece
            if not piece.endswith("\n"):
                yield "\n"
        before += size
    progress("reading", 1.0)


def _plain_text(source: Source) -> Iterator[str]:
    if _DUMP.match(source.start):
        return articles(source)
    if source.start.startswith("<doc "):
        return _extracted(source)
    named = source.file_name.endswith((".json", ".jsonl", ".ndjson"))
    if is_json(source) and (named or not re.match(r'\[\s*["\d[]', source.start)):
        return _json_texts(source)
    if source.is_markup:
        page = page_text(source.text())
        return iter(f"{page.title}\n{page.body}".splitlines(keepends=True))
    return source.chunks()


def _extracted(source: Source) -> Iterator[str]:
    buffer = ""  # the start of a document that may yet prove empty
    for chunk in _chunked(chain(source.chunks(), "\n")):
        text = buffer + chunk
        cut = text.rfind("<doc ", -1000) % (len(text) + 1)
        buffer = text[cut:]
        yield _untagged(_DOC_LINE.sub("", text[:cut]))
    yield _untagged(_DOC_LINE.sub("", buffer))


def _untagged(text: str) -> str:
    return _TAG.sub("", unescaped(text))


def _json_texts(source: Source) -> Iterator[str]:
    key = ""  # the first document decides
    for line, value in json_values(source):
        for document in value if isinstance(value, list) else [value]:
            if isinstance(document, dict) and not key:
                key = next((name for name in _TEXT_KEYS if name in document), "text")
            text = _titled(document, key) if isinstance(document, dict) else document
            if not isinstance(text, str):
                raise BitlexError(
                    f'{source.name}, line {line}: expected an object with a "{key or "text"}"'
                )
            yield encodable(_untagged(text)) + "\n"


def _titled(document: dict[str, Any], key: str) -> Any:
    if key not in document:
        return None
    title, text = document.get("title"), document[key] or ""
    # Older versions of WikiExtractor repeat the title in the text. A redirect has no text.
    if not (isinstance(title, str) and isinstance(text, str) and text.strip()):
        return text
    return text if text.startswith(f"{title}\n") else f"{title}\n{text}"


def _chunked(pieces: Iterable[str]) -> Iterator[str]:
    buffer: list[str] = []
    length = 0
    for piece in pieces:
        buffer.append(piece)
        length += len(piece)
        if length >= _CHUNK:
            text = "".join(buffer)
            cut = text.rfind("\n") + 1 or max(text.rfind(" "), text.rfind("\t")) + 1 or len(text)
            yield text[:cut]
            buffer, length = [text[cut:]], len(text) - cut
    if length:
        yield "".join(buffer)
