"""Split lines of text into cells, and find out what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from linreg_gui.files.tables.kinds import is_value
from linreg_gui.files.tables.layout import SAMPLE_ROWS, Row, is_comment, is_empty
from linreg_gui.files.tables.options import SEPARATORS

_WORD = re.compile(r'"([^"]*)"(?![^ \t])|([^ \t]+)')
_PHRASE = re.compile(r'"([^"]*)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)')
_RULE = re.compile(r"[ |+:]*[-=_─]{3}[-=_─ |+:]*")
_RUN_TOGETHER = re.compile(r"\d[;\t|]|[;\t|] *-?\d|^[-+\d.eE]+([ ,]+[-+\d.eE]+)+$")
_CUT_APART = re.compile(r"\d[,;|]|[,;|]-?\d")


@dataclass(frozen=True)
class Splitter:
    """One way of cutting lines into cells."""

    separator: str
    phrases: bool = False
    """With spaces: it takes two of them to end a cell."""
    width: int = 0
    """With spaces: the usual number of cells."""
    spans: tuple[tuple[int, int], ...] = ()
    """With spaces: where each column stands, if the columns line up."""

    def rows(self, lines: Sequence[str], first: int) -> Iterator[Row]:
        """Split `lines`, of which the first has the number `first`."""
        if self.separator == "space":
            return enumerate(map(self._spaced, lines), first)
        return self._delimited(lines, first)

    def _delimited(self, lines: Sequence[str], first: int) -> Iterator[Row]:
        mark, index = SEPARATORS[self.separator], 0
        while index < len(lines):
            line, used = lines[index], 1
            if '"' not in line:
                cells = [] if _RULE.fullmatch(line) else line.split(mark)
            else:
                following = (lines[i] + "\n" for i in range(index, min(index + 200, len(lines))))
                reader = csv.reader(following, delimiter=mark, skipinitialspace=True, strict=True)
                try:
                    cells, used = next(reader), reader.line_num
                except csv.Error:
                    # A quote that is never closed must not swallow the rows below it.
                    cells = _loosely(line, mark)
            yield first + index, cells
            index += used

    def _spaced(self, line: str) -> list[str]:
        if _RULE.fullmatch(line):
            return []
        patterns = (_PHRASE, _WORD) if self.phrases else (_WORD, _PHRASE)
        cells = [quoted or bare for quoted, bare in patterns[0].findall(line)]
        if not self.width or len(cells) == self.width or is_comment(cells):
            return cells
        if aligned := self._aligned(line):
            return aligned
        other = [quoted or bare for quoted, bare in patterns[1].findall(line)]
        return other if len(other) == self.width else cells

    def _aligned(self, line: str) -> list[str] | None:
        """Put each word in the column that it stands under, which finds the blank cells."""
        if not self.spans:
            return None
        cells = [""] * self.width
        for word in _WORD.finditer(line.expandtabs()):
            under = [
                i for i, (a, b) in enumerate(self.spans) if word.start() < b and a < word.end()
            ]
            if len(under) != 1:
                return None
            cells[under[0]] = f"{cells[under[0]]} {word[1] or word[2] or ''}".strip()
        return cells


def _loosely(line: str, mark: str) -> list[str]:
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return line.split(mark)
    return next(csv.reader([line], delimiter=mark, skipinitialspace=True))


def find_splitter(lines: Sequence[str], separator: str | None) -> Splitter:
    """The splitter that makes the best table of `lines`; ties go to the rarer separator."""
    lines = list(islice((n for n in lines if n.strip() and not is_comment([n])), SAMPLE_ROWS))
    text = "".join(lines)
    present = [name for name, mark in SEPARATORS.items() if mark in text]
    candidates = [Splitter(name) for name in ([separator] if separator else present or ["comma"])]
    if "\t" in text and not separator and "space" not in present:
        candidates.append(Splitter("space"))
    if candidates[-1].separator == "space":
        candidates.append(Splitter("space", phrases=True))
    best = candidates[0]
    if len(candidates) > 1:
        scores = [_score(splitter, lines) for splitter in candidates]
        best = (
            candidates[scores.index(max(scores))] if max(scores) else Splitter(separator or "tab")
        )
    return _measured(best, lines) if best.separator == "space" else best


def _score(splitter: Splitter, lines: Sequence[str]) -> float:
    """From 0 to 1: how evenly the rows split, and into how clean values."""
    rows = [cells for _, cells in splitter.rows(lines, 1) if not is_empty(cells)]
    data = [cells for cells in rows if any(map(is_value, cells))]
    body = data or rows
    width, even = Counter(map(len, body)).most_common(1)[0] if body else (0, 0)
    if width < 2:
        return 0.0
    damage = _CUT_APART if splitter.separator == "space" else _RUN_TOGETHER
    cells = [cell for row in body[-30:] for cell in row[:50]]
    values = sum(map(is_value, cells))
    damaged = sum(1 for cell in cells if not is_value(cell) and damage.search(cell))
    purity = values / (values + damaged) if values else 0.1
    above = rows[: rows.index(body[0])]
    headed = not above or any(abs(len(row) - width) <= (len(row) > 1) for row in above)
    # Spaces turn up inside cells, so they have to split clearly better than a mark does.
    caution = 0.7 if splitter.separator == "space" else 1.0
    evenness = (len(body) + even) / len(rows) / 2
    named = 1.05 if any(len(row) == width for row in above) else 1.0
    return purity * evenness * caution * named * (1.0 if headed else 0.6)


def _measured(splitter: Splitter, lines: Sequence[str]) -> Splitter:
    pattern = _PHRASE if splitter.phrases else _WORD
    rows = [list(pattern.finditer(line.expandtabs())) for line in lines]
    data = [row for row in rows if any(is_value(word[0]) for word in row)] or rows
    if not data:
        return splitter
    widths = Counter(map(len, data))
    width = max(widths, key=lambda n: (widths[n], n))
    columns = zip(*(row for row in data if len(row) == width), strict=True)
    spans = [(min(w.start() for w in words), max(w.end() for w in words)) for words in columns]
    padded = any("  " in line.expandtabs() for line in lines)
    apart = all(left[1] < right[0] for left, right in pairwise(spans))
    return replace(splitter, width=width, spans=tuple(spans) if padded and apart else ())
