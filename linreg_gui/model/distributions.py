"""The tails of Student's t and Fisher's F, from the incomplete beta function."""

import math
from itertools import count

_NORMAL_95 = 1.959963984540054


def f_tail(f: float, extra: float, freedom: float) -> float:
    """P(F > f), with `extra` degrees of freedom in the numerator and `freedom` below."""
    return _incomplete_beta(freedom / 2, extra / 2, extra * f / freedom)


def t_tails(t: float, freedom: float) -> float:
    """P(|T| > |t|)"""
    return f_tail(t * t, 1, freedom)


def t_95(freedom: float) -> float:
    """The t within which |T| stays 95% of the time, by Newton's method.

    The tails are convex, so from the normal distribution's value it rises and never overshoots.
    """
    t, step = _NORMAL_95, math.inf
    peak = math.exp(-_log_beta(freedom / 2, 0.5)) / math.sqrt(freedom)
    while step > 1e-9 * t:
        density = peak * math.exp(-(freedom + 1) / 2 * math.log1p(t * t / freedom))
        step = (t_tails(t, freedom) - 0.05) / (2 * density)
        t += step
    return t


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _incomplete_beta(a: float, b: float, odds: float) -> float:
    """Iₓ(a, b) at x = 1 / (1 + odds), by its continued fraction (DLMF 8.17.22, Lentz's method)."""
    if not 0 < odds < math.inf:
        return float(odds != math.inf)
    logs = -a * math.log1p(odds) - b * math.log1p(1 / odds) - _log_beta(a, b)
    # The fraction converges quickly on one side of the mean, and symmetry gives the other.
    mirrored = odds < (b + 1) / (a + 1)
    a, b, x = (b, a, odds / (1 + odds)) if mirrored else (a, b, 1 / (1 + odds))
    fraction, above, below = 1.0, 1.0, 0.0
    for k in count(1):
        m = k // 2
        top = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        term = top * x / ((a + k - 1) * (a + k))
        above, below = 1 + term / above, 1 / (1 + term * below)
        fraction *= above * below
        if k % 2 and abs(above * below - 1) < 1e-14:
            break
    value = math.exp(logs) / (a * fraction)
    return 1 - value if mirrored else value
