"""A table written as named lists, as in an exercise or a program: `x = [1, 2, 4]`."""

import re
from itertools import takewhile

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read.options import SEPARATORS
from linreg_gui.files.read.rows import transpose_if_sideways
from linreg_gui.files.read.splitting import find_splitter

_NAMED_LIST = re.compile(
    r"""\s* (?P<name> [^\W\d] [^\t,;|:="]{0,80}? )
    (?: [ ]{0,20} (?P<sign> : | = | <- ) \s*+ (?P<opening> (?: [\w.]+ \( )? [\[({]? )
      | [ ] (?= [^\t,;|]* $ )  # Before another separator, "Week 1" would be the whole name.
    ) \s* (?P<values> [-+−$€£]? \.? \d .* )""",
    re.VERBOSE,
)
_WITHIN_BRACKETS = re.compile(r"[\[(][-+\d.eE,;\s]*+[\])]")


def as_plain_rows(lines: list[str]) -> list[str]:
    """Write named lists as a table with a column for each. Other lines are kept."""
    first = next((line for line in lines if line.strip()), "")
    if not _NAMED_LIST.fullmatch(first):
        return lines
    text = _WITHIN_BRACKETS.sub(lambda match: " ".join(match[0].split()), "\n".join(lines))
    filled = [line for line in text.split("\n") if line.strip()]
    matches = [m for m in takewhile(bool, map(_NAMED_LIST.fullmatch, filled)) if m]
    # More lines than two may be labelled rows, unless they are a program's assignments.
    assigned = all(m["sign"] in ("=", "<-") and m["opening"] for m in matches)
    if len(matches) != len(filled) or len(matches) < 2 or (len(matches) > 2 and not assigned):
        return lines
    lists = [(m["name"].strip(), m["values"].rstrip("])};' \t")) for m in matches]
    mark = SEPARATORS[find_splitter([values for _, values in lists], None).separator]
    plain = [f'"{name}"{mark}{values}' for name, values in lists]
    rows = list(find_splitter(plain, None).rows(plain, 1))
    shortest, *_, longest = sorted((cells for _, cells in rows), key=len)
    if len(longest) <= max(len(rows), 3):  # Points, as in A = (1, 2).
        return lines
    if len(shortest) < len(longest) and all(m["sign"] for m in matches):
        raise InputError(
            f"“{longest[0]}” has {len(longest) - 1} values and “{shortest[0]}” has "
            f"{len(shortest) - 1}; give each list one value for every row."
        )
    if len(rows) == 2:
        return lines if transpose_if_sideways(rows, None) is rows else plain
    return [mark.join(row) for row in zip(*(cells for _, cells in rows), strict=True)]
