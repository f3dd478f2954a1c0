"""Find the table among the first rows of a file: its header, its units and its first data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import limits
from linreg_gui.files.read.codes import missing_codes
from linreg_gui.files.read.headings import are_types, are_units, is_prose, unit_in
from linreg_gui.files.read.kinds import is_value, kind_of_cell, shared_unit
from linreg_gui.files.read.rows import MARKERS, SAMPLE_ROWS, Row, is_comment, is_empty, left_out


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    """One a column, blank where the file gives none."""
    units: tuple[str, ...]
    header_row: int
    first_line: int
    """The data begins here or below."""
    missing: tuple[float, ...]
    """Numbers that the lines above the table declare to mean no value."""
    notices: tuple[str, ...]


def find_layout(rows: Sequence[Row], header_row: int | None, separator: str | None) -> Layout:
    rows = [(line, cells) for line, cells in rows if not is_empty(cells)]
    below = (row for row in rows if row[0] > (header_row or 0) and not is_comment(row[1]))
    sample = list(islice(below, SAMPLE_ROWS))
    if not sample:
        where = (
            f" below line {header_row}; check the header row"
            if header_row
            else "; add rows of data"
        )
        raise InputError(f"The table is empty{where}.")
    limits.check_table(1, max(len(cells) for _, cells in sample))
    body = _Body(_without_settings(sample) if header_row is None else sample, separator)
    if header_row is None:
        header = body.find_header([row for row in rows if row[0] <= sample[-1][0]])
    else:
        header = next((row for row in rows if row[0] == header_row), None)
        if header_row and not header:
            raise InputError(f"Line {header_row} is empty; choose another header row.")

    units: Row | None = None
    if header:
        names, first_line, typed = body.names(header[1]), header[0] + 1, False
        for line, cells in (row for row in sample if row[0] > header[0] and body.values):
            if are_types(cells, below_types=typed):
                typed = True
            elif not units and are_units(cells):
                units = line, body.fitted(cells)
            else:
                break
            first_line = line + 1
        width = max(len(names), body.width)
    else:
        names, first_line = [], body.first_line() if header_row is None else 1
        width = body.width
    top = header[0] if header else first_line
    heading = [row[0] for row in (header, units) if row]
    unused = [line for line, _ in rows if line < first_line and line not in heading]
    notices = left_out(unused, "above the table")
    if header and header_row is None and body.is_data(header[1]):
        notices.append(
            f"Line {top} was taken as the header; if it is data, set the header row to 0."
        )
    if not header and header_row is None and body.may_start_with_labels():
        notices.append(
            f"Line {top} was taken as data; if it only numbers the columns, "
            f"set the header row to {top}."
        )
    return Layout(
        names=_padded(names, width),
        units=_padded(list(map(unit_in, units[1] if units else [])), width),
        header_row=header[0] if header else 0,
        first_line=first_line,
        missing=missing_codes(" ".join(cells) for line, cells in rows if line < top),
        notices=tuple(notices),
    )


def _without_settings(sample: list[Row]) -> list[Row]:
    """Drop an instrument's lines such as "Points,100", which could pass for data."""
    start = next((i for i, (_, cells) in enumerate(sample) if is_value(cells[0])), 0)
    above, below = sample[:start], sample[start:]
    values = [sum(map(is_value, cells)) for _, cells in above]
    headed = values[-1:] == [0] and _reach(above[-1][1]) > 1 and max(values) == 1
    if headed and len(below) > 2 and 5 * sum(is_value(c[0]) for _, c in below) > 4 * len(below):
        return [row for row, count in zip(above, values, strict=True) if not count] + below
    return sample


def _padded(cells: Sequence[str], width: int) -> tuple[str, ...]:
    return tuple(re.sub(r"\s*\n\s*", " ", c.strip()) for c in [*cells, *[""] * width][:width])


def _outline(cell: str) -> str:
    return re.sub(r"\d[\d.,]*", "9", cell.strip())


def _reach(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell.strip()), 0)


