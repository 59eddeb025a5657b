"""Turns the usual JSON layouts of labelled texts into tables."""

from collections.abc import Iterator
from typing import Any

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import INDICATORS, ITEM_JOINER
from bitlex_files.labelled.columns import Table, has_text_and_label, is_text_name
from bitlex_files.rows.delimited import Row, check_width
from bitlex_files.rows.headers import is_name
from bitlex_files.rows.json_values import MAX_DEPTH, check_depth, encodable


def json_table(name: str, records: list[tuple[int, Any]], requested: list[str]) -> Table:
    """Takes a file's top-level values, each with its line."""
    unit = "line"
    if len(records) == 1:
        unit = "record"
        records = list(enumerate(_unwrapped(name, records[0][1], requested, 0), 1))
    if all(isinstance(record, list) for _, record in records):
        check_width(name, max((len(record) for _, record in records), default=0))
        rows = [Row(n, [_cell(value) for value in record]) for n, record in records]
        return Table(name, rows, unit)
    flat = []
    for number, record in records:
        if not isinstance(record, dict | None):
            raise BitlexError(
                f"{name}, {unit} {number}: expected an object with a text and a label, "
                f"found {quoted(_cell(record))}"
            )
        flat.append((number, dict(_fields(record or {}, "", 0))))
    keys = list(dict.fromkeys(key for _, fields in flat for key in fields))
    check_width(name, len(keys))
    rows = [Row(number, [fields.get(key, "") for key in keys]) for number, fields in flat]
    return Table(name, [Row(0, keys), *rows] if keys else [], unit, has_header=True)


def _unwrapped(name: str, value: Any, requested: list[str], depth: int) -> list[Any]:
    """Finds the list of records in a JSON document."""
    check_depth(name, depth)
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    tables = [key for key, item in value.items() if _holds_records(item)]
    if isinstance(value.get("columns"), list) and "data" in tables:  # pandas' "split"
        return [value["columns"], *value["data"]]
    columns = [list(v.values()) if isinstance(v, dict) else v for v in value.values()]
    if has_text_and_label(list(value), requested) or _has_one_hot(value, columns):
        if not all(isinstance(column, list) for column in columns):
            return [value]
        if len(set(map(len, columns))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if "train" in tables or (isinstance(value.get("train"), dict) and len(value) < 5):
        if others := ", ".join(quoted(key) for key in value if key != "train"):
            warn(f'{name}: read the split "train", and left out {others}')
        return _unwrapped(name, value["train"], requested, depth + 1)
    if len(tables) == 1:
        return _unwrapped(name, value[tables[0]], requested, depth + 1)
    if tables:
        found = ", ".join(map(quoted, tables[:10]))
        raise BitlexError(f"{name}: expected one list of examples, found {found}")
    if all(isinstance(item, list) for item in value.values()):
        if _has_texts_for_keys(value):
            return [{"text": text, "label": labels} for text, labels in value.items()]
        return [{"label": label, "text": text} for label, texts in value.items() for text in texts]
    if all(isinstance(item, str | None) for item in value.values()):
        return [list(pair) for pair in value.items()]
    inner = [item for item in value.values() if isinstance(item, dict)]
    if len(inner) == 1:
        return _unwrapped(name, inner[0], requested, depth + 1)
    return list(value.values())  # records by id


def _has_one_hot(value: dict[str, Any], columns: list[Any]) -> bool:
    """Tells whether these are a column of texts and an indicator column for each label."""
    lists = [column for column in columns if isinstance(column, list) and column]
    marked = sum(all(_cell(cell) in INDICATORS for cell in column) for column in lists)
    return marked > 1 and any(map(is_text_name, value))


def _has_texts_for_keys(lists: dict[str, list[Any]]) -> bool:
    """Whether sentences lead to lists of names that recur, and not labels to their texts."""
    items = [_cell(item) for items in lists.values() for item in items]
    sentences = sum(not is_name(key) for key in lists)
    return 2 * sentences > len(lists) and all(map(is_name, items)) and len(set(items)) < len(items)


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _fields(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _fields(value, f"{prefix}{key}.", depth + 1)
        elif key.lower() in ("tokens", "words"):  # one text, where other lists hold many
            yield prefix + key, _cell(value).replace(ITEM_JOINER, " ")
        else:
            yield prefix + key, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ITEM_JOINER.join(_cell(item) for item in value if not isinstance(item, list))
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return ""
    return encodable(value.replace(ITEM_JOINER, " "))
