"""A lesson on four points of y = 1 + 2x, whose answers can be worked out by hand.

The cost at θ = 0 is (9 + 25 + 49 + 81) / 8 = 20.5. The Hessian is [[1, 2.5], [2.5, 7.5]], whose
larger eigenvalue is 8.35, so descent diverges above α = 0.2395.
"""

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.lesson.quantities import Measure
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number, Option
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import ReadOptions, read_table
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

CELLS = "x,y\n1,3\n2,5\n3,7\n4,9\n"
CHOICE, NUMBER, GOAL = range(3)


def small_lesson(words="Look at <b>this</b> & $\\alpha$.", free=("start",)):
    table = read_table(CELLS, ReadOptions(), name="Four points").table

    def scene(alpha, **view):
        experiment = Experiment(table, Model(scale="none"), (Run(alpha=alpha, steps=200),))
        return Scene(experiment, View(hide_answers=True, **view))

    options = Option("It converges", "converged"), Option("It diverges", "diverged")
    choice = Choice("How does it end?", "Mind the limit.", "Too large.", Measure("status"), options)
    number = Number("The cost?", "Halve it.", "It is 164 / 8.", Measure("cost", step=0))
    goal = Goal(
        "Get below 1.", "Tilt it.", "Well done.", Measure("cost", step=0), value=1, free=free
    )
    pages = (
        LessonPage(scene(0.3), "A bold rate", words, choice),
        LessonPage(scene(0.1, surface_plot="bowl"), "The cost", words, number),
        LessonPage(scene(0.01), "By hand", words, goal),
    )
    return Lesson("Four points", pages)
