"""Reads labelled texts: tables, JSON, fastText, an assistant's data, or a folder for each label."""

import re
from collections.abc import Iterator

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex_files.labelled import lines, luis, rasa, snips
from bitlex_files.labelled.columns import Columns, Table
from bitlex_files.labelled.dialogflow import dialogflow_items, is_dialogflow
from bitlex_files.labelled.examples import Entry, Examples, Item, collect
from bitlex_files.labelled.folders import by_folder, is_folder_tree
from bitlex_files.labelled.json_tables import json_table
from bitlex_files.labelled.slots import Entity, Span
from bitlex_files.labelled.tables import table_entries
from bitlex_files.opening import Source, sources
from bitlex_files.rows.headers import HELD_OUT
from bitlex_files.rows.json_values import is_json, json_values
from bitlex_files.rows.workbook import table_rows

__all__ = ["Entity", "Examples", "Span", "read_labelled"]

_SAMPLE = 200  # lines that show the format
_HASSIL = re.compile(r"^intents *:", re.M), re.compile(r"^[ -]++sentences *:", re.M)


def read_labelled(
    path: StrPath,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    encoding: str | None = None,
    multi_label: bool | None = False,
    slots: bool = True,
) -> Examples:
    """Reads the examples of a file, folder or archive, in their order there.

    A column is given by its name or its number from 1, and is otherwise found, as is `encoding`.

    If `multi_label` is true, a text has any number of labels: a cell such as `card,food` is two,
    an empty one is none, and the rows of one text become one example. If it is None, that is done
    where the data undoubtedly gives some text two labels. If it is false, such data is refused.

    Texts come without their markup. If `slots` is false, it is ignored, and may be broken.

    Raises BitlexError also where the columns leave a doubt, and past a limit.
    """
    items = _items(path, Columns(text_column, label_column), encoding, multi_label)
    return collect(str(path), items, multi_label, with_slots=slots)


def _items(
    path: StrPath, columns: Columns, encoding: str | None, multi_label: bool | None
) -> Iterator[Item]:
    # Each is read whole first, so that a file past a limit is refused before its rows fill memory.
    found = sources(path, encoding=encoding)
    members = [s if s.kind and not s.is_workbook else s.in_memory() for s in found]
    if is_dialogflow(members):
        columns.refuse(str(path), "a Dialogflow export")
        yield from dialogflow_items(str(path), members)
    elif project := rasa.project_files(str(path), members):
        columns.refuse(str(path), "Rasa's training data")
        for source in project:
            yield from rasa.rasa_items(source)
    elif dataset := list(filter(snips.is_snips_yaml, members)):
        columns.refuse(str(path), "a Snips dataset")
        yield from snips.snips_yaml_items(dataset)
    elif templates := next(filter(_is_hassil, members), None):
        raise BitlexError(
            f"{templates.name}: expected examples, found hassil's sentence templates, as Home "
            "Assistant has them; write some out, such as `turn on the [kitchen](area) light`"
        )
    elif is_folder_tree(members):
        columns.refuse(str(path), "a folder for each label")
        for source, folder in by_folder(path, members):
            yield Entry(source.name, source.text() if folder and not source.kind else "", (folder,))
    else:
        for source in _one_set(path, [source for source in members if source.is_data]):
            yield from _file(source, columns, multi_label)


def _is_hassil(source: Source) -> bool:
    return not source.kind and all(pattern.search(source.start) for pattern in _HASSIL)


def _one_set(path: StrPath, members: list[Source]) -> list[Source]:
    if len(members) > 1 and any(HELD_OUT.search(source.relative) for source in members):
        names = ", ".join(source.file_name for source in members[:10])
        raise BitlexError(
            f"{path}: expected one set of examples, found {names}; name the file to read"
        )
    return members


def _file(source: Source, columns: Columns, multi_label: bool | None) -> Iterator[Item]:
    first = source.first_lines[:_SAMPLE]
    tagged = lines.count_tagged(first)
    if source.is_workbook:
        table = Table(source.name, list(table_rows(source)), "row")
    elif source.kind or (source.is_markup and not tagged):
        found = source.kind or "HTML or XML; save it as CSV or .xlsx"
        raise BitlexError(f"{source.name}: expected labelled texts, found {found}")
    elif rasa.is_rasa(source) and not (any(columns) and is_json(source)):
        columns.refuse(source.name, "Rasa's training data")
        return rasa.rasa_items(source)
    elif is_json(source):
        records = list(json_values(source))
        document = records[0][1] if len(records) == 1 and not any(columns) else None
        if luis.is_luis(document):
            return luis.luis_items(source.name, document)
        if snips.is_snips_json(document):
            return snips.snips_json_items(source.name, document)
        table = json_table(source.name, records, [name for name in columns if name])
    elif 2 * tagged >= len(first) > 0:
        columns.refuse(source.name, "fastText's __label__ lines")
        return lines.tagged_entries(source, keep_untagged=bool(multi_label))
    elif lines.is_numbered(first):
        columns.refuse(source.name, "a number and a text on each line")
        return lines.numbered_entries(source)
    else:
        table = Table(source.name, list(table_rows(source)), "line")
    return table_entries(table, columns, multi_label) if table.rows else iter(())
