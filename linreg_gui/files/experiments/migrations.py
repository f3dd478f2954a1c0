"""Bring an experiment saved in an earlier format up to date, with the numbers that it had."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.data.table import ADDED, Positions
from linreg_gui.experiment.view import Scene


def from_version_1(scene: Scene, automatic: Mapping[str, Any] | None) -> Scene:
    """Version 1 took plain powers and any category, and drew the hold-out among usable rows."""
    table, model = scene.experiment.table, scene.experiment.model
    if model.degree > 1:
        model = replace(model, powers="plain")
    if automatic and any(table.column(name).levels for name in automatic["model"]["features"]):
        model = replace(model, any_category=True)
    if model.holdout and automatic:
        names = [automatic["model"]["target"], *automatic["model"]["features"]]
        usable = ~np.any([np.isnan(table.column(name).values) for name in names], axis=0)
        positions = np.where(usable, np.cumsum(usable) - 1, ADDED)
        table = replace(table, positions=Positions(positions, int(usable.sum())))
    return replace(scene, experiment=replace(scene.experiment, table=table, model=model))
