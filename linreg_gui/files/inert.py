"""Keep the user's text from acting as a terminal code, a formula or a LaTeX command."""

import re

# Control codes, overrides of the writing direction, and halves of a character.
_ACTIVE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LATEX = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def printable(text: str) -> str:
    """Spell out what a terminal would obey, in escapes that JSON reads back."""
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def cell(text: str) -> str:
    """A spreadsheet shows the result as text."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def latex(text: str) -> str:
    return rf"\text{{{printable(text).translate(_LATEX)}}}"
