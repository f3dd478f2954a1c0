"""A figure's layout, with no Qt."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.figure_settings import FIGURES, Figure
from linreg_gui.charts.figures import view_for, with_studies
from linreg_gui.charts.marks import Layer, Text
from linreg_gui.charts.slide import Slide
from linreg_gui.charts.viewport import Box
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import CURVE_PLOTS, SURFACE_PLOTS, View
from linreg_gui.experiment.zoom import Zoom
from linreg_gui.files.export.equations import equation_caption
from linreg_gui.files.read import read_table
from tests.charts.charting import EXACT, STYLE, descend, scene, table

PRINTED = replace(STYLE, interactive=False)
NAMES = (
    "x",
    "Average weekly hours of supervised private study, as the student reported them",
    "final_examination_score_in_mathematics_and_statistics_as_a_percentage",
    "W" * 90,
)
SIZES = [{"size": size} for size in ("slide", "4:3", "column", "square")] + [
    {"size": "custom", "width": width, "height": height}
    for width, height in ((320, 320), (4096, 320), (320, 4096))
]


def slide_of(shown, **options):
    figure = Figure(**options)
    frame = Engine().complete(Request(shown.experiment, view_for(shown.view, figure.plot)))
    slide = Slide(frame, figure, PRINTED, equation_caption)
    while missing := slide.missing_studies():
        slide.update(frame := with_studies(frame, missing))
    return slide, frame


def texts(marks, clip, x=0, y=0):
    """Each text, the box that its letters fill on the page, and the box that it is clipped to."""
    for mark in marks:
        if isinstance(mark, Layer):
            left, top, inner = x + mark.origin[0], y + mark.origin[1], clip
            if mark.clip:
                own = mark.clip.moved(left, top)
                corner = max(own.left, clip.left), max(own.top, clip.top)
                far = min(own.right, clip.right), min(own.bottom, clip.bottom)
                inner = Box(*corner, *np.subtract(far, corner))
            yield from texts(mark.marks, inner, left, top)
        elif isinstance(mark, Text) and mark.text.strip():
            lines, box = mark.text.split("\n"), mark.box.moved(x, y)
            width = max(STYLE.width(line, mark.font) for line in lines)
            height = STYLE.line_height(mark.font) * (len(lines) - 0.4)
            shift = {"left": -1, "centre": 0, "right": 1}[mark.align] * (box.width - width) / 2
            turned = np.abs([np.cos(angle := np.radians(mark.angle)), np.sin(angle)])
            size = turned @ (width, height), turned @ (height, width)
            yield mark, Box.around(box.centre[0] + shift, box.centre[1], *size), clip


def squeezed(text):
    return re.sub(r"\s", "", text)


def words_of(slide):
    return squeezed("|".join(mark.text for mark, _, _ in texts(slide.marks(), slide.page)))


def awkward(seed):
    """A scene and a figure's options, with long words wherever there can be any."""
    random = np.random.default_rng(seed)

    def pick(choices):
        return list(choices)[random.integers(len(choices))]

    columns = {f"{pick(NAMES)} {i}": random.normal(size=20) for i in range(pick((1, 2, 3, 30)))}
    columns[pick(NAMES)] = sum(columns.values()) + random.normal(size=20)
    runs = [
        {
            "alpha": 0.00123 * 2**i,
            "steps": 8,
            "method": pick(("nesterov", "adam")),
            "batch_size": 4 + i,
        }
        for i in range(pick((1, 3, 12)))
    ]
    view = {
        "surface_plot": pick(SURFACE_PLOTS),
        "curve_plot": pick([name for name in CURVE_PLOTS if name != "rates" or len(runs) == 1]),
        "side_by_side": pick((False, False, True)),
        "repeated": pick(("fit", "cost", "contours")),
        "hide_answers": pick((False, False, True)),
    }
    options = {
        "title": pick((None, None, "", "A long title " * 23)),
        "equation": pick((True, False)),
    }
    options |= SIZES[seed % len(SIZES)] | {"plot": pick(("all", "all", pick(FIGURES)))}
    return scene(table(**columns), runs, {}, step=pick((0, 8)), **view), options


