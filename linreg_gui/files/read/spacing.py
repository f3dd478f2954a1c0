"""Split lines whose cells are separated by spaces, and may have spaces in them too."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from linreg_gui.files.read.kinds import is_value, kind_of_cell
from linreg_gui.files.read.rows import is_comment

Span = tuple[int, int]

_QUOTED = r'"((?:[^"]|"")*)"(?![^ \t])'
_WORD = re.compile(rf"{_QUOTED}|([^ \t]+)")
_PHRASE = re.compile(rf"{_QUOTED}|([^ \t]+(?: [^ \t]+)*)")
_NAME_WITH_UNIT = re.compile(rf"{_QUOTED}|([^ \t]+(?: [(\[][^)\]]*[)\]])?)")
_CAPITALIZED = re.compile(rf"{_QUOTED}|([^ \t]+(?: [^ \tA-Z][^ \t]*)*)")


@dataclass(frozen=True)
class Spacing:
    phrases: bool = False
    """It takes two spaces, or a tab, to end a cell."""
    width: int = 0
    """The usual number of cells, once it is known."""
    spans: tuple[Span, ...] = ()
    """Where each column stands, if the columns line up."""

    @property
    def _cell(self) -> re.Pattern[str]:
        return _PHRASE if self.phrases else _WORD

    def split(self, line: str) -> list[str]:
        cells = _cut(self._cell, line)
        if not self.width or is_comment(cells):
            return cells
        if not any(map(is_value, cells)):
            return self._names(line) or cells
        if len(cells) == self.width:
            return cells
        words = _cut(_WORD, line)
        unremarked = list(takewhile(lambda word: not word.startswith("#"), words))
        dittoed = line.split() if " " in cells else []
        aligned = self._aligned(_WORD, line)
        others = (dittoed, aligned, unremarked, _joined(words), _cut(_PHRASE, line))
        return next((other for other in others if len(other) == self.width), cells)

    def measured(self, lines: Sequence[str]) -> "Spacing":
        """The same, knowing how many columns `lines` have and where they stand."""
        data = [line for line in lines if any(map(is_value, _cut(_WORD, line)))] or lines
        if not data:
            return self
        rows = [_cut(self._cell, line) for line in data]
        width, even = _commonest_length(rows)
        places = [[word.span() for word in self._cell.finditer(n.expandtabs())] for n in data]
        spans = _covered(span for row in places for span in row)
        headers = {len(_cut(_WORD, line)) for line in lines[: lines.index(data[0])][-2:]}
        if not self.phrases and width not in headers:
            # Labels of several words make rows look wider than the table is.
            fewer, evener = _commonest_length(map(_joined, rows))
            labelled = not any(is_value(row[0]) for row in rows)
            if labelled and headers & {len(spans), len(spans) - 1} and fewer <= len(spans) < width:
                width = len(spans)
            elif evener > even:
                width = fewer
        if len(spans) != width:
            columns = zip(*(row for row in places if len(row) == width), strict=True)
            spans = [(min(column)[0], max(end for _, end in column)) for column in columns]
        padded = any("  " in line.expandtabs() for line in lines)
        apart = all(left[1] < right[0] for left, right in pairwise(spans))
        return Spacing(self.phrases, width, tuple(spans) if padded and apart else ())

    def _names(self, line: str) -> list[str]:
        """Split a row without values, such as the header, which may leave row labels unnamed."""
        placed = [self._aligned(pattern, line) for pattern in (_PHRASE, _WORD)]
        cut = [_cut(p, line) for p in (self._cell, _WORD, _PHRASE, _NAME_WITH_UNIT, _CAPITALIZED)]
        whole = [cells for cells in placed if all(cells[1:])]
        fitting = (cells for cells in (*whole, *cut, placed[1]) if len(cells) == self.width)
        return next(fitting, cut[2] if len(cut[2]) == self.width - 1 else [])

    def _aligned(self, pattern: re.Pattern[str], line: str) -> list[str]:
        """Put each word in the column that it stands under, which finds the blank cells."""
        cells = [""] * len(self.spans)
        for word in pattern.finditer(line.expandtabs()):
            under = [
                i for i, (a, b) in enumerate(self.spans) if word.start() < b and a < word.end()
            ]
            if len(under) != 1:
                return []
            cells[under[0]] = f"{cells[under[0]]} {word[1] or word[2] or ''}".strip()
        return cells


def labelled_spacing(lines: Sequence[str]) -> Spacing | None:
    """The columns of a table as R prints it, if `lines` are one and a cell has several words.

    Each name ends where its cells do, and the rows' labels stand in a margin without a name.
    """
    data = [line for line in lines if any(map(is_value, _cut(_WORD, line)))]
    above = lines[: lines.index(data[0])] if data else []
    if not above or not above[-1].startswith("  ") or re.search(r"[,;|\t]", above[-1]):
        return None
    names = [word.span() for word in _WORD.finditer(above[-1])]
    ends = [end for _, end in names]
    rows = [n for n in data if len(n.rstrip()) == ends[-1] and {*ends} <= _ends_of_words(n)]
    gutters = [i for i in range(1, names[0][0]) if all(row[i] == " " for row in rows)]
    if len(names) < 2 or 2 * len(rows) <= len(data) or not gutters:
        return None
    spans = [(0, gutters[-1]), *((a + 1, b) for a, b in pairwise([gutters[-1], *ends]))]
    phrases = [cell for row in rows for a, b in spans if " " in (cell := row[a:b].strip())]
    worded = all(re.search(r"[^\W\d]", cell) and "  " not in cell for cell in phrases)
    labelled = all(row[0] != " " for row in rows)
    return (
        Spacing(width=len(spans), spans=tuple(spans)) if phrases and worded and labelled else None
    )


def _ends_of_words(line: str) -> set[int]:
    return {word.end() for word in _WORD.finditer(line)}


def _cut(pattern: re.Pattern[str], line: str) -> list[str]:
    return [quoted.replace('""', '"') or bare for quoted, bare in pattern.findall(line)]


def _joined(words: Sequence[str]) -> list[str]:
    """Make one cell of each run of words, as in "New York 783 8.3"."""
    cells: list[str] = []
    for wordy, run in groupby(words, lambda word: kind_of_cell(word) == "text"):
        together = list(run)
        cells += [" ".join(together)] if wordy else together
    return cells


def _commonest_length(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The length, and how many rows have it."""
    return max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])


def _covered(spans: Iterable[Span]) -> list[Span]:
    """The stretches between the gutters that run down every line."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, reached = merged.pop()
            end = max(end, reached)
        merged.append((start, end))
    return merged
