"""The rows that have a peer. Each checks the answers before it reports a time."""

import statistics
import sys
from functools import partial
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from linreg_gui.library import fit
from linreg_gui.workspace.opening import Opening
from tests.benchmarks.bench import (
    COMMAND,
    MILLION,
    PROGRAMS,
    SkippedError,
    Timed,
    call,
    heavy_tailed,
    need,
    program,
    sample,
)
from tests.benchmarks.driver import Driver, scene_of
from tests.benchmarks.report import memory_bytes, race, within
from tests.textbook import Textbook

_ORANGE = Path(__file__).parents[2] / "build" / "orange-env" / "bin" / "python"
_ORANGE_BYTES_A_ROW = 12_000
_SLOW_RATES = (1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03)
_STALL_SECONDS = 0.025
_DELTA = 1.5


def _design(x):
    """Ones and z-scores, with the columns laid out as BLAS likes them."""
    return np.asfortranarray(np.c_[np.ones(len(x)), (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)])


def _numpy_loop(x, y, rates, steps, slope=lambda errors: errors):
    """No history, no cost and no checks."""
    design = _design(x)
    thetas = np.zeros((len(rates), design.shape[1]))
    for theta, rate in zip(thetas, rates, strict=True):
        for _ in range(steps):
            theta -= rate / len(y) * (slope(design @ theta - y) @ design)
    return thetas


def _against_the_loop(work, shape, rates, steps, factor, bench):
    x, y = sample(*shape)
    ours, theirs = bench.best(
        partial(call, fit, x, y, alpha=rates, steps=steps),
        partial(call, _numpy_loop, x, y, rates, steps),
    )
    assert_allclose([run.theta for run in ours.answer.runs], theirs.answer, rtol=1e-8)
    yield race(work, ours, "textbook NumPy loop", theirs, factor)


def _adam_loops(x, y, rates, steps):
    design, thetas = _design(x), []
    for rate in rates:
        theta = mean = squares = np.zeros(design.shape[1])
        for t in range(1, steps + 1):
            gradient = (design @ theta - y) @ design / len(y)
            mean = 0.9 * mean + 0.1 * gradient
            squares = 0.999 * squares + 0.001 * gradient**2
            theta = theta - rate * (mean / (1 - 0.9**t)) / (
                np.sqrt(squares / (1 - 0.999**t)) + 1e-8
            )
        thetas.append(theta)
    return thetas


def adam_rates(bench):
    x, y = sample(97, 1)
    rates = np.geomspace(1e-4, 1e-2, 8).tolist()
    ours, theirs = bench.best(
        partial(call, fit, x, y, method="adam", alpha=rates, steps=10_000),
        partial(call, _adam_loops, x, y, rates, 10_000),
    )
    # At a constant rate Adam ends up trembling about the minimum, where rounding sets its course.
    assert_allclose([run.theta for run in ours.answer.runs], theirs.answer, rtol=1e-3)
    yield race("`fit()`, 97 rows, 8 Adam rates × 10,000 steps", ours, "a loop for each", theirs, 4)


def command(bench):
    need("pandas", "sklearn")
    path = bench.csv(MILLION, 10)
    ours, theirs = bench.best(
        partial(program, *COMMAND, "fit", path, "--format", "json"),
        partial(program, sys.executable, PROGRAMS / "pandas_fit.py", path),
    )
    run = ours.answer["runs"][0]
    assert_allclose([run["intercept"], *run["coefficients"].values()], theirs.answer, rtol=1e-6)
    work = "`linreg-gui fit` on a 1M × 10 CSV, whole process"
    yield race(work, ours, "pandas with scikit-learn", theirs, 3, lighter=True)


def _launch(rows, factor, bench):
    if not _ORANGE.exists():
        raise SkippedError("Orange is not installed; add --with-orange")
    if rows * _ORANGE_BYTES_A_ROW > memory_bytes():
        raise SkippedError("Orange would need more memory than this machine has")
    path = bench.csv(rows, 1)
    ours, theirs = bench.best(
        partial(program, sys.executable, PROGRAMS / "launch.py", path),
        partial(program, _ORANGE, PROGRAMS / "orange_launch.py", path),
    )
    # Orange standardizes the target too.
    assert_allclose(ours.answer / sample(rows, 1)[1].std(), theirs.answer, rtol=1e-5)
    work = f"Launch on a CSV of {rows:,} rows, to the first drawn step"
    yield race(work, ours, "Orange's Gradient Descent", theirs, factor)


