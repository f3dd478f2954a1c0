"""Read a log from a file, a file's contents or pasted text."""

import io
import json
import re
from pathlib import Path

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.files.read import read_table
from linreg_gui.files.read.decoding import decoded
from linreg_gui.files.read.signatures import HEAD_BYTES, format_of
from linreg_gui.files.read_log.arrays import by_name, named_columns
from linreg_gui.files.read_log.columns import LogColumn, counts_steps, records_of
from linreg_gui.files.read_log.text import columns_of_text
from linreg_gui.files.refusals import cannot_read

MAX_BYTES = 100_000_000
_GLANCED_BYTES = 2_000_000
"""A workbook or an archive must be read whole, so a larger one is taken for data unseen."""


def read_log(
    source: Path | bytes | str, alpha: float | None = None, progress: Progress = unwatched
) -> list[Record]:
    """Read a file (`Path`), a file's contents (`bytes`) or pasted text (`str`), on any thread."""
    progress(0.0)
    contents = _contents(source, MAX_BYTES + 1)
    if len(contents) > MAX_BYTES:
        raise InputError(
            f"The log is over the limit of {MAX_BYTES / 1e6:g} MB; keep its first rows."
        )
    columns = _columns(contents, progress)
    progress(1.0)
    return records_of(columns, alpha)


def looks_like_log(source: Path | bytes | str) -> bool:
    """Whether its names are those of a descent's log, and not of data. It reads little.

    Bare numbers could be either, and count as data.
    """
    try:
        head = _contents(source, HEAD_BYTES)
        if len(head) == HEAD_BYTES and format_of(head) in ("text", "json"):
            head = _text(head).rpartition("\n")[0].encode(errors="replace")
        elif len(head := _contents(source, _GLANCED_BYTES)) == _GLANCED_BYTES:
            return False
        columns = _columns(head, unwatched, preview=True)
    except InputError:
        return False
    if not columns or len(columns[0].numbers.values) < 2:
        return False
    if sum(column.name.lower().startswith(("theta", "θ")) for column in columns) > 1:
        return True
    roles = [column.role for column in columns]
    if "unknown" in roles[not columns[0].name :] or not {"cost", "theta"} & {*roles}:
        return False
    counters = (c for c in columns if c.role == "step" and counts_steps(c))
    if any(re.search("step|iter|epoch", column.name.lower()) for column in counters):
        return True
    # Data can have a “cost” and a “weight” too, but not ones that move one way for long.
    series = [c.numbers.values[:, 0] for c in columns if c.role in ("cost", "theta")]
    late = [values[len(values) // 2 :] for values in series if len(values) > 5]
    steady = all((v[1:] >= v[:-1]).all() or (v[1:] <= v[:-1]).all() for v in late)
    return steady and len(late) > 2 and "cost" in roles


def _columns(contents: bytes, progress: Progress, *, preview: bool = False) -> list[LogColumn]:
    if format_of(contents[:HEAD_BYTES]) not in ("text", "json"):
        # A workbook or a binary file holds values, and not their digits.
        table = read_table(contents, progress=progress, preview=preview).table
        kept = enumerate(c for c in table.columns if c.kind in ("number", "boolean"))
        return named_columns({c.name if c.named else str(j): c.values for j, c in kept})
    text = _text(contents)
    if "\0" in text:
        raise InputError("This is not a log in plain text; save it as CSV, or paste its lines.")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return columns_of_text(text, progress)
    if isinstance(parsed, dict):  # Settings may have been saved beside the series.
        parsed = {name: values for name, values in parsed.items() if isinstance(values, list)}
    named = by_name(parsed)
    return named_columns({"": parsed} if named is None else named)


def _contents(source: Path | bytes | str, limit: int) -> bytes:
    if isinstance(source, str):
        return source[:limit].encode(errors="replace")[:limit]
    if isinstance(source, bytes):
        return source[:limit]
    try:
        with source.open("rb") as file:
            return file.read(limit)
    except ValueError:  # A name with a null character.
        raise cannot_read(source, FileNotFoundError()) from None
    except OSError as error:
        raise cannot_read(source, error) from None


def _text(contents: bytes) -> str:
    try:
        return contents.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decoded(io.BytesIO(contents))[0]
