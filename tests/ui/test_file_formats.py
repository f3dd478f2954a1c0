"""Files that are not plain text open in the window, with only the options that apply to them."""

import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QTableView, QWidget

from linreg_gui.ui.dialogs.reading import ReadingDialog

FRAME = pd.DataFrame({"water": [1, 2, 4, 5], "height": [3, 5, 9, 11]})


@pytest.mark.parametrize(
    ("name", "write", "options"),
    [
        ("plants.csv.gz", FRAME.set_index("water").to_csv, {"separator", "header_row", "encoding"}),
        ("plants.json", FRAME.to_json, {"encoding"}),
        ("plants.parquet", FRAME.to_parquet, set()),
    ],
    ids=["gzip", "json", "parquet"],
)
def test_a_dropped_file_is_fitted_and_previewed(app, tmp_path, name, write, options):
    write(tmp_path / name)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / name))])
    app.window.files.take(data)
    app.settle()
    assert app.report()["exact"]["coefficients"] == pytest.approx({"water": 2})

    app.trigger("reading")
    dialog = app.window.findChild(ReadingDialog)
    assert dialog.findChild(QTableView).model().rowCount() == 4
    names = ("separator", "header_row", "encoding")
    assert {n for n in names if dialog.findChild(QWidget, n).isVisible()} == options
    dialog.reject()
