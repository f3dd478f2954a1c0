"""The mathematics of the step at the cursor, typeset."""

import time
from collections.abc import Iterator
from itertools import chain

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from linreg_gui.experiment.frame import Frame
from linreg_gui.mathematics.sections import TOPICS, Topic, piece_of
from linreg_gui.mathematics.subject import StepSubject
from linreg_gui.mathematics.writing import Line
from linreg_gui.typesetting.digits import typeset_numbers
from linreg_gui.ui.layouts import column, row
from linreg_gui.ui.math_label import MathLabel
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

# Seconds of typesetting, and then milliseconds of pause.
_WHILE_STREAMING, _AT_REST = (0.003, 30), (0.015, 0)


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

    @property
    def out_of_sight(self) -> bool:
        return bool(self._lines) and self.visibleRegion().isEmpty()

    def showing(self, subject: StepSubject) -> Iterator[None]:
        """Typeset one formula at a time, and then show them all at once."""
        lines, pieces = list(self._topic.lines(subject)), {}
        for part in chain(*lines):
            pieces[part] = piece_of(part)
            yield
        self._title.setText(self._topic.title(subject))
        while len(self._labels) < len(lines):
            self._labels.append(MathLabel())
            self._column.addWidget(self._labels[-1])
        for index, label in enumerate(self._labels):
            if index < len(lines) and lines[index : index + 1] != self._lines[index : index + 1]:
                label.set_pieces([pieces[part] for part in lines[index]])
            label.setVisible(index < len(lines))
        self._lines = lines
        # Qt would pass a new height up one parent at a time, and paint squeezed lines meanwhile.
        holder: QWidget | None = self
        while holder and not isinstance(holder, Panel):
            QCoreApplication.sendPostedEvents(holder, QEvent.Type.LayoutRequest)
            holder = holder.parentWidget()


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
        for part in (self._nothing, *self._topics):
            part.hide()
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
        self._work: Iterator[None] = iter(())
        self._resume = QTimer(self, singleShot=True)
        self._resume.setObjectName("typesetting")
        self._resume.timeout.connect(self._typeset)
        self._has_font = False
        workspace.jobs.start("", lambda _: typeset_numbers("0"), self._begin)

    def draw(self, frame: Frame) -> None:
        if not self._has_font:
            return
        if self.streaming and self._resume.isActive():
            self._behind = True
            return
        subject = subject_of(frame)
        self._nothing.setVisible(subject is None)
        for topic in self._topics:
            topic.setVisible(subject is not None)
        due = [t for t in self._topics if not (self.streaming and t.out_of_sight)]
        self._behind = len(due) < len(self._topics)
        self._work = chain(*(topic.showing(subject) for topic in due if subject))
        self._typeset()

    def _begin(self, _first_formula: object) -> None:
        """The first formula loads the font, which takes too long for the GUI thread."""
        self._has_font = True
        self.redraw()

    def _typeset(self) -> None:
        """A formula of a new shape takes some milliseconds, so the plots get turns in between."""
        seconds, pause = _WHILE_STREAMING if self.streaming else _AT_REST
        deadline = time.perf_counter() + seconds
        self._resume.stop()
        for _ in self._work:
            if time.perf_counter() > deadline:
                self._resume.start(pause)
                return
        if not self.streaming:
            self._catch_up()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        """What is out of sight is left alone while frames stream in."""
        if self._behind:
            self.redraw()
