"""The mathematics of the step at the cursor, typeset."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from linreg_gui.experiment.frame import Frame
from linreg_gui.mathematics.sections import TOPICS, Topic, piece_of
from linreg_gui.mathematics.subject import StepSubject
from linreg_gui.mathematics.writing import Line
from linreg_gui.ui.layouts import column, row
from linreg_gui.ui.math_label import MathLabel
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


def subject_of(frame: Frame) -> StepSubject | None:
    if (run := frame.selected) is None:
        return None
    return StepSubject(run.plan, run.now, frame.experiment.notation, frame.hides_solution())


class TopicView(QWidget):
    def __init__(self, name: str, topic: Topic, beside_title: QWidget | None) -> None:
        super().__init__()
        self.setObjectName(f"maths_{name}")
        self._topic, self._title = topic, plain_label(role="heading", wrap=True)
        self._labels: list[MathLabel] = []
        self._lines: list[Line] = []
        heading = row(self._title, *[beside_title] * bool(beside_title))
        heading.setStretch(0, 1)
        self._column = column(heading, spacing=4)
        self.setLayout(self._column)

    def show_subject(self, subject: StepSubject) -> None:
        self._title.setText(self._topic.title(subject))
        lines = list(self._topic.lines(subject))
        while len(self._labels) < len(lines):
            self._labels.append(MathLabel())
            self._column.addWidget(self._labels[-1])
        for index, label in enumerate(self._labels):
            if index < len(lines) and lines[index : index + 1] != self._lines[index : index + 1]:
                label.set_pieces([piece_of(part) for part in lines[index]])
            label.setVisible(index < len(lines))
        self._lines = lines


class MathsPanel(Panel):
    rest = 0.2

    def __init__(
        self, workspace: Workspace, theme: Theme, larger: QWidget | None = None, columns: int = 1
    ) -> None:
        super().__init__(workspace, theme)
        self._topics = [
            TopicView(name, topic, None if index else larger)
            for index, (name, topic) in enumerate(TOPICS.items())
        ]
        self._nothing = plain_label("Add a run to see its mathematics.", role="muted")
        each = -(-len(self._topics) // columns)
        sides = row(spacing=28)
        for first in range(0, len(self._topics), each):
            sides.addLayout(column(*self._topics[first : first + each], None, spacing=12), 1)
        page = QWidget()
        page.setObjectName("page")
        page.setLayout(column(self._nothing, sides, None, margins=(10, 6)))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("The mathematics")
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(page)
        scroller.verticalScrollBar().valueChanged.connect(self._catch_up)
        self.setLayout(column(scroller))
        self._behind = False

    def draw(self, frame: Frame) -> None:
        subject, self._behind = subject_of(frame), False
        self._nothing.setVisible(subject is None)
        for topic in self._topics:
            topic.setVisible(subject is not None)
            if self.streaming and topic.visibleRegion().isEmpty() and topic.y():
                self._behind = True
            elif subject:
                topic.show_subject(subject)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        """What is out of sight is left alone while frames stream in."""
        if self._behind:
            self.redraw()
