"""macOS: an application in the user's Applications folder, whose Info.plist claims the file type.

It only starts this copy of the program, so removing it never removes the program.
"""

import plistlib
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.files.experiments.suffix import SUFFIX
from linreg_gui.ui.desktop.icon_files import save_icon
from linreg_gui.ui.desktop.program import DOCUMENT, MEDIA_TYPE, NAME

PLACE = "the Applications folder in your home"

_TYPE = f"app.{NAME}.experiment"
_LAUNCHER = f"app.{NAME}.launcher"
_LSREGISTER = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework"
    "/Support/lsregister"
)

INFO: dict[str, Any] = {
    "CFBundleName": NAME,
    "CFBundleIdentifier": f"app.{NAME}",
    "CFBundleExecutable": NAME,
    "CFBundleIconFile": f"{NAME}.icns",
    "CFBundlePackageType": "APPL",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": DOCUMENT,
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _TYPE,
            "UTTypeDescription": DOCUMENT,
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {
                "public.filename-extension": [SUFFIX.removeprefix(".")],
                "public.mime-type": [MEDIA_TYPE],
            },
        }
    ],
}
"""The Info.plist of this application, and of the one that scripts/bundle builds."""


def add(command: Sequence[str]) -> None:
    contents = _own_application() / "Contents"
    script = contents / "MacOS" / NAME
    script.parent.mkdir(parents=True, exist_ok=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps(INFO | {"CFBundleIdentifier": _LAUNCHER}))
    script.write_bytes(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode())
    script.chmod(0o755)
    save_icon(contents / "Resources" / INFO["CFBundleIconFile"])
    _tell_finder("-f", contents.parent)


def remove() -> None:
    if (application := _own_application()).exists():
        _tell_finder("-u", application)
        shutil.rmtree(application)


def _own_application() -> Path:
    """Its path, unless the whole program has been put there, which must not be written over."""
    application = Path.home() / "Applications" / f"{NAME}.app"
    info = application / "Contents" / "Info.plist"
    if info.exists() and _LAUNCHER.encode() not in info.read_bytes():
        raise InputError(
            f"“{application}” is the program itself, which opens .linreg files already; "
            "to remove it, move it to the Trash."
        )
    return application


def _tell_finder(option: str, application: Path) -> None:
    # Finder would come upon the change by itself, only later.
    subprocess.run([_LSREGISTER, option, application], capture_output=True)
