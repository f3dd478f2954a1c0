"""The size of text in a browser, judged without one. The page squeezes what turns out wider."""

import unicodedata
from functools import lru_cache

from linreg_gui.charts.style import Font, Style, TextSize

# In ems, of the sans-serif faces that the page asks for, which share their widths.
_WIDTHS = {
    letter: width
    for letters, width in (
        ("'ijl|", 0.22),
        (" \N{NO-BREAK SPACE}!,./:;I[]ft\\·", 0.28),
        ("()-r²³₀₁₂₃₄₅₆₇₈₉", 0.35),
        ("Jcksvxyz", 0.5),
        ("+<=>−×FTZ", 0.6),
        ("&ABCDEHKNPRSUVXYw", 0.69),
        ("GOQ", 0.78),
        ("%@MWm…→—✕", 0.92),
    )
    for letter in letters
}
_USUAL, _BOLDER = 0.556, 1.07


@lru_cache(maxsize=4096)
def _measure(text: str, font: Font) -> TextSize:
    ems = sum(
        _WIDTHS.get(letter, 1 if unicodedata.east_asian_width(letter) in "WF" else _USUAL)
        for letter in text
    )
    return TextSize(
        ems * font.size * (_BOLDER if font.bold else 1), 1.2 * font.size, 0.72 * font.size
    )


STYLE = Style(_measure, interactive=False)
