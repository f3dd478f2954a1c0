"""An `Export`, which puts the report together for every format, and the report as JSON."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.experiment.models import model_labels
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.answers import lesson_entry
from linreg_gui.files.export.report_entries import (
    json_values,
    metrics_entry,
    outline_of,
    remedy_entry,
    uncertainty_entry,
    what_is_held,
)

if TYPE_CHECKING:
    from linreg_gui.experiment.lesson.pages import Lesson

_NOT_OF_THE_MODEL = ("format_version", "holds", "runs", "settings")


@dataclass(frozen=True, eq=False)
class Export:
    """What every format is written from: an outcome, and the options for writing it."""

    outcome: Outcome
    notation: str = "theta"
    predict: Sequence[object] | None = None
    """One row of the features to predict from."""
    other: Table | None = None
    """The table to predict for, if it is not the fitted one."""
    every: int = 1
    """The history keeps one step in this many."""
    progress: Progress = unwatched
    lesson: "Lesson | None" = None
    """The one whose answers are reported."""

    @cached_property
    def by_model(self) -> list["Export"]:
        """One for each of the outcome's models."""
        parts = self.outcome.by_model
        return (
            [replace(self, outcome=part, lesson=None) for part in parts]
            if len(parts) > 1
            else [self]
        )

    @property
    def models_differ(self) -> bool:
        return len(self.by_model) > 1

    @property
    def model_labels(self) -> list[str]:
        return model_labels([part.problem for part in self.outcome.by_model])

    @property
    def of_best_model(self) -> "Export":
        """For a format that has room for only one."""
        outcome = self.outcome
        return self.by_model[outcome.place_of(outcome.best)[0]] if self.models_differ else self

    def _joined(self, report_of: Callable[["Export"], dict[str, Any]]) -> dict[str, Any]:
        """The first model's report with every run in it, each carrying its own model's part."""
        reports, runs = list(map(report_of, self.by_model)), []
        for model, place in map(self.outcome.place_of, range(len(self.outcome.runs))):
            report = reports[model]
            own = {key: value for key, value in report.items() if key not in _NOT_OF_THE_MODEL}
            runs.append(report["runs"][place] | {"model": report["settings"]} | own)
        return reports[0] | {
            "holds": what_is_held([at for _, at in self.outcome.runs]),
            "runs": runs,
        }

    @cached_property
    def outline(self) -> dict[str, Any]:
        """The report without the metrics and the judgement, which take passes over the rows."""
        if self.models_differ:
            return self._joined(lambda part: part.outline)
        return outline_of(self.outcome, self.notation, self.predict)

    @cached_property
    def report(self) -> dict[str, Any]:
        """The report without the remedies, which are slow to find."""
        if self.models_differ:
            return self._joined(lambda part: part.report) | self._answers()
        outline, outcome = self.outline, self.outcome
        entries = zip(outline["runs"], outcome.runs, strict=True)
        return outline | {
            "runs": [entry | metrics_entry(at.fit) for entry, (_, at) in entries],
            "exact": outline["exact"] | metrics_entry(outcome.problem.exact) | self._judgement(),
            **self._answers(),
        }

    def _answers(self) -> dict[str, Any]:
        return {"lesson": lesson_entry(self.lesson)} if self.lesson else {}

    def _judgement(self) -> dict[str, Any]:
        outcome = self.outcome
        caution, folded = outcome.caution(self.progress), outcome.cross_validation(self.progress)
        return uncertainty_entry(outcome.problem) | {
            "cross_validation": folded and json_values(asdict(folded)),
            "caution": caution and {"kind": caution.kind, "sentence": caution.sentence},
        }

    @property
    def full_report(self) -> dict[str, Any]:
        runs = []
        for index, run in enumerate(self.report["runs"]):
            found = self.outcome.remedy(index, self.progress)
            runs.append(run | {"remedy": found and remedy_entry(found)})
        return self.report | {"runs": runs}


def render_json(export: Export) -> Iterator[str]:
    yield as_json(export.full_report)


def as_json(report: dict[str, Any]) -> str:
    text = json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False)
    return "".join(printable(line) + "\n" for line in text.split("\n"))
