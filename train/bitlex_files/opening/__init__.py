"""Opens users' files for every reader: folders, archives, encodings and line ends."""

from bitlex_files.opening.archives import UnpackError
from bitlex_files.opening.paths import data_sources, packed_size, read_lines, sources, text_sources
from bitlex_files.opening.source import Source

__all__ = [
    "Source",
    "UnpackError",
    "data_sources",
    "packed_size",
    "read_lines",
    "sources",
    "text_sources",
]
