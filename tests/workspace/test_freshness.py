import time

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from tests.problems import ordinary, table_of


def test_an_edit_is_not_fresh_until_the_widgets_have_its_frame(open_workspace, qtbot):
    workspace = open_workspace(Scene(Experiment(table_of(*ordinary(rows=20)))))
    held, drawn = [True], []

    def prepare(_frame):
        while held:
            yield time.sleep(0.001)

    workspace.prepare = prepare
    workspace.framed.connect(lambda _: drawn.append(workspace.frame_is_fresh))
    workspace.edit_model(scale="none")
    qtbot.waitUntil(lambda: workspace.frame.experiment is workspace.experiment)
    assert not (drawn or workspace.frame_is_fresh)
    held.clear()
    qtbot.waitUntil(lambda: workspace.idle)
    assert drawn and all(drawn)