@pytest.mark.parametrize("seed", range(42))
def test_no_label_is_cut_short_clipped_or_written_over(seed):
    shown, options = awkward(seed)
    slide, frame = slide_of(shown, **options)
    found, words = list(texts(slide.marks(), slide.page)), words_of(slide)
    assert "…" not in words
    # Costs written along the contours may run off the plot with their lines.
    for mark, ink, clip in found:
        assert clip.inset(-1, -1, -1, -1).contains(ink) or mark.corner_radius == 0, mark
    around = [(mark, ink) for mark, ink, _ in found if not mark.backing and mark.angle in (0, -90)]
    for (one, box), (other, its_box) in combinations(around, 2):
        assert not box.inset(1, 1, 1, 1).overlaps(its_box), (one, other)
    plots = [plot for layout in slide.layouts for plot in layout.plots]
    wanted = [slide.title, *(axis.name for plot in plots for axis in plot.axes().values())]
    wanted += [equation_caption(frame)] * options["equation"]
    if frame.view.side_by_side or any(plot.shows_every_run for plot in plots[:1]):
        wanted += [run.label for run in frame.visible] * ("Hidden" not in repr(plots[0]))
    assert [text for text in wanted if squeezed(text) not in words] == []


def test_categories_keep_their_whole_names():
    names = [
        f"Department of {subject} and related studies" for subject in ("Art", "Law", "Physics")
    ]
    rows = "".join(f"{name},{i + j}\n" for i, name in enumerate(names) for j in range(4))
    shown = scene(
        read_table(f"k,y\n{rows}".encode()).table, model={"features": ("k",)}, fit_feature="k"
    )
    words = words_of(slide_of(shown, plot="fit", size="column")[0])
    assert all(f"|{squeezed(name)}|" in words for name in names)


@pytest.mark.parametrize(
    ("view", "plots"),
    [
        ({}, ["FitPlot", "ContourPlot", "CostPlot"]),
        ({"filling": "surface", "surface_plot": "bowl"}, ["BowlPlot"]),
        ({"side_by_side": True, "repeated": "fit"}, ["FitPlot", "FitPlot", "CostPlot"]),
        ({"side_by_side": True, "run_table": False}, ["ContourPlot", "ContourPlot"]),
    ],
)
def test_a_figure_has_the_plots_that_the_window_would_show(view, plots):
    slide, _ = slide_of(scene(runs=[{"alpha": 0.01}, {"alpha": 0.02}], **view))
    assert [type(plot).__name__ for layout in slide.layouts for plot in layout.plots] == plots


@pytest.mark.parametrize("size", SIZES[:4])
def test_every_preset_gives_each_plot_a_fair_shape_and_size(size):
    slide, _ = slide_of(scene(), **size)
    list(slide.marks())
    areas = [layout.plots[0].viewport for layout in slide.layouts]
    assert all(0.6 < area.width / area.height < 4.5 for area in areas)
    assert sum(a.width * a.height for a in areas) > 0.35 * slide.page.width * slide.page.height


def test_the_equation_is_the_selected_runs_at_the_step_shown():
    runs = [{"alpha": 0.02}, {"alpha": 0.01}, {"alpha": 9}]
    intercept, slope = descend(3)[3]
    words = words_of(slide_of(scene(runs=runs, step=3, selected=1), equation=True)[0])
    assert f"α0.01:y={intercept:.5g}+{slope:.5g}·x" in words
    assert "noequation" in words_of(
        slide_of(scene(runs=runs, step=999, selected=2), equation=True)[0]
    )


def test_with_no_run_the_equation_is_the_exact_one_unless_that_is_hidden():
    assert f"y={EXACT[0]:.5g}+" in words_of(slide_of(scene(runs=()), equation=True)[0])
    assert "y=" not in words_of(slide_of(scene(runs=(), hide_answers=True), equation=True)[0])


def test_an_equation_of_too_many_terms_is_refused():
    columns = np.random.default_rng(0).normal(size=(102, 120))
    shown = scene(table(**{f"x{i}": c for i, c in enumerate(columns)}), [{"steps": 1}])
    with pytest.raises(InputError, match="at most 100 terms"):
        list(slide_of(shown, plot="cost", equation=True)[0].marks())


@pytest.mark.parametrize(("axes", "applies"), [(("x", "y"), True), ((), True), (("z", "y"), False)])
def test_a_zoom_applies_only_to_the_axes_that_it_was_made_on(axes, applies):
    slide, _ = slide_of(scene(zooms=[Zoom("fit", axes=axes, across=(2, 3), up=(5, 9))]))
    list(slide.marks())
    viewport = slide.layouts[0].plots[0].viewport
    assert ((viewport.across, viewport.up) == ((2, 3), (5, 9))) == applies


@pytest.mark.parametrize("zoom", [{"across": [2, 1]}, {"up": [1]}, {"up": [0, np.inf]}, "fit", 3])
def test_a_damaged_zoom_is_refused(zoom):
    with pytest.raises(InputError):
        View(zooms=[zoom])
