"""The `bitlex` command. Each module here adds a group of subcommands."""

import json
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib import import_module

import bitlex
from bitlex_cli.command import Parser
from bitlex_cli.terminal import ProgressBars, complain, prepare_streams, show, show_warning

_GROUPS = (
    *("tour", "queries", "dictionary", "search", "classifiers", "training"),
    *("tables", "languages", "exporting", "files", "bench", "app"),
)
_EXTRAS = {
    "train": "llvmlite matplotlib mwparserfromhell numba openpyxl scipy threadpoolctl tqdm",
    "export": "ai_edge_litert flatbuffers onnx onnxruntime",
    "distill": "huggingface_hub tokenizers",
    "torch": "sentence_transformers torch transformers wordfreq",
    "app": "kivy",
}


def parser(command: str | None = None) -> Parser:
    """Returns a parser of all commands, or of those up to `command`, so that it starts sooner."""
    top = Parser(
        prog="bitlex",
        description="Word meaning, search and text classification, offline, on 256-bit codes.",
        epilog="Start with: bitlex similar queen",
    )
    top.add_argument("--version", action="version", version=f"bitlex {bitlex.__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for group in sorted(_GROUPS, key=lambda group: group != command):
        import_module(f"{__name__}.{group}").register(commands)
        if command in commands.choices:
            break
    return top


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            _run(sys.argv[1:] if argv is None else argv)
    except bitlex.BitlexError as error:
        return complain(str(error))
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        extra = next((name for name in _EXTRAS if module in _EXTRAS[name].split()), None)
        if not extra:
            raise
        return complain(f'this needs {module}; install it with: pip install "bitlex[{extra}]"')
    except BrokenPipeError:  # the reader has closed the pipe, as `head` does
        return 141
    except OSError as error:
        return complain(": ".join(str(part) for part in (error.filename, error.strerror) if part))
    except MemoryError:
        return complain("out of memory; try fewer words (--limit, --min-count) or dimensions")
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    return 0


def _run(argv: Sequence[str]) -> None:
    argv = argv or ["--help"]
    args = parser(argv[0]).parse_args(argv)
    with closing(ProgressBars()) as args.progress:
        outcome = args.run(args)
    for result in outcome if isinstance(outcome, Iterator) else [outcome]:
        show([json.dumps(result)] if args.json else args.show(result))
