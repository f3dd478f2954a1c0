"""Tell the header from the data, and from whatever else stands above a table."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read.headings import are_types, are_units, is_prose, reads_as_sentence
from linreg_gui.files.read.kinds import is_value, kind_of_cell, shared_unit
from linreg_gui.files.read.rows import MARKERS, Row, is_comment


def _without_digits(cell: str) -> str:
    return re.sub(r"\d[\d.,]*", "9", cell.strip())


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell.strip()), 0)


class HeaderFinder:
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
        self.usual_width = sorted(map(filled_width, self._data))[len(self._data) * 4 // 5]
        self._units: list[str] = []
        self.values = []
        """The columns that hold numbers, dates or booleans."""
        for index, column in enumerate(zip(*self._data[-40:], strict=True)):
            self._units.append(unit := shared_unit(column))
            kinds = [kind for cell in column if (kind := kind_of_cell(cell, unit)) != "missing"]
            if kinds and 2 * kinds.count("text") <= len(kinds):
                self.values.append(index)
        self._words = {
            (index, _without_digits(cell))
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
        fits = filled_width(cells) <= self.width <= len(cells)
        return fits and not words and 2 * values >= max(len(self.values), 1)

    def may_start_with_labels(self) -> bool:
        """Whether the first row counts 0, 1, … as a data frame's labels do, unlike any other."""
        first, *rest = ([cell.strip() for cell in row] for row in self._data)
        whole = any(all(cell.lstrip("-").isdecimal() for cell in row) for row in rest)
        return first == [str(n) for n in range(len(first))] and not whole

    def may_be_title(self, cells: Sequence[str]) -> bool:
        """Whether a header is phrases with a space after each comma, which the data lacks."""
        tight = not any(cell.startswith(" ") for row in self._data for cell in row)
        phrases = all(len(cell.split()) > 1 and "(" not in cell for cell in cells)
        return tight and phrases and self._separator == "comma" and reads_as_sentence(cells)

    def first_line(self) -> int:
        """Where a table without a header begins."""
        for line, cells in self._sample:
            values, words = self._tally(cells)
            if values > words or (
                len(cells) == self.width and not words and filled_width(cells) > 1
            ):
                return line
        return self._sample[0][0]

    def find_header(self, rows: Sequence[Row]) -> Row | None:
        """The best ranked row above the data, or else an early row that is all names."""
        if not self.values:
            return next(row for row in self._sample if len(row[1]) == self.width)
        start = next((row for row in self._sample if self.is_data(row[1])), self._sample[-1])
        above = [row for row in rows if row[0] < start[0]]
        if self._separator == "space":
            # Any line of a preamble may have as many words as the table has columns.
            prose = [n for n, cells in above if self._is_prose(cells) and not is_comment(cells)]
            above = [row for row in above if row[0] > max(prose, default=0)]
        ranked = [(rank, row) for row in above if (rank := self._rank(row[1]))]
        types = [row for _, row in ranked[1:] if are_types(row[1])]
        if ranked := [(rank, row) for rank, row in ranked if row not in types]:
            rank, header = max(ranked)
            # Under the names may stand a row of units, which is as full as they are.
            before = [
                r
                for r in above
                if r < header and r not in types and (self._rank(r[1]) or not is_comment(r[1]))
            ][-1:]
            if are_units(header[1]) and any(r in before and k >= rank[:2] for k, r in ranked):
                return before[0]
            if not self._has_numbered_names(start[1]) or rank[0] >= filled_width(start[1]):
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
            if len(distinct) == filled_width(row[1]) >= self.usual_width and not title:
                return row
        if above and above[-1][0] == start[0] - 1:
            self._refuse_split_numbers(above[-1])
        return None

    def _is_prose(self, cells: list[str]) -> bool:
        return is_prose(self.names(cells), self._separator, self.usual_width)

    def _rank(self, cells: list[str]) -> tuple[int, ...] | None:
        """How well a row would serve as the header; None if it would not."""
        names = self.names(cells)
        values, words = self._tally(names)
        filled = sum(1 for name in names[: self.width] if name.strip())
        spare = filled_width(names) - self.width
        if not words or len(names) < min(self.usual_width, self.width - 1) or self._is_prose(cells):
            return None
        if values and not self._may_name(names, values, words):
            return None
        if spare > 0 and (self._separator == "space" or is_comment(cells)):
            return None
        if filled < 2 and self.width > 1 and (names[0].strip() or self.usual_width > 2):
            return None
        if len(names) < self.usual_width and self._could_be_split_numbers():
            return None
        # A row of data with a stray word has other cells like those below it, as 14㎡ is like 20㎡.
        alike = sum(cell in self._words for cell in enumerate(map(_without_digits, names)))
        distinct = len({name.strip() for name in names} - {""})
        fullness = filled - (spare > 0) - min(values, 1)
        return fullness, not is_comment(cells), not values, -alike, distinct

    def _may_name(self, cells: list[str], values: int, words: int) -> bool:
        """Tell a header with numbers for names from a row of data with a stray word."""
        if values > words:
            numbers = [cell.strip() for cell in cells if is_value(cell)]
            steps = (
                {int(b) - int(a) for a, b in pairwise(numbers)}
                if _are_rising_integers(numbers, 0)
                else {}
            )
            return (len(steps) == 1 and values > 2) or _are_rising_integers(numbers, 1)
        strays = (cells[i] for i in self.values if i < len(cells) and not is_value(cells[i]))
        return values < words or not any(re.search(r"\d\d", cell) for cell in strays)

    def names(self, cells: list[str]) -> list[str]:
        """A row as a header: without a comment's marker, and aligned with the columns."""
        if is_comment(cells):
            first = re.sub(r"^\s*(#+(?! ?(of |$))|//)\s*", "", cells[0])
            lone = self._separator == "space" and cells[0] in MARKERS and len(cells) > self.width
            cells = cells[1:] if lone else [first, *cells[1:]]
        if self._separator == "space" and len(cells) > self.width and cells[0] == "Data:":
            cells = cells[1:]
        return self.align(cells)

    def align(self, cells: list[str]) -> list[str]:
        """Put names over their columns: R and pandas write none over the row labels."""
        if len(cells) == self.usual_width - 1 and len(cells) > 1:
            labels = [row[0].strip().removesuffix(".") for row in self._data]
            whole = all(map(str.isdecimal, labels)) and not self._could_be_split_numbers()
            distinct = len(set(labels)) == len(labels)
            if _are_rising_integers(labels, 0.7) or (distinct and (whole or 0 not in self.values)):
                return ["", *cells]
        return cells

    def _has_numbered_names(self, cells: list[str]) -> bool:
        """Whether a row of numbers is really years, or a data frame's labels 0, 1, 2."""
        numbers = [cell.strip() for cell in cells if is_value(cell)]
        rest = [[c.strip() for c in row if is_value(c)] for row in self._data if row is not cells]
        if len(numbers) < 2 or not rest:
            return False
        year = re.compile(r"(19|20)\d\d").fullmatch
        if all(map(year, numbers)) and _are_rising_integers(numbers, 0):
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


def _are_rising_integers(cells: Sequence[str], by_one: float) -> bool:
    """Whether cells are rising integers, at least a given share of them rising by one."""
    if not all(cell.isdecimal() and len(cell) < 16 for cell in cells):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(cells)]
    return min(steps, default=1) > 0 and steps.count(1) >= by_one * len(steps)
