"""What a notebook's cell shows: the player, and a report that stands in where no script runs."""

import html
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from linreg_gui.basics.errors import CancelledError, InputError, Progress
from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.view import Scene
from linreg_gui.files.escaping import printable
from linreg_gui.model.problem import Problem

REPORT_SECONDS, PLAYER_SECONDS = 1.0, 3.0
"""The most that is spent on each when a result is merely the value of a cell."""
_MOST_CHARACTERS = 20_000
_SLIDER_STOPS, _BYTES_WITH_SLIDER = 16, 600_000
_TOO_SLOW = "These runs are slow to draw. For their plots, pass the result to linreg_gui.show."
# It cannot name its own cell, since some notebooks run a cell's scripts elsewhere in the page.
_FOLD_REPORTS = (
    'for (const report of document.querySelectorAll("details[data-linreg-report]")) {'
    "report.open = report.previousElementSibling.hidden = false;"
    "delete report.dataset.linregReport; }"
)
# Jupyter cannot see what has the focus in the player, and would take a typed “dd” to delete the
# cell. It hears only its chords, until Esc. The attribute is for versions that hear keys first.
_GUARD_KEYS = (
    "const own = !(event.ctrlKey || event.metaKey || event.altKey || event.key == 'Escape'"
    " || (event.shiftKey && event.key == 'Enter'));"
    "this.toggleAttribute('data-lm-suppress-shortcuts', own); if (own) event.stopPropagation();"
    "if (event.key == 'Escape') this.closest('[tabindex]')?.focus({ preventScroll: true });"
)


@dataclass(frozen=True)
class Summary:
    report: str
    remarks: Sequence[str] = ()
    """The report's warnings, which stay in sight when it is folded."""
    folds: bool = True
    """False for a report that is the point of the cell, and so is always in sight."""

    @property
    def text(self) -> str:
        return _shortened(self.report)


class Playable(ABC):
    """A result that a notebook shows as the player. Nothing is drawn until it is asked for."""

    _built: Problem | None
    """The first run's problem, which spares a pass over the rows."""

    @abstractmethod
    def _scene(self) -> Scene:
        """For `show`."""

    @abstractmethod
    def _summarize(self, progress: Progress) -> Summary:
        """Leave out whatever `progress` cancels."""

    def _opening(self) -> Scene:
        """For the value of a cell."""
        return self._scene()

    def _page(self) -> Scene:
        """For `save_page`."""
        return self._scene()

    def save_page(self, path: str | os.PathLike[str], title: str | None = None) -> None:
        """Write the player as one web page, with more steps and rates than a cell holds."""
        from linreg_gui.files.web.document import SUFFIX, save_web_page

        if Path(path).suffix.lower() != SUFFIX:
            raise InputError(f"“{path}” is no name for a web page; end it in {SUFFIX}.")
        save_web_page(self._page(), Path(path), built=self._built, title=title)

    def _repr_html_(self) -> str:
        return self._html

    @cached_property
    def _summary(self) -> Summary:
        return self._summarize(_time_limit(REPORT_SECONDS))

    @cached_property
    def _html(self) -> str:
        """Nobody asked for plots, so if they are slow or fail, the report stands alone."""
        from linreg_gui.files.web.document import inline_player

        summary = self._summary
        try:
            limit = _time_limit(PLAYER_SECONDS)
            player = inline_player(self._opening(), self._built, progress=limit)
        except Exception as error:
            reason = _TOO_SLOW if isinstance(error, CancelledError) else f"No plots: {error}"
            return _cell(_preformatted(summary.text) + _paragraphs([reason]))
        return _cell(_with_report(player, summary))


def in_notebook() -> bool:
    """Whether this runs in an IPython that can show HTML, which a terminal's cannot."""
    ipython = sys.modules.get("IPython")
    formatter = getattr(ipython and ipython.get_ipython(), "display_formatter", None)
    return formatter is not None and "text/html" in formatter.active_types


def show_in_cell(scene: Scene, built: Problem | None, summary: Summary) -> None:
    """With the α slider, however long that takes."""
    from linreg_gui.files.web.detail import COMPACT
    from linreg_gui.files.web.document import inline_player

    detail = replace(COMPACT, stops=_SLIDER_STOPS)
    player = inline_player(scene, built, detail, _BYTES_WITH_SLIDER)
    output = {"text/html": _cell(_with_report(player, summary)), "text/plain": summary.text}
    sys.modules["IPython"].display.display(output, raw=True)


def at_the_end(scene: Scene) -> Scene:
    return replace(scene, view=replace(scene.view, step=MAX_TICK))


def _time_limit(seconds: float) -> Progress:
    """Cancels the work that reports to it. Time that goes to other programs does not count."""
    end = time.thread_time() + seconds

    def check(_fraction: float) -> None:
        if time.thread_time() > end:
            raise CancelledError

    return check


def _cell(contents: str) -> str:
    """Its classes keep MathJax off users' dollars."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{contents}</div>'


def _with_report(player: str, summary: Summary) -> str:
    """The report lies open until a script runs, which shows that the player can too."""
    report = _preformatted(summary.text)
    if summary.folds:
        report = (
            f"<div hidden>{_paragraphs(summary.remarks)}</div>"
            '<details open data-linreg-report><summary style="cursor: pointer">Report</summary>'
            f"{report}</details><script>{_FOLD_REPORTS}</script>"
        )
    guard = f'data-lm-suppress-shortcuts onkeydown="{html.escape(_GUARD_KEYS)}"'
    return f"<div {guard}>{player}</div>{report}"


def _preformatted(text: str) -> str:
    lines = html.escape("\n".join(map(printable, text.split("\n"))))
    style = "margin: 0.5em 0; white-space: pre-wrap; word-break: normal"
    return f'<pre style="{style}">{lines}</pre>'


def _paragraphs(sentences: Sequence[str]) -> str:
    lines = _shortened("\n".join(map(printable, sentences))).splitlines()
    style = "max-width: 900px; margin: 0.4em 0"
    return "".join(f'<p style="{style}">{html.escape(line)}</p>' for line in lines)


def _shortened(text: str) -> str:
    """A report begins with what was fitted and ends with the verdicts, so its middle goes."""
    if len(text) <= _MOST_CHARACTERS:
        return text
    half = _MOST_CHARACTERS // 2
    first, last = text[:half].rsplit("\n", 1)[0], text[-half:].split("\n", 1)[-1]
    return f"{first}\n… Print the result to see it all. …\n{last}"
