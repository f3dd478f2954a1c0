"""Build the wheel, install it in a fresh environment and use it from another folder."""

import json
import math
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IMPORT_EVERYTHING = """
import importlib, pkgutil, linreg_gui
for module in pkgutil.walk_packages(linreg_gui.__path__, "linreg_gui."):
    if module.name != "linreg_gui.__main__":
        importlib.import_module(module.name)
"""


def run(folder: Path, *command: str | Path) -> str:
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"The wheel is faulty: {fault}.")


def files_under(folder: Path) -> set[Path]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


def install(folder: Path) -> Path:
    """Return the folder of the new environment's programs."""
    run(folder, sys.executable, "-m", "build", "--quiet", "--outdir", "dist", ROOT)
    (wheel,) = folder.glob("dist/*.whl")
    run(folder, sys.executable, "-m", "venv", "environment")
    programs = folder / "environment" / "bin"
    run(folder, programs / "pip", "install", "--quiet", "--no-compile", wheel)
    return programs


def check_contents(folder: Path, python: Path) -> None:
    where = run(folder, python, "-c", "import linreg_gui; print(*linreg_gui.__path__)")
    resources = {"resources" / path for path in files_under(ROOT / "resources")}
    absent = (files_under(ROOT / "linreg_gui") | resources) - files_under(Path(where.strip()))
    require(not absent, f"it lacks {', '.join(sorted(map(str, absent)))}")
    run(folder, python, "-c", IMPORT_EVERYTHING)


def check_command(folder: Path, program: Path) -> None:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    require(version in run(folder, program, "--version"), f"its version is not {version}")

    (folder / "some.csv").write_text("x,y\n0,1\n1,2\n2,6\n3,7\n", encoding="utf-8")
    (fit,) = json.loads(run(folder, program, "fit", "some.csv", "--format", "json"))["runs"]
    require(math.isclose(fit["coefficients"]["x"], 2.2, rel_tol=1e-6), "the slope is not 2.2")

    run(folder, program, "fit", "some.csv", "--figure", "out.png")
    require((folder / "out.png").read_bytes().startswith(b"\x89PNG"), "its figure is no PNG")


def check_window(folder: Path, python: Path) -> None:
    seen = json.loads(run(folder, python, "-W", "error", ROOT / ".ci" / "tour_window.py"))
    for kind, pattern in (("examples", "*.csv"), ("lessons", "*.toml")):
        count = len([*(ROOT / "resources" / kind).glob(pattern)])
        require(len(set(seen[kind])) == count, f"its window does not open {count} {kind}")
    require("Space" in seen["guide"], "its guide does not say how to play")
    require("Palmer Station" in seen["about"], "its About box does not credit the data")
    require(seen["icon"], "its window has no icon")
    require(not seen["faults"], f"its window reports {seen['faults']}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = install(folder)
        check_contents(folder, programs / "python")
        check_command(folder, programs / "linreg-gui")
        check_window(folder, programs / "python")
    print("The wheel is complete, and works outside the clone.")


if __name__ == "__main__":
    main()
