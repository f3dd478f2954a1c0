import sys

import pytest

from linreg_gui.cli import main
from linreg_gui.ui.main_window import MainWindow


@pytest.fixture
def opened(qapp):
    def experiment_of(*arguments):
        assert main(arguments) == 0
        (window,) = [w for w in qapp.topLevelWidgets() if type(w) is MainWindow and w.isVisible()]
        experiment = window.workspace.experiment
        assert window.close()
        return experiment

    return experiment_of


def test_the_window_opens_on_a_file_with_the_options_applied(opened, tmp_path):
    (path := tmp_path / "t.csv").write_text("a;b\n1;2\n2;5\n3;5\n")
    experiment = opened(str(path), "--target", "a", "--alpha", "0.1", "0.3")
    assert (experiment.table.name, experiment.model.target) == ("t.csv", "a")
    assert [run.alpha for run in experiment.runs] == [0.1, 0.3]


def test_without_a_file_the_options_apply_to_the_example(opened):
    assert opened("--method", "adam").runs[0].method == "adam"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_command_says_what_to_do(monkeypatch, capsys):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 2
    assert "linreg-gui fit FILE" in capsys.readouterr().err
