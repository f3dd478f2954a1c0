"""The ladder of round learning rates: … 0.01, 0.03, 0.1, 0.3, 1 …"""

import math

_LOWEST, _HIGHEST = -614, 615


def rate_at(rung: int) -> float:
    """Rung 0 is 1, rung 1 is 3, rung −1 is 0.3."""
    decade, three = divmod(min(max(rung, _LOWEST), _HIGHEST), 2)
    return float(f"{3 if three else 1}e{decade}")


def rung_below(rate: float) -> int:
    """The highest rung whose rate is at most this one, give or take rounding."""
    rate = min(max(rate, rate_at(_LOWEST)), rate_at(_HIGHEST)) * (1 + 1e-9)
    rung = 2 * math.floor(math.log10(rate))
    return rung + 1 if rate_at(rung + 1) <= rate else rung


def round_down(rate: float) -> float:
    return rate_at(rung_below(rate))


def next_rate(rate: float, direction: int) -> float:
    """The nearest round rate above (1) or below (−1)."""
    return rate_at(rung_below(rate) + 1 if direction > 0 else rung_below(rate * (1 - 1e-6)))
