"""Numbers of many digits stay whole and legible in the window."""

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from tests.charts.charting import X, Y, table


def test_a_large_decaying_rate_fits_its_field(open_driver):
    app = open_driver(Scene(Experiment(table(x=X, y=Y * 3000), Model(loss="absolute"))))
    field = app.find("alpha")
    assert "000 (decay" in field.placeholderText()
    padding_and_scroll_bar = 28
    room = field.width() - padding_and_scroll_bar
    assert field.fontMetrics().horizontalAdvance(field.placeholderText()) <= room


def test_epochs_are_grouped_in_thousands_as_steps_are(open_driver):
    experiment = Experiment(table(x=X, y=Y), Model(), (Run(batch_size=len(X) // 2, steps=2500),))
    clock = open_driver(Scene(experiment, View(step_scale="epochs"))).frame.clock
    assert [clock.reading(tick) for tick in (3, 2469, 54_042)] == ["1.5", "1,234.5", "27,021"]
