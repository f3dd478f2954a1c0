"""The levels of a column of text."""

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


def read_levels(
    name: str, pieces: Iterable[Cells], known: Collection[str] = ()
) -> tuple[Column, list[str]]:
    """The column, and a notice if spellings that differ in case alone became one level.

    The commonest spelling names the level. One that is `known` is a level as it stands.
    """
    seen: defaultdict[str, int] = defaultdict(count().__next__)
    parts = [np.fromiter(map(seen.__getitem__, map(str.strip, p.texts())), np.intp) for p in pieces]
    found = np.concatenate([np.empty(0, np.intp), *parts])
    levels = [text for text in seen if text in known or not is_blank(text)]
    variants = {}
    if len(levels) <= _SORTED_LEVELS:
        cells = np.bincount(found).tolist()
        usual: dict[str, str] = {}
        for text in sorted(levels, key=lambda text: (-cells[seen[text]], text)):
            if usual.setdefault(text.casefold(), text) != text and text not in known:
                variants[text] = usual[text.casefold()]
        levels = sorted(set(levels) - set(variants), key=lambda text: (text.casefold(), text))
    ranks = np.full(len(seen), np.nan)
    ranks[np.fromiter((seen[text] for text in levels), np.intp)] = np.arange(len(levels))
    for text, level in variants.items():
        ranks[seen[text]] = ranks[seen[level]]
    notices = []
    if variants and not known and len(levels) <= _NOTICED_LEVELS:
        pairs = listed([f"“{text}” as “{level}”" for text, level in variants.items()], 3)
        notices.append(f"Case was ignored in “{name}”, which reads {pairs}.")
    return Column(name, ranks[found], "text", tuple(levels)), notices