def _matplotlib_frames():
    """The same three plots. Artists are made once, and a frame changes only their data."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    book = Textbook(*sample(97, 1))
    path, x = book.descend(0.01, 1500), book.design[:, 1]
    costs = [book.cost(theta) for theta in path]
    grid = np.meshgrid(*(np.linspace(-abs(end), 3 * abs(end), 50) for end in path[-1]))
    # As large as the window's plots, without its sidebar and transport.
    canvas = FigureCanvasAgg(figure := Figure(figsize=(10, 6), dpi=100))
    rows, contours, curve = (figure.add_subplot(2, 2, place) for place in (1, 2, 3))
    rows.scatter(x, book.y)
    contours.contour(*grid, np.apply_along_axis(book.cost, 0, np.array(grid)), 10)
    lines = [*rows.plot(x, book.y), *contours.plot(*path.T), *curve.plot(costs)]

    def draw(step):
        lines[0].set_data(x[[x.argmin(), x.argmax()]], path[step] @ [[1, 1], [x.min(), x.max()]])
        lines[1].set_data(*path[: step + 1].T)
        lines[2].set_data(range(step + 1), costs[: step + 1])
        canvas.draw()

    return lambda: Timed(statistics.median(call(draw, k).seconds for k in range(0, 1500, 30)), None)


def frame(bench):
    need("matplotlib")
    runs = [{"alpha": rate, "steps": 100_000} for rate in _SLOW_RATES]
    with Driver(scene_of(MILLION, 1, runs)) as driver:

        def play():
            median, _ = driver.latency(driver.window.player.seek, range(1000, 100_001, 1000))
            return Timed(median, [run.now.theta for run in driver.workspace.frame.runs])

        ours, theirs = bench.best(play, _matplotlib_frames())
    # The peer draws other data, so hold the last frame to the closed form of descent from zero.
    book = Textbook(*sample(MILLION, 1))
    optimum = np.linalg.lstsq(book.design, book.y)[0]
    left = [np.linalg.matrix_power(np.eye(2) - a * book.hessian(), 100_000) for a in _SLOW_RATES]
    assert_allclose(ours.answer, optimum - left @ optimum, rtol=1e-8)
    work = "One frame, from seek to paint: 8 runs of 100,000 steps on 1M rows"
    yield race(work, ours, "matplotlib, one run on 97 rows", theirs, 4)


def stall(bench):
    path = bench.csv(MILLION, 10)

    def loading():
        with Driver() as driver:
            _, worst = driver.watch(partial(driver.window.files.open, Opening(path)))
            assert driver.workspace.experiment.table.rows == MILLION
        return Timed(worst, None)

    def working():
        with Driver(scene_of(97, 1, [{"alpha": rate} for rate in _SLOW_RATES[-4:]])) as driver:

            def start():
                driver.workspace.edit(lambda e: e.with_run(None, method="adam", steps=10 * MILLION))
                driver.window.player.speed = "Flat out"
                driver.window.player.play()

            _, worst = driver.watch(start, seconds=3)
            assert driver.workspace.frame.step > 0 and not driver.workspace.frame.settled
        return Timed(worst, None)

    load, work = bench.best(loading, working)
    yield within("Longest stall while a 1M × 10 CSV loads", load.seconds, _STALL_SECONDS)
    yield within("Longest stall while four Adam runs play flat out", work.seconds, _STALL_SECONDS)


def sgd(bench):
    need("sklearn")
    from sklearn.linear_model import SGDRegressor

    rule = {"penalty": None, "learning_rate": "constant", "eta0": 1e-3, "max_iter": 1, "tol": None}
    for features in (1, 2, 3):
        x, y = sample(MILLION, features)
        ours, theirs = bench.best(
            partial(call, fit, x, y, scale="none", alpha=1e-3, batch_size=1, steps=MILLION),
            partial(call, SGDRegressor(**rule, random_state=0).fit, x, y),
        )
        # Each shuffles in its own way when timed. Given our order, the peer must land where we do.
        order = next(Textbook(x, y).batches(MILLION, seed=0))
        alike = SGDRegressor(**rule, shuffle=False).fit(x[order], y[order])
        assert_allclose(ours.answer.theta, [*alike.intercept_, *alike.coef_], rtol=1e-8)
        work = f"`fit()`, one shuffled SGD epoch, 1M × {features}, set-up included"
        yield race(work, ours, "scikit-learn's `SGDRegressor`", theirs, 1.5)


def _lbfgs(x, y):
    from scipy.optimize import minimize

    design = _design(x)

    def cost_and_gradient(theta):
        errors = design @ theta - y
        slopes = errors.clip(-_DELTA, _DELTA)
        return slopes @ (errors - slopes / 2) / len(y), slopes @ design / len(y)

    # Its default tolerances stop at about four digits, short of the seven that a verdict needs.
    start, options = np.zeros(design.shape[1]), {"ftol": 0, "gtol": 1e-8}
    return minimize(cost_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x


def exact_huber(bench):
    need("scipy")
    x, y = heavy_tailed(MILLION, 10)
    ours, theirs = bench.best(
        partial(call, fit, x, y, loss="huber", delta=_DELTA, steps=0), partial(call, _lbfgs, x, y)
    )
    slopes = theirs.answer[1:] / x.std(axis=0, ddof=1)
    assert_allclose([*ours.answer.exact.coefficients.values()], slopes, rtol=1e-6)
    work = "`fit()`, the exact Huber fit, 1M × 10, set-up included"
    yield race(work, ours, "SciPy's L-BFGS", theirs, 5)


def exact_absolute(bench):
    need("statsmodels")
    from statsmodels.regression.quantile_regression import QuantReg

    x, y = heavy_tailed(MILLION, 10)
    ours, theirs = bench.best(
        partial(call, fit, x, y, loss="absolute", steps=0),
        partial(call, lambda: QuantReg(y, np.c_[np.ones(len(x)), x]).fit()),
    )
    # The peer's reweighting stops near the minimum, so ours must be at least as low.
    exact = ours.answer.exact
    slopes = [*exact.coefficients.values()]
    assert_allclose([exact.intercept, *slopes], theirs.answer.params, rtol=1e-3)
    errors = exact.intercept + x @ slopes - y
    assert np.abs(errors).mean() <= np.abs(theirs.answer.resid).mean()
    work = "`fit()`, the exact absolute-loss fit, 1M × 10, set-up included"
    yield race(work, ours, "statsmodels' `QuantReg`", theirs, 10)


def huber_steps(bench):
    x, y = heavy_tailed(MILLION, 10)
    for rate, course in ((0.3, "that arrive"), (0.01, "far from the minimum")):
        ours, theirs = bench.best(
            partial(call, fit, x, y, loss="huber", delta=_DELTA, alpha=rate, steps=200),
            partial(call, _numpy_loop, x, y, [rate], 200, lambda e: e.clip(-_DELTA, _DELTA)),
        )
        assert_allclose([ours.answer.theta], theirs.answer, rtol=1e-8)
        work = f"`fit()`, 200 Huber steps {course} (α = {rate}), 1M × 10, set-up included"
        yield race(work, ours, "textbook NumPy loop", theirs, 2)


ROWS = {
    "fit-rows": partial(
        _against_the_loop,
        "`fit()`, 1M × 10, 1,500 steps, set-up included",
        (MILLION, 10),
        [0.01],
        1500,
        100,
    ),
    "fit-rates": partial(
        _against_the_loop,
        "`fit()`, 97 rows, 8 rates × 100,000 steps",
        (97, 1),
        _SLOW_RATES,
        100_000,
        30,
    ),
    "adam-rates": adam_rates,
    "command": command,
    "launch": partial(_launch, 97, 3),
    "launch-large": partial(_launch, MILLION, 15),
    "frame": frame,
    "stall": stall,
    "sgd": sgd,
    "huber": exact_huber,
    "absolute": exact_absolute,
    "huber-steps": huber_steps,
}
