"""Time the product beside its peers, and then on its own. Start it with scripts/benchmark."""

import argparse
import os
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks import actions, judging, peers, wide, wide_window
from tests.benchmarks.bench import Bench, SkippedError
from tests.benchmarks.report import Line, hardware, print_heading, print_line

GROUPS = {
    "peers": peers.ROWS | judging.ROWS,
    "wide": wide.ROWS | wide_window.ROWS,
    "actions": actions.ROWS,
}


def main():
    listing = "\n".join(f"{group}: {' '.join(rows)}" for group, rows in GROUPS.items())
    parser = argparse.ArgumentParser(
        "scripts/benchmark",
        description="Print timings as Markdown. The status is 1 if a row fails or answers differ.",
        epilog=listing,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="rows or groups (default: all)")
    parser.add_argument("--repeats", type=int, default=3, help="take the best of so many")
    parser.add_argument("--with-orange", action="store_true", help="install Orange first")
    given = parser.parse_args()
    names = set(given.names or GROUPS)
    if unknown := names.difference(GROUPS, *GROUPS.values()):
        parser.error(f"no row is named {min(unknown)}; choose from\n{listing}")
    if given.repeats < 1:
        parser.error("--repeats must be 1 or more")

    print(f"{hardware()} Best of {given.repeats}; frames and drags are medians.")
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["LINREG_GUI_HOME"] = folder
        bench = Bench(Path(folder), given.repeats)
        for group, rows in GROUPS.items():
            if group == "actions":
                os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command does.
            if chosen := [name for name in rows if names & {name, group}]:
                print_heading(with_peer=group == "peers")
            for name in chosen:
                lines, worked = _measure(rows[name], bench)
                sound &= worked
                for line in lines:
                    print_line(name, line, with_peer=group == "peers")
    return 0 if sound else 1


def _measure(row, bench):
    """Each row has a process of its own, so that none inherits another's caches or threads."""
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(bench.lines_of, row).result(), True
    except SkippedError as reason:
        return [Line(f"Skipped: {reason}")], True
    except Exception as error:
        traceback.print_exc()
        return [Line(f"**Failed** with {type(error).__name__}; see standard error")], False


if __name__ == "__main__":
    sys.exit(main())
