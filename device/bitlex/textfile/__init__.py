"""The one place that opens users' files: folders, archives, encodings and line ends."""

from bitlex.textfile.containers import packed_size, read_lines, sources, text_sources
from bitlex.textfile.delimited import Row, read_rows, split_rows
from bitlex.textfile.source import Source

__all__ = [
    "Row",
    "Source",
    "packed_size",
    "read_lines",
    "read_rows",
    "sources",
    "split_rows",
    "text_sources",
]
