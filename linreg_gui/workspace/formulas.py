"""Typeset an experiment's formulas on another thread, so that the window finds them laid out."""

from collections.abc import Iterator

from linreg_gui.basics.errors import Progress
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.lesson.questions import Choice
from linreg_gui.typesetting.prose import split

_PAGES_AHEAD = 12


def typeset_ahead(experiment: Experiment, progress: Progress) -> None:
    for text in _texts(experiment):
        progress(1)
        split(text)


def _texts(experiment: Experiment) -> Iterator[str]:
    yield experiment.note
    lesson = experiment.lesson
    for page in lesson.pages[lesson.current :][:_PAGES_AHEAD] if lesson else ():
        yield from (page.title, page.words)
        if question := page.question:
            yield from (question.prompt, question.hint, question.explanation)
        if isinstance(question, Choice):
            yield from (option.text for option in question.options)
