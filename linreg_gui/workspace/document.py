"""The experiment being edited, its undo history, and whether any of it exists nowhere else."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from linreg_gui.core.experiment import Experiment
from linreg_gui.core.synthetic import Recipe
from linreg_gui.files.tables import Reading, ReadOptions

_MAX_UNDO = 500
_MAX_UNDO_BYTES = 2 << 30
_serials = count()


@dataclass(eq=False)
class Origin:
    """Where an experiment came from. All of its later versions share this."""

    kept: Experiment | None = None
    """The version that can be had again, from an example or a file; None if it was pasted."""
    file: Path | None = None
    """The experiment file that it is saved in."""
    source: Path | str | bytes | None = None
    """The table's file, or what was pasted or piped in."""
    options: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None
    recipe: Recipe | None = None
    """What generated the table."""


@dataclass(frozen=True, eq=False)
class Version:
    experiment: Experiment
    origin: Origin
    serial: int = field(default_factory=lambda: next(_serials))


class Document:
    def __init__(self, experiment: Experiment, origin: Origin) -> None:
        self.version = Version(experiment, origin)
        self.past: list[Version] = []
        self.future: list[Version] = []

    @property
    def experiment(self) -> Experiment:
        return self.version.experiment

    @property
    def origin(self) -> Origin:
        return self.version.origin

    @property
    def source(self) -> Path | None:
        """The input table's file, which nothing may overwrite."""
        source = self.origin.source
        return source if isinstance(source, Path) else None

    @property
    def at_risk(self) -> bool:
        """Whether discarding this would lose work. Trying settings on a table is not work."""
        now, kept = self.experiment, self.origin.kept
        if kept is None or self.origin.file:
            return now != kept
        return now.table is not kept.table or now.note != kept.note

    def replace(self, experiment: Experiment, origin: Origin | None, merge: bool) -> None:
        """Make a new version; with `merge`, it and the present one undo as one."""
        if not merge:
            self.past.append(self.version)
        self.version = Version(experiment, origin or self.origin)
        self.future.clear()
        del self.past[:-_MAX_UNDO]
        if not merge:
            self._forget_large_tables()

    def undo(self) -> None:
        self.future.append(self.version)
        self.version = self.past.pop()

    def redo(self) -> None:
        self.past.append(self.version)
        self.version = self.future.pop()

    def revert(self, version: Version) -> None:
        """Return to a version as though nothing had been done since."""
        self.past = [v for v in self.past if v.serial < version.serial]
        self.future = [v for v in self.future if v.serial > version.serial]
        self.version = version

    def _forget_large_tables(self) -> None:
        counted = set(self.experiment.table.columns)
        size = 0
        for age, version in enumerate(reversed(self.past)):
            columns = set(version.experiment.table.columns) - counted
            counted |= columns
            size += sum(column.values.nbytes for column in columns)
            if age and size > _MAX_UNDO_BYTES:
                del self.past[:-age]
                return
