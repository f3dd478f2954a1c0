"""Fit and show from Python, with the command's options and the command's report."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.outcome import carry_out
from linreg_gui.experiment.view import Scene
from linreg_gui.files.export.report import Export
from linreg_gui.files.overrides import Overrides
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.notebook import Playable, Summary, in_notebook, show_in_cell
from linreg_gui.results import Result

if TYPE_CHECKING:
    from linreg_gui.ui.main_window import MainWindow

__all__ = ["InputError", "Result", "fit", "show"]

_UNSEEN_PLATFORMS = ("offscreen", "minimal")
_HIDDEN = Summary("The answers are hidden. Play the runs to see what they come to.", folds=False)


def fit(X: Any, y: Any = None, **options: Any) -> "Result":
    """Fit y to X by gradient descent, and solve exactly beside it.

    X is an array, a list, a dictionary, a data frame or a file's path. With y, every column of X
    is a feature; without it, X is a whole table. The options are the command's, such as
    `alpha=[0.01, 0.03]`, `batch_size=1` or `intercept=False`. Bad input raises `InputError`.
    """
    overrides = Overrides(options)
    return _result(scene_from(X, y, overrides), overrides)


def _result(scene: Scene, overrides: Overrides) -> Result:
    experiment = scene.experiment
    outcome = carry_out(experiment, overrides.check_predict)
    export = Export(outcome, experiment.notation, overrides.predict, lesson=experiment.lesson)
    return Result(export, scene)


def show(
    X: Any, y: Any = None, *, inline: bool | None = None, **options: Any
) -> "MainWindow | None":
    """Open the window on what `fit` would fit, or on the result of `fit` or `check`; return it.

    In a script this waits until the window closes. In IPython, or beside a `QApplication` of the
    caller's, it returns at once. In a notebook that has no display, it shows the player in the
    cell and returns None; `inline` makes that choice for it.
    """
    overrides, known = Overrides(options), X if isinstance(X, Playable) else None
    if known and y is not None:
        raise InputError("A result holds its own y; give it alone.")
    if inline and not in_notebook():
        raise InputError("inline=True needs a notebook; elsewhere, use a result's save_page.")
    scene = overrides.apply(known._scene()) if known else scene_from(X, y, overrides)
    if inline or (inline is None and in_notebook() and not _window_would_be_seen()):
        if known and not options:
            show_in_cell(scene, known._built, known._summary)
        else:
            _fit_in_cell(scene, overrides)
        return None
    _check_qt()

    from linreg_gui.ui.app import launch
    from linreg_gui.workspace.opening import build_with_fallback

    return launch(build_with_fallback(scene)[0])


def _fit_in_cell(scene: Scene, overrides: Overrides) -> None:
    if scene.view.hide_answers:
        show_in_cell(scene, None, _HIDDEN)
    else:
        result = _result(scene, overrides)
        show_in_cell(scene, result._built, result._summary)


def _has_application() -> bool:
    widgets = sys.modules.get("PySide6.QtWidgets")
    return bool(widgets and widgets.QApplication.instance())


def _check_qt() -> None:
    from linreg_gui.ui.display import check_display

    if not _has_application():
        check_display()


def _window_would_be_seen() -> bool:
    if _has_application():
        return True
    # Only Linux can send a window back over SSH.
    remote = sys.platform != "linux" and "SSH_CONNECTION" in os.environ
    if remote or os.environ.get("QT_QPA_PLATFORM", "").startswith(_UNSEEN_PLATFORMS):
        return False
    try:
        _check_qt()
        import linreg_gui.ui.app  # noqa: F401
    except (InputError, ImportError):
        return False
    return True


def scene_from(X: Any, y: Any, overrides: Overrides) -> Scene:
    if isinstance(X, str | os.PathLike):
        if y is not None:
            raise InputError("A file holds its own y; name that column with target=.")
        return overrides.apply(overrides.read(Path(X)))
    table = table_from_arrays(X, y, overrides.reading)
    model = Model() if y is None else Model(target=table.names[-1], features=table.names[:-1])
    return overrides.apply(Scene(Experiment(table, model)))
