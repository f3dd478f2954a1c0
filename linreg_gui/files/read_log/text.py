"""Cut a log's text into columns: a table in any dialect, or lines that name their numbers."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np

from linreg_gui.basics.arrays import Indices
from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.diagnosis.check.precision import of_texts, of_values
from linreg_gui.files.read_log.columns import LogColumn, check_width
from linreg_gui.files.read_log.roles import Role, label_of

_NUMBER = re.compile(
    r"((?:-|(?<![\w.]))(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?|(?i:nan|inf(?:inity)?)\b))",
    re.ASCII,
)
_MARK = "\0"
_LONG = 500_000
_LONGEST_NUMBER = 40
_SEPARATORS = (",", ";", "\t", r"\|", r"\s{2,}", r"\s+")
_TIDYING = [
    # A word that must be there, what to look for, and what to put in its place.
    ("\x1b", r"\x1b\[[\d;]*m", ""),
    ("−", "−", "-"),
    ("∞", "∞", "inf"),
    ("NA", r"\bNA\b", "nan"),
    ("np.", r"np\.\w+\(([^()]*)\)", r"\1"),
    ("dtype", r",?(?<!\s)\s*+dtype=[\w.]+", ""),
    ("grad", r",?(?<!\s)\s*+(grad_fn=<\w+>|requires_grad=\w+)", ""),
    ("device", r",?(?<!\s)\s*+device='[^']*'", ""),
    ("[1]", r"(?m)^ *\[\d+\] ", ""),  # R numbers its lines of output.
    ("/", r"(?<=\d) ?/ ?\d+\b", ""),  # Epoch 10/100
    ("-", r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d([.,]\d+)?", ""),
    ("Column", r"(?m)^ *Columns? \d+.*$", ""),
    ("[", r"(?<=[^\W\d])\[(\d+)\](?= *[:=,;\t\n])", r"\1"),  # theta[0]
    ("(", r"(?<=[^\W\d])\((\d+)\)(?= *[:=,;\t\n])", r"\1"),
]
_COMMON_FACTOR = re.compile(r"(?m)^ *1\.0(e[-+]\d+) \*\s*\n((?:[ \t\d.-]+(?:\n|$))+)")
_NEXT_ROW = re.compile(r"(?<=[\])}]),\s*(?=(?:array|tensor)?[\[({])")

_Key = tuple[str, Role, int]
"""A name, its role, and the number's place among those that follow that name."""
_Shape = tuple[_Key, ...]


def columns_of_text(text: str, progress: Progress) -> list[LogColumn]:
    if len(text) > _LONG and (columns := _long_table(text)):
        return columns
    pieces = _NUMBER.split(_tidied(text))
    progress(0.4)
    # A long log has few kinds of line, once their numbers are taken out.
    lines = _MARK.join(pieces[::2]).split("\n")
    counts = Counter(lines)
    keys = {line: _keys(line) for line in counts}
    named = sum(counts[line] for line in counts if any(key[0] for key in keys[line]))
    bare = sum(counts[line] for line in counts if keys[line]) - named
    titles = [counts[line] for line in counts if not keys[line] and label_of(line)]
    labelled = named + max(titles, default=0) > max(1, bare / 60)
    found = _labelled(lines, keys) if labelled else _tabular(lines, keys)
    numbers = np.array(_normalized(pieces[1::2]), dtype=object)
    rows, columns = min(map(len, found.values()), default=0), []
    for (name, role), places in zip(_names(found), found.values(), strict=True):
        progress(0.6 + 0.4 * len(columns) / len(found))
        columns.append(LogColumn(name, role, of_texts(numbers[places[:rows]].tolist())))
    return columns


def _normalized(numbers: list[str]) -> list[str]:
    """In lower case, and without digits far past a float's, to which NumPy would pad them all."""
    return [n.lower() if len(n) <= _LONGEST_NUMBER else f"{float(n):.17e}" for n in numbers]


def _long_table(text: str) -> list[LogColumn]:
    """Plain numbers under at most a header, in bulk. So many values show their own precision."""
    if not re.search(r"\n[ \t]*+[-+.\d]", text):
        return []
    first, second, _ = [*text.split("\n", 2), "", ""][:3]
    header = bool(label_of(_NUMBER.sub("", first)))
    delimiter = next((mark for mark in ",;" if mark in second), None)
    try:
        rows = np.loadtxt(io.StringIO(text), delimiter=delimiter, skiprows=int(header), ndmin=2)
    except ValueError:
        return []
    check_width(rows.shape[1])
    labels = _header(_tidied(first) if header else "", rows.shape[1])
    found = {
        (*label, j): column for j, (label, column) in enumerate(zip(labels, rows.T, strict=True))
    }
    pairs = zip(_names(found), found.values(), strict=True)
    return [LogColumn(*name, of_values(column[:, None])) for name, column in pairs]


