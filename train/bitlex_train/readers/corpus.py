"""Corpora as plain text: text files, WikiExtractor's output and MediaWiki dumps."""

import html
import re
from collections.abc import Iterable, Iterator

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex.textfile import Source, packed_size, text_sources
from bitlex_train.progress import Progress, silent
from bitlex_train.readers.records import is_json, json_values

CHUNK = 1 << 20  # characters
ALLOWANCE = 4_000_000_000  # unpacked bytes, whatever the ratio: a corpus is never held in memory
_DUMP = re.compile(r"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(mediawiki|!DOCTYPE mediawiki)\b", re.S)
_DOC_LINE = re.compile(r"<doc [^\n]*>[ \t]*\n|</doc>[ \t]*\n")
# WikiExtractor leaves links and some tags in, escaped or not, when it is asked to.
_TAG = re.compile(r"</?(?:a|b|i|br|ref|nowiki|su[bp]|templatestyles)\b[^<>\n]*>|__[A-Z]+__")


def read_corpus(paths: Iterable[StrPath], progress: Progress = silent) -> Iterator[str]:
    """The text in chunks of about 1 MB, each ending at a line end or else at white space."""
    paths = [paths] if isinstance(paths, str) else paths
    sizes = [(path, packed_size(path)) for path in paths]  # a missing file is reported at once
    return _chunked(_pieces(sizes, progress))


def _pieces(sizes: list[tuple[StrPath, int]], progress: Progress) -> Iterator[str]:
    total, before = max(sum(size for _, size in sizes), 1), 0
    for path, size in sizes:
        for source in text_sources(path, allowance=ALLOWANCE):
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
        from bitlex_train.readers.mediawiki import articles

        return articles(source)
    if source.start.startswith("<doc "):
        return (_untagged(_DOC_LINE.sub("", chunk)) for chunk in _chunked(_ended(source)))
    if is_json(source) and not re.match(r'\[\s*["\d[]', source.start):
        return _json_texts(source)
    return source.chunks()


def _ended(source: Source) -> Iterator[str]:
    yield from source.chunks()
    yield "\n"


def _untagged(text: str) -> str:
    return _TAG.sub("", html.unescape(text))


def _json_texts(source: Source) -> Iterator[str]:
    for line, value in json_values(source):
        for document in value if isinstance(value, list) else [value]:
            text = document.get("text") if isinstance(document, dict) else None
            if not isinstance(text, str):
                raise BitlexError(f'{source.name}, line {line}: expected an object with a "text"')
            title = document.get("title")
            # Older versions of WikiExtractor repeat the title in the text. A redirect has no text.
            if isinstance(title, str) and text.strip() and not text.startswith(f"{title}\n"):
                text = f"{title}\n{text}"
            yield _untagged(text).encode(errors="replace").decode() + "\n"


def _chunked(pieces: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    length = 0
    for piece in pieces:
        held.append(piece)
        length += len(piece)
        if length >= CHUNK // 2:
            text = "".join(held)
            cut = text.rfind("\n") + 1 or max(text.rfind(" "), text.rfind("\t")) + 1 or len(text)
            yield text[:cut]
            held, length = [text[cut:]], len(text) - cut
    if length:
        yield "".join(held)
