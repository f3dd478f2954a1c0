"""What runs are judged against on the fit plot: exact fits, their uncertainty, and the truth."""

from collections.abc import Iterator, Mapping

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import EXACT_PEN, INK, MUTED, Colour, Pen
from linreg_gui.charts.fit_lines import FitLines
from linreg_gui.charts.guessing import can_place_points
from linreg_gui.charts.labels import LabelPlacer
from linreg_gui.charts.marks import Mark, Polygons, Text
from linreg_gui.charts.other_fits import Optima
from linreg_gui.charts.row_colours import level_label
from linreg_gui.charts.section import inputs_at
from linreg_gui.charts.shapes import curve, dots
from linreg_gui.charts.style import Style
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import inputs_of
from linreg_gui.data.synthetic import GeneratedTable, generated_table
from linreg_gui.data.table import Column

NO_ERROR_PEN = Pen(INK.faded(0.55))
TRUTH_PEN = Pen(INK, 2)
FRESH_PEN = Pen(MUTED.faded(0.4), 0)
BAND_FILL = MUTED.faded(0.2)
MEAN_PEN = Pen(INK, 1.8, (0.4, 2.2))


def exact_pen(colour: Colour | None) -> Pen:
    """Where there are several exact fits, each has a colour."""
    return EXACT_PEN if colour is None else Pen(colour, 1.3, (4, 4))


def no_error(lines: FitLines) -> Mark:
    viewport, (left, right) = lines.viewport, lines.viewport.across
    heights = (0, 0) if lines.scatter.projection.residuals else (left, right)
    return curve(viewport, viewport.pixels(np.transpose([(left, right), heights])), NO_ERROR_PEN)


def exact_fit(lines: FitLines, colour: Colour | None) -> Mark:
    scatter = lines.scatter
    if scatter.section:
        return lines.lines(lines.heights(scatter.problem.optimum), exact_pen(colour))
    return dots(lines.viewport, scatter.training.xy, scatter.radius, (colour or MUTED).faded(0.3))


@np.errstate(all="ignore")
def band(lines: FitLines) -> Iterator[Mark]:
    """The 95% confidence interval of each exact line, if the problem has one."""
    scatter, shapes = lines.scatter, []
    if not (uncertainty := scatter.problem.uncertainty):
        return
    for terms, heights in zip(lines.terms, lines.heights(uncertainty.theta), strict=True):
        margin = uncertainty.margin_of_error(list(terms.T))
        edges = lines.pixels(np.array([heights - margin, heights + margin]))
        edges = edges[:, np.isfinite(edges).all(axis=(0, 2))].clip(-1e5, 1e5)
        pieces = edges.shape[1] // 2 if scatter.categorical else 1
        for low, high in np.split(edges, pieces, axis=1) if edges.size else ():
            shapes.append(np.vstack([low, high[::-1]]))
    yield Polygons(shapes, BAND_FILL)


def level_labels(lines: FitLines, theta: Floats, style: Style) -> list[Text]:
    """Name θ's line for each of a category's values, near its right end."""
    section, viewport = lines.scatter.section, lines.viewport
    if not section or not section.group:
        return []
    pixels = lines.pixels(lines.heights(theta))
    placer = LabelPlacer(style, viewport, pixels.reshape(-1, 2))
    for level, line in zip(section.levels, pixels, strict=True):
        words = level_label(section.group, level)
        if style.interactive:
            words = style.elided(words, viewport.width / 3)
        room = viewport.holds(line, 0) & (line[:, 0] < viewport.width - style.width(words) / 2 - 4)
        for pixel in line[room][-1:]:
            placer.add_beside(words, pixel, 4 * style.zoom, INK)
    return placer.labels


def other_losses(
    lines: FitLines, optima: Mapping[str, Floats], colours: Mapping[str, Colour]
) -> Iterator[Mark]:
    for name, colour in colours.items():
        if name in optima:
            yield lines.lines(lines.heights(optima[name]), exact_pen(colour))


def truth_along(dataset: Dataset, across: Column | None) -> GeneratedTable | None:
    """The table, if it was generated and its true line can be drawn against this column."""
    return generated_table(dataset) if can_place_points(dataset, across) else None


def true_line(lines: FitLines, table: GeneratedTable, across: Column) -> Mark:
    (source,), rows = inputs_of([across]), lines.scatter.problem.dataset.training.indices
    heights = table.trend_along(source, inputs_at(across, lines.x)[source], rows)
    return lines.lines(heights, TRUTH_PEN)


def fresh_fits(lines: FitLines, optima: Optima | None) -> list[Mark]:
    """Their spread is the model's variance, and their mean's distance from the truth its bias."""
    if not optima:
        return []
    heights = np.array([lines.heights(theta) for theta in np.array(optima)])
    return [lines.lines(heights, FRESH_PEN), lines.lines(heights.mean(axis=0), MEAN_PEN)]
