"""`index` and `search`."""

import json
import re
import sys
from argparse import BooleanOptionalAction
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import bitlex
from bitlex.atomic import refuse_input
from bitlex.errors import printable, quoted
from bitlex.table import stack_of
from bitlex.text.normalise import fold
from bitlex_cli import command
from bitlex_cli.command import Args, Commands, Result, add, at_least
from bitlex_cli.queries import warn_of_guess
from bitlex_cli.terminal import columns, size
from bitlex_export import pipeline

_MARK, _UNMARK = "\x1b[1;4m", "\x1b[0m"  # bold and underlined
_HIT_KEYS = ("spans", "heading", "start", "end", "metadata")  # besides its fields


def register(commands: Commands) -> None:
    index = add(commands, "index", "make texts searchable by meaning", _show_index, _index)
    index.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="lines, CSV, JSON, Markdown, reStructuredText, HTML, Word, PDF, a note app's export, "
        "or a folder or archive of them",
    )
    command.add_output(index, "the index to write, such as notes.blx")
    index.add_argument(
        "--by",
        choices=("line", "row", "file", "section"),
        help="what makes one note (default: a row of .csv or .tsv, a document or "
        "a file in a folder, and otherwise a line)",
    )
    index.add_argument(
        "--text-column", metavar="NAME", help="a column's name or number from 1, or a JSON key"
    )
    index.add_argument("--id-column", metavar="NAME", help="default: ids are FILE:LINE")
    index.add_argument(
        "--metadata-column",
        action="append",
        default=[],
        metavar="NAME",
        help="a column or key for search --where; repeatable (default: those that are indexed)",
    )
    index.add_argument(
        "--teacher",
        metavar="MODEL",
        help="a sentence encoder that codes the texts for better search: a folder, or a hub id "
        "such as Xenova/all-MiniLM-L6-v2",
    )
    index.add_argument("--cache", metavar="DIR", help="the folder for the teacher's outputs")
    index.add_argument("--threads", type=at_least(1), help="default: one for each core")
    command.add_encoding(index)
    command.add_table(index)

    search = add(commands, "search", "find notes by meaning in an index", _show_search, _search)
    search.add_argument("index", metavar="INDEX", help="a file that `bitlex index` wrote")
    search.add_argument(
        "query",
        nargs="*",
        metavar="QUERY",
        help="quote one with operators: 'apple -laptop \"a phrase\"'",
    )
    search.add_argument("-k", "-n", "--topn", type=at_least(0), default=10, help="how many results")
    search.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="only notes with this metadata; repeat a key to allow several values",
    )
    search.add_argument(
        "--operators", action=BooleanOptionalAction, default=True, help="read -word and quotes"
    )
    search.add_argument("--duplicates", action="store_true", help="list near-duplicates instead")
    command.add_table(search, "the one it was made with")


def _index(args: Args) -> Result:
    from bitlex_files.notes import read_documents

    output, for_teacher = Path(args.output), command.given(args, "teacher", "cache", "threads")
    if for_teacher and not args.teacher:
        raise bitlex.BitlexError(f"expected --teacher MODEL, found only --{min(for_teacher)}")
    refuse_input(output, *args.files, args.table, *args.packs)
    if output.is_file() and output.stat().st_size and not _is_index(output):
        raise bitlex.BitlexError(f"{output}: expected a new file or an index, found another file")
    notes = bitlex.TextIndex(command.table_of(args))
    texts = read_documents(
        args.files,
        args.by,
        args.text_column,
        args.id_column,
        metadata_columns=args.metadata_column,
        encoding=args.encoding,
    )
    if not texts:
        raise bitlex.BitlexError(f"{', '.join(args.files)}: expected texts to index, found none")
    notes.add(texts, metadata=texts.metadata)
    if args.teacher:
        return pipeline.index(notes, args.output, progress=args.progress, **for_teacher)
    notes.save(output)
    return {"path": args.output, "size": output.stat().st_size, "notes": len(notes)}


def _is_index(path: Path) -> bool:
    try:
        return bitlex.info(path)["kind"] == "text index"
    except bitlex.BitlexError:
        return path.suffix.lower() == ".blx"  # a damaged one is there to be replaced


