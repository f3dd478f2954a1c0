"""Split lines of text into cells, and find out what separates them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from linreg_gui.files.read.headings import is_prose
from linreg_gui.files.read.kinds import is_value, kind_of_cell
from linreg_gui.files.read.options import SEPARATORS
from linreg_gui.files.read.quotes import split_lines, usual_width
from linreg_gui.files.read.rows import SAMPLE_ROWS, Row, is_comment, is_empty
from linreg_gui.files.read.spacing import Spacing, labelled_spacing

_DRAWN = r"\-=_─-╿"
_RULE = re.compile(
    rf"(?=.*(?:[{_DRAWN}]{{3}}|-:|\|-))[{_DRAWN} |+:]*|\s*\\(?:hline|\w+rule)\s*|```\w*"
)
_RUN_TOGETHER = re.compile(r"\d[;\t|]|[;\t|] *-?\d|^[-+\d.eE]+([ ,]+[-+\d.eE]+)+$")
_CUT_APART = re.compile(r"\d[,;|]|[,;|]-?\d|^[-+\d.eE]+( [-+\d.eE]+)+$")
_TWO_HALVES = re.compile(r"\d[^. ]*(?: +[^. ]+)? +[-−+$€£]?\d(?:\d|[.'\u00a0\u202f]\d{3})*")
"""What a cut at the commas leaves in the middle of "12,5 22,2"."""
_THOUSANDS = re.compile(r"0\d\d([.,]\d+)?")
_SEVERAL_CELLS = re.compile(r"[,;\t]|[\d.] +-?\d")
_TABS_NOTICE = (
    "Runs of tabs were taken to line the columns up; "
    "if they stand for blank cells, set the separator to tab."
)
_WRAPPERS = (
    re.compile(r'"((?:[^"]|"")*)"'),  # A CSV file that a spreadsheet took for one column.
    re.compile(r"[\s(\[{]*[(\[{]([^()\[\]{}]*)[)\]}]+[,;]?\s*"),  # Points, or a list of lists.
    re.compile(r" +(?:\d+\. )?\|([^|]*)\|\s*"),  # Stata's frame, with its row numbers.
)


@dataclass(frozen=True)
class Splitter:
    """One way of cutting lines into cells."""

    separator: str
    spacing: Spacing = field(default_factory=Spacing)
    wrapper: re.Pattern[str] | None = None
    """What surrounds each whole row."""
    notices: tuple[str, ...] = ()
    width: int = 0
    """The usual number of cells between separators other than spaces."""

    @property
    def spaced(self) -> bool:
        return self.separator == "space"

    def rows(self, lines: Sequence[str], first: int) -> Iterator[Row]:
        """Split `lines`, of which the first has the number `first`."""
        lines = ["" if _RULE.fullmatch(n) else n for n in _unwrapped(lines, self.wrapper)]
        if self.spaced:
            return enumerate(map(self.spacing.split, lines), first)
        return split_lines(lines, first, SEPARATORS[self.separator], self.width)


def _unwrapped(lines: Sequence[str], wrapper: re.Pattern[str] | None) -> Sequence[str]:
    if not wrapper:
        return lines
    return [m[1].replace('""', '"') if (m := wrapper.fullmatch(n)) else n for n in lines]


def find_splitter(lines: Sequence[str], separator: str | None) -> Splitter:
    """The splitter that makes the best table of `lines`; ties go to the rarer separator."""
    useful = (n for n in lines if n.strip() and not is_comment([n]) and not _RULE.fullmatch(n))
    lines = list(islice(useful, SAMPLE_ROWS))
    wrapper = next((pattern for pattern in _WRAPPERS if _wraps(pattern, lines)), None)
    lines = _unwrapped(lines, wrapper)
    if separator in (None, "space") and (labelled := labelled_spacing(lines)):
        return Splitter("space", labelled, wrapper)
    candidates = _candidates(lines, separator)
    best = candidates[0]
    if len(candidates) > 1:
        scores = [_score(splitter, lines) for splitter in candidates]
        best = (
            candidates[scores.index(max(scores))] if max(scores) else Splitter(separator or "tab")
        )
    spacing = best.spacing.measured(lines) if best.spaced else best.spacing
    return replace(best, spacing=spacing, wrapper=wrapper)


def _wraps(wrapper: re.Pattern[str], lines: Sequence[str]) -> bool:
    """Whether most lines stand in a wrapper, and one of the first two has several cells."""
    inside = [match[1] for line in lines if (match := wrapper.fullmatch(line))]
    return 2 * len(inside) > len(lines) and any(map(_SEVERAL_CELLS.search, inside[:2]))


def _candidates(lines: Sequence[str], separator: str | None) -> list[Splitter]:
    text = "".join(lines)
    present = [
        n for n, mark in SEPARATORS.items() if mark in text or (mark == " " and "\t" in text)
    ]
    names = [separator] if separator else present or ["comma"]
    if not separator and _padded_with_tabs(lines):
        return [Splitter("space", Spacing(phrases=True), notices=(_TABS_NOTICE,))]
    phrased = [Splitter("space", Spacing(phrases=True))] if "space" in names else []
    widths = {name: usual_width(lines, SEPARATORS[name]) for name in names if name != "space"}
    return [*(Splitter(name, width=widths.get(name, 0)) for name in names), *phrased]


def _padded_with_tabs(lines: Sequence[str]) -> bool:
    """Whether a run of tabs only lines cells up, and stands for no blank ones."""
    rows = [line.split("\t") for line in lines]
    filled = {sum(1 for cell in row if cell.strip()) for row in rows}
    runs = any("\t\t" in line.strip() for line in lines)
    flush = len({line.startswith("\t") for line in lines}) == 1
    return runs and flush and len(filled) == 1 and len(set(map(len, rows))) > 1


def _score(splitter: Splitter, lines: Sequence[str]) -> float:
    """From 0 to 1: how evenly the rows split, and into how clean values."""
    rows = [cells for _, cells in splitter.rows(lines, 1) if not is_empty(cells)]
    data = [cells for cells in rows if any(map(is_value, cells))]
    body = data or rows
    width, even = Counter(map(len, body)).most_common(1)[0] if body else (0, 0)
    if width < 2:
        return 0.0
    above = rows[: rows.index(body[0])]
    headers = [row for row in above if not is_prose(row, splitter.separator)]
    named = any(len(row) == width for row in headers)
    cells = [cell for row in body[-30:] for cell in row[:50]]
    broken = [_is_damaged(cell, splitter.separator, named=named) for cell in cells]
    values = sum(is_value(cell) and not bad for cell, bad in zip(cells, broken, strict=True))
    # R prints the two cells "6 160.0" as closely as one, and their names too.
    if splitter.spacing.phrases and any(re.fullmatch(r"-?\d+ \d{3}\.\d+", c) for c in cells):
        plainly_named = any(len(row) == width and " " not in "".join(row) for row in above)
        if not plainly_named and not any(re.fullmatch(r"[-\d ]+ 0\d\d\.\d+", c) for c in cells):
            return 0.0
    purity = values / (values + sum(broken)) if values else 0.1
    headed = not above or any(abs(len(row) - width) <= (len(row) > 1) for row in headers)
    # Spaces turn up inside cells, so they have to split clearly better than a mark does.
    caution = 0.7 if splitter.spaced else 1.0
    evenness = (len(body) + even) / len(rows) / 2
    return purity * evenness * caution * (1.05 if named else 1.0) * (1.0 if headed else 0.6)


def _is_damaged(cell: str, separator: str, *, named: bool) -> bool:
    """Whether a cell looks like a piece of a value, or like several run together."""
    if not is_value(cell) and (_CUT_APART if separator == "space" else _RUN_TOGETHER).search(cell):
        return True
    if named or kind_of_cell(cell) == "date":
        return False
    if separator == "comma":
        return bool(_TWO_HALVES.fullmatch(cell))
    return separator == "space" and bool(_THOUSANDS.fullmatch(cell))
