"""Play, step and seek."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSpinBox, QToolButton

from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.icons import glyph
from linreg_gui.ui.layouts import button, row
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.track import Timeline
from linreg_gui.ui.text import HIDDEN, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.player import SPEEDS, Player
from linreg_gui.workspace.workspace import Workspace

_BUTTONS = ("restart", "step_back", "play", "step", "finish")
_LARGEST_IN_A_BOX = 2**31 - 1


class Transport(Panel):
    def __init__(
        self, workspace: Workspace, theme: Theme, player: Player, actions: Actions
    ) -> None:
        super().__init__(workspace, theme)
        self._player = player
        self._buttons = {name: self._button(actions[name]) for name in _BUTTONS}
        self._buttons["play"].setProperty("role", "primary")
        self._buttons["play"].setMinimumWidth(44)
        self._timeline = Timeline(theme)
        self._timeline.dragged.connect(self._scrub)
        self._timeline.released.connect(self._let_go)
        self._scrubbed_length = 0
        """A timeline whose end is hidden grows with the cursor, but not while it is dragged."""
        self._timeline.nudged.connect(player.step)
        self._number = QSpinBox()
        self._number.setKeyboardTracking(False)
        self._number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._number.setObjectName("step_number")
        self._number.setAccessibleName("Step number")
        self._number.valueChanged.connect(self._go_to_step)
        self._total = plain_label(role="muted")
        self._epoch = plain_label()
        self._epoch.setObjectName("epoch")
        self._epoch.setToolTip("Every run has seen the rows this many times, unless it has ended")
        self._speed = Chooser("Playback speed")
        self._speed.setObjectName("speed")
        self._speed.setMinimumContentsLength(6)
        self._speed.offer({name: name for name in SPEEDS}, player.speed)
        self._speed.activated.connect(self._choose_speed)
        self._export = button("Export…", actions["export"])
        self._speed_label = plain_label("Speed")
        self.setLayout(
            row(
                row(*self._buttons.values(), spacing=1),
                self._timeline,
                *(self._epoch, plain_label("Step"), self._number, self._total),
                *(self._speed_label, self._speed, self._export),
                margins=(8, 5),
            )
        )
        player.toggled.connect(self._draw_buttons)
        player.toggled.connect(self._draw_cursor)
        workspace.looked.connect(self._draw_cursor)
        self.set_theme(theme)
        self.draw(workspace.frame)

    def set_theme(self, theme: Theme) -> None:
        self._timeline.theme = theme
        super().set_theme(theme)
        self._number.setFixedWidth(round(88 * theme.zoom))
        self._total.setMinimumWidth(round(100 * theme.zoom))
        self._epoch.setMinimumWidth(round(104 * theme.zoom))
        for widget in (self._export, self._speed_label):
            widget.setVisible(not theme.presenting)
        self._draw_buttons()

    def draw(self, frame: Frame) -> None:
        self._draw_cursor()

    def _draw_cursor(self) -> None:
        """The timeline counts ticks, and the box the selected run's steps."""
        workspace, frame = self.workspace, self.workspace.frame
        if not workspace.frame_shares_clock:
            return
        self._timeline.show_step(workspace.cursor, self._scrubbed_length or frame.last_step)
        self._epoch.setVisible(frame.clock.finest is not None)
        if frame.clock.finest:
            self._epoch.setText(f"Epoch {frame.clock.reading(workspace.cursor)}")
        step, last = map(workspace.step_at, (workspace.cursor, frame.last_step))
        open_ended = any(each.final is None and not each.run.has_length for each in frame.runs)
        at_most = "≤ " * (open_ended and not frame.hides)
        self._total.setText(f"of {HIDDEN}" if frame.open_ended else f"of {at_most}{last:,}")
        # Play would overwrite a number as it is being typed.
        if self._player.playing and self._number.hasFocus():
            return
        last = _LARGEST_IN_A_BOX if frame.open_ended else min(last, _LARGEST_IN_A_BOX)
        step = min(step, last)
        if (step, last) != (self._number.value(), self._number.maximum()):
            self._number.blockSignals(True)
            # Setting it, even to the same, has the whole window laid out again.
            if last != self._number.maximum():
                self._number.setMaximum(last)
            self._number.setValue(step)
            self._number.blockSignals(False)

    def _go_to_step(self, step: int) -> None:
        self._player.seek(self.workspace.tick_of(step))

    def _draw_buttons(self) -> None:
        for name, each in self._buttons.items():
            shape = "pause" if name == "play" and self._player.playing else name
            each.setIcon(glyph(shape, self.theme.paper if name == "play" else self.theme.ink))
            each.setIconSize(QSize(18, 18) * self.theme.zoom)

    def _button(self, action: QAction) -> QToolButton:
        made = QToolButton()
        made.setObjectName(f"{action.objectName()}_button")
        made.setToolTip(action.toolTip())
        made.setAccessibleName(action.iconText())
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setAutoRepeat(action.objectName().startswith("step"))
        made.clicked.connect(action.trigger)
        return made

    def _scrub(self, fraction: float) -> None:
        self._player.pause()
        if (frame := self.workspace.frame).view.hide_answers:
            self._scrubbed_length = self._scrubbed_length or frame.last_step
        self._player.seek(self._timeline.step_at(fraction))

    def _let_go(self) -> None:
        self._scrubbed_length = 0
        self._draw_cursor()

    def _choose_speed(self) -> None:
        self._player.speed = self._speed.chosen
