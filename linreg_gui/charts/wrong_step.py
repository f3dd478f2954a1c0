"""The mark on a learner's run where it first leaves the right path."""

from collections.abc import Iterator, Sequence

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import INK, PAPER, Colour, Pen
from linreg_gui.charts.fit_lines import FitLines
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Mark, Points
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import RunFrame
from linreg_gui.optimize.trace import Trace

_RADIUS = 8
_MOST_HALOES = 100


def wrong_sample(run: RunFrame) -> Trace | None:
    """None too if the path ends sooner, as it does when it is cut or that very step overflows."""
    # The mark is part of the finding, and is hidden with it.
    log = run.run.log if run.verdict else None
    if log is None or log.wrong_step is None or log.wrong_step > run.trace.steps[-1]:
        return None
    rows = [log.row_at(log.wrong_step)]
    return Trace.of(run.plan.problem, log.steps[rows], log.thetas[rows])


def ring(pixel: Floats, viewport: Viewport) -> Iterator[Mark]:
    if viewport.holds(pixel):
        yield Points(pixel[None], _RADIUS, PAPER.faded(0), Pen(INK, 2.2))


def ring_key(runs: Sequence[RunFrame]) -> list[KeyEntry]:
    steps = [run.run.log.wrong_step for run in runs if run.run.log and wrong_sample(run)]
    return [KeyEntry(f"first wrong step, {step:,}", dot=INK, hollow=True) for step in steps]


def fit_at_wrong_step(run: RunFrame, lines: FitLines) -> Iterator[Mark]:
    """The line at that step or, where no line can be drawn, haloes at its predictions."""
    if sample := wrong_sample(run):
        scatter, (theta,) = lines.scatter, sample.thetas
        if scatter.section:
            yield lines.lines(lines.heights(theta), _band(run))
        else:
            pixels = lines.viewport.pixels(scatter.training.predicted(theta, _MOST_HALOES))
            shown = pixels[lines.viewport.holds(pixels)]
            yield Points(shown, scatter.radius + 2, _band(run).colour)


def fit_key(run: RunFrame, as_line: bool) -> Iterator[KeyEntry]:
    if wrong_sample(run):
        pen = _band(run)
        yield KeyEntry("first wrong step", *((pen, None) if as_line else (None, pen.colour)))


def _band(run: RunFrame) -> Pen:
    return Pen(PAPER.mixed(Colour(run.style.colour), 0.35), 7, flat_ends=True)
