import ctypes
import shutil
import socket
import subprocess
import sys

import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.ui.display import check_display

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")

VARIABLES = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def uninstall(monkeypatch):
    """A list of the libraries that will not load."""
    gone, load = [], ctypes.CDLL
    monkeypatch.setattr(ctypes, "CDLL", lambda name: load(name + ".gone" * (name in gone)))
    return gone.extend


@pytest.fixture
def compositor(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "w"))
        listener.listen()
        yield listener


def refusal():
    try:
        check_display()
    except InputError as error:
        return str(error)
    return None


def test_without_a_display_it_offers_the_command():
    assert refusal().startswith("There is no display")
    assert "linreg-gui fit FILE" in refusal()


@pytest.mark.parametrize("platform", ["offscreen", "offscreen:size=1x1", "xcb;offscreen"])
def test_offscreen_needs_no_display_or_x11_library(monkeypatch, uninstall, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    uninstall(["libxcb-cursor.so.0"])
    assert refusal() is None


def test_offscreen_still_needs_the_basic_libraries(monkeypatch, uninstall):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    uninstall(["libEGL.so.1"])
    assert refusal().endswith("sudo apt-get install libegl1")


def test_exactly_the_missing_packages_are_named(monkeypatch, uninstall):
    monkeypatch.setenv("DISPLAY", "nonsense")
    uninstall(["libGL.so.1", "libxcb-icccm.so.4", "libwayland-cursor.so.0"])
    assert refusal().endswith("sudo apt-get install libgl1 libxcb-icccm4")


def test_an_unreachable_x_display_is_named(monkeypatch):
    monkeypatch.setenv("DISPLAY", "nonsense")
    assert "cannot be reached (DISPLAY is “nonsense”)" in refusal()


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_an_x_server_serves_when_wayland_does_not(monkeypatch, compositor):
    compositor.close()
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            assert refusal() is None
        finally:
            server.terminate()


def test_wayland_serves_without_x11_until_its_compositor_goes(compositor, uninstall):
    uninstall(["libxcb-cursor.so.0"])
    assert refusal() is None
    compositor.close()
    assert "cannot be reached (WAYLAND_DISPLAY is “w”)" in refusal()


@pytest.mark.parametrize("system", ["darwin", "freebsd14"])
def test_other_systems_are_left_alone(monkeypatch, system):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert refusal() is None


def test_the_check_loads_no_qt():
    code = "import sys, linreg_gui.ui.display; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
