"""Generate a table from a few sliders, to see how each property of data shapes descent."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.table import Column, Table

INTERCEPT = 4.0
SLOPES = (1.5, -1.0)
_MIDDLE = 2.0  # features spread this far to either side of it
_JUMPS = (6, 12)  # how far above the trend an outlier lies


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


@dataclass(frozen=True, eq=False)
class GeneratedTable(Table):
    """The features and then the target. Edits keep the recipe, and so the truth behind the rows."""

    recipe: Recipe = field(default_factory=Recipe)

    def trend_along(self, feature: Column, values: Floats, rows: Indices) -> Floats:
        """The target without noise or outliers, averaged over the other feature in some rows."""
        trend = np.full(len(values), INTERCEPT)
        for place, column in enumerate(self.columns[:-1]):
            if column is feature:
                trend += _effect(self.recipe, place, values)
            else:
                effects = _effect(self.recipe, place, column.values[rows])
                trend += np.nanmean(effects)
        return trend

    def drawn_again(self, draw: int) -> "GeneratedTable":
        """The same features, with new noise and new outliers in the target."""
        recipe, (*features, target) = self.recipe, self.columns
        random = np.random.default_rng([recipe.seed, draw + 1])
        y = INTERCEPT + recipe.noise * random.standard_normal(self.rows)
        for place, column in enumerate(features):
            # A row that has lost a cell stays in any fit that does not need it.
            y += _effect(recipe, place, np.nan_to_num(column.values, nan=_MIDDLE))
        outliers = random.permutation(self.rows)[: round(recipe.outliers * self.rows)]
        y[outliers] += random.uniform(*_JUMPS, len(outliers))
        y[np.isnan(target.values)] = np.nan
        return replace(self, columns=(*features, replace(target, values=y)))


def generated_table(dataset: Dataset) -> GeneratedTable | None:
    """The dataset's table, if it was generated and the model predicts its own target."""
    table = dataset.table
    if isinstance(table, GeneratedTable) and dataset.target is table.columns[-1]:
        return table
    return None


def generate(recipe: Recipe) -> GeneratedTable:
    """Return the features (`x`, or `x1` and `x2`) and then the target, `y`."""
    # A stream for each purpose, so that no setting disturbs the draws of another.
    firsts, seconds, scatter, jumps = np.random.default_rng(recipe.seed).spawn(4)
    rows, r = recipe.rows, recipe.correlation
    first = firsts.uniform(-_MIDDLE, _MIDDLE, rows)
    second = r * first + math.sqrt(1 - r**2) * seconds.uniform(-_MIDDLE, _MIDDLE, rows)
    features = {"x": _MIDDLE + first}
    if recipe.features == 2:
        features = {"x1": _MIDDLE + first, "x2": _MIDDLE + second}

    y = INTERCEPT + recipe.noise * scatter.standard_normal(rows)
    for place, values in enumerate(features.values()):
        y += _effect(recipe, place, values)
    outliers = round(recipe.outliers * rows)
    y[:outliers] += jumps.uniform(*_JUMPS, outliers)

    columns = tuple(Column(name, values) for name, values in (features | {"y": y}).items())
    credit = f"Generated with seed {recipe.seed}."
    return GeneratedTable("Generated data", columns, credit=credit, recipe=recipe)


def _effect(recipe: Recipe, place: int, values: Floats) -> Floats:
    """What one feature adds to the target. Only the first bends."""
    return SLOPES[place] * values + (place == 0) * recipe.curvature * (values - _MIDDLE) ** 2