class _Body:
    """What the data rows of a sample are like, and so which rows are not data."""

    def __init__(self, sample: Sequence[Row], separator: str | None) -> None:
        self._sample, self._separator = sample, separator
        data = [cells for _, cells in sample if any(map(is_value, cells))]
        data = data or [cells for _, cells in sample]
        # Whatever is not the table is usually above it, so later rows count for more.
        widths: Counter[int] = Counter()
        for position, cells in enumerate(data):
            widths[len(cells)] += len(data) + position
        self.width = widths.most_common(1)[0][0]
        self._data = [cells for cells in data if len(cells) == self.width]
        self.common_reach = sorted(map(_reach, self._data))[len(self._data) * 4 // 5]
        self._units: list[str] = []
        self.values = []
        """The columns that hold numbers, dates or booleans."""
        for index, column in enumerate(zip(*self._data[-40:], strict=True)):
            self._units.append(unit := shared_unit(column))
            kinds = [kind for cell in column if (kind := kind_of_cell(cell, unit)) != "missing"]
            if kinds and 2 * kinds.count("text") <= len(kinds):
                self.values.append(index)
        self._words = {
            (index, _outline(cell))
            for cells in filter(self.is_data, self._data[-40:])
            for index, cell in enumerate(cells[:50])
            if kind_of_cell(cell) == "text"
        }

    def _tally(self, cells: Sequence[str]) -> tuple[int, int]:
        """How many values, and how many words, a row has where values belong."""
        kinds = [kind_of_cell(cells[i], self._units[i]) for i in self.values if i < len(cells)]
        words = kinds.count("text")
        return len(kinds) - words - kinds.count("missing"), words

    def is_data(self, cells: Sequence[str]) -> bool:
        values, words = self._tally(cells)
        fits = _reach(cells) <= self.width <= len(cells)
        return fits and not words and 2 * values >= max(len(self.values), 1)

    def may_start_with_labels(self) -> bool:
        """Whether the first row counts 0, 1, … as a data frame's labels do, unlike any other."""
        first, *rest = ([cell.strip() for cell in row] for row in self._data)
        whole = any(all(cell.lstrip("-").isdecimal() for cell in row) for row in rest)
        return first == [str(n) for n in range(len(first))] and not whole

    def first_line(self) -> int:
        """Where a table without a header begins."""
        for line, cells in self._sample:
            values, words = self._tally(cells)
            if values > words or (len(cells) == self.width and not words and _reach(cells) > 1):
                return line
        return self._sample[0][0]

    def find_header(self, rows: Sequence[Row]) -> Row | None:
        if not self.values:
            return next(row for row in self._sample if len(row[1]) == self.width)
        start = next((row for row in self._sample if self.is_data(row[1])), self._sample[-1])
        above = [row for row in rows if row[0] < start[0]]
        if self._separator == "space":
            # Any line of a preamble may have as many words as the table has columns.
            prose = [n for n, cells in above if self._is_prose(cells) and not is_comment(cells)]
            above = [row for row in above if row[0] > max(prose, default=0)]
        ranked = [(rank, row) for row in above if (rank := self._rank(row[1]))]
        if ranked := ranked[:1] + [
            (rank, row) for rank, row in ranked[1:] if not are_types(row[1])
        ]:
            rank, header = max(ranked)
            # Under the names may stand a row of units, which is as full as they are.
            before = [
                r for r in above if r < header and (self._rank(r[1]) or not is_comment(r[1]))
            ][-1:]
            if are_units(header[1]) and any(r in before and k >= rank[:2] for k, r in ranked):
                return before[0]
            if not self._has_numbered_names(start[1]) or rank[0] >= _reach(start[1]):
                return header
        if self._has_numbered_names(start[1]):
            return start
        # Settings above a table of labelled rows can pass for data until the header comes.
        for row in self._sample[: min(30, len(self._sample) // 2 + 1)]:
            if self._is_prose(row[1]) or (row[0] < start[0] and row not in above):
                continue
            pairs = zip_longest(row[1], self._units, fillvalue="")
            distinct = {cell for cell, unit in pairs if kind_of_cell(cell, unit) == "text"}
            title = self._separator == "space" and len(distinct) > self.width
            if len(distinct) == _reach(row[1]) >= self.common_reach and not title:
                return row
        if above and above[-1][0] == start[0] - 1:
            self._refuse_split_numbers(above[-1])
        return None

    def _is_prose(self, cells: list[str]) -> bool:
        return is_prose(self.names(cells), self._separator, self.common_reach)

    def _rank(self, cells: list[str]) -> tuple[int, ...] | None:
        """How well a row would serve as the header; None if it would not."""
        names = self.names(cells)
        values, words = self._tally(names)
        filled = sum(1 for name in names[: self.width] if name.strip())
        spare = _reach(names) - self.width
        if (
            not words
            or len(names) < min(self.common_reach, self.width - 1)
            or self._is_prose(cells)
        ):
            return None
        if values and not self._may_name(names, values, words):
            return None
        if spare > 0 and (self._separator == "space" or is_comment(cells)):
            return None
        if filled < 2 and self.width > 1 and (names[0].strip() or self.common_reach > 2):
            return None
        if len(names) < self.common_reach and self._could_be_split_numbers():
            return None
        # A row of data with a stray word has other cells like those below it, as 14㎡ is like 20㎡.
        alike = sum(cell in self._words for cell in enumerate(map(_outline, names)))
        distinct = len({name.strip() for name in names} - {""})
        fullness = filled - (spare > 0) - min(values, 1)
        return fullness, not is_comment(cells), not values, -alike, distinct

    def _may_name(self, cells: list[str], values: int, words: int) -> bool:
        """Tell a header with numbers for names from a row of data with a stray word."""
        if values > words:
            numbers = [cell.strip() for cell in cells if is_value(cell)]
            steps = {int(b) - int(a) for a, b in pairwise(numbers)} if _count_up(numbers, 0) else {}
            return (len(steps) == 1 and values > 2) or _count_up(numbers, 1)
        strays = (cells[i] for i in self.values if i < len(cells) and not is_value(cells[i]))
        return values < words or not any(re.search(r"\d\d", cell) for cell in strays)

    def names(self, cells: list[str]) -> list[str]:
        if is_comment(cells):
            first = re.sub(r"^\s*(#+(?! ?(of |$))|//)\s*", "", cells[0])
            lone = self._separator == "space" and cells[0] in MARKERS and len(cells) > self.width
            cells = cells[1:] if lone else [first, *cells[1:]]
        if self._separator == "space" and len(cells) > self.width and cells[0] == "Data:":
            cells = cells[1:]
        return self.fitted(cells)

    def fitted(self, cells: list[str]) -> list[str]:
        """Put names over their columns: R and pandas write none over the row labels."""
        if len(cells) == self.common_reach - 1 and len(cells) > 1:
            labels = [row[0].strip() for row in self._data]
            whole = all(map(str.isdecimal, labels)) and not self._could_be_split_numbers()
            distinct = len(set(labels)) == len(labels)
            if _count_up(labels, 0.7) or (distinct and (whole or 0 not in self.values)):
                return ["", *cells]
        return cells

    def _has_numbered_names(self, cells: list[str]) -> bool:
        """Whether a row of numbers is really years, or a data frame's labels 0, 1, 2."""
        numbers = [cell.strip() for cell in cells if is_value(cell)]
        rest = [[c.strip() for c in row if is_value(c)] for row in self._data if row is not cells]
        if len(numbers) < 2 or not rest:
            return False
        year = re.compile(r"(19|20)\d\d").fullmatch
        if all(map(year, numbers)) and _count_up(numbers, 0):
            return not any(year(cell) for row in rest[:5] for cell in row)
        if numbers != [str(n) for n in range(len(numbers))]:
            return False
        whole = any(cell.lstrip("-").isdecimal() for row in rest for cell in row)
        computed = any(re.search(r"\.\d{6}", cell) for cell in rest[0])
        return not cells[0].strip() or ((len(numbers) > 2 or computed) and not whole)

    def _could_be_split_numbers(self) -> bool:
        digits = (row[i].strip().lstrip("-").isdecimal() for row in self._data for i in self.values)
        return self._separator == "comma" and all(digits)

    def _refuse_split_numbers(self, row: Row) -> None:
        line, cells = row
        if 1 < len(cells) < self.width and not is_comment(cells) and self._could_be_split_numbers():
            raise InputError(
                f"Line {line} has {len(cells)} names over rows of {self.width} cells, as if "
                "numbers had commas in them; save the file with semicolons, or set the header "
                "row (--header-row)."
            )


def _count_up(cells: Sequence[str], by_one: float) -> bool:
    """Whether cells are rising integers, at least a given share of them rising by one."""
    if not all(cell.isdecimal() and len(cell) < 16 for cell in cells):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(cells)]
    return min(steps, default=1) > 0 and steps.count(1) >= by_one * len(steps)
