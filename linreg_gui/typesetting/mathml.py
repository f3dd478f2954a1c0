"""Parse LaTeX into MathML, refusing what is malformed or would take long to lay out."""

import re
import warnings
from functools import cache
from itertools import pairwise
from types import ModuleType
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

MAX_LENGTH = 1000
_MAX_DIMENSION = 50
# A macro can expand without end, and a comment would silently drop the rest of the formula.
_REFUSED = re.compile(r"\\(?:(?:re)?new[a-z]+|def|Declare[A-Za-z]+)(?![a-z])|(?<!\\)%")
_ROWS = {"math", "mrow", "mtd", "msqrt", "mstyle", "mpadded", "mphantom", "menclose"}
_JOINERS = {"mfrac": "/", "msub": "_", "msup": "^", "munder": "_", "mroot": "√"}
_JOINERS |= {"msubsup": "_^", "munderover": "_^"}
_BEFORE_A_SIGNED_NUMBER = set("=≠≈<>≤≥←→([{,;+−×·/")
_ATOM = r"[\d.]+|[a-z]+|.\W?|\([^()]*\)"
_ACCENTS = {"ˆ": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303", "→": "\u20d7"}


@cache
def ziamath() -> ModuleType:
    """Imported at the first formula, because it reads its font as it loads."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        import ziamath
    return ziamath


def parse(latex: str, display: bool) -> Element:
    """Raise `ValueError`, or whatever the parser does, unless all of it is understood."""
    braces = re.sub(r"\\.", "", latex)
    if len(latex) > MAX_LENGTH or _REFUSED.search(latex) or braces.count("{") != braces.count("}"):
        raise ValueError(latex)
    root = ElementTree.fromstring(ziamath().tex.tex2mml(latex, inline=not display))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        unknown_command = re.match(r"\\.", element.text or "")
        dimensions = re.findall(r"\d[\d.]*(?:e\d+)?", " ".join(element.attrib.values()))
        if unknown_command or any(float(each) > _MAX_DIMENSION for each in dimensions):
            raise ValueError(latex)
    _follow_tex(root)
    return root


def _follow_tex(root: Element) -> None:
    """Mend the places where ziamath's hats and spaces are not TeX's."""
    for base, accent in root.iter("mover"):
        if accent.text == "\u0302" and len("".join(base.itertext())) == 1:
            accent.text = "ˆ"  # The other hat is stretched to twice the letter's width.
    for row in root.iter("mrow"):
        for before, sign in pairwise(row):
            if sign.text in ("−", "+", "±") and before.text in _BEFORE_A_SIGNED_NUMBER:
                sign.set("form", "prefix")
            elif sign.text in ("×", "·"):
                sign.attrib |= dict.fromkeys(("lspace", "rspace"), "thinmathspace")


def effort(element: Element) -> int:
    """About how many symbols get laid out: a row lays out its content twice, to measure it."""
    content = sum(map(effort, element))
    return 1 + len(element.text or "") // 4 + content * (2 if element.tag in _ROWS else 1)


def as_text(element: Element) -> str:
    parts = [as_text(child) for child in element]
    if element.tag in _JOINERS:
        operands = [p if re.fullmatch(_ATOM, p) else f"({p})" for p in parts]
        if element.tag == "mroot":
            operands.reverse()
        elif element.tag != "mfrac":
            operands[0] = parts[0]
        joined = zip(("", *_JOINERS[element.tag]), operands, strict=False)
        return "".join(sign + operand for sign, operand in joined) + " " * (len(parts) == 3)
    if element.tag == "mover":
        return parts[0] + _ACCENTS.get(parts[1].strip(), parts[1])
    if element.tag == "msqrt":
        return f"√({''.join(parts)})"
    if element.tag == "mspace":
        return " "
    separator = {"mtable": "; ", "mtr": ", "}.get(element.tag, "")
    return (element.text or "").replace("\xa0", " ") + separator.join(parts)
