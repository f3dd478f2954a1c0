"""The fit plot: the rows, each run's line at the cursor, and the exact fit."""

from collections.abc import Iterator, Sequence
from typing import Any

from linreg_gui.basics.notation import number
from linreg_gui.charts import fit_answers as answers
from linreg_gui.charts import wrong_step
from linreg_gui.charts.colours import EXACT_PEN, INK, MUTED, Colour, Pen
from linreg_gui.charts.editable_plot import EditablePlot
from linreg_gui.charts.fit_lines import MOST_RESIDUALS, FitLines
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, Mark, Text
from linreg_gui.charts.other_fits import FRESH_SAMPLES, FreshFits, OtherLosses
from linreg_gui.charts.projection import MOST_POINTS
from linreg_gui.charts.style import Style
from linreg_gui.data.synthetic import GeneratedTable
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.problem import Problem

_MOST_PREDICTIONS = 1200


class FitPlot(EditablePlot):
    controls = ("fit_feature", "residuals", "colour_by", "band", "truth", "edit_points")

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._lines: dict[Problem, FitLines] = {}
        self._lined: object = None

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        counts = super().studies(frame)
        fresh = [FreshFits()] if self._truth(frame) else []
        return [*([OtherLosses()] if self.loss_colours else []), *counts, *fresh]

    def layers(self) -> list[Layer]:
        scatter, viewport, counts, zoom = self.scatter, self.viewport, self.counts, self.style.zoom
        main, leading = self._lay_out_lines(), self.runs[-1:]
        rows = self.static_layer("rows", (scatter, counts), lambda: scatter.marks(viewport, counts))
        fresh = self.frame.result(FreshFits()) if self._truth(self.frame) else None
        optima = self.frame.result(OtherLosses()) or {}
        banded = tuple(self._lines[problem] for problem in self._banded())
        return [
            self.static_layer("band", banded, lambda: (m for b in banded for m in answers.band(b))),
            self.static_layer("fresh fits", (main, fresh), lambda: answers.fresh_fits(main, fresh)),
            rows if self.shows_rows else Layer("rows", []),
            Layer("residuals", list(self._residuals())),
            Layer("true line", list(self._true_line(main))),
            Layer("other losses", list(answers.other_losses(main, optima, self._loss_colours()))),
            Layer("wrong step", list(self._wrong_steps())),
            Layer("runs", list(self._runs())),
            Layer("batch", [m for r in leading for m in self._lines[r.plan.problem].batch(r)]),
            Layer("exact fit", list(self._exact_fits())),
            Layer("no error", [] if scatter.section else [answers.no_error(main)]),
            Layer("left out", list(scatter.crosses(viewport, zoom)) * self.shows_rows),
            Layer("levels", self._level_labels()),
            Layer("marked row", [m for r in leading for m in self._marked_row(r)]),
            Layer("pointer", list(self.pointed_row())),
            Layer("handles", list(self.handle_marks())),
        ]

    def key(self) -> list[KeyEntry]:
        scatter, entries = self.scatter, list(self._answer_entries())
        for run in self.runs:
            entries += wrong_step.fit_key(run, as_line=bool(scatter.section))
        if scatter.held_out:
            entries.append(KeyEntry("held out", dot=INK, hollow=True))
        if scatter.left_out:
            entries.append(KeyEntry("✕ left out"))
        if scatter.colours:
            entries += scatter.colours.key()
        if self.editing:
            entries.append(KeyEntry("click to add, drag to move, right-click to delete"))
        elif self.toggles:
            entries.append(KeyEntry("click a point to leave it out"))
        for run in self.runs[-1:]:
            if run.plan.batching.stochastic:
                entries.append(KeyEntry("this step’s batch", dot=Colour(run.style.colour)))
            if self.frame.view.residuals == "squares":
                entries.append(self._squares_entry(run))
        return entries

    def _truth(self, frame: Frame) -> GeneratedTable | None:
        across = self.scatter.projection.across
        wanted = frame.view.truth and not frame.hides_solution()
        return answers.truth_along(frame.problem.dataset, across) if wanted else None

    def _banded(self) -> list[Problem]:
        problems = list(dict.fromkeys(run.plan.problem for run in self.runs) or self.scatters)
        wanted = self.frame.view.band and self.scatter.section
        return [
            p for p in problems if wanted and p.uncertainty and not self.frame.hides_solution(p)
        ]

    def _loss_colours(self) -> dict[str, Colour]:
        """Without the losses under which a run has the same model, and so its own exact fit."""
        if self.frame.hides_solution():
            return {}
        but_loss = {"loss": None, "delta": None}
        own, models = vars(self.scatter.problem.model) | but_loss, (p.model for p in self.scatters)
        run = {model.loss for model in models if vars(model) | but_loss == own}
        return {name: colour for name, colour in self.loss_colours.items() if name not in run}

    def _lay_out_lines(self) -> FitLines:
        scatters, section = self.scatters | {self.frame.problem: self.scatter}, self.scatter.section
        fine = self.frame.view.truth or self.frame.view.band or bool(section and section.group)
        if self._lined != (lined := (self.viewport, fine, *scatters.values())):
            self._lined = lined
            self._lines = {
                problem: FitLines(scatter, self.viewport, self.style.zoom, fine)
                for problem, scatter in scatters.items()
            }
        return self._lines[self.frame.problem]

    def _runs(self) -> Iterator[Mark]:
        # The runs on screen share the time for drawing points.
        budget = MOST_POINTS if self.scatter.projection.residuals else _MOST_PREDICTIONS
        most = budget // max(1, len(self.frame.visible))
        in_order = sorted(r.index for r in self.runs)
        for run in self.runs:
            place = in_order.index(run.index) - (len(self.runs) - 1) / 2
            yield from self._lines[run.plan.problem].run(run, place, most, run is self.runs[-1])

    def _wrong_steps(self) -> Iterator[Mark]:
        for run in self.runs:
            yield from wrong_step.fit_at_wrong_step(run, self._lines[run.plan.problem])

    def _exact_fits(self) -> Iterator[Mark]:
        several = len(self.scatters) > 1
        colours = {r.plan.problem: Colour(r.style.colour) for r in reversed(self.runs)}
        for problem in colours or self.scatters:
            # By predictions, the frame's own exact fit is the rows themselves.
            is_rows = not self.scatter.section and problem is self.scatter.problem
            if not (is_rows or self.frame.hides_solution(problem)):
                yield answers.exact_fit(self._lines[problem], colours[problem] if several else None)

    def _level_labels(self) -> list[Text]:
        """On the exact lines or, while they are hidden, on the leading run's."""
        problem = self.leading_problem
        hidden = self.frame.hides_solution(problem)
        thetas = [run.now.theta for run in self.runs[-1:]] if hidden else [problem.optimum]
        return [
            t
            for theta in thetas
            for t in answers.level_labels(self._lines[problem], theta, self.style)
        ]

    def _true_line(self, lines: FitLines) -> Iterator[Mark]:
        if (table := self._truth(self.frame)) and (across := self.scatter.projection.across):
            yield answers.true_line(lines, table, across)

    def _residuals(self) -> Iterator[Mark]:
        kind = self.frame.view.residuals
        for run in self.runs[-1:] if kind in ("sticks", "squares") else ():
            if run.now.status != "diverged":
                lines = self._lines[run.plan.problem]
                yield lines.squares(run) if kind == "squares" else lines.sticks(run)

    def _answer_entries(self) -> Iterator[KeyEntry]:
        words, others = "exact fit", self._loss_colours()
        if len(self.scatters) > 1:
            words = "each run’s exact fit"
        elif others:
            words = f"exact fit, {next(iter(self.scatters)).objective.loss.name} loss"
        solved = not all(map(self.frame.hides_solution, self.scatters))
        if not self.scatter.section:
            yield from [KeyEntry(words, dot=MUTED.faded(0.5))] * solved
            yield KeyEntry("no error", answers.NO_ERROR_PEN)
            return
        yield from [KeyEntry(words, EXACT_PEN)] * solved
        if self._banded():
            yield KeyEntry("95% band", Pen(answers.BAND_FILL, 8, flat_ends=True))
        for name, colour in others.items():
            yield KeyEntry(f"{LOSSES[name].name} loss", answers.exact_pen(colour))
        if self._truth(self.frame):
            yield KeyEntry("true line", answers.TRUTH_PEN)
            yield KeyEntry(f"fits to {FRESH_SAMPLES} fresh samples", answers.FRESH_PEN)
            yield KeyEntry("their mean", answers.MEAN_PEN)

    def _squares_entry(self, run: RunFrame) -> KeyEntry:
        problem = run.plan.problem
        rows, words = len(problem.dataset.training), "the squares’ areas sum to the RSS"
        if rows > MOST_RESIDUALS:
            words = f"{MOST_RESIDUALS} of the {rows:,} squares whose areas sum to the RSS"
        if not problem.objective.loss.quadratic:
            return KeyEntry(
                f"squared errors, not the cost under {problem.objective.loss.name} loss"
            )
        if self.frame.view.side_by_side:
            return KeyEntry(words)
        fit = run.now.fit
        text = f"{words}, {number(fit.metrics.rss)}" if fit else "no squares: the run has diverged"
        return KeyEntry(text, reserve=f"{words}, 0.000e-000")

    def _marked_row(self, run: RunFrame) -> Iterator[Mark]:
        view = self.frame.view
        if view.shows_shares and view.marked_row is not None and run is self.frame.selected:
            yield from self._lines[run.plan.problem].ring(run, view.marked_row)
