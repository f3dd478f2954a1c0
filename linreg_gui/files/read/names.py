"""Give every column a name of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count


def distinct_names(names: Sequence[str]) -> list[str]:
    """Name blanks x1, x2, … by position, and number repeats: a, a (2), a (3)."""
    taken, result = set(names), []
    used: set[str] = set()
    copies: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for position, given in enumerate(names, 1):
        name = stem = given or f"x{position}"
        while name in used or (name != given and name in taken):
            name = f"{stem} ({next(copies[stem])})"
        used.add(name)
        result.append(name)
    return result
