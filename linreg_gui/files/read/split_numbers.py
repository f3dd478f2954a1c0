"""Refuse text in which the separator seems to stand inside the numbers too."""

import re
from collections.abc import Sequence

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read.headings import is_prose
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.rows import SAMPLE_ROWS, Row, is_comment, is_empty

_TWO_COMMAS = re.compile(r"(?=.*\d,\d)(?=.*, )[-$\d, ]+")
_GROUPED = re.compile(r"(?<!\S)[-−+$€£]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?![^\s€%])")


def check_separator(separator: str, lines: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """Refuse a guessed separator that cuts numbers apart, or give a notice if it only may."""
    rows = [row for row in rows if not is_empty(row[1])]
    data = [row for row in rows if any(map(is_value, row[1])) and not is_comment(row[1])]
    if not (data := data[:SAMPLE_ROWS]):
        return []
    texts = {line: lines[line - 1] for line, _ in data}
    above = [cells for line, cells in rows if line < data[0][0] and not is_prose(cells, separator)]
    if separator == "comma":
        _check_commas(data, texts, above)
    return _check_spaces(data, texts, above) if separator == "space" else []


def _check_commas(data: list[Row], texts: dict[int, str], above: list[list[str]]) -> None:
    """Tell "1,5, 12,5" from cells that are padded to a width, which some of them fill."""
    mixed = [line for line, text in texts.items() if _TWO_COMMAS.fullmatch(text.strip(", "))]
    if 2 * len(mixed) <= len(data):
        return
    widths = {len(cells) for line, cells in data if line in mixed}
    places = {tuple(m.start() for m in re.finditer(",", texts[line])) for line in mixed}
    padded = len(places) == 1 and any(re.search(r"^ |,  ", texts[line]) for line in mixed)
    shifting = len({text.count(", ") for text in texts.values()}) > 1
    if len(widths) > 1 or not (padded or shifting or widths & set(map(len, above))):
        raise InputError(
            f"Commas seem to stand both inside the numbers and between them at line {mixed[0]}; "
            "save the file with semicolons, or set the separator (--separator comma)."
        )


def _check_spaces(data: list[Row], texts: dict[int, str], above: list[list[str]]) -> list[str]:
    """Tell "50 155 000", which is two numbers, from three."""
    cut = {
        line: found
        for line, cells in data
        if (found := [n for n in _GROUPED.findall(texts[line]) if not any(n in c for c in cells)])
    }
    if not cut:
        return []
    lengths = {line: len(cells) for line, cells in data}
    fewest = {line: n - "".join(cut.get(line, [])).count(" ") for line, n in lengths.items()}
    names = sum(1 for name in above[-1] if name.strip()) if above else 0
    named = any(len(cells) == max(lengths.values()) and all(cells[1:]) for cells in above)
    labels = [cells[0] for _, cells in data]
    # R and pandas write no name over their row labels, which are quoted or count the rows.
    counted = any(labels == [str(n) for n in range(s, s + len(labels))] for s in (0, 1))
    unnamed = counted or all(text.startswith('"') for text in texts.values())
    zeros = [line for line in cut if any((" 000" if named else " 0") in n for n in cut[line])]
    # Rows are too long for the names, or for each other, unless some spaces group thousands.
    width = names if names > 1 else min(lengths.values())
    long = [line for line in lengths if lengths[line] > width + unnamed]
    explained = not named and all(fewest[line] <= width for line in long)
    if suspects := [line for line in zeros if lengths[line] > 2] or (long if explained else []):
        raise InputError(
            f"Spaces seem to stand both inside the numbers and between them at line {suspects[0]} "
            f"(“{cut[suspects[0]][0]}”); save the file with semicolons or tabs, or set the "
            "separator (--separator space) if each is a number of its own."
        )
    if named or len(cut) < len(data) or min(lengths.values()) < 3:
        return []
    line = data[0][0]
    return [
        f"“{cut[line][0]}” at line {line} was read as separate numbers; "
        "if spaces group thousands, save the file with semicolons or tabs."
    ]
