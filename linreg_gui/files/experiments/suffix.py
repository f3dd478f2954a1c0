"""Tell an experiment file by its name, without loading the code that reads one."""

from pathlib import Path

SUFFIX = ".linreg"


def is_experiment(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX
