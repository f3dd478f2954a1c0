"""Measurements as Markdown."""

import os
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

_WITH_PEER = ("Row", "Work", "Ours", "Peer", "Theirs", "Ratio", "Target", "Met")
_ALONE = ("Row", "Work", "Time", "Also", "Aim", "Met")


@dataclass(frozen=True)
class Line:
    work: str
    ours: str = ""
    target: str = ""
    met: bool | None = None
    peer: str = ""
    theirs: str = ""
    ratio: str = ""
    also: str = ""


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def cost(timed):
    memory = (
        "" if timed.megabytes is None else f", {timed.megabytes:,.{int(timed.megabytes < 10)}f} MB"
    )
    return duration(timed.seconds) + memory


def race(work, ours, peer, theirs, factor, lighter=False):
    """`lighter` asks for less memory as well."""
    ratio = theirs.seconds / ours.seconds
    met = ratio >= factor and (not lighter or ours.megabytes < theirs.megabytes)
    target = f"{factor}×" + ", in less memory" * lighter
    return Line(work, cost(ours), target, met, peer, cost(theirs), f"{ratio:.3g}×")


def within(work, seconds, most, also=""):
    return Line(work, duration(seconds), duration(most), seconds <= most, also=also)


def memory_bytes():
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def hardware():
    processor, listing = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    for line in listing.read_text(encoding="utf-8").splitlines() if listing.exists() else ():
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (
        f"{processor}, {cores} cores, {memory_bytes() / 2**30:.0f} GB, {platform.system()}; "
        f"Python {platform.python_version()}, NumPy {version('numpy')}, "
        f"PySide6 {version('PySide6-Essentials')} "
        f"({os.environ.get('QT_QPA_PLATFORM', 'offscreen')}). "
        f"Load average at the start: {os.getloadavg()[0]:.1f}."
    )


def print_heading(with_peer):
    headings = _WITH_PEER if with_peer else _ALONE
    print()
    _print(headings)
    _print(["---"] * len(headings))


def print_line(name, line, with_peer):
    middle = (line.peer, line.theirs, line.ratio) if with_peer else (line.also,)
    met = "" if line.met is None else "yes" if line.met else "**no**"
    _print([f"`{name}`", line.work, line.ours, *middle, line.target, met])


def _print(cells):
    print(f"| {' | '.join(cells)} |", flush=True)
