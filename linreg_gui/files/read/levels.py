"""The levels of a column of text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count

import numpy as np

from linreg_gui.basics.notation import listed
from linreg_gui.data.table import Column
from linreg_gui.files.read.cells import Cells, is_blank

_SORTED_LEVELS = 20_000
"""More levels than this make no category, and sorting them would stall the window."""
_NOTICED_LEVELS = 100
_REPEATED_LETTERS = re.compile(r"(?:([a-z])\1++)+")


def read_levels(
    name: str, pieces: Iterable[Cells], known: Collection[str] = ()
) -> tuple[Column, list[str]]:
    """The column, and a notice if spellings that differ in case alone became one level.

    The commonest spelling names the level, and of equally common ones the first. If a fitted
    column's levels are `known`, every spelling stays, to be matched with those.
    """
    seen: defaultdict[str, int] = defaultdict(count().__next__)
    parts = [np.fromiter(map(seen.__getitem__, map(str.strip, p.texts())), np.intp) for p in pieces]
    found = np.concatenate([np.empty(0, np.intp), *parts])
    levels = [text for text in seen if text in known or not is_blank(text)]
    variants = {}
    if len(levels) <= _SORTED_LEVELS:
        cells = np.bincount(found).tolist()
        if not known:
            variants = _case_variants(sorted(levels, key=lambda text: -cells[seen[text]]))
        levels = alphabetical(set(levels) - set(variants))
    ranks = np.full(len(seen), np.nan)
    ranks[np.fromiter((seen[text] for text in levels), np.intp)] = np.arange(len(levels))
    for text, level in variants.items():
        ranks[seen[text]] = ranks[seen[level]]
    notices = []
    if variants and len(levels) <= _NOTICED_LEVELS:
        pairs = listed([f"“{text}” as “{level}”" for text, level in variants.items()], 3)
        notices.append(
            f"Case was ignored in “{name}”, which reads {pairs}; if it matters, rename them."
        )
    return Column(name, ranks[found], "text", tuple(levels)), notices


def alphabetical(levels: Iterable[str]) -> list[str]:
    return sorted(levels, key=lambda text: (text.casefold(), text))


def _case_variants(spellings: Iterable[str]) -> dict[str, str]:
    """Each later spelling of a word, with the first; none if case has a meaning in the column."""
    words: defaultdict[str, list[str]] = defaultdict(list)
    for text in spellings:
        words[text.casefold()].append(text)
    if any(_is_code(alike, alone=len(words) == 1) for alike in words.values() if len(alike) > 1):
        return {}
    return {text: first for first, *others in words.values() for text in others}


def _is_code(spellings: list[str], *, alone: bool) -> bool:
    """Whether spellings that differ only in case are codes, rather than one word typed loosely.

    They are if they repeat letters (AA, Aa), if several have capitals where no word does (aBc,
    abC), or if they are short and the column has nothing else (R, r).
    """
    word = spellings[0].casefold()
    odd = sum(any(map(str.isupper, s[1:])) and s.isalnum() and not s.isupper() for s in spellings)
    return bool(_REPEATED_LETTERS.fullmatch(word)) or odd > 1 or (alone and len(word) < 3)
