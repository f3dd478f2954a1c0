"""Find the header of a table to predict for, which has the fitted table's names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from linreg_gui.data.table import Table
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.options import ReadOptions
from linreg_gui.files.read.rows import SAMPLE_ROWS

_SEPARATOR = re.compile(r"[,;|\t]")


def with_known_header(options: ReadOptions, lines: Sequence[str], fitted: Table) -> ReadOptions:
    """Name the header's line, if only one line near the top has any of the fitted names."""
    names = {column.name.casefold() for column in fitted.columns if column.named}
    rows = [
        [cell.strip(' "').casefold() for cell in _SEPARATOR.split(line)]
        for line in lines[:SAMPLE_ROWS]
    ]
    found = [index for index, cells in enumerate(rows) if names.intersection(cells)]
    if options.header_row is not None or len(found) != 1:
        return options
    (index,) = found
    # Under a lone name, the spaces and commas of 22 kg and 1,5 part no cells.
    alone = len(rows[index]) == 1
    if alone and any(map(str.strip, lines[:index])):
        return options
    # The name may head a row of values, as in a textbook's table.
    if not alone and all(map(is_value, rows[index][1:])):
        return options
    parted = alone and any(" " in line or "," in line for line in lines)
    separator = options.separator or ("tab" if parted else None)
    return replace(options, header_row=index + 1, separator=separator)
