"""A lesson as plain data. Saved lessons and bundled ones are read by the same function."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.experiment.lesson.pages import Answer, Lesson, LessonPage, check_page_count
from linreg_gui.experiment.lesson.quantities import Measure
from linreg_gui.experiment.lesson.questions import KINDS, Goal, Option, Question
from linreg_gui.files.examples import example
from linreg_gui.files.experiments import stored_logs, stored_table
from linreg_gui.files.experiments.scene_settings import (
    automatic_choices,
    scene_from_settings,
    settings_of,
    with_choices,
)
from linreg_gui.files.experiments.validation import require, typed
from linreg_gui.files.read import limits
from linreg_gui.model.problem import Problem

_CARRIED_OVER = ("table", "model", "runs", "view")
"""A page that leaves one of these out has that of the page before."""


def distinct_tables(own: Table, lesson: Lesson | None) -> list[Table]:
    """The file's own table, and then each other that a page uses."""
    tables = [own]
    for page in lesson.pages if lesson else ():
        if _place_of(table := page.scene.experiment.table, tables) is None:
            tables.append(table)
    check_cells([(table.rows, len(table.columns)) for table in tables])
    return tables


def check_cells(shapes: Sequence[tuple[int, int]]) -> None:
    if len(shapes) > 1 and sum(rows * max(1, columns) for rows, columns in shapes) > limits.CELLS:
        raise InputError(
            f"The lesson's tables together are over the limit of {limits.CELLS:,} cells; "
            "use fewer tables, or smaller ones."
        )


def _place_of(table: Table, tables: Sequence[Table]) -> int | None:
    return next((i for i, each in enumerate(tables) if stored_table.same(each, table)), None)


def describe(
    lesson: Lesson, tables: Sequence[Table], built: list[Problem], progress: Progress
) -> dict[str, Any]:
    """`tables` are the distinct ones. Problems are added to `built`, for later pages to use."""
    pages = []
    for page in lesson.pages:
        place = _place_of(page.scene.experiment.table, tables)
        pages.append(
            {"title": page.title, "words": page.words, "table": place}
            | settings_of(page.scene)
            | {
                "automatic": automatic_choices(page.scene.experiment, built, progress),
                "question": page.question and {"kind": page.question.kind, **asdict(page.question)},
                "answer": page.answer and asdict(page.answer),
            }
        )
    return {"title": lesson.title, "key": lesson.key, "current": lesson.current, "pages": pages}


def write_logs(archive: zipfile.ZipFile, lesson: Lesson) -> None:
    for index, page in enumerate(lesson.pages):
        stored_logs.write(archive, page.scene.experiment, _folder(index))


def restore(
    entry: Mapping[str, Any],
    tables: Sequence[Table] = (),
    archive: zipfile.ZipFile | None = None,
    built: list[Problem] | None = None,
    progress: Progress = unwatched,
) -> Lesson:
    """A page's `table` is a place among `tables`, or the key of a bundled example.

    A bad value raises `InputError`, and a bad structure one of Python's own errors.
    """
    entries = typed(entry["pages"], list)
    check_page_count(len(entries))
    read_example = cache(lambda key: example(key).read())
    pages, built = [], built or []
    page: dict[str, Any] = {}
    for index, own in enumerate(entries):
        page = {key: page[key] for key in _CARRIED_OVER if key in page} | typed(own, dict)
        with _naming_page(index):
            source = page["table"]
            require(isinstance(source, str) or source >= 0)
            table = read_example(source) if isinstance(source, str) else tables[source]
            scene = scene_from_settings(table, page)
            experiment = with_choices(scene.experiment, page.get("automatic"), built, progress)
            runs = page.get("runs", [])
            experiment = stored_logs.restore(experiment, runs, archive, _folder(index))
            scene = replace(scene, experiment=experiment)
            question = _question(page["question"]) if page.get("question") else None
            if "hide_answers" not in page.get("view", {}):
                predicts = question is not None and not isinstance(question, Goal)
                scene = replace(scene, view=replace(scene.view, hide_answers=predicts))
            answer = Answer(**page["answer"]) if page.get("answer") else None
            texts = page.get("title", ""), page.get("words", "")
            pages.append(LessonPage(scene, *texts, question, answer))
    key = typed(entry.get("key", ""), str)
    return Lesson(entry["title"], tuple(pages), entry.get("current", 0), key)


def _question(entry: Mapping[str, Any]) -> Question:
    fields = dict(entry)
    if (kind := fields.pop("kind")) not in KINDS:
        raise InputError(f"A question's kind must be one of {', '.join(KINDS)}, not {kind!r:.80}.")
    if fields.get("measure") is not None:
        fields["measure"] = Measure(**fields["measure"])
    if "options" in fields:
        fields["options"] = tuple(Option(**option) for option in fields["options"])
    return KINDS[kind](**fields)


def _folder(index: int) -> str:
    return f"page-{index + 1}/"


@contextmanager
def _naming_page(index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"On page {index + 1} of the lesson: {error}") from None
