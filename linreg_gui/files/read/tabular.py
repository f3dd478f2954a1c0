"""A table written in LaTeX."""

import re

_ROW_END = re.compile(r"\\\\\s*+(?:\\(?:hline|\w+rule)\s*)*$")
_BETWEEN = re.compile(r"(?<!\\)&")
_ESCAPED = re.compile(r"\\([%$&#_])|\{([,.])\}")


def without_latex(lines: list[str]) -> list[str]:
    """Write the rows of a `tabular` with tabs between their cells. Other lines are kept."""
    rows = [line for line in lines if "&" in line]
    if len(rows) < 2 or 2 * sum(1 for row in rows if _ROW_END.search(row)) <= len(rows):
        return lines
    return [_plain(line) if "&" in line else line for line in lines]


def _plain(row: str) -> str:
    cells = _BETWEEN.split(_ROW_END.sub("", row).replace("\\,", "\u2009"))
    return "\t".join(_ESCAPED.sub(r"\1\2", cell.strip()) for cell in cells)
