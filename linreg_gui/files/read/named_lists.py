"""A table written as two named lists, as in an exercise or a program: `x = [1, 2, 4]`."""

import re
from itertools import islice

from linreg_gui.files.read.options import SEPARATORS
from linreg_gui.files.read.rows import transpose_if_sideways
from linreg_gui.files.read.splitting import find_splitter

_NAMED_LIST = re.compile(
    r"""\s* (?P<name> [^\W\d] [^\t,;|:="]{0,80}? )
    (?: [ ]{0,20} (?: : | = | <- ) \s*+ (?: [\w.]+ \( )? [\[({]?
      | [ ] (?= [^\t,;|]* $ )  # Before another separator, "Week 1" would be the whole name.
    ) \s* (?P<values> [-+−$€£]? \.? \d .* )""",
    re.VERBOSE,
)


def as_plain_rows(lines: list[str]) -> list[str]:
    """Write two named lists as two rows, each with its name in a cell. Other lines are kept."""
    filled = islice((line for line in lines if line.strip()), 3)
    matches = [_NAMED_LIST.fullmatch(line) for line in filled]
    if len(matches) != 2 or not all(matches):
        return lines
    lists = [(m["name"].strip(), m["values"].rstrip("])}; \t")) for m in matches if m]
    separator = find_splitter([values for _, values in lists], None).separator
    plain = [f'"{name}"{SEPARATORS[separator]}{values}' for name, values in lists]
    rows = list(find_splitter(plain, None).rows(plain, 1))
    return lines if transpose_if_sideways(rows, None) is rows else plain
