"""The descent as a GIF. Painting takes short turns on the GUI thread; a thread does the rest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QImage

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.charts.figure_settings import Figure
from linreg_gui.charts.figures import settled_frame, view_for
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request
from linreg_gui.experiment.view import Scene
from linreg_gui.files.atomic import check_unprotected, write_atomically
from linreg_gui.model.problem import Problem
from linreg_gui.ui.figures.painting import SlidePainter
from linreg_gui.ui.figures.turns import Turns, on_thread

if TYPE_CHECKING:
    from linreg_gui.ui.figures.gif import GifWriter

_REDUCTION = 2 / 3
"""Of a preset size, which keeps the file small."""
_MOST_PICTURES = 60
_FIRST_MS, _SINGLE_MS, _QUICKEST_MS, _LAST_MS = 700, 350, 80, 2000
# The fractions done once the runs are computed, and once the pictures are painted.
_COMPUTED, _PAINTED = 0.1, 0.85


def paced_steps(last: int) -> list[int]:
    """Single steps at first, then strides that grow by a constant factor."""
    steps = [0]
    while (step := steps[-1]) < last:
        growth = (last / max(step, 1)) ** (1 / (_MOST_PICTURES - len(steps)))
        steps.append(max(step + 1, round(step * growth)))
    return steps


def check_animation(scene: Scene, figure: Figure) -> None:
    if all(style.hidden for style in scene.experiment.styles):
        raise InputError("There is no descent to animate; add a run, or show a hidden one.")
    figure.check_gif_size()


def animation_turns(
    scene: Scene,
    figure: Figure,
    path: Path,
    protect: Sequence[Path] = (),
    built: Problem | None = None,
) -> Turns[None]:
    """Closing the generator abandons the animation, and leaves `path` as it was."""
    check_unprotected(path, protect)
    check_animation(scene, figure)
    request = Request(scene.experiment, view_for(scene.view, figure.plot), built=built)
    frames = yield from on_thread(partial(_frames, request), 0, _COMPUTED)
    writer = yield from on_thread(_new_writer, _COMPUTED, _COMPUTED)
    painter = SlidePainter(frames[-1], figure, first=frames[0])
    width = round(painter.slide.paper.width * (1 if figure.size == "custom" else _REDUCTION))
    # The last picture comes first, to settle the axes and to give the palette its colours.
    for count, frame in enumerate([frames[-1], *frames[:-1]]):
        done = _COMPUTED + (_PAINTED - _COMPUTED) * count / len(frames)
        yield from painter.take(frame, done)
        image = yield from painter.image(width, done, done)
        yield from on_thread(partial(_add, writer, frame.step, image), done, done)

    def write(progress: Progress) -> None:
        with write_atomically(path, protect) as stream:
            writer.write(stream, _milliseconds(len(frames), figure.speed), progress)

    yield from on_thread(write, _PAINTED, 1)


def _frames(request: Request, progress: Progress) -> list[Frame]:
    engine = Engine()

    def at(step: int, hide_answers: bool) -> Frame:
        view = replace(request.view, step=step, hide_answers=hide_answers)
        return settled_frame(engine, replace(request, view=view), progress)

    whole = at(0, hide_answers=False)
    ends = [
        whole.clock.tick_of(run.final.step, run.plan.batching) for run in whole.visible if run.final
    ]
    frames = []
    for step in paced_steps(whole.last_step if whole.twin else min(max(ends), whole.last_step)):
        progress(1)
        frames.append(at(step, request.view.hide_answers))
    return frames


def _new_writer(_progress: Progress) -> "GifWriter":
    from linreg_gui.ui.figures.gif import GifWriter

    return GifWriter()


def _add(writer: "GifWriter", step: int, image: QImage, _progress: Progress) -> None:
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    writer.add(step, pixels & np.uint32(0xFFFFFF))


def _milliseconds(count: int, speed: float) -> list[int]:
    """How long each picture stays. A GIF counts in hundredths of a second."""
    between = (max(_QUICKEST_MS, _SINGLE_MS * 0.85**n) for n in range(count - 2))
    moving = [int(round(time / speed, -1)) for time in (_FIRST_MS, *between)]
    # However fast it plays, the result stays long enough to be read.
    return [*moving, _LAST_MS][-count:]
