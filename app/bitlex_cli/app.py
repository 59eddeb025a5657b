"""`app`: the Kivy app, or a project of one's own."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import bitlex
from bitlex.errors import printable
from bitlex_cli.command import Args, Commands, Result, add


def register(commands: Commands) -> None:
    app = add(commands, "app", "open the Kivy app, or start an app of your own", _show, _app)
    app.add_argument("--new", type=Path, metavar="DIR", help="write a small Android project there")
    app.add_argument(
        "--language", action="append", default=[], metavar="CODE", help="with --new: ship it too"
    )
    app.add_argument("--data", type=Path, metavar="DIR", help="keep notes and examples there")
    app.add_argument("--size", type=_size, metavar="WxH", help="window size (default: 400x760)")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{3,4})x(\d{3,4})", text)
    if not match or min(map(int, match.groups())) < 320:
        raise argparse.ArgumentTypeError(f"expected a size from 320x320 up, found {text!r}")
    return int(match[1]), int(match[2])


def _app(args: Args) -> Result:
    if args.new is None:
        if args.language:
            raise bitlex.BitlexError("--language needs --new")
        from bitlex_app.launch import run

        run(args.data, args.size)
        return {}
    if args.data or args.size:
        raise bitlex.BitlexError("--new opens no window, so it takes neither --data nor --size")
    from bitlex_app.template import write_project

    write_project(args.new, [code for some in args.language for code in some.split(",")])
    return {"path": str(args.new)}


def _show(result: Result) -> Iterator[str]:
    if result:
        yield f"Wrote {printable(result['path'])}. In that folder:"
        yield "  python main.py            runs it here"
        yield "  buildozer android debug   builds the APK"