def _search(args: Args) -> Result:
    if bool(args.query) == args.duplicates:
        raise bitlex.BitlexError("expected either a query or --duplicates")
    if args.duplicates and args.where:
        raise bitlex.BitlexError("expected a query with --where, found --duplicates")
    where = _filter(args.where)
    notes = bitlex.TextIndex.load(args.index, command.table_for(args.index, args))
    if args.duplicates:
        groups = notes.near_duplicates()[: args.topn]
        return {"groups": [[{"id": id, "text": notes[id]} for id in group] for group in groups]}
    query = " ".join(args.query)
    command.advise_language(stack_of(notes.table), query)
    hits = notes.search(query, args.topn, where=where, operators=args.operators)
    if where and not hits:
        _check_keys(notes, where)
    tokens = notes.table.explain(query)
    guessed = [token for token in tokens if token.status == "guessed"]
    for token in guessed:
        if not (hits and _spells(hits[0], token.text)):
            warn_of_guess(token)
    return {
        "results": [asdict(hit) | {key: getattr(hit, key) for key in _HIT_KEYS} for hit in hits],
        "guessed": [asdict(token) for token in guessed],
        "ignored": [token.text for token in tokens if token.status == "ignored"],
    }


def _filter(conditions: list[str]) -> dict[str, list[Any]]:
    """A shell has only text, so a value such as 2026 or true also stands for that of JSON."""
    where: dict[str, list[Any]] = {}
    for condition in conditions:
        key, equals, value = condition.partition("=")
        if not (key and equals):
            raise bitlex.BitlexError(f"expected --where KEY=VALUE, found {quoted(condition)}")
        where.setdefault(key, []).append(value)
        with suppress(ValueError, RecursionError):
            where[key].append(json.loads(value, parse_constant=str))
    return where


def _check_keys(notes: "bitlex.TextIndex", where: dict[str, list[Any]]) -> None:
    keys = dict.fromkeys(key for id in notes for key in notes.metadata(id))
    for key in where:
        if key not in keys:
            found = ", ".join(map(quoted, [*keys][:30])) or "no metadata"
            raise bitlex.BitlexError(f"--where: no note has the key {quoted(key)}; found {found}")


def _spells(hit: "bitlex.Hit", word: str) -> bool:
    """Tells whether the note matched the word itself, and not the table's guess at it."""
    from bitlex.index import spelling

    marked = {fold(hit.text[start:end]) for start, end in hit.spans}
    return any(spelling.forms(word)[0] in form for text in marked for form in spelling.forms(text))


def _show_index(result: Result) -> Iterator[str]:
    return columns([(result["path"], size(result["size"]), f"{result['notes']:,} note(s)")])


def _show_search(result: Result) -> Iterator[str]:
    if "groups" in result:
        for number, group in enumerate(result["groups"]):
            yield from [""] if number else []
            yield from columns((str(note["id"]), _line(note["text"])[:320]) for note in group)
        yield from [] if result["groups"] else ["No near-duplicates."]
        return
    hits = result["results"]
    # A last column of one character, so that the passage can take its place with its marks.
    lines = columns((hit["score"], str(hit["id"]), "-") for hit in hits)
    yield from (line[:-1] + _passage(hit) for line, hit in zip(lines, hits, strict=True))
    yield from [] if hits else ["Nothing related."]
    if result["ignored"]:
        yield printable(f"Not in the table, so matched by spelling: {', '.join(result['ignored'])}")


def _passage(hit: Result) -> str:
    """Returns it on one line, safe to print. On a terminal the matches are highlighted."""
    passage, first, heading = hit["passage"], hit["start"], hit["heading"]
    above = "" if heading in passage else printable(f"{_line(heading)}: … ")
    if not sys.stdout.isatty():
        return above + printable(_line(passage))
    cuts = [0, *(max(at - first, 0) for span in hit["spans"] for at in span), len(passage)]
    pieces = [printable(re.sub(r"\s+", " ", passage[a:b])) for a, b in pairwise(cuts)]
    pieces[1::2] = [piece and _MARK + piece + _UNMARK for piece in pieces[1::2]]
    return above + "".join(pieces)


def _line(text: str) -> str:
    return " ".join(text.split())
