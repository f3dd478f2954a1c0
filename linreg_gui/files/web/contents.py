"""What a web page is called, and exactly what it gives away of the data."""

from collections.abc import Iterator

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.basics.notation import counted
from linreg_gui.charts.projection import MOST_POINTS, projection_of
from linreg_gui.charts.row_colours import colouring_columns
from linreg_gui.charts.slide import subject_of
from linreg_gui.experiment.models import build_problems
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.problem import Problem


def title_of(problem: Problem) -> str:
    return f"Gradient descent: {subject_of(problem.dataset)}"


def data_in(scene: Scene, built: Problem, progress: Progress = unwatched) -> list[str]:
    """Sentences for whoever is about to hand the page on."""
    lesson, sentences = scene.experiment.lesson, list[str]()
    for each in [page.scene for page in lesson.pages] if lesson else [scene]:
        experiment, view = each.experiment, each.view
        problems = build_problems(experiment.table, experiment.models, [built], progress)
        built = problems[min(view.selected, len(problems) - 1)]
        shows_fit = view.repeated == "fit" if view.side_by_side else view.filling in (None, "fit")
        if shows_fit:
            drawn = problems if view.side_by_side else [built]
            sentences += [sentence for problem in drawn for sentence in _rows(problem, view)]
    words = "The lesson’s words, questions and right answers, but no one’s tries at them."
    return [
        *(dict.fromkeys(sentences) or ["No rows."]),
        "The names of the target, of the features and of their categories.",
        "Each shown run’s settings, parameters, cost and errors, the exact fit and the verdicts.",
        *([words] if lesson else ["The note."] * bool(scene.experiment.note)),
    ]


def _rows(problem: Problem, view: View) -> Iterator[str]:
    dataset = problem.dataset
    across, colouring = projection_of(dataset, view).across, colouring_columns(dataset)
    what = f"“{dataset.target.name}” and " + (f"“{across.name}”" if across else "its predictions")
    what += f", coloured by “{view.colour_by}”" * (view.colour_by in colouring)
    count = sum(len(rows) for rows in (dataset.training, dataset.holdout, dataset.left_out) if rows)
    rows = counted(count, "row") + ", those left out among them" * bool(dataset.left_out)
    if len(dataset.training) > MOST_POINTS:
        form = "as shades on a grid, and as points for the rows that the plot picks out"
    else:
        form = "as points, to an eighth of a pixel"
    yield f"For {rows}: {what}, {form}."
