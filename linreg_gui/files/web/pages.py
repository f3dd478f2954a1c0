"""One page of the file: a scene, its slider, and a lesson's words and question."""

import base64
import gzip
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.lesson.pages import LessonPage
from linreg_gui.experiment.lesson.questions import Goal
from linreg_gui.files.web.detail import Detail
from linreg_gui.files.web.parts import Parts, as_json
from linreg_gui.files.web.questions import goal_try, prose, question_record
from linreg_gui.files.web.recording import Recorder
from linreg_gui.files.web.slider import Slider, goal_sliders, rate_slider
from linreg_gui.model.problem import Problem

_PLAYED, _HIDDEN, _SLIDER_SHARE = 0.3, 0.4, 0.55
"""A page's progress after its playback and its hidden pictures, and what its slider adds."""


@dataclass(frozen=True)
class PackedPage:
    text: str
    """JSON, compressed and in base 64, which leaves nothing that HTML could take for markup."""
    problem: Problem


class _NoRoomError(Exception):
    pass


def pack_page(
    page: LessonPage, detail: Detail, room: int, built: Problem | None, progress: Progress
) -> PackedPage:
    """With as much of the detail as fits in so many bytes."""
    engine = Engine()
    tried: Detail | None = detail
    while tried:
        writer = _PageWriter(page, tried, room, engine, built, progress)
        with suppress(_NoRoomError):
            return PackedPage(writer.packed(), writer.problem)
        tried = tried.reduced()
    raise InputError("This is too much for one web page; use fewer pages, runs or formulas.")


def _compressed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()


class _PageWriter:
    def __init__(
        self,
        page: LessonPage,
        detail: Detail,
        room: int,
        engine: Engine,
        built: Problem | None,
        progress: Progress,
    ) -> None:
        self._page, self._detail, self._room, self._parts = page, detail, room, Parts()
        self._report, self._done = progress, 0.0
        self._recorder = Recorder(page.scene, self._parts, engine, built, self._progress)
        self.problem = self._recorder.frame.problem

    def packed(self) -> str:
        page, recorder, experiment = self._page, self._recorder, self._page.scene.experiment
        record: dict[str, Any] = {
            "words": prose(page.words),
            "question": question_record(page, self.problem, self._progress),
            "titles": recorder.titles,
            "start": recorder.start,
            "errors": page.scene.view.readout == "errors",
            "playback": recorder.playback(experiment, self._detail),
        }
        self._done = _PLAYED
        if page.scene.view.hide_answers:
            record["hidden"] = recorder.hidden(experiment, self._detail)
        self._done = _HIDDEN
        self._packed(record)  # So as to give up before the long work on the slider.
        record["slider"] = self._slider()
        return self._packed(record)

    def _packed(self, record: dict[str, Any]) -> str:
        """Raises `_NoRoomError` if it is too large."""
        text = f'{{"page":{as_json(record)},"parts":{self._parts.json()}}}'
        if len(packed := _compressed(text)) > self._room:
            raise _NoRoomError
        return packed

    def _progress(self, _: float) -> None:
        self._report(self._done)

    def _slider(self) -> dict[str, Any] | None:
        """That of α, unless a goal needs another."""
        frame, goal, count = self._recorder.frame, self._page.question, self._detail.stops
        if not count:
            return None
        if isinstance(goal, Goal):
            for slider in goal_sliders(frame, goal, count):
                tries = [self._try(stop.experiment) for stop in slider.stops]
                if any(each and each["right"] for each in tries):
                    return self._recorded(slider, tries)
        # A lesson has many sliders to work out, and few of them are what its page is about.
        rates = rate_slider(frame, count // 2 if self._page.title or goal else count)
        return self._recorded(rates, [None] * len(rates.stops)) if rates else None

    def _try(self, experiment: Experiment) -> dict[str, Any] | None:
        scene = replace(self._page.scene, experiment=experiment)
        return goal_try(self._page, scene, self.problem, self._progress)

    def _recorded(self, slider: Slider, tries: list[dict[str, Any] | None]) -> dict[str, Any]:
        stops, before = [], len(_compressed(self._parts.json()))
        for stop, marking in zip(slider.stops, tries, strict=True):
            self._done += _SLIDER_SHARE / len(tries)
            zone = stop.zone and {"word": stop.zone.word, "tone": stop.zone.tone}
            stops.append({"try": marking, "zone": zone, **self._played(stop.experiment)})
            if len(stops) == 1:
                # Rather than work out all the stops, only to find them too large.
                each = len(_compressed(self._parts.json())) - before
                if before + each * len(tries) > self._room:
                    raise _NoRoomError
        return {"scales": slider.scales, "remark": slider.remark, "stops": stops}

    def _played(self, experiment: Experiment) -> dict[str, Any]:
        scene, recorder, detail = self._page.scene, self._recorder, self._detail.for_a_stop
        if experiment is scene.experiment:
            return {"own": True}
        try:
            played = {"playback": recorder.playback(experiment, detail)}
        except InputError as error:
            return {"refusal": str(error)}
        # A line that is placed by hand must not have the exact one beside it.
        if scene.view.hide_answers and not recorder.settle(experiment).last_step:
            played["hidden"] = recorder.hidden(experiment, detail)
        return played
