"""Escape any text as ASCII that pdfLaTeX typesets with amsmath alone, and never runs as code."""

import unicodedata

from linreg_gui.files.escaping import printable


def _table(characters: str, commands: str, form: str) -> dict[str, str]:
    return {c: form % name for c, name in zip(characters, commands.split(), strict=True)}


_MATHS = r"\ensuremath{\%s}"
_CHARACTERS = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο‐⁄’‘", "ABEZHIKMNOPTXo-/'`", strict=True)),
    "“": "{``}",
    "”": "{''}",
    "−": r"\ensuremath{-}",
    "°": r"\ensuremath{^\circ}",
    "′": r"\ensuremath{'}",
    **_table("\\^~<>|", "backslash asciicircum asciitilde less greater bar", r"\text%s{}"),
    **_table("–—€£¥¢‰", "endash emdash euro sterling yen cent perthousand", r"\text%s{}"),
    **_table("§©®¿¡", "section copyright registered questiondown exclamdown", r"\text%s{}"),
    **_table("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i", r"\%s{}"),
    **_table(
        "ðÐþÞđĐ«»", "dh DH th TH dj DJ guillemotleft guillemotright", r"\UseTextSymbol{T1}\%s{}"
    ),
    **_table(
        "αβγδεζηθικλμ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu",
        _MATHS,
    ),
    **_table(
        "νξπρςστυφχψω", "nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega", _MATHS
    ),
    **_table("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega", _MATHS),
    **_table(
        "±×÷·⋅≤≥≠≈∞→√∂∆",
        "pm times div cdot cdot le ge ne approx infty to surd partial Delta",
        _MATHS,
    ),
}
_ACCENTS = {
    **_table("\u0300\u0301\u0302\u0303\u0304\u0306\u0307", "` ' ^ ~ = u .", r"\%s"),
    **_table("\u0308\u030a\u030b\u030c\u0323\u0326\u0327", '" r H v d textcommabelow c', r"\%s"),
    "\u0328": r"\UseTextAccent{T1}\k",
}
_SHIFTS = {"<sub>": r"\textsubscript{%s}", "<super>": r"\textsuperscript{%s}"}


def has_latex_text(text: str) -> bool:
    """False for scripts that need fonts of their own, such as Chinese and Cyrillic."""
    try:
        latex_text(text)
    except KeyError:
        return False
    return True


def latex_text(text: str) -> str:
    """For maths mode. Raises KeyError unless `has_latex_text`."""
    # TeX would join two hyphens into a dash.
    return (
        rf"\text{{{_spelt(unicodedata.normalize('NFC', printable(text))).replace('--', '-{}-')}}}"
    )


def _spelt(text: str) -> str:
    pieces: list[str] = []
    for character in text:
        if character in _ACCENTS:
            pieces.append(f"{_ACCENTS[character]}{{{pieces.pop() if pieces else ''}}}")
        elif character in _CHARACTERS or character.isascii():
            pieces.append(_CHARACTERS.get(character, character))
        else:
            pieces.append(_decomposed(character))
    return "".join(pieces)


def _decomposed(character: str) -> str:
    """Typeset a character such as é, ₂ or ㎡ from its Unicode decomposition."""
    codes = unicodedata.decomposition(character).split()
    if not codes:
        raise KeyError(character)
    form = _SHIFTS.get(codes.pop(0), "%s") if codes[0].startswith("<") else "%s"
    return form % _spelt("".join(chr(int(code, 16)) for code in codes))
