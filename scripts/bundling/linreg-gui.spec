# PyInstaller's recipe, which build.py runs. PyInstaller supplies the names that are not imported.
import sys
from importlib.metadata import version
from pathlib import Path

import contents
from notices import write_notices

from linreg_gui.ui.desktop import macos
from linreg_gui.ui.desktop.icon_files import save_icon

here, work = Path(SPECPATH), Path(workpath)

found = Analysis(
    [here / "start.py"],
    hiddenimports=contents.modules(),
    datas=contents.data_files(),
    excludes=contents.unwanted_modules(),
)
files = contents.trimmed(found.binaries + found.datas)
write_notices(work / "licences", [source for _, source, _ in files + found.pure])
modules = PYZ(found.pure)

icon = None
if suffix := {"win32": ".ico", "darwin": ".icns"}.get(sys.platform):
    icon = str(work / f"linreg-gui{suffix}")
    save_icon(Path(icon))


def program(name, scripts=found.scripts, **options):
    return EXE(modules, scripts, name=name, icon=icon, exclude_binaries=True, upx=False, **options)


program("probe", [*found.scripts[:-1], ("probe", str(here / "probe.py"), "PYSOURCE")])
if sys.platform == "win32":
    program("console")
window = program("linreg-gui", console=False)
folder = COLLECT(window, contents.stripped(files, work / "stripped"), name="linreg-gui", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(work / "licences"), prefix="licences"),
        name="linreg-gui.app",
        icon=icon,
        version=version("linreg-gui"),
        bundle_identifier=macos.INFO["CFBundleIdentifier"],
        info_plist=macos.INFO,
    )
