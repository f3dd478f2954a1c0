"""The strip over a plot: its title, the settings that apply to it, and two buttons."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from linreg_gui.charts.bounds import bowl_axis, chosen_axes
from linreg_gui.charts.fit_options import FIT_OPTIONS, fit_choices
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.view import View
from linreg_gui.model.problem import Problem
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.icons import corners, lens
from linreg_gui.ui.plots.option_menu import option_menu
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

Choices = Mapping[Any, str]


class _Choice(Chooser):
    """A drop-down as wide as its current text, which gives way when room is short."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.options: Mapping[str, Choices | None] = {}
        """Further settings, as `_offer` gives them. With any, the list that drops is a menu."""
        self.activated.connect(self._choose)
        self.currentIndexChanged.connect(self._resize)

    def present(self, choices: Choices, value: object) -> None:
        self.offer(choices, value if value in choices else next(iter(choices)))

    def showPopup(self) -> None:
        if not self.options:
            super().showPopup()
            return
        menu = option_menu(self, self._workspace, self.objectName(), self.options)
        menu.aboutToHide.connect(self.hidePopup)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        text = min(metrics.horizontalAdvance(self.currentText()), 16 * metrics.height())
        return QSize(text + 34, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(60, super().sizeHint().height())

    def _resize(self) -> None:
        self.updateGeometry()

    def _choose(self) -> None:
        self._workspace.look(**{self.objectName(): self.chosen})


class Header(QWidget):
    def __init__(self, title: str, chooser: str | None, workspace: Workspace) -> None:
        """`chooser` is the setting of `View` that picks the plot, if there is a choice."""
        super().__init__()
        self._workspace, self._chooser = workspace, chooser
        self._controls: dict[str, _Choice | QToolButton] = {}
        self._shown: object = None
        self.row = row = QHBoxLayout(self)
        row.setContentsMargins(4 if chooser else 10, 2, 4, 0)
        row.setSpacing(2)
        self._title = self._control(chooser) if chooser else plain_label(title)
        self._title.setAccessibleName(f"{title} plot")
        self._title.setProperty("role", "title")
        self._title.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        row.addWidget(self._title)
        row.addStretch()
        self.reset = flat_button("reset_zoom", "Reset zoom", "Reset zoom, or double-click the plot")
        self.fill = flat_button("filling", "Fill the window", "Fill the window, or show all plots")
        self.fill.setCheckable(True)
        for button in (self.reset, self.fill):
            button.setAccessibleName(f"{title}: {button.text().lower()}")
            row.addWidget(button)
        self.setObjectName("plot_header")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

    def set_theme(self, theme: Theme) -> None:
        self._title.setFont(theme.font(13, bold=True))
        for button, icon in ((self.reset, lens), (self.fill, corners)):
            button.setIcon(icon(theme.muted))
            button.setIconSize(QSize(16, 16))

    def present(self, frame: Frame, key: str, names: Sequence[str]) -> None:
        """Offer those of the named settings that apply to this frame of the plot `key`."""
        view = self._workspace.view
        # What is offered follows the frame's view, which may trail the workspace's.
        settings = [getattr(each, name) for each in (view, frame.view) for name in names]
        models = [frame.problem.model, *(run.plan.problem.model for run in frame.runs)]
        state = (frame.problem.dataset, models, frame.experiment.notation)
        if (state, key, names, settings) == self._shown:
            return
        self._shown = (state, key, names, settings)
        if isinstance(self._title, _Choice) and self._chooser:
            self._title.present(_plots(self._chooser, frame), key)
        offered = {name: _offer(name, key, frame) for name in names}
        options = {name: offered.pop(name) for name in FIT_OPTIONS if name in names}
        for name, choices in offered.items():
            if choices is not None and name not in self._controls:
                self._add(name, names)
        for name, control in self._controls.items():
            choices = offered.get(name)
            control.setVisible(choices is not None)
            if isinstance(control, QToolButton):
                control.setChecked(getattr(view, name))
            elif choices is not None:
                control.present(choices, _in_effect(name, key, view, frame.problem))
                control.options = options if name == "residuals" else {}

    def _add(self, name: str, order: Sequence[str]) -> None:
        later = [self._controls[n] for n in order[order.index(name) :] if n in self._controls]
        self._controls[name] = control = self._control(name)
        self.row.insertWidget(self.row.indexOf(later[0] if later else self.reset), control)
        before = control.previousInFocusChain()
        for index in range(self.row.count()):
            item = self.row.itemAt(index)
            if (
                item
                and (widget := item.widget())
                and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
            ):
                if widget is not self._title and before is not None:
                    QWidget.setTabOrder(before, widget)
                before = widget

    def _control(self, name: str) -> _Choice | QToolButton:
        declared = View.declared()[name]
        if declared.kind is not bool:
            _describe(choice := _Choice(self._workspace), name, declared.label, declared.tooltip)
            return choice
        button = flat_button(name, declared.label, declared.tooltip)
        button.setCheckable(True)
        button.clicked.connect(self._toggle)
        return button

    def _toggle(self, checked: bool) -> None:
        self._workspace.look(**{self.sender().objectName(): checked})


def flat_button(name: str, text: str, help: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText(text)
    _describe(button, name, text, help)
    return button


def _describe(control: QWidget, name: str, label: str, help: str) -> None:
    control.setObjectName(name)
    control.setAccessibleName(label)
    control.setToolTip(help)
    control.setProperty("flat", True)
    # A click leaves the focus where it was, so that Space and the arrows still work the player.
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def _plots(chooser: str, frame: Frame) -> Choices:
    plots = dict(View.declared()[chooser].choices)
    if frame.problem.size == 1 and "contours" in plots:
        if "bowl" not in plots:
            return {**plots, "contours": "The bowl"}
        del plots["contours"], plots["surface"]
    return plots


def _in_effect(name: str, key: str, view: View, problem: Problem) -> object:
    if name not in ("across", "up"):
        return getattr(view, name)
    return bowl_axis(view, problem) if key == "bowl" else chosen_axes(view, problem)[name == "up"]


def _offer(name: str, key: str, frame: Frame) -> Choices | None:
    """A setting's choices, which are empty for a switch; None if it does not apply."""
    problem = frame.problem
    if name in ("across", "up", "parameter"):
        if problem.size <= (1 if key in ("bowl", "parameters") else 2):
            return None
        named = dict(enumerate(problem.parameter_labels(frame.experiment.notation)))
        return {None: "All", **named} if name == "parameter" else named
    if name in ("fit_feature", "edit_points", *FIT_OPTIONS):
        return fit_choices(name, frame)
    return View.declared()[name].choices
