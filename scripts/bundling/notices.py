"""Gather the licence of each thing in the bundle, from whatever installed it."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path
from typing import NamedTuple

import spdx
from fontTools.ttLib import TTFont

_NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|authors|\.(cdx|cyclonedx)\.json", re.I)
_FONT_NOTICES = (0, 7, 13, 14)
"""In a font's table of names: its copyright, trademark, licence, and the licence's address."""
# Licences that are named without their text, by other words than SPDX's identifier.
_CALLED = {"SIL Open Font License": "OFL-1.1", "LaTeX Project Public License": "LPPL-1.3c"}
# What Qt's wheels hold of others' work, but do not list.
_INSIDE_QT = ("ICU", "FTL", "Libpng", "Zlib", "BSD-3-Clause", "MIT")
_PREFACE = """\
linreg-gui holds the software and fonts below, less the parts that it does not use.
Each has a folder here with its notices. standard/ has the text of the licences that they name.

Qt and Qt for Python (PySide6 and Shiboken), copyright The Qt Company Ltd and others, are used
under the GNU Lesser General Public License, version 3, which supplements the GNU General Public
License, version 3. Their source is at https://download.qt.io/official_releases/. They are separate
files, which you may replace with other versions. Qt holds the work of others, such as ICU, HarfBuzz
and PCRE2, whose notices are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The source of a system library is in the source package of that version, from the system's makers.
"""


class Component(NamedTuple):
    name: str
    version: str
    terms: str = ""
    """What it says of its licence, apart from its files."""
    notices: tuple[tuple[str, Path], ...] = ()


def write_notices(folder: Path, sources: Iterable[str]) -> None:
    paths = {Path(each).resolve() for each in sources if Path(each).is_absolute()}
    # PyInstaller's own loader is part of each executable.
    components = {_python(), _of_wheel(distribution("pyinstaller"))}
    components.update(filter(None, map(_owner, paths)))
    components.update(_of_font(path) for path in paths if path.suffix in (".ttf", ".otf"))
    lines = []
    for each in sorted(components, key=lambda each: each.name.lower()):
        if not (each.notices or each.terms):
            print(f"No licence was found for {each.name}; add it before you hand the bundle out.")
        (place := folder / each.name).mkdir(parents=True, exist_ok=True)
        if each.terms:
            (place / "TERMS.txt").write_text(f"{each.name} {each.version}\n{each.terms}\n", "utf-8")
        for name, source in each.notices:
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, place / name)
        lines.append(f"{each.name} {each.version}\n")
    (folder / "README.txt").write_text(f"{_PREFACE}\n{''.join(lines)}", "utf-8")
    _write_standard_texts(folder, components, paths)


def _write_standard_texts(folder: Path, components: set[Component], paths: set[Path]) -> None:
    said = [each.terms for each in components]
    texts = [path for each in components for _, path in each.notices if path.suffix == ".json"]
    texts += [path for path in paths if path.suffix == ".txt" and not _NOTICE.search(path.name)]
    said += [path.read_text("utf-8", "replace") for path in texts]
    everything = "\n".join(said)
    named = {word.removesuffix("-only") for word in re.findall(r"\w[\w.-]*\w", everything)}
    named |= {*_INSIDE_QT, *(name for words, name in _CALLED.items() if words in everything)}
    (standard := folder / "standard").mkdir()
    for licence in map(spdx.License, spdx.licenses()):
        if licence.id in named:
            (standard / f"{licence.id}.txt").write_text(licence.template, "utf-8")


def _owner(path: Path) -> Component | None:
    if path in _installed_files():
        owner = _installed_files()[path]
        return None if owner.name == "linreg-gui" else owner
    # What is left under these is Python's own, or was made by this build.
    if any(path.is_relative_to(Path(each).resolve()) for each in _python_folders()):
        return None
    return _of_system(path) or _of_folder(path)


def _python_folders() -> list[str | Path]:
    folders = [sysconfig.get_path("stdlib"), Path(sys.prefix).parent]
    return folders if sys.base_prefix == "/usr" else [*folders, sys.base_prefix]


@cache
def _installed_files() -> dict[Path, Component]:
    """Each file that pip or conda installed, with its package."""
    owners = {}
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        about = json.loads(record.read_text("utf-8"))
        notices = Path(about.get("extracted_package_dir", ""), "info", "licenses")
        found = tuple((p.name, p) for p in sorted(notices.rglob("*")) if p.is_file())
        owner = Component(about["name"], about["version"], about.get("license", ""), found)
        owners |= {Path(sys.base_prefix, file).resolve(): owner for file in about["files"]}
    for wheel in distributions():
        owners |= dict.fromkeys((Path(f.locate()).resolve() for f in wheel.files), _of_wheel(wheel))
    return owners


def _of_wheel(wheel: Distribution) -> Component:
    fields = ("Author", "License-Expression", "License", "Home-page", "Project-URL")
    terms = [f"{key}: {value}" for key, value in wheel.metadata.items() if key in fields]
    code = (".py", ".pyc", ".pyi")
    files = (f for f in wheel.files if _NOTICE.search(f.name) and f.suffix not in code)
    notices = tuple((re.sub(r"^[^/]+/(licenses/)?", "", str(f)), Path(f.locate())) for f in files)
    return Component(wheel.name, wheel.version, "\n".join(terms), notices)


def _of_font(path: Path) -> Component:
    with TTFont(path) as font:
        said = [font["name"].getDebugName(number) for number in _FONT_NOTICES]
        return Component(path.stem, "(a font)", "\n\n".join(filter(None, said)))


def _python() -> Component:
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    notices = tuple((path.name, path) for place in places for path in Path(place).glob("LICENSE*"))
    return Component("python", platform.python_version(), notices=notices)


def _of_system(path: Path) -> Component | None:
    # dpkg knows some files in /usr/lib only as /lib.
    for answer in _ask("dpkg-query", "--search", path, str(path).removeprefix("/usr")):
        package = answer.partition(": ")[0]
        name, (version,) = package.split(":")[0], _ask("dpkg-query", "-Wf", "${Version}", package)
        notice = Path("/usr/share/doc", name, "copyright")
        if not notice.exists():
            return Component(name, version)
        cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text("utf-8"))
        notices = [notice, *filter(Path.exists, map(Path, sorted(set(cited))))]
        return Component(name, version, notices=tuple((each.name, each) for each in notices))
    return None


def _of_folder(path: Path) -> Component:
    """As Homebrew keeps them: the notices in the nearest folder above that has any."""
    for folder in path.parents[:2]:
        if found := [p for p in sorted(folder.iterdir()) if _NOTICE.match(p.name) and p.is_file()]:
            return Component(path.name, "", notices=tuple((each.name, each) for each in found))
    return Component(path.name, "")


def _ask(program: str, *arguments: str | Path) -> Iterator[str]:
    if shutil.which(program):
        answer = subprocess.run([program, *arguments], capture_output=True, text=True)
        yield from answer.stdout.splitlines()
