"""Gather the columns of a JSON or JSON Lines file."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.files.read import limits
from linreg_gui.files.read.signatures import AROUND_JSON
from linreg_gui.files.read.stored import Columns


def json_columns(
    source: BinaryIO | str, encoding: str | None, progress: Progress, *, preview: bool
) -> Columns:
    """Each column by name, with None for one that holds lists."""
    data = source if isinstance(source, str) else source.read(limits.JSON_BYTES + 1)
    if len(data) > limits.JSON_BYTES:
        raise InputError(
            f"The JSON is over the limit of {limits.JSON_BYTES / 1e6:g} MB; "
            "save the table as CSV or Parquet."
        )
    try:
        if isinstance(data, bytes):
            data = data.decode(encoding or json.detect_encoding(data))
        values = list(_values(data.removeprefix("\ufeff"), progress))
        records = _records(values[0]) if len(values) == 1 else values
        return _columns(records[: limits.PREVIEW_ROWS if preview else None], progress)
    except InputError:
        raise
    except UnicodeError:
        raise InputError(
            f"The file is not {encoding or 'UTF-8'} text; set its encoding (--encoding)."
        ) from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is broken at line {error.lineno}, column {error.colno}; mend it there."
        ) from None
    except (RecursionError, ValueError):
        raise _no_table() from None


def _values(text: str, progress: Progress) -> Iterator[Any]:
    """The one value of a JSON file, or each of those in JSON Lines."""
    position = seen = 0

    def watch(record: dict[str, Any]) -> dict[str, Any]:
        # Coming back to Python lets the window paint, and the user cancel.
        nonlocal seen
        seen += 1
        if seen % 4096 == 0:
            progress(position / len(text))
        return record

    decoder = json.JSONDecoder(object_hook=watch)
    while (gap := AROUND_JSON.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


def _records(value: Any) -> list[Any]:
    """Find the rows in a document, in any of the arrangements that pandas writes."""
    if isinstance(value, list):
        return value
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and _all_are(list, value.get("data")):
        return [dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"]]
    if len(tables := [part for part in parts if _all_are(dict, part)]) == 1:
        return list(tables[0])
    if _all_are(list, parts) and not tables:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if _all_are(dict, parts):
        labels = dict.fromkeys(chain.from_iterable(parts))
        if all(map(str.isdecimal, labels)):
            limits.check_table(len(labels), len(parts))
            return [{name: part.get(label) for name, part in value.items()} for label in labels]
        if all(map(str.isdecimal, value)):
            return parts
    raise _no_table()


def _all_are(kind: type, items: Any) -> bool:
    return isinstance(items, list) and set(map(type, items)) == {kind}


def _columns(records: list[Any], progress: Progress) -> Columns:
    """An object within a record gives a column for each of its fields, such as `size.width`."""
    if not _all_are(dict, records):
        raise _no_table()
    keys = dict.fromkeys(chain.from_iterable(records))
    limits.check_table(len(records), len(keys))
    columns: list[tuple[str, Any]] = []
    for key in keys:
        progress(0.0)
        cells = [record.get(key) for record in records]
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {dict}:
            fields = _columns([cell or {} for cell in cells], progress)
            columns += [(f"{key}.{name}", field) for name, field in fields]
        else:
            columns.append((key, None if kinds & {list, dict} else cells))
        limits.check_table(len(records), len(columns))
    return columns


def _no_table() -> InputError:
    return InputError(
        'The JSON is not one table; save it as a list of records, as in [{"x": 1, "y": 2}, …].'
    )
