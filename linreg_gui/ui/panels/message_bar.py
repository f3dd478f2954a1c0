"""One line under the plots: the verdict, or a refusal, or progress."""

import textwrap
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.summaries import outcome_sentence
from linreg_gui.ui.icons import swatch
from linreg_gui.ui.layouts import button, row
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import as_caption, paragraph, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

_LEAD_LENGTH = 32
_NEWS_MS = 5000
_SLOW_SECONDS, _LONG_SECONDS = 0.25, 1.0


class MessageBar(Panel):
    def __init__(self, workspace: Workspace, theme: Theme, runs: RunEdits) -> None:
        super().__init__(workspace, theme)
        self.setObjectName("message_bar")
        self._runs = runs
        self._refusal = self._news = ""
        self._drawn: object = None
        self._swatch = plain_label()
        # The verdict is on the whole run, wherever the cursor stands.
        self._lead = plain_label(role="muted")
        self._text = paragraph("message", selectable=True)
        self._respond = button("", self._response)
        self._respond.setObjectName("remedy")
        self._reveal = button("Reveal", lambda: workspace.look(hide_answers=False))
        self._reveal.setObjectName("reveal")
        self._reveal.setToolTip("Show the answers now")
        self._reveal.hide()
        parts = self._lead, self._swatch, self._text, self._respond, self._reveal
        layout = row(*parts, margins=(10, 2))
        layout.addWidget(_Activity(workspace))
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._news_timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._news_timer.timeout.connect(self._clear_news)
        workspace.refused.connect(self._refuse)
        workspace.announced.connect(self._announce)
        workspace.edited.connect(self._clear)

    def draw(self, frame: Frame) -> None:
        selected = frame.selected
        self._reveal.setVisible(
            frame.hides or (frame.view.hide_answers and frame.experiment.has_log)
        )
        text, response, colour = self._refusal or self._news, "", None
        if text:
            response = "Dismiss" if self._refusal else ""
        elif selected is None:
            text, response = "There are no runs.", "Add a run"
        else:
            text, colour = outcome_sentence(frame, selected), selected.style.colour
            response = selected.remedy.label if selected.remedy else ""
        # The table of runs may be out of sight, so this is where the selected one is named.
        lead = f"Outcome of {selected.label}" if selected and len(frame.runs) > 1 else "Outcome"
        if (lead, text, response, colour, self.theme) == self._drawn:
            return
        self._drawn = (lead, text, response, colour, self.theme)
        self._lead.setText(textwrap.shorten(lead, _LEAD_LENGTH, placeholder="…"))
        self._text.setMinimumHeight(round(33 * self.theme.zoom))
        self._text.setText(text)
        self._text.setStyleSheet(f"color: {self.theme.bad.name()}" if self._refusal else "")
        self._lead.setVisible(colour is not None)
        self._swatch.setVisible(colour is not None)
        self._swatch.setPixmap(swatch(self.theme, colour or 0).pixmap(28, 16))
        self._respond.setText(as_caption(response))
        self._respond.setVisible(bool(response))

    def _response(self) -> None:
        selected = self.workspace.frame.selected
        if self._refusal:
            self._clear()
        elif selected is None:
            self._runs.add()
        elif selected.remedy:
            self._runs.apply(selected.remedy)

    def _refuse(self, error: InputError) -> None:
        self._refusal = str(error)
        self.redraw()

    def _announce(self, news: str) -> None:
        self._refusal, self._news = "", news
        self._news_timer.start()
        self.redraw()

    def _clear_news(self) -> None:
        self._news = ""
        self.redraw()

    def _clear(self) -> None:
        self._refusal = ""
        self._clear_news()


class _Activity(Panel):
    """Shows whatever has kept the user waiting, and offers to cancel it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Theme())
        self._title = plain_label(role="muted")
        self._title.setMaximumWidth(220)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(120)
        self._cancel_button = cancel = button("Cancel", self._cancel)
        cancel.setObjectName("cancel")
        self.setLayout(row(self._title, self._bar, cancel))
        self.hide()
        self._edited_at = time.perf_counter()
        workspace.edited.connect(self._note_edit)
        self._poll = QTimer(self, interval=150)
        self._poll.timeout.connect(self._update)
        for signal in (workspace.jobs.changed, workspace.edited, workspace.looked):
            signal.connect(self._watch)
        self._watch()

    def draw(self, frame: Frame) -> None:
        """Progress is polled, since it has no frames."""

    def _note_edit(self) -> None:
        self._edited_at = time.perf_counter()

    def _watch(self) -> None:
        if not self._poll.isActive():
            self._poll.start()

    def _update(self) -> None:
        workspace, frame = self.workspace, self.workspace.frame
        jobs = workspace.jobs.watched
        waited = time.perf_counter() - (workspace.asked_at or float("inf"))
        title, fraction = "", 0.0
        if jobs:
            title, fraction = jobs[0].title, jobs[0].fraction
        elif waited > _SLOW_SECONDS and not workspace.frame_is_fresh:
            title, fraction = "Solving", workspace.worker.fraction
        elif not frame.caught_up:
            title, fraction = "Stepping", frame.step / max(1, workspace.cursor)
        # Running ahead of the cursor keeps nobody waiting, so there is nothing to cancel.
        self._cancel_button.setVisible(bool(title))
        going = [each for each in frame.runs if each.final is None and not each.cut]
        if going and not title and time.perf_counter() - self._edited_at > _LONG_SECONDS:
            title = "Descending"
            fraction = min(each.trace.steps[-1] / max(1, each.plan.last_step) for each in going)
        self._title.setText(title)
        # Work that cannot say how far it is, such as loading a workbook, gets a bar that moves.
        self._bar.setMaximum(1000 if fraction else 0)
        self._bar.setValue(round(1000 * fraction))
        self.setVisible(bool(title))
        if workspace.idle:
            self._poll.stop()

    def _cancel(self) -> None:
        workspace = self.workspace
        if jobs := workspace.jobs.watched:
            jobs[0].cancel()
        elif workspace.frame_is_fresh:
            workspace.look(step=workspace.frame.step)
        else:
            workspace.abandon_edit()
