"""The editor of a page's question. Each box is applied alone, so a wrong one loses no other."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QWidget

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.lesson.drafting import measuring, of_kind, quantities_for
from linreg_gui.experiment.lesson.freedoms import FREEDOMS
from linreg_gui.experiment.lesson.marking import options_for
from linreg_gui.experiment.lesson.quantities import Measure
from linreg_gui.experiment.lesson.questions import (
    RELATIONS,
    REVEALS,
    Choice,
    Goal,
    Number,
    Option,
    Question,
)
from linreg_gui.ui.fields import Chooser, SettingsForm
from linreg_gui.ui.layouts import row
from linreg_gui.ui.teaching.option_rows import OptionRows, ValueBox
from linreg_gui.ui.teaching.text_boxes import TextBox
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.answering import built_problems
from linreg_gui.workspace.lesson_edits import LessonEdits
from linreg_gui.workspace.workspace import Workspace

_KINDS = {None: "No question", "choice": "A choice", "number": "A number", "goal": "A goal"}
_LABEL_WIDTH = 84


class QuestionForm(QWidget):
    refused = Signal(object, str)
    """What was changed, and why that cannot be; blank once it can."""

    def __init__(self, workspace: Workspace, edits: LessonEdits) -> None:
        super().__init__()
        self._workspace, self._edits = workspace, edits
        self._shown: object = None
        self._rows = QFormLayout(self, verticalSpacing=5, horizontalSpacing=6)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._kind = self._chooser("question_kind", "Ask for", self._change_kind)
        self._texts = {"prompt": self._text("prompt", 2)}
        self._quantity = self._chooser("quantity", "Measure", self._change_quantity)
        self._run = self._chooser("measured_run", "Of run", partial(self._measure, "run"))
        self._parameter = self._chooser(
            "measured_parameter", "Parameter", partial(self._measure, "parameter")
        )
        self._exact = QCheckBox(Measure.declared()["exact"].label)
        self._exact.clicked.connect(lambda: self._measure("exact", self._exact.isChecked()))
        self._add_row("", self._exact)
        self._place = SettingsForm(Measure, ["step"], _LABEL_WIDTH)
        self._place.changed.connect(self._measure)
        self._number = SettingsForm(Number, ("right", "tolerance", "margin"), _LABEL_WIDTH)
        self._number.changed.connect(self._set)
        for form in (self._place, self._number):
            form.refused.connect(self._refuse_typed)
            self._rows.addRow(form)
        self._options = OptionRows()
        self._options.changed.connect(self._change_options)
        self._add_row("Options", self._options)
        self._add_goal_rows()
        self._texts |= {"hint": self._text("hint", 2), "explanation": self._text("explanation", 3)}
        self._reveals = self._chooser("question_reveals", "Reveal", partial(self._set, "reveals"))

    def show_question(self, afresh: bool = False) -> None:
        """Boxes keep what was typed until the question changes from elsewhere."""
        lesson = self._edits.lesson
        question = lesson.page.question
        if not afresh and (lesson.current, question, lesson.page.scene) == self._shown:
            return
        self._shown = lesson.current, question, lesson.page.scene
        self.refused.emit(None, "")
        measure = question.measure if question else None
        places = measure.in_effect() if measure else {}
        shown: dict[QWidget, object] = {
            **dict.fromkeys((*self._texts.values(), self._quantity), question),
            self._reveals: question and lesson.page.scene.view.hide_answers,
            self._run: "run" in places and len(lesson.page.scene.experiment.runs) > 1,
            self._parameter: "parameter" in places,
            self._exact: "exact" in places,
            self._place: "step" in places,
            self._number: isinstance(question, Number),
            self._options: isinstance(question, Choice),
            **dict.fromkeys((self._goal, self._freedoms), isinstance(question, Goal)),
        }
        for widget, applies in shown.items():
            self._rows.setRowVisible(widget, bool(applies))
        self._kind.offer(_KINDS, question.kind if question else None)
        if question is None:
            return
        for name, box in self._texts.items():
            box.show_text(getattr(question, name))
        times = {key: text for key, text in REVEALS.items() if key != "try" or lesson.page.predicts}
        self._reveals.offer(times, lesson.page.reveals)
        self._quantity.offer(quantities_for(question.kind), measure.quantity if measure else None)
        if measure:
            self._show_measure(measure)
        if isinstance(question, Choice):
            self._options.show_options(question)
        elif isinstance(question, Number):
            self._number.show_settings(question)
            self._number.rows.setRowVisible(self._number.editors["right"], not measure)
        elif isinstance(question, Goal) and measure:
            self._relation.offer(RELATIONS, question.relation)
            self._relation.setEnabled(measure.declaration.is_number)
            self._value.show_value(measure, question.value)
            for name, tick in self._free.items():
                tick.setChecked(name in question.free)

    def _show_measure(self, measure: Measure) -> None:
        frame, count = self._workspace.frame, len(self._edits.lesson.page.scene.experiment.runs)
        runs: dict[int | None, str] = {index: f"Run {index + 1}" for index in range(count)}
        if len(frame.runs) == count:
            runs = {each.index: f"{each.index + 1}: {each.label}" for each in frame.runs}
        self._run.offer({None: "The selected one"} | runs, measure.run)
        labels = frame.problem.parameter_labels(frame.experiment.notation)
        self._parameter.offer(dict(enumerate(labels)), measure.parameter)
        self._exact.setChecked(measure.exact)
        self._place.show_settings(measure, {"step": "the last"})

    def _add_row(self, label: str, widget: QWidget) -> None:
        caption = plain_label(label)
        caption.setMinimumWidth(_LABEL_WIDTH)
        self._rows.addRow(caption, widget)

    def _chooser(self, name: str, label: str, use: Callable[[Any], None]) -> Chooser:
        chooser = Chooser(label)
        chooser.setObjectName(name)
        chooser.activated.connect(lambda: use(chooser.chosen))
        self._add_row(label, chooser)
        return chooser

    def _text(self, name: str, lines: int) -> TextBox:
        declared = Question.declared()[name]
        box = TextBox(f"edit_{name}", declared.label, lines, declared.tooltip)
        box.typed.connect(partial(self._set, name, typing=name))
        self._add_row(declared.label, box)
        return box

    def _add_goal_rows(self) -> None:
        self._relation, self._value = (
            Chooser("Relation"),
            ValueBox("goal_value", "The goal's value"),
        )
        self._relation.setObjectName("relation")
        self._relation.activated.connect(lambda: self._set("relation", self._relation.chosen))
        self._value.changed.connect(lambda: self._set("value", self._value.value, typing="value"))
        self._goal, self._freedoms = QWidget(), QWidget()
        self._goal.setLayout(line := row(self._relation, self._value))
        line.setStretch(0, 1)
        line.setStretch(1, 1)
        self._add_row("Met when it", self._goal)
        self._free = {name: QCheckBox(each.label) for name, each in FREEDOMS.items()}
        grid = QGridLayout(self._freedoms)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setSpacing(2)
        for index, (name, tick) in enumerate(self._free.items()):
            tick.setObjectName(f"free_{name}")
            tick.clicked.connect(self._change_freedoms)
            grid.addWidget(tick, *divmod(index, 3))
        self._freedoms.setToolTip(Goal.declared()["free"].tooltip)
        self._add_row("May change", self._freedoms)

    @property
    def _question(self) -> Question:
        question = self._edits.lesson.page.question
        assert question
        return question

    def _options_for(self, measure: Measure) -> list[Option]:
        scene = self._edits.lesson.page.scene
        return options_for(measure, scene, built_problems(self._workspace.frame))

    def _change_kind(self, kind: str | None) -> None:
        old = self._edits.lesson.page.question
        if kind != (old.kind if old else None):
            self._apply("kind", lambda: of_kind(old, kind, self._options_for) if kind else None)
        if kind and not old:
            self._texts["prompt"].setFocus()
            self._texts["prompt"].selectAll()

    def _change_quantity(self, key: str | None) -> None:
        old = self._question
        measure = replace(old.measure or Measure(), quantity=key) if key else None
        if measure != old.measure:
            self._apply("kind", partial(measuring, old, old.kind, measure, self._options_for))

    def _measure(self, name: str, value: Any) -> None:
        if measure := self._question.measure:
            self._set("measure", replace(measure, **{name: value}))

    def _change_freedoms(self) -> None:
        self._set("free", tuple(name for name, tick in self._free.items() if tick.isChecked()))

    def _change_options(self, changes: Mapping[str, Any], typing: object) -> None:
        self._apply("options", partial(replace, self._question, **changes), typing)

    def _set(self, name: str, value: Any, typing: object = None) -> None:
        self._apply(name, partial(replace, self._question, **{name: value}), typing)

    def _apply(self, what: str, make: Callable[[], Question | None], typing: object = None) -> None:
        try:
            question = make()
        except InputError as error:
            if what == "kind":
                self.show_question(afresh=True)
            self.refused.emit(what, str(error))
            return
        if typing:
            lesson = self._edits.lesson
            self._shown = lesson.current, question, lesson.page.scene
        self._edits.ask(question, typing)
        self.refused.emit(what, "")
        self.show_question(afresh=not typing)

    def _refuse_typed(self, error: InputError) -> None:
        self.show_question(afresh=True)
        self.refused.emit("kind", str(error))
