"""How numbers, parameters and equations are written."""

import math
from collections.abc import Sequence

NOTATIONS = {"theta": "θ₀ θ₁", "bw": "b w", "bm": "b m"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float | None, digits: int = 4) -> str:
    """Write `digits` significant digits in a form that can be typed back; never NaN."""
    if value is None or not math.isfinite(value):
        return "—"
    if 10**digits <= abs(value) < 1e7:
        return f"{value:.0f}"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def signed(value: float | None, digits: int = 5) -> str:
    """Write a number that is only to be read, with a true minus sign."""
    text = number(value, digits)
    return f"−{text[1:]}" if text.startswith("-") else text


def exactly(value: float) -> str:
    """Write the fewest digits that read back as the very same number."""
    mantissa, _, exponent = repr(float(value) + 0.0).partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa.removesuffix(".0")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def symbols(notation: str, weights: int, intercept: bool) -> tuple[str, ...]:
    """Name each element of θ."""
    bias, letter = ("θ₀", "θ") if notation == "theta" else (notation[0], notation[1])
    plain = weights == 1 and notation != "theta"
    names = [letter + ("" if plain else str(j + 1).translate(_SUBSCRIPTS)) for j in range(weights)]
    return (bias, *names) if intercept else tuple(names)


def equation(
    target: str, intercept: float | None, terms: Sequence[tuple[str, float]], digits: int = 6
) -> str:
    """Write `target = intercept + coefficient · name …`; `intercept` is None if there is none."""
    parts = [(value, f" · {name}") for name, value in terms]
    if intercept is not None:
        parts.insert(0, (intercept, ""))
    right = " ".join(f"{'−' if v < 0 else '+'} {number(abs(v), digits)}{t}" for v, t in parts)
    return f"{target} = {'−' if right.startswith('−') else ''}{right[2:]}"
