import numpy as np

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

_rng = np.random.default_rng(0)
X = _rng.uniform(0, 4, 30)
Y = 40 + 10 * X + _rng.normal(0, 4, 30)
TABLE = table_from_arrays({"x": X}, Y)
RAW = Model(scale="none")


def scene(*runs, table=TABLE, model=RAW, **view):
    return Scene(Experiment(table, model, runs or (Run(alpha=0.1, steps=30),)), View(**view))
