"""Reads a PDF as text. Its headings are the lines in larger type, and those in its outline."""

import io
import logging
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from logging.handlers import BufferingHandler
from typing import Any, NamedTuple

from bitlex.errors import warn
from bitlex.index.headings import escaped, marked
from bitlex_files.notes.note import UnreadableError
from bitlex_files.rows.json_values import encodable

_LARGER = 1.15  # than the body's type. LaTeX's least heading is 1.2, and its signatures are 1.1
_LONGEST_HEADING = 200  # characters
_WRAP = re.compile(r"(?<=[^\W\d_])[-\u00ad]\n(?=[a-z])|(\n)(?=[a-z])")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CONTENTS_LINE = re.compile(r"(\. ?){6} ?[\divx]+$")  # which would be found in place of its section
_NUMBERING = re.compile(r"^\W*(\d+\W+|[A-Z]\.\W*)*|\W+")


class _Line(NamedTuple):
    text: str
    size: int  # of most of its letters, in points
    stands_out: bool  # it is in the outline, or it is bold and there is none


def pdf_text(name: str, content: bytes) -> str:
    from pypdf import PdfReader

    # pypdf logs what it repairs or skips, and would print that.
    log, logged = logging.getLogger("pypdf"), BufferingHandler(capacity=2**31)
    log.addHandler(logged)
    try:
        pdf = PdfReader(io.BytesIO(content))
        if pdf.is_encrypted and not pdf.decrypt(""):  # many are locked only against printing
            raise UnreadableError(f"{name}: encrypted with a password; save a copy without one")
        outline = defaultdict(set)
        for entry in _flattened(pdf.outline):
            outline[pdf.get_destination_page_number(entry)].add(_key(entry.title or ""))
        has_outline = bool(outline)
        pages = [
            _lines(page, outline[n] if has_outline else None) for n, page in enumerate(pdf.pages)
        ]
    finally:
        log.removeHandler(logged)
    blank = pages.count([])
    if any(record.name == "pypdf.filters" for record in logged.buffer):
        if blank == len(pages):
            raise ValueError("its pages cannot be unpacked")
        warn(f"{name}: some of its pages are damaged, so their text may be missing")
    elif blank == len(pages):
        raise UnreadableError(f"{name}: it has no text; if it is scanned, run OCR on it first")
    elif 2 * blank >= len(pages):
        warn(f"{name}: {blank} of its {len(pages)} pages have no text; if scanned, they need OCR")
    return encodable("\n".join(_blocks([line for page in pages for line in page])))


def _flattened(outline: list[Any]) -> Iterator[Any]:
    for entry in outline:
        yield from _flattened(entry) if isinstance(entry, list) else [entry]


def _key(heading: str) -> str:
    """An outline may number and space a heading otherwise than its page does."""
    return _NUMBERING.sub("", heading).casefold()


def _lines(page: Any, outline: set[str] | None) -> list[_Line]:
    texts, sizes, bold = [""], [Counter[int]()], [True]

    def visit(text: str, outer: list[float], inner: list[float], font: Any, size: float) -> None:
        points = round(abs(size) * math.hypot(*outer[2:4]) * math.hypot(*inner[2:4]))
        for number, piece in enumerate(text.split("\n")):
            if number:
                texts.append("")
                sizes.append(Counter())
                bold.append(True)
            texts[-1] += piece.translate(_LIGATURES)
            sizes[-1][points] += len(piece.strip())
            bold[-1] &= not piece.strip() or "Bold" in str((font or {}).get("/BaseFont"))

    page.extract_text(visitor_text=visit)
    standing_out = bold if outline is None else [_key(text) in outline for text in texts]
    return [
        _Line(" ".join(text.split()), size.most_common(1)[0][0], stands_out)
        for text, size, stands_out in zip(texts, sizes, standing_out, strict=True)
        if text.strip() and not _CONTENTS_LINE.search(text.rstrip())
    ]


def _blocks(lines: list[_Line]) -> Iterator[str]:
    """Yields headings, of a level for each size, and the text between with its lines unwrapped."""
    letters = Counter[int]()
    for line in lines:
        letters[line.size] += len(line.text)
    ((body, _),) = letters.most_common(1)

    def heading_size(line: _Line) -> int:
        return line.size if line.stands_out or line.size >= _LARGER * body else 0

    sizes = sorted({*map(heading_size, lines)}, reverse=True)
    for size, group in groupby(lines, heading_size):
        text = "\n".join(line.text for line in group)
        text = _WRAP.sub(lambda wrap: " " if wrap[1] else "", text)
        is_heading = size and len(text) <= _LONGEST_HEADING and any(map(str.isalpha, text))
        yield marked(text, sizes.index(size) + 1) if is_heading else escaped(text)
