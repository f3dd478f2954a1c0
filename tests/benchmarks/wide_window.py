"""The window on its own: drags, seeks, every plot, saving, and doing nothing."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from linreg_gui.charts.figure_settings import Figure
from linreg_gui.data.editing import with_cells
from linreg_gui.experiment.view import CURVE_PLOTS, SURFACE_PLOTS
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.ui.figures.animation import animation_turns
from linreg_gui.ui.figures.stills import still_turns
from linreg_gui.workspace.opening import Opening
from tests.benchmarks.bench import MILLION
from tests.benchmarks.driver import STALL_SECONDS, Driver, scene_of
from tests.benchmarks.report import Line, duration, within

_TWO_FRAMES = 2 / 60
"""Work that takes longer must show progress."""
_MOVES = 30
_LADDER = [{"alpha": rate} for rate in (0.003, 0.01, 0.03, 0.1, 0.3, 3)]
_SCENES = {
    "250 × 1, six rates": partial(scene_of, 250, 1, _LADDER, step=20),
    "500,000 × 4, six rates": partial(scene_of, 500_000, 4, _LADDER, step=20),
}
_AWKWARD = {
    "4,000 × 2, Adam": partial(scene_of, 4000, 2, [{"method": "adam"}], step=20),
    "4,000 × 2, lasso": partial(scene_of, 4000, 2, model={"l1": 0.1}, step=20),
    "4,000 × 2, batches of 32": partial(scene_of, 4000, 2, [{"batch_size": 32}], step=20),
    "250 × 1, degree 15": partial(scene_of, 250, 1, model={"degree": 15}, step=20),
    "2,000 × 200": partial(scene_of, 2000, 200, step=20),
}

_LOSSES = {
    f"{rows:,} × 1, {loss} loss": partial(scene_of, rows, 1, model={"loss": loss}, step=20)
    for rows in (97, 1000)
    for loss in ("squared", "huber", "absolute")
}


def _responsive(work, times):
    return within(work, times[0], _TWO_FRAMES, f"worst {duration(times[1])}")


def _watched(work, times):
    seconds, stall = times
    aim, also = f"stall {duration(STALL_SECONDS)}", f"longest stall {duration(stall)}"
    return Line(work, duration(seconds), aim, stall <= STALL_SECONDS, also=also)


def _rate(frame, share):
    alpha = frame.runs[0].plan.alpha * (1 - share / 2)
    return lambda experiment: experiment.with_run(0, alpha=alpha)


def _start(frame, share):
    start = tuple(-share * frame.problem.optimum)
    return lambda experiment: experiment.with_run(None, start=start)


def _point(_frame, share):
    return lambda old: replace(old, table=with_cells(old.table, 0, {"x1": share, "y": share}))


def _dragging(what, change, scenes, _bench):
    for name, scene in scenes.items():
        with Driver(scene()) as driver:
            workspace = driver.workspace
            moves = [change(workspace.frame, share) for share in np.linspace(0.1, 1, _MOVES)]
            times = driver.latency(partial(workspace.edit, dragging=True), moves)
        yield _responsive(f"Dragging {what}, {name}", times)


def seeking(_bench):
    runs = {
        "10M steps": (250, {"alpha": 1e-6, "steps": 10 * MILLION}),
        "200,000 Adam steps": (250, {"method": "adam", "steps": 200_000}),
        "3M SGD steps on 500,000 rows": (500_000, {"batch_size": 1, "steps": 3 * MILLION}),
    }
    for name, (rows, run) in runs.items():
        with Driver(scene_of(rows, 2, [run])) as driver:
            steps = np.linspace(run["steps"], 0, _MOVES, dtype=int).tolist()
            times = driver.latency(driver.window.player.seek, steps)
        yield _responsive(f"Seeking backwards through {name}", times)


def plots(_bench):
    views = {
        **{title: {"surface_plot": key} for key, title in SURFACE_PLOTS.items()},
        **{title: {"curve_plot": key} for key, title in CURVE_PLOTS.items()},
        "Side by side": {"side_by_side": True},
    }
    usual = {"surface_plot": "contours", "curve_plot": "cost"}
    del views[SURFACE_PLOTS["contours"]], views[CURVE_PLOTS["cost"]]
    for name, scene in _SCENES.items():
        with Driver(scene()) as driver:
            look = driver.workspace.look
            for title, view in views.items():
                shown = driver.watch(partial(look, **(usual | view)))
                yield _watched(f"{title}: showing it, {name}", shown)
                played = driver.latency(driver.window.player.seek, range(_MOVES))
                yield _responsive(f"{title}: a frame of play, {name}", played)
                if view.get("surface_plot") == "surface":
                    turned = driver.latency(lambda a, look=look: look(azimuth=a), range(_MOVES))
                    yield _responsive(f"{title}: turning it, {name}", turned)


def saving(bench):
    path = bench.folder / "saved.linreg"
    for name, scene in _SCENES.items():
        with Driver(scene()) as driver:
            workspace, files = driver.workspace, driver.window.files
            save_scene(workspace.scene, path)
            opened = driver.watch(partial(files.open, Opening(path)))
            yield _watched(f"Opening an experiment, {name}", opened)
            path.unlink()
            yield _watched(
                f"Saving it, {name}", driver.watch(driver.window.commands["save"].trigger)
            )
            assert path.exists()


def exporting(bench):
    for name, scene in _SCENES.items():
        with Driver(scene()) as driver:
            workspace = driver.workspace
            for suffix in ("png", "svg", "pdf", "gif"):
                path = bench.folder / f"figure.{suffix}"
                turns = still_turns(workspace.frame, workspace.view, Figure(), path)
                if suffix == "gif":
                    turns = animation_turns(
                        workspace.scene, Figure(), path, (), workspace.frame.problem
                    )
                times = driver.watch(partial(workspace.jobs.start_in_turns, "Saving", turns, id))
                size = f"{path.stat().st_size / 1000:,.0f} kB"
                work = f"Exporting {size} of {suffix.upper()}, {name}"
                yield _watched(work, times)


def idle(_bench):
    seconds = 5
    with Driver(scene_of(500_000, 4, _LADDER)):
        loop = QEventLoop()
        # The first wait lets BLAS's threads stop spinning.
        for wait in (1, seconds):
            before = time.process_time()
            QTimer.singleShot(1000 * wait, loop.quit)
            loop.exec()
        used = time.process_time() - before
    yield within(f"Processor time of a window left idle for {seconds} s", used, seconds / 1000)


ROWS = {
    "drag-rate": partial(_dragging, "α", _rate, _SCENES | _AWKWARD),
    "drag-start": partial(_dragging, "the start", _start, _SCENES | _AWKWARD),
    "drag-point": partial(
        _dragging,
        "a point",
        _point,
        {f"{rows:,} × 1, six rates": partial(scene_of, rows, 1, _LADDER) for rows in (250, 4000)},
    ),
    "drag-rate-losses": partial(_dragging, "α", _rate, _LOSSES),
    "drag-point-losses": partial(_dragging, "a point", _point, _LOSSES),
    "seek": seeking,
    "plots": plots,
    "save": saving,
    "export": exporting,
    "idle": idle,
}
