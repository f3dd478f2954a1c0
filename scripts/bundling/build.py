"""Freeze the installed linreg-gui, try the result, and pack it. scripts/bundle runs this."""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import PyInstaller.__main__
from trial import try_program

HERE = Path(__file__).resolve().parent
DIST = HERE.parents[1] / "dist"
WORK = HERE.parents[1] / "build" / "bundle"
FOLDER = DIST / "linreg-gui"
MAX_MEGABYTES = 350


def freeze() -> Path:
    """Return the folder of PyInstaller's by-products."""
    if sys.platform == "win32":
        # A conda Python keeps its libraries here, and PyInstaller looks along the PATH.
        os.environ["PATH"] = rf"{sys.base_prefix}\Library\bin;{os.environ['PATH']}"
    options = ["--clean", "--noconfirm", "--log-level=WARN", f"--distpath={DIST}"]
    PyInstaller.__main__.run([*options, f"--workpath={WORK}", str(HERE / "linreg-gui.spec")])
    made = WORK / "linreg-gui"
    shutil.copytree(made / "licences", FOLDER / "licences")
    if sys.platform == "win32":
        # A terminal takes .com before .exe, so one name serves for the command and the window.
        shutil.copy(made / "console.exe", FOLDER / "linreg-gui.com")
    return made


def pack() -> Path:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = f"{FOLDER}-{version('linreg-gui')}-{system}-{platform.machine().lower()}"
    if system == "macos":
        # Unlike Python's zip files, ditto's keep the links that the signature covers.
        subprocess.check_call(["ditto", "-ck", "--keepParent", f"{FOLDER}.app", f"{name}.zip"])
        return Path(f"{name}.zip")
    format = "zip" if system == "windows" else "gztar"
    return Path(shutil.make_archive(name, format, DIST, FOLDER.name, owner="root", group="root"))


def megabytes(*paths: Path) -> int:
    return round(sum(path.lstat().st_size for path in paths) / 1e6)


def main() -> None:
    print("Building.", flush=True)
    made = freeze()
    if (size := megabytes(*FOLDER.rglob("*"))) > MAX_MEGABYTES:
        sys.exit(f"{FOLDER} has {size} MB, which is over the limit of {MAX_MEGABYTES}.")
    print("Trying the program.", flush=True)
    try_program(FOLDER, Path(shutil.which("probe", path=made)))
    archive = pack()
    print(f"{FOLDER}: {size} MB\n{archive}: {megabytes(archive)} MB")


if __name__ == "__main__":
    main()
