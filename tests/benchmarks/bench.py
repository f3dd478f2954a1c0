"""What every row is given: seeded data, files, and ways to time calls and whole programs."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

PROGRAMS = Path(__file__).with_name("programs")
COMMAND = [sys.executable, "-m", "linreg_gui"]
MILLION = 1_000_000


class SkippedError(Exception):
    """A row cannot run here. The message says what to install."""


@dataclass(frozen=True)
class Timed:
    seconds: float
    answer: object
    megabytes: float | None = None


def need(*modules):
    if missing := [name for name in modules if not find_spec(name)]:
        raise SkippedError(f"{missing[0]} is missing; scripts/benchmark installs it")


def sample(rows, features):
    """Correlated features with unequal centres and spreads, and a noisy linear target."""
    random = np.random.default_rng([rows, features])
    x = random.normal(size=(rows, features)) + 0.5 * random.normal(size=(rows, 1))
    x = x * random.uniform(0.5, 2, features) + random.uniform(-2, 2, features)
    return x, 4 + x @ random.uniform(1, 3, features) + random.normal(size=rows)


def heavy_tailed(rows, features):
    """The same, with more noise from Student's t on two degrees of freedom."""
    x, y = sample(rows, features)
    return x, y + np.random.default_rng(rows).standard_t(2, rows)


def column_names(features):
    return [*(f"x{number}" for number in range(1, features + 1)), "y"]


def call(work, *arguments, **options):
    started = time.perf_counter()
    answer = work(*arguments, **options)
    return Timed(time.perf_counter() - started, answer)


def program(*command):
    """Time a whole process, whose answer is the JSON that it prints."""
    stopwatch = [sys.executable, "-S", PROGRAMS / "stopwatch.py"]
    done = subprocess.run([*stopwatch, *command], capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{command} ended with status {done.returncode}:\n{done.stderr}")
    *output, measures = done.stdout.splitlines()
    seconds, megabytes = json.loads(measures)
    return Timed(seconds, json.loads("".join(output)), megabytes)


def _rested(contender):
    """BLAS's threads spin for a tenth of a second after a call, and would slow the next in turn."""
    time.sleep(0.2)
    return contender()


@dataclass(frozen=True)
class Bench:
    folder: Path
    repeats: int

    def lines_of(self, row):
        return list(row(self))

    def best(self, *contenders):
        """Each one's quickest time. They take turns, so that a busy spell falls on all alike."""
        rounds = [[_rested(contender) for contender in contenders] for _ in range(self.repeats)]
        return [min(times, key=lambda t: t.seconds) for times in zip(*rounds, strict=True)]

    def csv(self, rows, features):
        path = self.folder / f"{rows}x{features}.csv"
        if not path.exists():
            header, cells = ",".join(column_names(features)), np.c_[*sample(rows, features)]
            np.savetxt(path, cells, fmt="%.6f", delimiter=",", header=header, comments="")
        return path
