"""The same as launch.py, for Orange's widget alone: its canvas and File widget are spared."""

import os
import sys

from AnyQt.QtWidgets import QApplication
from Orange.data import Domain, Table
from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent

app = QApplication([])
widget = OWGradientDescent()
widget.alpha = 0.4
widget.show()
table = Table(sys.argv[1])
widget.set_data(table.transform(Domain([table.domain["x1"]], table.domain["y"])))
widget.change_theta(0.0, 0.0)
widget.step()
app.processEvents()
widget.repaint()
print(widget.learner.theta[1], flush=True)
os._exit(0)
