"""What version 1 of the file meant, where a later release would choose otherwise."""

import json
import zipfile

import numpy as np
import pytest

import linreg_gui
from tests.textbook import Textbook

YEAR = np.arange(1990.0, 2010)
Y = np.where(YEAR == 1993, np.nan, np.sin(YEAR / 5))
RUN = {"alpha": 0.01, "decay": "none", "steps": 5, "colour": 0, "hidden": False}


def version_1(path, columns, levels=(), **model):
    """Write the file by hand, as docs/formats.md described it."""
    plain = {"strays": {}, "doubt": "", "unit": "", "named": True, "kind": "number", "levels": []}
    described = [plain | {"name": name} for name in columns]
    described[0] |= {"kind": "text", "levels": levels} if levels else {}
    *features, target = columns
    rows = len(columns[target])
    manifest = {
        "format": "linreg-gui experiment",
        "version": 1,
        "model": {"target": target, "features": features, **model},
        "runs": [RUN],
        "automatic": {"model": {"target": target, "features": features}, "runs": [None]},
        "table": {
            "name": "t",
            "rows": rows,
            "lines": 2,
            "notices": [],
            "credit": "",
            "columns": described,
        },
    }
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("experiment.json", json.dumps(manifest))
        archive.writestr("table.f64", np.array([*columns.values()], "<f8").tobytes())
    return path


def test_it_keeps_its_plain_powers_and_its_split_among_the_usable_rows(tmp_path):
    path = version_1(tmp_path / "a.linreg", {"year": YEAR, "y": Y}, degree=2, holdout=0.3)
    usable = np.flatnonzero(~np.isnan(Y))
    trained = usable[np.random.default_rng(0).permutation(19) >= 6]
    textbook = Textbook(np.column_stack([YEAR, YEAR**2])[trained], Y[trained])
    assert linreg_gui.fit(path).theta == pytest.approx(textbook.descend(0.01, 5)[-1], rel=1e-9)


def test_it_keeps_a_category_that_would_now_be_refused(tmp_path):
    columns = {"name": [0, 1, 2], "y": [2, 5, 4]}
    result = linreg_gui.fit(version_1(tmp_path / "a.linreg", columns, ["Al", "Bo", "Cy"]))
    assert result.exact.coefficients == pytest.approx({"name=Bo": 3, "name=Cy": 2})
