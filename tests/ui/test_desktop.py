"""Adding the program to the desktop, judged by the desktop's own tools in a home of the test's."""

import json
import plistlib
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from PySide6.QtCore import QFile

from linreg_gui.basics.errors import InputError
from linreg_gui.cli import main
from linreg_gui.ui.desktop import freedesktop, macos, windows
from linreg_gui.ui.desktop.icon_files import save_icon
from linreg_gui.ui.desktop.program import launch_command

TOOLS = ("gio", "desktop-file-validate", "update-mime-database", "update-desktop-database")
on_linux = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, TOOLS)), reason="needs a desktop's tools"
)
with_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="needs /bin/sh")


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "Zoë's home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)
    return home


def echo_in(folder):
    """A program that prints its arguments."""
    folder.mkdir()
    program = folder / "echo"
    program.write_text(f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))")
    program.chmod(0o755)
    return str(program)


def output(*command):
    return subprocess.check_output(command, encoding="utf-8", timeout=60)


def files_that_name_us(home):
    return [p for p in home.rglob("*") if p.is_file() and b"linreg" in p.read_bytes()]


@on_linux
def test_the_command_registers_the_file_type_and_takes_it_all_back(home, tmp_path, capsys):
    (file := tmp_path / "x.linreg").write_bytes(b"PK\x03\x04" + bytes(40))
    assert main(["desktop", "add"]) == 0
    assert "opens .linreg files" in capsys.readouterr().err
    share = home / ".local/share"
    assert output("desktop-file-validate", share / "applications/linreg-gui.desktop") == ""
    assert "content-type: application/x-linreg" in output("gio", "info", file)
    assert "linreg-gui.desktop" in output("gio", "mime", "application/x-linreg").splitlines()[0]
    assert (share / "icons/hicolor/scalable/apps/linreg-gui.svg").exists()

    assert main(["desktop", "remove"]) == main(["desktop", "remove"]) == 0
    assert "content-type: application/zip" in output("gio", "info", file)
    assert files_that_name_us(home) == []


@on_linux
@pytest.mark.parametrize("name", ["plain", "two wörds", '100% "$HOME" `a` \\ it\'s'])
def test_opening_a_file_starts_the_program_wherever_it_is(home, tmp_path, name):
    freedesktop.add([echo_in(tmp_path / name), "-P"])
    (file := tmp_path / "größe & $x.linreg").write_bytes(b"PK")
    assert output("desktop-file-validate", *home.rglob("*.desktop")) == ""
    assert json.loads(output("gio", "open", file)) == ["-P", str(file)]


@on_linux
def test_the_menu_adds_and_removes_it(home, app):
    for answer, entries in (("Cancel", 0), ("Add", 1), ("Remove", 0)):
        app.trigger("desktop")
        app.answer(answer)
        assert len([*home.rglob("*.desktop")]) == entries


@on_linux
def test_a_home_that_cannot_be_written_gets_an_error(home, capsys):
    (home / ".local").write_text("a file")
    assert main(["desktop", "add"]) == 2
    assert "cannot be added" in capsys.readouterr().err


@with_a_shell
def test_the_launcher_takes_no_module_from_the_folder_that_it_starts_in(tmp_path):
    (tmp_path / "argparse.py").write_text("raise SystemExit(9)")
    done = subprocess.run([*launch_command(), "--version"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout[:10]) == (0, b"linreg-gui")


@with_a_shell
def test_the_application_for_macos_starts_the_program_and_claims_the_suffix(
    home, tmp_path, monkeypatch, qapp
):
    monkeypatch.setattr(macos, "_LSREGISTER", "true")
    macos.add([echo_in(tmp_path / "it's hére"), "-P"])
    contents = home / "Applications/linreg-gui.app/Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    assert json.loads(output(contents / "MacOS" / info["CFBundleExecutable"], "a b")) == [
        "-P",
        "a b",
    ]
    assert (contents / "Resources" / info["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
    (declared,), (opened,) = info["UTExportedTypeDeclarations"], info["CFBundleDocumentTypes"]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["linreg"]
    assert opened["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    macos.remove()
    assert files_that_name_us(home) == []


@with_a_shell
def test_the_whole_program_in_applications_is_neither_replaced_nor_removed(home):
    (contents := home / "Applications/linreg-gui.app/Contents").mkdir(parents=True)
    (info := contents / "Info.plist").write_bytes(plistlib.dumps(macos.INFO))
    for change in (macos.remove, lambda: macos.add(["python"])):
        with pytest.raises(InputError, match="the program itself"):
            change()
    assert plistlib.loads(info.read_bytes()) == macos.INFO


def test_the_icon_for_windows_has_small_and_large_sizes_in_our_colours(tmp_path, qapp):
    save_icon(path := tmp_path / "a.ico")
    with Image.open(path) as icon:
        assert {(16, 16), (32, 32), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((200, 24)) == (0x12, 0x29, 0x4D, 255)


@pytest.mark.skipif(sys.platform != "win32", reason="needs the registry")
def test_windows_gets_a_shortcut_and_a_file_type_and_loses_them_again(tmp_path, monkeypatch, qapp):
    import winreg

    # The user's own registration is left alone.
    monkeypatch.setattr(windows, "_CLASS_KEY", class_key := r"Software\linreg-gui test class")
    monkeypatch.setattr(windows, "_SUFFIX_KEY", suffix_key := r"Software\linreg-gui test suffix")
    monkeypatch.setattr(windows, "_shortcut", lambda: tmp_path / "a.lnk")
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    (program := tmp_path / "Zoë's program.exe").touch()
    windows.add([str(program), "-P"])
    command = winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{class_key}\shell\open\command")
    assert command == f'"{program}" -P "%1"'
    assert program.samefile(QFile.symLinkTarget(str(tmp_path / "a.lnk")))

    windows.remove()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [program]
    for key in (class_key, suffix_key):
        with pytest.raises(FileNotFoundError):
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, key)
