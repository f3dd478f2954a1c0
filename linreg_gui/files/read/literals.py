"""A table written as one value in a program: `A = [1 12; 2 15]` or `array([[1, 12], [2, 15]])`."""

import re
from itertools import pairwise

_LITERAL = re.compile(
    r"""(?P<above> (?: [^\d\n\[({]*+ \n )*+ )
    [ \t]*+ (?: [^\n,;=:<]++ (?: = | : | <- ) \s*+ )? (?: [^\W\d][\w.]* \( )?
    (?P<body> [\[({] (?: [-+\d.eE ,;\n()\[\]{}] | (?<=\n)\t+ | (?i:nan) )*+ )
    (?: \w+ = [^()\n]* \) )? \s*""",
    re.VERBOSE,
)
_INNERMOST = re.compile(r"[\[({]([^()\[\]{}]*)[)\]}]")
_SEVERAL = re.compile(r"[\w.][\s,;]+[-+\w.]")


def as_rows(lines: list[str]) -> list[str]:
    """Write a matrix or a list of points as a row a line. Other lines are kept.

    A row keeps the number of the line on which it begins, unless an earlier row has taken it.
    """
    text = "\n".join(lines)
    if not (literal := _LITERAL.fullmatch(text)):
        return lines
    groups = list(_INNERMOST.finditer(text, *literal.span("body")))
    # Negative amounts stand in brackets too, as in "(1,200) (1,500)".
    apart = all(re.search(r"[,\n]", text[a.end() : b.start()]) for a, b in pairwise(groups))
    if not apart or re.search(r"\w", _INNERMOST.sub("", literal["body"])):
        return lines
    if len(groups) == 1:
        # A line that ends in a comma goes on in the next.
        found = re.compile(r"(?:,\s*|[^;\n])+").finditer(text, *groups[0].span(1))
        rows = [(match.start(), match[0]) for match in found if match[0].strip()]
    else:
        rows = [(group.start(), group[1]) for group in groups]
    if len(rows) < 2 or not all(_SEVERAL.search(row) for _, row in rows):
        return lines
    plain = lines[: literal["above"].count("\n")]
    line, reached = 0, 0
    for start, row in rows:
        line, reached = line + text.count("\n", reached, start), start
        plain += [*[""] * (line - len(plain)), " ".join(row.split())]
    return plain
