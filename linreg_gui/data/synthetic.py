"""Generate a table from a few sliders, to see how each property of data shapes descent."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.data.table import Column, Table

INTERCEPT = 4.0
SLOPES = (1.5, -1.0)
_MIDDLE = 2.0  # features spread this far to either side of it


@dataclass(frozen=True)
class Recipe(Settings):
    """What to generate. Every range is finite, so that it can be a slider."""

    rows: int = setting(int, "Rows", "How many points there are.", default=40, low=3, high=1000)
    noise: float = setting(
        float, "Noise", "The standard deviation of the scatter.", default=0.8, low=0, high=4
    )
    curvature: float = setting(
        float, "Curvature", "How far the trend bends, up or down.", default=0.0, low=-2, high=2
    )
    outliers: float = setting(
        float, "Outliers", "The share of points far above the trend.", default=0.0, low=0, high=0.3
    )
    correlation: float = setting(
        float,
        "Correlation",
        "How closely the second feature follows the first.",
        default=0.0,
        low=-1,
        high=1,
        applies=lambda recipe: recipe.features == 2,
    )
    features: int = setting(int, "Features", "How many inputs there are.", default=1, low=1, high=2)
    seed: int = setting(int, "Seed", "Which random points are drawn.", default=0, low=0, high=999)


def generate(recipe: Recipe) -> Table:
    """Return the features (`x`, or `x1` and `x2`) and then the target, `y`."""
    # A stream for each purpose, so that no setting disturbs the draws of another.
    firsts, seconds, scatter, jumps = np.random.default_rng(recipe.seed).spawn(4)
    rows, r = recipe.rows, recipe.correlation
    first = firsts.uniform(-_MIDDLE, _MIDDLE, rows)
    second = r * first + math.sqrt(1 - r**2) * seconds.uniform(-_MIDDLE, _MIDDLE, rows)
    features = {"x": _MIDDLE + first}
    if recipe.features == 2:
        features = {"x1": _MIDDLE + first, "x2": _MIDDLE + second}

    y = INTERCEPT + recipe.curvature * first**2 + recipe.noise * scatter.standard_normal(rows)
    for slope, values in zip(SLOPES, features.values(), strict=False):
        y += slope * values
    outliers = round(recipe.outliers * rows)
    y[:outliers] += jumps.uniform(6, 12, outliers)

    columns = tuple(Column(name, values) for name, values in (features | {"y": y}).items())
    return Table("Generated data", columns, credit=f"Generated with seed {recipe.seed}.")
