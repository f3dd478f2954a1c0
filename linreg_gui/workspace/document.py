"""The experiment being edited, its undo history, and which of its versions are unsaved."""

from copy import copy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from linreg_gui.data.synthetic import Recipe
from linreg_gui.experiment.document import Experiment
from linreg_gui.files.experiments.archive import Fingerprint
from linreg_gui.files.read import Reading, ReadOptions

_MAX_UNDO = 500
_MAX_UNDO_BYTES = 2 << 30
_identities = count()


@dataclass(eq=False)
class Origin:
    """Where an experiment came from. All of its later versions share this."""

    kept: Experiment | None = None
    """The version that can be had again, from an example or a file; None if none can."""
    file: Path | None = None
    """The experiment file that it is saved in."""
    fingerprint: Fingerprint | None = None
    """What that file held when it was last opened or saved here."""
    saved_here: bool = False
    source: Path | str | bytes | None = None
    """The table's file, or what was pasted or piped in."""
    options: ReadOptions = field(default_factory=ReadOptions)
    reading: Reading | None = None
    recipe: Recipe | None = None
    """What generated the table."""
    identity: int = field(default_factory=lambda: next(_identities))
    """Tells apart the things that were opened. Generating the table again keeps it."""


@dataclass(frozen=True, eq=False)
class Version:
    experiment: Experiment
    origin: Origin

    @property
    def identity(self) -> int:
        return self.origin.identity

    @property
    def name(self) -> str:
        lesson = self.experiment.lesson
        return (lesson and lesson.title.strip()) or self.experiment.table.name

    @property
    def at_risk(self) -> bool:
        """Whether discarding this would lose work.

        Until there is an experiment file, only edits to the table, the note or the lesson count
        as work. In a lesson's file answers count too, but the page and the settings tried do not.
        """
        experiment, kept, file = self.experiment, self.origin.kept, self.origin.file
        if kept is None or (file and not experiment.lesson):
            return experiment != kept
        if file and kept.lesson and experiment.lesson:
            answered = kept.lesson.answers != experiment.lesson.answers
            return answered or not _same_work(experiment, kept)
        return not _same_work(experiment, kept)


def _same_work(one: Experiment, other: Experiment) -> bool:
    return _work(one) == _work(other)


def _work(experiment: Experiment) -> object:
    """What was entered by hand, answers aside. A page's table is the lesson's, not the user's."""
    lesson, table = experiment.lesson, experiment.table
    own = None if lesson and any(table is p.scene.experiment.table for p in lesson.pages) else table
    return own, experiment.note, lesson and lesson.unanswered()


class Document:
    """One undo history for everything opened in a window. Trimming it keeps all `unsaved` work."""

    def __init__(self, experiment: Experiment, origin: Origin) -> None:
        self.version = Version(experiment, origin)
        self.past: tuple[Version, ...] = ()
        self.future: tuple[Version, ...] = ()
        """Both are oldest first, so redo goes to `future[0]`."""
        self._discarded: frozenset[int] = frozenset()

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
    def files(self) -> list[Path]:
        """The table's file and the experiment's, which no export may overwrite."""
        return [path for path in (self.source, self.origin.file) if path]

    @property
    def at_risk(self) -> bool:
        return self.version.at_risk

    @property
    def unsaved(self) -> list[Version]:
        """The versions `at_risk`, among the current one and the latest of each other origin."""
        last = {v.identity: v for v in (*self.past, *self.future, self.version)}
        return [v for v in last.values() if v.at_risk and v.identity not in self._discarded]

    def discard(self) -> None:
        """Stop counting the current experiment as unsaved, until undo or redo returns to it."""
        self._discarded |= {self.version.identity}

    def replace(self, experiment: Experiment, origin: Origin | None, merge: bool) -> None:
        """Make a new version; with `merge`, it and the present one undo as one."""
        new = Version(experiment, origin or self.origin)
        self.future = self._future_to_keep(new)
        if not merge:
            self.past += (self.version,)
        self._show(new)
        if not merge:
            self._trim_past()

    def revise(self, experiment: Experiment) -> None:
        """Change the present version, and leave undo and redo as they are."""
        self._show(Version(experiment, self.origin))

    def go_to(self, version: Version) -> None:
        """Undo or redo as far as a version."""
        history = (*self.past, self.version, *self.future)
        at = history.index(version)
        self.past, self.future = history[:at], history[at + 1 :]
        self._show(version)

    def snapshot(self) -> "Document":
        return copy(self)

    def revert(self, snapshot: "Document") -> None:
        """Return to a snapshot. Unsaved data that was opened since then can still be redone."""
        known = {v.identity for v in (*snapshot.past, snapshot.version, *snapshot.future)}
        new = [version for version in self.unsaved if version.identity not in known]
        self.past, self.future = snapshot.past, (*new, *snapshot.future)
        self._show(snapshot.version)

    def forget(self, version: Version) -> None:
        self.past = tuple(v for v in self.past if v is not version)
        self.future = tuple(v for v in self.future if v is not version)

    def _show(self, version: Version) -> None:
        self.version = version
        self._discarded -= {version.identity}

    def _future_to_keep(self, new: Version) -> tuple[Version, ...]:
        """The versions that can still be redone after `new`.

        Unsaved work on other experiments stays. Undone edits to this one's table or note stay
        too, if `new` changes only its settings.
        """
        if not self.future:
            return ()
        now = self.version
        keep = {version.identity for version in self.unsaved} - {now.identity}
        if new.identity == now.identity and _same_work(new.experiment, now.experiment):
            undone = (v for v in self.future if v.identity == now.identity and v.at_risk)
            keep |= {v.identity for v in undone if not _same_work(v.experiment, now.experiment)}
        return tuple(version for version in self.future if version.identity in keep)

    def _trim_past(self) -> None:
        counted = set(self.experiment.table.columns)
        size = 0
        for age, version in enumerate(reversed(self.past)):
            columns = set(version.experiment.table.columns) - counted
            counted |= columns
            size += sum(column.values.nbytes for column in columns)
            if age >= _MAX_UNDO or (age and size > _MAX_UNDO_BYTES):
                unsaved = self.unsaved
                self.past = (*(v for v in self.past[:-age] if v in unsaved), *self.past[-age:])
                return
