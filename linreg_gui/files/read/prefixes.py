"""Amounts written after letters, such as RM100, told from labels such as Q1 and Room 12."""

import re
from collections import Counter
from collections.abc import Sequence

from linreg_gui.files.read.cells import Cells, is_missing, shape_of
from linreg_gui.files.read.kinds import look_like_levels, sample_of
from linreg_gui.files.read.numerals import any_form

_PREFIXED = re.compile(r" *(-?)([^\W\d_]{1,4}\.?) ?(-?(?!0\d)\d[\d.,' ]*)")
_NAMES_MONEY = re.compile(
    r"(?!.*(?:id|no|code|ref|number)\W*$).*(?:price|cost|amount|salary|wage|income|revenue|sales"
    r"|profit|spend|budget|(?<![a-z])(?:rent|fee|fare|pay|paid|value|total)s?(?![a-z]))",
    re.IGNORECASE,
)


def currency_prefix(name: str, pieces: Sequence[Cells]) -> str:
    """The letters before a text column's numbers, if the name or the numbers show amounts."""
    texts = [text for text in sample_of(pieces) if not is_missing(text)]
    matches = [match for text in texts if (match := _PREFIXED.fullmatch(text))]
    if not matches or look_like_levels(texts):
        return ""
    prefix, count = Counter(match[2] for match in matches).most_common(1)[0]
    forms = [any_form(shape_of(match[3])) for match in matches]
    # One letter before a fraction is as often a version or a code, as in v1.2 and E11.9.
    measured = sum(1 for f in forms if f and (f.grouped or (f.decimals and len(prefix) > 1)))
    amounts = _NAMES_MONEY.match(name) or 2 * measured > count
    return prefix if amounts and count >= 0.75 * len(texts) and all(forms) else ""


def with_prefix_as_unit(piece: Cells, prefix: str) -> Cells:
    """Rewrite RM100 as 100 RM, which reads as any number with a unit does."""
    if not any(_PREFIXED.fullmatch(shape) for shape, _ in piece.shapes):
        return piece
    texts = piece.written()
    for row, text in enumerate(texts):
        if (match := _PREFIXED.fullmatch(text)) and match[2].casefold() == prefix.casefold():
            texts[row] = f"{match[1]}{match[3].strip()} {prefix}"
    return Cells.of_texts(texts, piece.numbers)
