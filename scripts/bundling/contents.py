"""What goes in the bundle: what the project requires, less the parts that it never loads."""

import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution, packages_distributions
from importlib.resources import files
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.depend.bindepend import get_imports, resolve_library_path
from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_submodules,
    copy_metadata,
    is_package,
)

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its place in the bundle, its source, and its kind."""

# Each is imported only where it is optional, or by a function that the program never calls.
_UNUSED_MODULES = {
    "": "readline curses tkinter sqlite3 pydoc_data",
    "numpy.": "f2py distutils testing",
    "PIL.": "_avif _webp _imagingft _imagingcms _imagingtk",
    "PySide6.": "QtNetwork QtDBus",
    "pyarrow.": "flight _flight _s3fs _gcsfs _azurefs _hdfs dataset _dataset _dataset_orc "
    "_dataset_parquet _dataset_parquet_encryption acero _acero substrait _substrait orc _orc "
    "_parquet_encryption _pyarrow_cpp_tests conftest",
}
_UNUSED_FILES = re.compile(
    r"/(tests|examples|include|includes|src|translations)/"
    r"|\.(h|cc|pxd|pxi|pyx|pyi|lib|a)$"
    r"|\.dist-info/(?!METADATA$)"
    # Qt is built for the ICU of Windows itself.
    r"|^icu\w*\.dll$"
)
_QT_PLUGIN = re.compile(r"^PySide6/(Qt/)?plugins/")
# Desktops, their ways of typing and their file dialogs, and SVG. Nothing is drawn with OpenGL.
_USED_QT_PLUGIN = re.compile(
    r"platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)|wayland-decoration|xdg-shell"
    r"|(compose|ibus)platforminput|xdgdesktopportal|qsvg"
)
_GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so")


def required(name: str = "linreg-gui") -> set[str]:
    """The names of an installed distribution and of all that it needs."""
    found = distribution(name)
    needs = map(Requirement, found.requires or [])
    names = (each.name for each in needs if not each.marker or each.marker.evaluate({"extra": ""}))
    return {found.name}.union(*map(required, names))


def _packages(*, wanted: bool) -> list[str]:
    needed = required()
    owners = packages_distributions().items()
    names = (name for name, owner in owners if needed.isdisjoint(owner) != wanted)
    return [name for name in names if name.isidentifier()]


def modules() -> list[str]:
    """Some of the project's modules are imported by name, where PyInstaller cannot see it."""
    return collect_submodules("linreg_gui")


def unwanted_modules() -> list[str]:
    unused = (parent + name for parent, names in _UNUSED_MODULES.items() for name in names.split())
    return [*unused, *(name for name in _packages(wanted=False) if name != "PyInstaller")]


def data_files() -> list[tuple[str, str]]:
    """The data of every pure Python package. PyInstaller's hooks see to the compiled ones."""
    found = copy_metadata("linreg-gui", recursive=True)
    for name in _packages(wanted=True):
        wheel = distribution(packages_distributions()[name][0]).read_text("WHEEL")
        if "none-any" in wheel and is_package(name):
            found += collect_data_files(name)
    return found


def trimmed(entries: list[Entry]) -> list[Entry]:
    """Keep a shared library only if Python, an extension or a plugin leads to it."""
    entries = [each for each in entries if _is_used(Path(each[0]).as_posix())]
    libraries = [each for each in entries if each[2] == "BINARY"]
    waiting = [each for each in entries if _is_loaded_by_name(each)]
    if sys.platform == "linux":
        waiting += _window_libraries()
    kept: dict[str, Entry] = {}
    while waiting:
        if (entry := waiting.pop())[0] in kept:
            continue
        kept[entry[0]] = entry
        for name, source in get_imports(entry[1]):
            # Python and Qt each have their own copy of Windows' C runtime.
            if copies := [each for each in libraries if _key(each[0]) == _key(name)]:
                waiting += copies
            elif sys.platform == "linux" and source and not _GLIBC.match(Path(name).name):
                waiting.append((name, source, "BINARY"))
    dropped = {each[0] for each in libraries} - kept.keys()
    others = [each for each in entries if each[2] not in ("BINARY", "EXTENSION")]
    return [*kept.values(), *(each for each in others if not _belongs_to(dropped, each))]


def _belongs_to(libraries: set[str], entry: Entry) -> bool:
    """Whether it is a link to one of them or, on macOS, a part of its framework."""
    place, source, kind = entry
    target = os.path.normpath(Path(place).parent / source) if kind == "SYMLINK" else place
    return any(target == each or f"/{Path(each).name}.framework/" in target for each in libraries)


def _key(library: str) -> str:
    return Path(library).name.lower()


def _is_used(place: str) -> bool:
    if _QT_PLUGIN.match(place):
        return bool(_USED_QT_PLUGIN.search(place))
    return place.startswith("linreg_gui/") or not _UNUSED_FILES.search(place)


def _is_loaded_by_name(entry: Entry) -> bool:
    place, _, kind = entry
    # PyInstaller takes an extension whose name begins with "lib" for a library.
    python = re.match(r"(lib)?python|ucrtbase|.*\.cpython-", _key(place))
    plugin = _QT_PLUGIN.match(Path(place).as_posix())
    return kind == "EXTENSION" or (kind == "BINARY" and bool(python or plugin))


def _window_libraries() -> list[Entry]:
    """PyInstaller leaves some to the system, for the sake of graphics drivers. We load none."""
    listing = (files("linreg_gui.resources") / "qt-libraries.txt").read_text(encoding="utf-8")
    names = [line.split()[1] for line in listing.splitlines() if not line.startswith("#")]
    sources = {name: resolve_library_path(name) for name in names}
    if missing := [name for name, source in sources.items() if not source]:
        sys.exit(f"Install the system's {', '.join(missing)}, which the bundle must hold.")
    return [(name, source, "BINARY") for name, source in sources.items()]


def stripped(entries: list[Entry], folder: Path) -> list[Entry]:
    """Take the symbols from Python and Arrow. Other wheels have few, or break without them."""
    if sys.platform != "linux":
        return entries

    def strip(place: str, source: str, kind: str) -> Entry:
        in_wheel = Path(source).is_relative_to(sys.prefix)
        if kind in ("BINARY", "EXTENSION") and (not in_wheel or place.startswith("pyarrow/")):
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            source = str(shutil.copy(source, folder / place))
            subprocess.check_call(["strip", "--strip-unneeded", source])
        return place, source, kind

    return [strip(*each) for each in entries]
