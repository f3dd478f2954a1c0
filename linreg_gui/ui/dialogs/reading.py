"""Say how a file is to be read, and see at once what comes of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.table import Table
from linreg_gui.files.read import Reading, ReadOptions, read_table
from linreg_gui.ui.dialogs.table_model import TableModel
from linreg_gui.ui.dialogs.table_view import table_view
from linreg_gui.ui.fields import Chooser, SettingsForm
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.opening import Opening
from linreg_gui.workspace.workspace import Workspace

_LAYOUT_OPTIONS = ("separator", "header_row", "encoding")


class ReadingDialog(QDialog):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        opening: Opening,
        use: Callable[[Opening], None],
    ) -> None:
        super().__init__(window)
        # A click on a button then enters what is being typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowTitle("Reading Options")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._opening, self._use = workspace.jobs, opening, use
        self._job: Job | None = None
        self._outdated = False
        self._jobs.ended.connect(self._preview_if_free)
        self._form = SettingsForm(
            ReadOptions, [name for name in ReadOptions.declared() if name != "sheet"]
        )
        self._form.changed.connect(self._change)
        self._form.refused.connect(self._refuse_option)
        self._form.setFixedWidth(320)
        self._sheet = Chooser("Sheet")
        self._sheet.setObjectName("sheet")
        self._sheet.activated.connect(self._choose_sheet)
        self._form.rows.insertRow(0, "Sheet", self._sheet)
        self._form.rows.setRowVisible(0, False)
        self._model = TableModel(self)
        self._notices = plain_label(role="muted", wrap=True)
        self._fault = plain_label(role="bad", wrap=True)
        self._fault.setObjectName("fault")
        self._open = button("Open", self.accept)
        self._open.setProperty("role", "primary")
        upper = row(column(self._form, None), table_view(self._model, "Preview"), spacing=12)
        buttons = row(None, button("Cancel", self.reject), self._open)
        self.setLayout(column(upper, self._notices, self._fault, buttons, margins=(12, 12)))
        self.resize(820, 440)
        self._form.show_settings(opening.options)
        self._preview()

    def done(self, result: int) -> None:
        self._outdated = False
        if self._job:
            self._job.cancel()
        super().done(result)
        if result == QDialog.DialogCode.Accepted:
            self._use(self._opening)

    def _choose_sheet(self) -> None:
        self._change("sheet", self._sheet.chosen)

    def _change(self, name: str, value: Any) -> None:
        try:
            options = replace(self._opening.options, **{name: value})
        except InputError as error:
            self._refuse_option(error)
            return
        self._opening = replace(self._opening, options=options)
        self._preview()

    def _refuse_option(self, error: InputError) -> None:
        self._fault.setText(str(error))
        self._form.show_settings(self._opening.options)

    def _preview(self) -> None:
        self._outdated = True
        if self._job:
            self._job.cancel()
        self._preview_if_free()

    def _preview_if_free(self) -> None:
        """A cancelled read takes a while to stop, and several at once would starve the window."""
        if not self._outdated or self._job in self._jobs.running:
            return
        opening, self._outdated = self._opening, False

        def read(progress: Progress) -> Reading:
            return read_table(opening.source, opening.options, progress=progress, preview=True)

        self._job = self._jobs.start("Previewing", read, self._show, self._refuse)

    def _show(self, reading: Reading) -> None:
        understood, table = reading.understood, reading.table
        automatic = {
            name: f"Automatic: {setting.choices.get(value, value)}"
            for name, setting in ReadOptions.declared().items()
            if (value := getattr(understood, name)) is not None
            and getattr(self._opening.options, name) is None
        }
        self._form.show_settings(self._opening.options, automatic)
        self._form.rows.setRowVisible(0, bool(reading.sheets))
        self._sheet.offer({name: name for name in reading.sheets}, understood.sheet)
        for name in _LAYOUT_OPTIONS:
            plays_a_part = getattr(understood, name) is not None
            self._form.rows.setRowVisible(self._form.editors[name], plays_a_part)
        self._model.show_table(table)
        self._notices.setText(" ".join(table.notices))
        self._fault.setText(next((each.doubt for each in table.columns if each.doubt), ""))
        self._open.setEnabled(True)

    def _refuse(self, error: InputError) -> None:
        self._model.show_table(Table("", ()))
        self._notices.clear()
        self._fault.setText(str(error))
        self._open.setEnabled(False)
