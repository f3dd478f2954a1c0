"""Use the built program as a user would, to show that the trimming took nothing that it needs."""

import gzip
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import xlwt
from odf import opendocument, table

from linreg_gui.cli.fitting import FIGURE_SUFFIXES
from linreg_gui.files.export.formats import FORMATS

HERE = Path(__file__).resolve().parent
TOUR = HERE.parents[1] / ".ci" / "tour_window.py"
ROWS = [(0, 1), (1, 2), (2, 6), (3, 7)]
SLOPE = 2.2
LOG = "b,w\n0,0\n0.4,0.875\n0.62875,1.38375\n0.7583125,1.680125\n"
"""Three right steps on those rows, with α = 0.1."""


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"The bundle is faulty: {fault}.")


def run(*command: str | Path, folder: Path, status: int = 0) -> str:
    """With none of this machine's Python within reach."""
    unset = ("PYTHON", "VIRTUAL_ENV", "CONDA", "LD_", "DYLD_", "QT_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
    environment |= {"PATH": "", "LINREG_GUI_HOME": str(folder / "home")}
    # Where there is a display, the window is tried on it.
    on_linux = "xcb" if environment.get("DISPLAY") else "offscreen"
    environment["QT_QPA_PLATFORM"] = {"win32": "windows", "darwin": "cocoa"}.get(
        sys.platform, on_linux
    )
    done = subprocess.run(
        command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=600
    )
    said = done.stderr.decode(errors="replace")
    words = " ".join(map(str, command))
    require(done.returncode == status, f"{words} ended with {done.returncode}\n{said}")
    return done.stdout.decode(errors="replace")


def text_tables(folder: Path) -> Iterator[Path]:
    text = "größe,y\n" + "".join(f"{x},{y}\n" for x, y in ROWS)
    # So many rows go to the fast parser, and numbers with units take its longest way.
    long = "x,y\n" + "".join(f"{x},{y} kg\n" for x, y in ROWS) * 50_000
    for name, content in {
        "t.csv": text.encode(),
        "western.csv": text.encode("cp1252"),
        "utf-16.tsv": text.replace(",", "\t").encode("utf-16"),
        "long.csv": long.encode(),
        "t.csv.gz": gzip.compress(text.encode()),
        "t.json": json.dumps([{"x": x, "y": y} for x, y in ROWS]).encode(),
    }.items():
        (folder / name).write_bytes(content)
        yield folder / name
    for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        with zipfile.ZipFile(path := folder / f"{method}.zip", "w", method) as archive:
            archive.writestr("t.csv", text)
        yield path


def stored_tables(folder: Path) -> Iterator[Path]:
    np.save(path := folder / "t.npy", ROWS)
    yield path
    np.savez(path := folder / "t.npz", ROWS)
    yield path
    xs, ys = zip(*ROWS, strict=True)
    columns = pa.table({"x": list(map(Decimal, xs)), "y": ys})
    for codec in ("snappy", "zstd", "gzip", "brotli", "lz4"):
        pyarrow.parquet.write_table(columns, path := folder / f"{codec}.parquet", compression=codec)
        yield path


def workbooks(folder: Path) -> Iterator[Path]:
    new, old, open_document = (
        openpyxl.Workbook(),
        xlwt.Workbook(),
        opendocument.OpenDocumentSpreadsheet(),
    )
    old_sheet, sheet = old.add_sheet("t"), table.Table(name="t")
    open_document.spreadsheet.addElement(sheet)
    for place, row in enumerate(ROWS):
        new.active.append(row)
        sheet.addElement(cells := table.TableRow())
        for column, value in enumerate(row):
            old_sheet.write(place, column, value)
            cells.addElement(table.TableCell(valuetype="float", value=str(value)))
    for book, name in ((new, "t.xlsx"), (old, "t.xls"), (open_document, "t.ods")):
        book.save(str(folder / name))
        yield folder / name


def try_reading(program: Path, folder: Path) -> None:
    tables = [*text_tables(folder), *stored_tables(folder), *workbooks(folder)]
    run(program, "fit", "t.csv", "--save", "t.linreg", folder=folder)
    for path in [*tables, folder / "t.linreg"]:
        (fit,) = json.loads(run(program, "fit", path, "--format", "json", folder=folder))["runs"]
        (slope,) = fit["coefficients"].values()
        require(math.isclose(slope, SLOPE, rel_tol=1e-5), f"{path.name} gives a slope of {slope}")


def try_writing(program: Path, folder: Path) -> None:
    """Each file must be the one that the program writes when it is not bundled."""
    installed = (sys.executable, "-m", "linreg_gui")
    for name in FORMATS:
        words = ("fit", "long.csv" if name == "predictions" else "t.csv", "--format", name)
        ours, usual = (run(*start, *words, folder=folder) for start in ([program], installed))
        require(ours and ours == usual, f"its {name} export differs")
    for suffix in FIGURE_SUFFIXES:
        ours, usual = folder / f"ours{suffix}", folder / f"usual{suffix}"
        for start, path in (([program], ours), (installed, usual)):
            run(*start, "fit", "t.csv", "--steps", "3", "--figure", path, folder=folder)
        # A PDF holds the time, so the bytes cannot be the same.
        alike = math.isclose(ours.stat().st_size, usual.stat().st_size, rel_tol=0.02)
        require(alike, f"its {suffix} figure differs")


def try_statuses(program: Path, folder: Path) -> None:
    require(
        version("linreg-gui") in run(program, "--version", folder=folder), "its version is wrong"
    )
    (folder / "right.csv").write_text(LOG, "utf-8")
    (folder / "wrong.csv").write_text("b,w\n0,0\n-0.4,-0.875\n-0.97125,-2.11625\n", "utf-8")
    run(program, "check", "t.csv", "right.csv", "--alpha", "0.1", folder=folder)
    run(program, "check", "t.csv", "wrong.csv", "--alpha", "0.1", folder=folder, status=1)
    run(program, "fit", "absent.csv", folder=folder, status=2)
    run(program, "fit", "t.csv", "--alpha", "100", folder=folder, status=3)


def try_window(probe: Path, folder: Path) -> None:
    seen = json.loads(run(probe, TOUR, folder=folder))
    require(seen["examples"] and seen["lessons"] and seen["icon"], f"its window shows only {seen}")
    # Wine lacks this function of Windows, and Qt says so for each window.
    faults = [each for each in seen["faults"] if not each.startswith("EnableNonClientDpiScaling")]
    require(not faults, f"its window reports {faults}")
    run(probe, HERE / "late_parts.py", folder=folder)


def try_program(built: Path, probe: Path) -> None:
    """It is tried in another folder than it was built in, with an awkward name."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        moved = Path(shutil.copytree(built, folder / "Zoë's program", symlinks=True))
        program = moved / ("linreg-gui.com" if sys.platform == "win32" else "linreg-gui")
        try_reading(program, folder)
        try_writing(program, folder)
        try_statuses(program, folder)
        try_window(Path(shutil.copy(probe, moved)), folder)
