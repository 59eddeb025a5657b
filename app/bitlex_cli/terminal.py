"""The standard streams: typed lines in; columns, sizes, warnings and progress out."""

import io
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from bitlex.arguments import MAX_TEXT
from bitlex.charset import guess_encoding
from bitlex.errors import printable, warn

_LOG_EVERY = 15  # seconds between progress lines, where there is no terminal to redraw


def prepare_streams() -> None:
    """Has a character that the terminal's encoding lacks printed as an escape."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def show(lines: Iterable[str]) -> None:
    """Prints one result, and flushes it."""
    try:
        for line in lines:
            print(line)
        sys.stdout.flush()
    except OSError as error:
        # Or Python would try to flush it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        error.filename = "standard output"
        raise


def typed_lines(encoding: str | None = None) -> Iterator[str]:
    """Yields each line of standard input as soon as it is whole, for interactive use."""
    from bitlex_files.opening import decoding

    decoding.check_encoding(encoding)
    if sys.stdin is None:
        return iter(())
    raw: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)  # which waits for no more
    stream = io.BufferedReader(raw, decoding.LOOKAHEAD)
    codec = encoding or guess_encoding(stream.peek())
    name = "standard input"
    pieces = decoding.decoded(stream, name, codec, is_guess=not encoding, report=cache(warn))
    return decoding.split_lines(pieces, name, MAX_TEXT)


def columns(rows: Iterable[Sequence[object]], indent: str = "") -> Iterator[str]:
    """Yields aligned lines that are safe to print. Floats get three decimals, and None a dash."""
    from tabulate import tabulate

    if cells := [[printable(_cell(value)) for value in row] for row in rows]:
        table = tabulate(cells, tablefmt="plain", disable_numparse=True, preserve_whitespace=True)
        yield from (indent + line for line in table.split("\n"))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else f"{value:,}" if type(value) is int else str(value)


def size(count: int) -> str:
    return f"{count / 1e6:.2f} MB" if count >= 1e6 else f"{count / 1e3:.1f} KB"


def complain(message: str) -> int:
    """Prints an error message, and returns the exit status for one."""
    print(f"bitlex: {printable(message)}", file=sys.stderr)
    return 2


def show_warning(message: Warning | str, *where: Any, **more: Any) -> None:
    complain(f"warning: {message}")


class ProgressBars:
    """A `Progress` with the time left: a bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._stage: str | None = None
        self._started = self._shown = self._start_share = 0.0
        self._terminal = sys.stderr.isatty()

    def __call__(self, stage: str, done: float) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self.close()
            self._stage, self._started, self._shown, self._start_share = stage, now, now, done
        elif now - self._shown > (0.2 if self._terminal else _LOG_EVERY):
            self._shown = now
            self._draw(stage, min(done, 1), now - self._started)

    def close(self) -> None:
        if self._terminal and self._shown > self._started:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        self._stage, self._started = None, self._shown

    def _draw(self, stage: str, done: float, elapsed: float) -> None:
        from tqdm import tqdm

        bar = "|{bar:24}| " if self._terminal else ""
        layout = "{desc}: {percentage:3.0f}% " + bar + "{elapsed} elapsed, {remaining} left"
        rate = max(done - self._start_share, 0) / elapsed
        line = tqdm.format_meter(done, 1, elapsed, prefix=stage, rate=rate, bar_format=layout)
        start, end = ("\r\033[K", "") if self._terminal else ("", "\n")
        print(start + line, end=end, file=sys.stderr, flush=True)
