"""Cells as spreadsheets exchange them through the clipboard."""

from collections.abc import Iterable, Sequence

from linreg_gui.files.escaping import delimited_text


def as_tab_separated(rows: Iterable[Sequence[object]]) -> str:
    return delimited_text(rows, "\t")
