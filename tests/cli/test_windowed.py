"""Errors reach the user when a desktop starts the program."""

import os
import sys

import pytest

from linreg_gui import cli
from linreg_gui.cli import windowed


@pytest.fixture
def start(monkeypatch):
    """Return the exit status, and the message boxes that were shown."""

    def run(errors, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(windowed, "_show", (shown := []).append)
            patch.setattr(sys, "argv", ["linreg-gui", *arguments])
            patch.setattr(sys, "stderr", errors)
            return windowed.main(), shown

    return run


def test_with_no_standard_error_a_refusal_gets_a_box(start):
    status, (message,) = start(None, "--no-such-option")
    assert status == 2 and "--no-such-option" in message


def test_a_crash_gets_a_box_with_its_cause(start, monkeypatch):
    monkeypatch.setattr(cli, "main", lambda: __import__("absent_library"))
    status, (message,) = start(None)
    assert status == 1 and "absent_library" in message


def test_a_desktop_s_log_gets_the_error_as_well_as_the_box(start, tmp_path):
    with (log := tmp_path / "log").open("w", encoding="utf-8") as errors:
        _, (message,) = start(errors, "--no-such-option")
    assert log.read_text("utf-8").strip() == message


def test_scripts_get_no_box(start, tmp_path):
    with (tmp_path / "log").open("w", encoding="utf-8") as errors:
        assert start(errors, "fit", "absent.csv") == (2, [])
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "w", encoding="utf-8") as errors:
        assert start(errors, "--no-such-option") == (2, [])
