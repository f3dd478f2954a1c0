"""Round numbers, for settings and marks that a person will read."""


def significant(value: float, digits: int) -> float:
    """The nearest number that has so many significant digits."""
    return float(f"{value:.{digits}g}")
