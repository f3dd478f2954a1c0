"""Every text export. A new one is a function that yields its text, and a line here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from linreg_gui.files.export.equations import render_equation, render_latex
from linreg_gui.files.export.formula import render_formula
from linreg_gui.files.export.report import Export, render_json
from linreg_gui.files.export.report_text import render_text
from linreg_gui.files.export.script import render_script
from linreg_gui.files.export.spreadsheets import (
    render_history,
    render_parameters,
    render_predictions,
)


class Format(NamedTuple):
    subject: str
    label: str
    suffix: str
    write: Callable[[Export], Iterator[str]]
    needs_run: bool = False
    """The exact solution alone cannot give it."""
    needs_fit: bool = True
    """A diverged run cannot give it."""
    takes_table: bool = False
    """It can be made for another table with the same columns."""

    @property
    def holds_one_model(self) -> bool:
        return self.subject not in ("Parameters", "History")

    def render(self, export: Export) -> Iterator[str]:
        return self.write(export.of_best_model if self.holds_one_model else export)


FORMATS = {
    "json": Format("Parameters", "JSON", ".json", render_json),
    "csv": Format("Parameters", "CSV", ".csv", render_parameters),
    "text": Format("Parameters", "Text", ".txt", render_text),
    "equation": Format("Equation", "Text", ".txt", render_equation),
    "latex": Format("Equation", "LaTeX", ".tex", render_latex),
    "formula": Format("Equation", "Spreadsheet formula", ".txt", render_formula),
    "python": Format("Script", "Python", ".py", render_script, needs_run=True),
    "history": Format("History", "CSV", ".csv", render_history, needs_run=True, needs_fit=False),
    "predictions": Format("Predictions", "CSV", ".csv", render_predictions, takes_table=True),
}
