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
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.player import SPEEDS, Player
from linreg_gui.workspace.workspace import Workspace

_BUTTONS = ("restart", "step_back", "play", "step", "finish")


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
        self._timeline.nudged.connect(player.step)
        self._number = QSpinBox()
        self._number.setKeyboardTracking(False)
        self._number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._number.setObjectName("step_number")
        self._number.setAccessibleName("Step number")
        self._number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._number.valueChanged.connect(player.seek)
        self._total = plain_label(role="muted")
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
                *(plain_label("Step"), self._number, self._total),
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
        for widget in (self._export, self._speed_label):
            widget.setVisible(not theme.presenting)
        self._draw_buttons()

    def draw(self, frame: Frame) -> None:
        self._draw_cursor()
        open_ended = any(each.final is None and each.run.steps is None for each in frame.runs)
        self._total.setText(f"of {'≤ ' if open_ended else ''}{frame.last_step:,}")

    def _draw_cursor(self) -> None:
        cursor, last = self.workspace.cursor, self.workspace.frame.last_step
        self._timeline.show_step(cursor, last)
        # Play would overwrite a number as it is being typed.
        if self._player.playing and self._number.hasFocus():
            return
        if (cursor, last) != (self._number.value(), self._number.maximum()):
            self._number.blockSignals(True)
            self._number.setMaximum(last)
            self._number.setValue(cursor)
            self._number.blockSignals(False)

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
        self._player.seek(self._timeline.step_at(fraction))

    def _choose_speed(self) -> None:
        self._player.speed = self._speed.chosen
