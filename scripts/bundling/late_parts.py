"""Run inside the bundle: load what the window loads only when it is asked for."""

import importlib
import pkgutil
from pathlib import Path

import linreg_gui
from linreg_gui.files.lessons import lessons
from linreg_gui.typesetting.prose import split
from linreg_gui.ui.desktop.icon_files import save_icon

modules = [each.name for each in pkgutil.walk_packages(linreg_gui.__path__, "linreg_gui.")]
assert "linreg_gui.charts.surface" in modules
for name in modules:
    importlib.import_module(name)

# A formula that cannot be typeset is shown as its source, so the window would not complain.
assert not all(isinstance(piece, str) for piece in split(lessons()[0].text))

for suffix in (".ico", ".icns"):
    save_icon(Path(f"icon{suffix}"))
