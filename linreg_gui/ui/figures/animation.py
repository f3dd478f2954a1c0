"""The descent as a GIF. Painting takes short turns on the GUI thread; a thread does the rest."""

import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from PySide6.QtGui import QImage

from linreg_gui.basics.errors import CancelledError, InputError, Progress
from linreg_gui.charts.figures import view_for, with_studies
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request
from linreg_gui.experiment.view import Scene
from linreg_gui.files.atomic import check_unprotected, write_atomically
from linreg_gui.model.problem import Problem
from linreg_gui.ui.figures.painting import SlidePainter
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from linreg_gui.ui.figures.gif import GifWriter

Result = TypeVar("Result")
Turns = Generator[float, None, Result]
"""Yields the fraction done, often."""

_WIDTH = 1280
_MOST_PICTURES = 60
_FIRST_MS, _SINGLE_MS, _QUICKEST_MS, _LAST_MS = 700, 350, 80, 2000
_TURN_SECONDS = 0.005
# The fractions done once the runs are computed, and once the pictures are painted.
_COMPUTED, _PAINTED = 0.1, 0.85


def save_animation(workspace: Workspace, key: str, path: Path) -> Job:
    source = workspace.document.source
    turns = animation_turns(
        workspace.scene, key, path, [source] if source else [], workspace.frame.problem
    )
    announce = partial(workspace.announced.emit, f"Saved {path.name}.")
    return workspace.jobs.start_in_turns(f"Saving {path.name}", turns, announce)


def paced_steps(last: int) -> list[int]:
    """Single steps at first, then strides that grow by a constant factor."""
    steps = [0]
    while (step := steps[-1]) < last:
        growth = (last / max(step, 1)) ** (1 / (_MOST_PICTURES - len(steps)))
        steps.append(max(step + 1, round(step * growth)))
    return steps


def animation_turns(
    scene: Scene, key: str, path: Path, protect: Sequence[Path] = (), built: Problem | None = None
) -> Turns[None]:
    """Closing the generator abandons the animation, and leaves `path` as it was."""
    check_unprotected(path, protect)
    if all(style.hidden for style in scene.experiment.styles):
        raise InputError("There is no descent to animate; add a run, or show a hidden one.")
    request = Request(scene.experiment, view_for(scene.view, key), built=built)
    with ThreadPoolExecutor(1) as thread:
        frames = yield from _on_thread(thread, partial(_frames, request), 0, _COMPUTED)
        writer = yield from _on_thread(thread, _new_writer, _COMPUTED, _COMPUTED)
        painter, results = SlidePainter(frames[-1], key), frames[-1].results
        # The last picture comes first, to settle the axes and to give the palette its colours.
        for count, frame in enumerate([frames[-1], *frames[:-1]]):
            done = _COMPUTED + (_PAINTED - _COMPUTED) * count / len(frames)
            painter.slide.update(frame := replace(frame, results=results))
            while missing := painter.slide.missing_studies():
                study = partial(with_studies, frame, missing)
                frame = yield from _on_thread(thread, study, done, done)
                painter.slide.update(frame)
            results, image = frame.results, painter.blank_image(_WIDTH)
            with closing(painter.paint_in_turns(image)) as turns:
                yield from (done for _ in turns)
            yield from _on_thread(thread, partial(_add, writer, frame.step, image), done, done)

        def write(progress: Progress) -> None:
            with write_atomically(path, protect) as stream:
                writer.write(stream, _milliseconds(len(frames)), progress)

        yield from _on_thread(thread, write, _PAINTED, 1)


def _on_thread(
    thread: ThreadPoolExecutor, work: Callable[[Progress], Result], first: float, last: float
) -> Turns[Result]:
    """Wait for work on the thread, while the fraction done goes from `first` to `last`."""
    fraction, abandoned = 0.0, False

    def progress(reached: float) -> None:
        nonlocal fraction
        fraction = max(fraction, reached)
        if abandoned:
            raise CancelledError

    future = thread.submit(work, progress)
    try:
        while not wait([future], _TURN_SECONDS).done:
            yield first + (last - first) * fraction
    finally:
        abandoned = True
    return future.result()


def _frames(request: Request, progress: Progress) -> list[Frame]:
    engine = Engine()

    def at(step: int) -> Frame:
        asked = replace(request, view=replace(request.view, step=step))
        deadline = time.perf_counter() + _TURN_SECONDS
        return engine.frame(asked, lambda: time.perf_counter() > deadline, lambda _: progress(0))

    while not (frame := at(0)).settled:
        progress(max(run.trace.steps[-1] for run in frame.runs) / max(1, frame.last_step))
    ends = [
        frame.clock.tick_of(run.final.step, run.plan.batching) for run in frame.visible if run.final
    ]
    frames = []
    for step in paced_steps(frame.last_step if frame.twin else min(max(ends), frame.last_step)):
        progress(1)
        frames.append(at(step))
    return frames


def _new_writer(_progress: Progress) -> "GifWriter":
    from linreg_gui.ui.figures.gif import GifWriter

    return GifWriter()


def _add(writer: "GifWriter", step: int, image: QImage, _progress: Progress) -> None:
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    writer.add(step, pixels & np.uint32(0xFFFFFF))


def _milliseconds(count: int) -> list[int]:
    """How long each picture stays. A GIF counts in hundredths of a second."""
    between = (max(_QUICKEST_MS, round(_SINGLE_MS * 0.85**n, -1)) for n in range(count - 2))
    return [_FIRST_MS, *map(int, between), _LAST_MS][-count:]
