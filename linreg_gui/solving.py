"""Build a problem and start a run, each by the fastest method that applies."""

from dataclasses import replace

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.optimize.descent import Descent
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.stepping import Stepper
from linreg_gui.optimize.trajectory import Replay, Trajectory
from linreg_gui.quadratic.affine_scan import AffineScanStepper
from linreg_gui.quadratic.matrix_power import MatrixPowerStepper
from linreg_gui.quadratic.problem import LeastSquaresProblem, reduce_table
from linreg_gui.robust.problem import RobustProblem
from linreg_gui.robust.stretches import StretchStepper

STEPPERS = (MatrixPowerStepper, AffineScanStepper, StretchStepper, Stepper)
"""The fastest first."""


def build_problem(
    table: Table, model: Model, earlier: Problem | None = None, progress: Progress = unwatched
) -> Problem:
    """Prepare the rows and solve exactly, keeping as much of an earlier problem as still holds."""
    if earlier is not None and earlier.dataset.table is table and earlier.model == model:
        return earlier
    if not LOSSES[model.loss].quadratic:
        return RobustProblem(table, model, earlier, progress)
    if isinstance(earlier, RobustProblem):
        earlier = earlier.squared
    return LeastSquaresProblem(reduce_table(table, model, earlier, progress), model)


def optimum_under_loss(problem: Problem, loss: str) -> Floats:
    """The exact θ had another loss been chosen, to as many digits as a plot can show."""
    model = problem.model
    if isinstance(problem, RobustProblem) and LOSSES[loss].quadratic:
        return problem.squared.optimum_under(model.l1, model.l2)
    other = replace(model, loss=loss, delta=model.delta if LOSSES[loss].has_delta else None)
    return build_problem(problem.dataset.table, other, problem).optimum


def start_run(problem: Problem, run: Run) -> Trajectory:
    plan = Plan(problem, run)
    if run.log:
        return Replay(plan, run.log)
    return Descent(next(stepper for stepper in STEPPERS if stepper.suits(plan))(plan))
