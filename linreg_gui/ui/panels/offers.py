"""Lines that say what was chosen for the user, each with a button that changes it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from linreg_gui.basics.notation import listed
from linreg_gui.data.choices import (
    costly_features,
    target_guess,
    unused_columns,
    with_reasons,
    worth_adding,
)
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.notices import choice_notices
from linreg_gui.data.table import Column
from linreg_gui.diagnosis.notices import fit_notices
from linreg_gui.model.problem import Problem
from linreg_gui.ui.layouts import button, row
from linreg_gui.ui.text import as_markup, paragraph
from linreg_gui.workspace.column_edits import choose_features, keep_target
from linreg_gui.workspace.opening import TableOrigin
from linreg_gui.workspace.workspace import Workspace

_NAMES_SHOWN = 4
_LENGTH = 180


class Offer(QWidget):
    """A sentence and its button; hidden while there is nothing to say."""

    def __init__(self, name: str, caption: str = "", role: str = "muted") -> None:
        super().__init__()
        self._accept: Callable[[], object] | None = None
        self._label = paragraph(name, role)
        self._button = button(caption, lambda: self._accept and self._accept(), flat=True)
        layout = row(self._label, self._button)
        layout.setStretch(0, 1)
        layout.setAlignment(self._button, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, accept: Callable[[], object] | None = None, whole: str = "") -> None:
        """`whole` is the tooltip, where the text is a summary."""
        self._accept = accept
        self._label.setText(text if len(text) <= _LENGTH else text[:_LENGTH] + "…")
        self._button.setAccessibleDescription(text)
        self._button.setVisible(accept is not None)
        self.setToolTip(as_markup(whole or text))
        self.setVisible(bool(text))


class Offers:
    """The data panel places each of these beside the control that it concerns."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.guess = Offer("guess", "Keep", role="guess")
        self.fallback = Offer("fallback")
        self.left_out = Offer("left_out", "Add")
        self.unsuitable = Offer("unsuitable")
        self.costly = Offer("costly", "Drop")

    def draw(self, problem: Problem) -> None:
        dataset, model, origin = problem.dataset, problem.model, self._workspace.document.origin
        table, target, features = dataset.table, dataset.target, dataset.chosen

        guess = target_guess(table, target) if model.target is None else ""
        keep = partial(keep_target, self._workspace, target.name)
        self.guess.say(guess and f"{guess}.", keep)

        if isinstance(origin, TableOrigin) and origin.fault and origin.fallback == model.features:
            cause = origin.fault[0].lower() + origin.fault[1:]
            self.fallback.say(f"Chose {_named(features)}, since by default {cause}.")
        else:
            self.fallback.say("")

        # An example or a saved experiment has chosen its columns on purpose.
        unchosen = model.features is None or isinstance(origin, TableOrigin)
        self._offer_to_add(dataset, unused_columns(table, target, features) if unchosen else {})

        if costly := costly_features(target, features, dataset.skipped):
            rest = [c for c in features if c not in costly.features]
            self.costly.say(f"{costly.sentence}.", self._choosing(dataset, rest))
        else:
            self.costly.say("")

    def _offer_to_add(self, dataset: Dataset, unused: dict[Column, str]) -> None:
        added = worth_adding(dataset.table, dataset.target, dataset.chosen, unused)
        rest = {c: reason for c, reason in unused.items() if c not in added}
        whole = f"Left out: {with_reasons(unused, 50)}."
        add = self._choosing(dataset, [*dataset.chosen, *added])
        self.left_out.say(f"Left out: {_named(added)}." if added else "", add, whole)
        lead = "Also left out" if added else "Left out"
        self.unsuitable.say(f"{lead}: {with_reasons(rest, 2)}." if rest else "", whole=whole)

    def _choosing(self, dataset: Dataset, features: Sequence[Column]) -> Callable[[], None]:
        chosen = set(features)
        names = [c.name for c in dataset.table.columns if c in chosen]
        names += [c.name for c in features if c.derivation]
        return partial(choose_features, self._workspace, names, dataset.target.name)


def plain_notices(problem: Problem, hides_solution: bool) -> list[str]:
    """The notices that are not already shown as an offer."""
    data = problem.dataset
    offered = choice_notices(data.table, problem.model, data.target, data.chosen, data.skipped)
    return [notice for notice in fit_notices(problem, hides_solution) if notice not in offered]


def _named(columns: Sequence[Column]) -> str:
    return listed([f"“{column.name}”" for column in columns], _NAMES_SHOWN)
