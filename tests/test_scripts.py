"""The set-up scripts, in a copy of the clone whose Python and apt only record their calls."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the scripts need bash")

RECORDER = r"""#!/usr/bin/env bash
name=$(basename "$0")
echo "$name $*" >>"$CALLS"
case "$name $*" in
    "python3 -m venv --clear "*)
        rm -rf "$4" && mkdir -p "$4/bin" && echo "$4" >"$4/home"
        for program in python pip pytest linreg-gui; do cp "$0" "$4/bin/$program"; done ;;
    "pip --version") echo "pip from $(cat "$(dirname "$0")/../home")/lib" ;;
    "pip install "*) echo chatter; exit "${PIP_STATUS:-0}" ;;
    "apt-cache show "*) [[ $2 == librenamed1t64 ]] ;;
    "sudo "*) "$@" ;;
    "linreg-gui "*) printf '%s\n' "$PWD" "$@"; exit 3 ;;
esac
"""


class Clone:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "my clone"
        shutil.copytree(Path(__file__).parent.parent / "scripts", self.root / "scripts")
        (self.root / "linreg_gui").mkdir()
        (self.root / "resources").mkdir()
        (self.root / "resources/qt-libraries.txt").write_text("all libc.so.6 libc6\n")
        (self.root / "pyproject.toml").write_text("first")
        for name in ("python3", "apt-get", "apt-cache", "sudo"):
            (folder / name).write_text(RECORDER)
            (folder / name).chmod(0o755)

    def call(self, script, *arguments, **variables):
        log = self.folder / "calls"
        log.write_text("")
        path = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        self.result = subprocess.run(
            [self.root / "scripts" / script, *arguments],
            cwd=self.folder,
            env={"PATH": path, "CALLS": str(log), **variables},
            capture_output=True,
            text=True,
        )
        return log.read_text()


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path.resolve())


def test_the_program_keeps_the_callers_folder_arguments_output_and_status(clone):
    assert "pip install" in clone.call("run", "fit", "my data.csv")
    assert clone.result.stdout.splitlines() == [str(clone.folder), "fit", "my data.csv"]
    assert clone.result.returncode == 3


def test_set_up_is_redone_only_when_more_is_needed(clone):
    assert "[dev]" not in clone.call("run")
    assert "pip" not in clone.call("run")
    assert "[dev]" in clone.call("test")
    assert "pip install" not in clone.call("test") + clone.call("run")
    (clone.root / "pyproject.toml").write_text("second")
    calls = clone.call("run")
    assert "pip install" in calls
    assert "--clear" not in calls
    assert "[dev]" in clone.call("test")


def test_an_unfinished_installation_starts_afresh(clone):
    assert "linreg-gui" not in clone.call("run", PIP_STATUS="1")
    assert "run this again" in clone.result.stderr
    assert "--clear" in clone.call("run")


def test_a_failed_installation_leaves_a_working_environment_working(clone):
    clone.call("run")
    calls = clone.call("test", PIP_STATUS="1")
    assert "pytest" not in calls
    assert "pip" not in clone.call("run")
    (clone.root / "pyproject.toml").write_text("second")
    calls += clone.call("run", "--version", PIP_STATUS="1")
    assert calls.endswith("linreg-gui --version\n")
    assert "The update failed" in clone.result.stderr
    retry = clone.call("run")
    assert "pip install" in retry
    assert "--clear" not in calls + retry


def test_the_sources_are_compiled_at_first_and_after_a_change(clone):
    (source := clone.root / "linreg_gui/new.py").touch()
    assert "compileall" in clone.call("run")
    assert "compileall" not in clone.call("run")
    os.utime(source, (later := source.stat().st_mtime + 60, later))
    assert "compileall" in clone.call("run")


def test_a_moved_clone_starts_afresh(clone):
    clone.call("run")
    clone.root = clone.root.rename(clone.folder / "moved")
    assert "--clear" in clone.call("run")


def test_all_tests_run_unless_some_are_named(clone):
    (clone.folder / "test_one.py").touch()
    assert clone.call("test", "-k", "quick").endswith("/tests -k quick\n")
    assert "/tests" not in clone.call("test", "test_one.py::test_it")


@pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="needs Debian or Ubuntu")
def test_missing_libraries_are_announced_and_installed_by_their_current_names(clone):
    (clone.root / "resources/qt-libraries.txt").write_text(
        "all libc.so.6 libc6\nall librenamed.so.1 librenamed1\nxcb libgone.so.2 libgone2\n"
    )
    assert "install --no-install-recommends librenamed1t64 libgone2" in clone.call("run")
    assert "apt-get: librenamed1 libgone2" in clone.result.stderr


def test_setting_up_the_system_makes_no_environment(clone):
    assert "venv" not in clone.call("set-up", "system")
    assert clone.result.returncode == 0
