"""Lines of words and formulas, and how numbers, sums and matrices are written in them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from linreg_gui.basics.notation import signed

TIMES = r" \times "
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


@dataclass(frozen=True)
class Tex:
    latex: str
    numeric: bool = False
    """Whether it holds numbers that change from step to step."""


Line = tuple[str | Tex, ...]
"""Its strings are plain text, and only they may hold a user's words."""


def words(text: str) -> Line:
    """A sentence of our own, with its formulas between dollars."""
    parts = enumerate(text.split("$"))
    return tuple(Tex(part) if index % 2 else part for index, part in parts if part)


def working(*terms: str, numeric: bool = True) -> Line:
    """An equation, which may wrap before each term after the first."""
    first, *rest = filter(None, terms)
    # A sign is spaced as an operator only if something stands before it.
    return Tex(first, numeric), *(Tex(rf"\! {term}", numeric) for term in rest)


def figure(value: float, digits: int = 5) -> str:
    mantissa, _, exponent = signed(value, digits).partition("e")
    if mantissa.endswith("—"):
        return r"\text{—}"
    return f"{mantissa}{TIMES}10^{{{exponent}}}" if exponent else mantissa


def operand(value: float, digits: int = 5) -> str:
    written = figure(value, digits)
    return f"({written})" if value < 0 or TIMES in written else written


def letter(name: str) -> str:
    """θ₁₂ or m′ in LaTeX."""
    name = re.sub("[₀-₉]+", lambda found: f"_{{{found[0].translate(_SUBSCRIPTS)}}}", name)
    return re.sub("(.)′", r"\\hat{\1}", name)


def elided(count: int, most: int) -> list[int | None]:
    """The places to show, of so many. None stands for those left out, before the last."""
    return list(range(count)) if count <= most else [*range(most - 2), None, count - 1]


def matrix(rows: Iterable[Sequence[str]]) -> str:
    body = r" \\ ".join(r" \; & ".join(cells) for cells in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}} \,"
