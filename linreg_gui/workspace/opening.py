"""Open a file, pasted cells or an example, and check that it can be fitted before it is shown."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from linreg_gui.basics.errors import AmbiguousInputError, InputError, Progress, unwatched
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.fallback import fallback_problem
from linreg_gui.experiment.models import build_problems
from linreg_gui.experiment.view import Scene
from linreg_gui.files.examples import Example
from linreg_gui.files.experiments.archive import fingerprint
from linreg_gui.files.experiments.suffix import is_experiment
from linreg_gui.files.read import ReadOptions
from linreg_gui.files.scenes import read_scene
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.solving import build_problem
from linreg_gui.workspace.document import Origin

_READING_SHARE = 0.85


@dataclass(eq=False)
class TableOrigin(Origin):
    """A table that the user opened, with no saved choice of columns."""

    fault: str = ""
    """Why its default columns could not be fitted, if they could not."""
    fallback: tuple[str, ...] | None = None
    """The features chosen in their place."""


@dataclass(frozen=True)
class Opened:
    scene: Scene
    origin: Origin
    problem: Problem | None = None


def _unchanged(scene: Scene) -> Scene:
    return scene


@dataclass(frozen=True)
class Opening:
    """A file or pasted cells to open, and a change to make to the scene that comes of it."""

    source: Path | str | bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    adjust: Callable[[Scene], Scene] = _unchanged

    def is_log(self) -> bool:
        """Whether it is a descent's log, and not data. Looking into a pipe would empty it."""
        from linreg_gui.files.read_log import looks_like_log

        source = self.source
        try:
            if isinstance(source, Path) and (is_experiment(source) or not source.is_file()):
                return False
        except OSError:
            return False  # Reading it will say what is wrong.
        return looks_like_log(source)

    def open(self, progress: Progress = unwatched) -> Opened:
        """Safe on any thread."""

        def reading_progress(fraction: float) -> None:
            progress(_READING_SHARE * fraction)

        def building_progress(fraction: float) -> None:
            progress(_READING_SHARE + (1 - _READING_SHARE) * fraction)

        source = self.source.absolute() if isinstance(self.source, Path) else self.source
        # Taken before reading, so that saving notices even a change made while it was read.
        held = fingerprint(source) if isinstance(source, Path) and is_experiment(source) else None
        as_read, reading = read_scene(source, self.options, reading_progress)
        scene = self.adjust(as_read)
        if reading is None:
            assert isinstance(source, Path)
            origin = Origin(as_read.experiment, file=source, fingerprint=held)
            problem = build_problem(
                scene.experiment.table, scene.experiment.model, progress=building_progress
            )
        else:
            scene, problem, fault = build_with_fallback(scene, building_progress)
            kept = Experiment(scene.experiment.table) if isinstance(source, Path) else None
            origin = TableOrigin(kept, source=source, options=self.options, reading=reading)
            if fault:
                origin.fault, origin.fallback = fault, problem.model.features
        experiment = scene.experiment
        problems = build_problems(
            experiment.table, experiment.models, [problem], lambda _: progress(1)
        )
        for own, run in zip(problems, experiment.runs, strict=False):
            Plan(own, run)
        return Opened(scene, origin, problem)


def build_with_fallback(scene: Scene, progress: Progress = unwatched) -> tuple[Scene, Problem, str]:
    """Build a scene's problem, with other columns if the default ones cannot be fitted.

    Return the scene as it was built, its problem, and why the columns changed (blank if not).
    """
    table, model = scene.experiment.table, scene.experiment.model
    try:
        return scene, build_problem(table, model, progress=progress), ""
    except InputError as error:
        # A lone column is likelier to be a misread file, and a doubt has a question of its own.
        misread = len(table.columns) < 2 or isinstance(error, AmbiguousInputError)
        if misread or model.features is not None:
            raise
        if (problem := fallback_problem(table, model, progress)) is None:
            raise
        experiment = replace(scene.experiment, table=problem.dataset.table, model=problem.model)
        cause, _, _remedy = str(error).rpartition("; ")
        return replace(scene, experiment=experiment), problem, cause or str(error).rstrip(".")


def open_example(example: Example) -> Opened:
    model = Model(target=example.target, features=example.features)
    experiment = Experiment(example.read(), replace(model, scale=example.scale or model.scale))
    return Opened(Scene(experiment), Origin(experiment))


def keeping_settings(earlier: Scene, fresh: Scene) -> Scene:
    """Carry settings over to a table that has been read again, and columns too if they remain."""
    table, before = fresh.experiment.table, earlier.experiment
    experiment = replace(before, table=table).with_run(None, start=None)
    if table.names != before.table.names:
        experiment = experiment.with_model(target=None, features=None)
    return Scene(experiment, earlier.view)