def _tidied(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip() + "\n"
    for word, pattern, replacement in _TIDYING:
        if word in text:
            text = re.sub(pattern, replacement, text)
    if re.search(r"[\d\]],?\s+\.\.\.,?\s+[-\d\[]", text[:100_000]):
        raise InputError(
            "The log has “...” where numbers were left out; print a line for each step, or save "
            "the array with np.savetxt."
        )
    if "[" in text:  # NumPy wraps a long array.
        text = re.sub(r"\[[^\[\]\n]*+\n[^\[\]]*+\]", lambda m: m[0].replace("\n", " "), text)
    if text.count("[[") > 1:  # θ was printed as a column.
        text = re.sub(r"\],?\n +\[(?!\[)", " ", text)
    if " *\n" in text:  # MATLAB takes a power of ten out of a matrix.
        text = _COMMON_FACTOR.sub(lambda m: re.sub(r"[\d.]+", rf"\g<0>{m[1]}", m[2]), text)
    if re.search(r"\d[;\t]", text[:9999]) and not re.search(r"\d\.\d", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    # A whole list that was printed at once.
    return _NEXT_ROW.sub("\n", text) if text.count("\n") <= 2 else text


def _keys(line: str) -> _Shape:
    """For each number on the line. Those before the line's first word have no name."""
    keys: list[_Key] = []
    for before in line.split(_MARK)[:-1]:
        if label := label_of(before):
            keys.append((*label, 0))
        else:
            name, role, place = keys[-1] if keys else ("", "unknown", -1)
            keys.append((name, role, place + 1))
    return tuple(keys)


def _tabular(lines: list[str], keys: dict[str, _Shape]) -> dict[_Key, Indices]:
    """Where each column's numbers stand among all: those of the bare lines of the usual width."""
    bare = {line: not any(key[0] for key in shape) for line, shape in keys.items()}
    widths = np.array([len(keys[line]) for line in lines])
    usable = widths * np.array([bare[line] for line in lines])
    if not usable.any():
        return {}
    if np.count_nonzero(widths) == 1 and not any(map(label_of, keys)):  # One long list.
        return {("", "unknown", 0): np.arange(widths.sum())}
    width = int(np.bincount(usable, usable).argmax())
    check_width(width)
    rows = np.flatnonzero(usable == width)
    above = (line for line in lines[: rows[0]][::-1] if label_of(line))
    starts = (widths.cumsum() - widths)[rows]
    return {(*label, j): starts + j for j, label in enumerate(_header(next(above, ""), width))}


def _header(line: str, width: int) -> list[tuple[str, Role]]:
    splits = (re.split(mark, line.strip("#% |\n")) for mark in _SEPARATORS)
    # R and pandas put no name over the row numbers.
    fitting = (names for names in splits if len(names) == width or len(names) == width - 1 > 1)
    names = [""] * width + next(fitting, [])
    return [label_of(name) or ("", "unknown") for name in names[-width:]]


def _labelled(lines: list[str], keys: dict[str, _Shape]) -> dict[_Key, Indices]:
    """Bare numbers go with the last name above them. Lines that are rare are passed over."""
    starts: dict[_Shape, list[int]] = defaultdict(list)

    @cache
    def read(line: str, last: _Key | None) -> tuple[list[int], int, _Key | None]:
        if not (shape := keys[line]):
            return [], 0, (*label, -1) if (label := label_of(line)) else last
        if last and not shape[-1][0]:
            name, role, place = last
            shape = tuple((name, role, place + 1 + j) for j in range(len(shape)))
        return starts[shape], len(shape), shape[-1]

    at, last = 0, None
    for line in lines:
        kind, width, last = read(line, last)
        kind.append(at)
        at += width
    usual = max(map(len, starts.values()), default=0)
    common = {shape: places for shape, places in starts.items() if len(places) > 0.6 * usual}
    check_width(len(set().union(*common)))
    found: dict[_Key, list[Indices]] = defaultdict(list)
    for shape, places in common.items():
        for j, key in enumerate(shape):
            found[key].append(np.array(places) + j)
    return {key: np.sort(np.concatenate(parts)) for key, parts in found.items()}


def _names(keys: Iterable[_Key]) -> list[tuple[str, Role]]:
    """Several numbers under one name are numbered. After a step or a cost, they are nameless."""
    shared, places = Counter(name for name, _, _ in keys), Counter[str]()
    names: list[tuple[str, Role]] = []
    for name, role, _ in keys:
        if role in ("step", "cost", "rate") and places[name]:
            names.append(("", "unknown"))
        elif name and shared[name] > 1 and role in ("theta", "unknown"):
            names.append((f"{name}[{places[name]}]", role))
        else:
            names.append((name, role))
        places[name] += 1
    return names
