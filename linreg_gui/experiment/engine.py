"""Turn requests into frames, a slice of work at a time. It knows nothing of threads."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.experiment.clock import MAX_TICK, Clock
from linreg_gui.experiment.comparisons import labels, with_other_scaling
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame, Request
from linreg_gui.experiment.hiding import as_shown
from linreg_gui.experiment.models import build_problems
from linreg_gui.experiment.run_progress import RunProgress
from linreg_gui.experiment.studies import StudyRunner
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.trajectory import Trajectory


class Engine:
    """Keeps whatever an edit leaves valid: the reductions, the problems, other runs, studies."""

    def __init__(self, advises: bool = False) -> None:
        self._advises = advises
        """Whether to find the selected run's remedy, which takes runs of its own."""
        self._prepared: tuple[Experiment, int | None] | None = None
        self._problems: list[Problem] = []
        """One for each of the experiment's `models`."""
        self._rescaled_problem: Problem | None = None
        self._known: dict[tuple[Problem, Run], RunProgress] = {}
        self._in_order: list[RunProgress] = []
        self._rescaled: RunProgress | None = None
        self._labels: list[str] = []
        self._studies = StudyRunner()

    def frame(
        self,
        request: Request,
        time_is_up: Callable[[], bool],
        progress: Progress = unwatched,
        future_can_wait: Callable[[], bool] = lambda: False,
    ) -> Frame:
        """Work until done or out of time, and describe what is known by then.

        `future_can_wait` is an earlier deadline, for the steps beyond the cursor.
        """
        self._prepare(request, progress)
        problem = self._problems[min(request.view.selected, len(self._problems) - 1)]
        clock = Clock.of(request.experiment.runs, request.view, problem.training.rows)
        self._advance(clock, request.view.step, time_is_up, future_can_wait)
        self._studies.advance(problem, request.studies, time_is_up)
        advised = self._advise(request, time_is_up)

        trajectories = [each.trajectory for each in self._known.values()]
        ends = [
            clock.tick_of(t.reached if t.ending else t.plan.last_step, t.plan.batching)
            for t in trajectories
        ]
        last_step = min(max(ends, default=0), MAX_TICK)
        # Runs advance together, and a snapshot needs the step after its own.
        known = (e.tick(clock) - 1 for e in self._known.values() if not e.trajectory.ending)
        step = min(request.view.step, last_step, *known)
        listed = enumerate(
            zip(self._in_order, request.experiment.styles, self._labels, strict=True)
        )
        runs = tuple(
            each.describe(i, style, label, clock, step) for i, (each, style, label) in listed
        )
        ranges = nearby = rescaled = None
        if runs:
            selected = runs[min(request.view.selected, len(runs) - 1)]
            own = self._in_order[selected.index]
            ranges = own.ranges
            if request.view.readout == "iterations":
                nearby = own.page(selected.now.step)
            if self._rescaled:
                (label,) = labels([self._rescaled.trajectory.plan])
                rescaled = self._rescaled.describe(
                    selected.index, selected.style, label, clock, step
                )
        settled = all(t.ending for t in trajectories) and advised and self._studies.done
        results = dict(self._studies.results)
        whole = Frame(
            request,
            problem,
            runs,
            step,
            last_step,
            settled,
            ranges,
            nearby,
            results,
            clock,
            rescaled,
            self._rescaled_problem,
        )
        return as_shown(whole)

    def complete(self, request: Request) -> Frame:
        """Do all of the work, however long it takes."""
        return self.frame(request, lambda: False)

    def trajectory_of(self, plan: Plan) -> Trajectory:
        """For a run of the latest frame."""
        return next(t for each in self._known.values() if (t := each.trajectory).plan is plan)

    def _prepare(self, request: Request, progress: Progress) -> None:
        experiment, view = request.experiment, request.view
        compared = view.selected if view.surface_plot == "scalings" else None
        if (experiment, compared) == self._prepared:
            return
        problems = _solved(experiment, [request.built, *self._problems], progress)
        known: dict[tuple[Problem, Run], RunProgress] = {}

        def begun(problem: Problem, run: Run) -> RunProgress:
            key = problem, run
            known[key] = known.get(key) or self._known.get(key) or RunProgress(problem, run)
            return known[key]

        in_order = list(map(begun, problems, experiment.runs))
        other_problem = other_run = None
        if compared is not None:
            other, earlier = with_other_scaling(experiment, compared), self._rescaled_problem
            with suppress(InputError):  # Some data can be fitted only when normalized.
                (solved,) = _solved(other, [earlier, *problems], progress)
                other_run = begun(solved, other.runs[0]) if other.runs else None
                other_problem = solved
        # Nothing is kept until every run has been accepted.
        self._prepared, self._problems, self._known = (experiment, compared), problems, known
        self._in_order, self._rescaled, self._rescaled_problem = in_order, other_run, other_problem
        self._labels = labels([each.trajectory.plan for each in in_order])

    def _advance(
        self,
        clock: Clock,
        cursor: int,
        time_is_up: Callable[[], bool],
        future_can_wait: Callable[[], bool],
    ) -> None:
        worked = False
        while going := [each for each in self._known.values() if not each.trajectory.ending]:
            behind = min(going, key=lambda each: each.tick(clock))
            late = time_is_up() or (behind.tick(clock) > cursor and future_can_wait())
            if worked and behind.trajectory.reached and late:
                return
            behind.trajectory.prepare_with(each.trajectory for each in going)
            behind.tracer.extend()
            worked = True

    def _advise(self, request: Request, time_is_up: Callable[[], bool]) -> bool:
        """Try remedies for the selected run once all else is done, and say whether that is."""
        selected = self._in_order[: request.view.selected + 1][-1:]
        if request.dragging or not (self._advises and selected):
            return True
        ended = all(each.trajectory.ending for each in self._in_order)
        return ended and not time_is_up() and selected[0].seek_remedy(time_is_up)


def _solved(
    experiment: Experiment, earlier: Iterable[Problem | None], progress: Progress
) -> list[Problem]:
    problems = build_problems(experiment.table, experiment.models, earlier, progress)
    # The contours and the α slider show these, and the GUI thread must not be left to find them.
    _ = [(problem.unpenalized, problem.eigenvalues_at_optimum) for problem in problems]
    return problems
