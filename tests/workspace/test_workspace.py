import threading

import numpy as np
import pytest

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.examples import example
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

STUDY = Experiment(example("study").read(), Model(scale="none"), (Run(alpha=0.1),))


def at_rate(alpha):
    return lambda experiment: experiment.with_run(0, alpha=alpha)


@pytest.fixture
def gate(monkeypatch):
    """Hold the worker at the start of each request, and note which thread it is."""
    gate, frame = threading.Event(), Engine.frame
    gate.set()
    gate.threads = set()

    def held(*arguments):
        gate.threads.add(threading.get_ident())
        assert gate.wait(20)
        return frame(*arguments)

    monkeypatch.setattr(Engine, "frame", held)
    return gate


def test_a_stale_reply_is_never_drawn(gate, open_workspace, qtbot):
    workspace, drawn = open_workspace(Scene(STUDY)), []
    workspace.framed.connect(lambda frame: drawn.append(frame.selected.plan.alpha))
    gate.clear()
    gate.threads.clear()
    workspace.edit(at_rate(0.2))
    qtbot.waitUntil(lambda: bool(gate.threads))
    workspace.edit(at_rate(0.25))
    gate.set()
    qtbot.waitUntil(lambda: workspace.idle)
    assert set(drawn) == {0.25}
    assert threading.get_ident() not in gate.threads


def test_a_drag_is_drawn_even_while_the_hand_runs_ahead(gate, open_workspace, qtbot):
    workspace, drawn = open_workspace(Scene(STUDY)), []
    workspace.framed.connect(lambda frame: drawn.append(frame.selected.plan.alpha))
    gate.clear()
    workspace.edit(at_rate(0.2), dragging=True)
    qtbot.waitUntil(lambda: workspace.asked_at is not None)
    workspace.edit(at_rate(0.25), dragging=True)
    gate.set()
    qtbot.waitUntil(lambda: workspace.idle)
    assert list(dict.fromkeys(drawn)) == [0.2, 0.25]
    assert len(workspace.document.past) == 1


def test_an_edit_that_the_worker_refuses_leaves_no_trace(open_workspace, qtbot):
    workspace = open_workspace(Scene(STUDY))
    workspace.edit(lambda experiment: experiment.with_model(l1=1.0))
    qtbot.waitUntil(lambda: workspace.idle)
    lasso = workspace.experiment
    with qtbot.waitSignal(workspace.refused) as refusal:
        workspace.edit(lambda experiment: experiment.with_run(0, method="adam"))
    assert "l1" in str(refusal.args[0])
    assert workspace.experiment is lasso
    workspace.undo()
    assert workspace.experiment is STUDY


def test_an_edit_keeps_what_it_leaves_valid():
    engine = Engine()
    first = engine.complete(Request(STUDY, View()))
    more = engine.complete(Request(STUDY.adding([Run(alpha=0.2)]), View()))
    assert more.problem is first.problem and more.runs[0].trace is first.runs[0].trace
    scaled = engine.complete(Request(STUDY.with_model(scale="zscore"), View()))
    assert scaled.problem.reduced is first.problem.reduced


def test_runs_advance_together_in_slices_to_the_same_numbers():
    runs = [Run(method="adam", steps=900), Run(steps=900), Run(batch_size=3, steps=900)]
    request = Request(STUDY.with_runs(runs), View(step=700))
    engine, frames = Engine(), []
    while not frames or not frames[-1].settled:
        frames.append(engine.frame(request, lambda: True))
    assert len(frames) > 5
    assert all({each.now.step for each in frame.runs} == {frame.step} for frame in frames)
    for sliced, whole in zip(frames[-1].runs, Engine().complete(request).runs, strict=True):
        assert np.array_equal(sliced.now.theta, whole.now.theta)
