"""What the Export dialog would export: a step of the selected run, or the exact solution."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.basics.notation import number
from linreg_gui.data.table import Table
from linreg_gui.experiment.comparisons import RIGHT_DESCENT
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.history import check_history_size
from linreg_gui.experiment.lesson.pages import Lesson
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.files.export.formats import FORMATS, Format
from linreg_gui.files.export.report import Export
from linreg_gui.files.read import ReadOptions, read_table
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.solving import start_run

Moment = Literal["final", "cursor", "exact"]

CLIPBOARD_CHARACTERS = 20_000_000
_PREVIEW_CHARACTERS = 20_000
_STATUSES = {
    "converged": "It has converged.",
    "unfinished": "It has not converged.",
    "diverged": "It has diverged.",
}


@dataclass(eq=False)
class OtherTable:
    """A file to predict for, read once by the conventions of the fitted table."""

    path: Path
    options: ReadOptions
    like: Table
    table: Table | None = None

    def read(self, progress: Progress) -> Table:
        if self.table is None:
            self.table = read_table(
                self.path, self.options, progress=progress, like=self.like
            ).table
        return self.table


@dataclass(frozen=True)
class Source:
    """All that one export depends on. It is frozen, so a background job can read it safely."""

    format: Format
    problem: Problem
    notation: str
    folds: int | None
    other: OtherTable | None
    every: int
    lesson: Lesson | None
    run: Run | None = None
    """None for the exact solution."""
    label: str = ""
    at: Snapshot | None = None
    """None until the run's final step is known."""

    @classmethod
    def of(
        cls, frame: Frame, moment: Moment, format: Format, other: OtherTable | None, every: int
    ) -> "Source":
        experiment = frame.experiment
        common = (
            format,
            frame.problem,
            experiment.notation,
            experiment.folds,
            other,
            every,
            experiment.lesson,
        )
        selected = frame.whole.selected
        if moment == "exact" or selected is None:
            return cls(*common)
        at = selected.final if moment == "final" else selected.now
        return cls(*common, selected.run, selected.label, at)

    @property
    def pending(self) -> bool:
        return self.run is not None and self.at is None

    @property
    def has_answers(self) -> bool:
        """Whether it is a report, which lists a student's answers."""
        return self.lesson is not None and self.format in (FORMATS["json"], FORMATS["text"])

    @property
    def _needs_fit(self) -> bool:
        # A lesson may well end on a run that diverges.
        return self.format.needs_fit and not self.has_answers

    @property
    def _name(self) -> str:
        if self.run and self.run.log:
            return "run from your log"
        return self.label if self.label == RIGHT_DESCENT else f"run with {self.label}"

    @property
    def refusal(self) -> str:
        """Why this cannot be exported, if it cannot."""
        if self.run is None and self.format.needs_run:
            return "This needs a run; add one."
        if self.at and self.at.fit is None and self._needs_fit:
            return (
                f"The {self._name} diverged, so it has no fit to export; "
                "lower α, or select another run."
            )
        if self.at and self.format.subject == "History":
            try:
                check_history_size(self.problem, [self.at.step], self.every)
            except InputError as error:
                return str(error)
        return ""

    @property
    def sentence(self) -> str:
        if self.run is None:
            return "The exact solution, found without descent."
        if self.at is None:
            return f"Working out the final step of the {self._name}…"
        step = f"step {self.at.step:,}"
        if (batching := Batching(self.problem.training.rows, self.run.batch_size)).stochastic:
            step += f" (epoch {number(float(batching.epochs_at(self.at.step)), 5)})"
        step += ", its last" if self.at.ending else ""
        return f"The {self._name} at {step}. {_STATUSES[self.at.status]}"

    def pieces(self, progress: Progress) -> Iterator[str]:
        runs = []
        if self.run is not None:
            descent = start_run(self.problem, self.run)
            runs = [(descent.plan, self.at or descent.finish(progress))]
        other = self.other.read(progress) if self.other else None
        outcome = Outcome(self.problem, runs, self.folds)
        if self._needs_fit:
            outcome.require_fit()
        export = Export(outcome, self.notation, None, other, self.every, progress, self.lesson)
        return self.format.render(export)

    def preview(self, progress: Progress) -> str:
        text, whole = self._head(_PREVIEW_CHARACTERS, progress)
        return text if whole else text[:_PREVIEW_CHARACTERS].rpartition("\n")[0] + "\n…"

    def for_clipboard(self, progress: Progress) -> str:
        text, whole = self._head(CLIPBOARD_CHARACTERS, progress)
        if not whole:
            raise InputError("That is too much for the clipboard; save it as a file instead.")
        # One line is going to be pasted into a sentence.
        return text.rstrip("\n") if text.count("\n") == 1 else text

    def _head(self, most: int, progress: Progress) -> tuple[str, bool]:
        pieces, size = [], 0
        for piece in self.pieces(progress):
            pieces.append(piece)
            if (size := size + len(piece)) > most:
                break
        return "".join(pieces), size <= most
