"""The real command's bytes and statuses, which are the same on every system."""

import os
import re
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "linreg_gui"]
LONG = ["fit", "t.csv", "--target", "CO₂", "--steps", "2e4", "--format", "history"]
PIPE = subprocess.PIPE
QUIET = re.compile(b"(Converge.*\n)?")
"""The run's verdict, at most."""


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    (tmp_path / "t.csv").write_text("x,CO₂\n" + "1,9\n3,5\n4,3\n" * 3, encoding="utf-8")


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_both_streams_are_utf8_with_line_feeds_under_a_windows_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([*COMMAND, "fit", "t.csv", "--format", "equation"], capture_output=True)
    assert done.stdout.decode() == "CO₂ = 11 − 2 · x\n"
    refused = subprocess.run([*COMMAND, "fit", "θ.csv"], capture_output=True)
    assert "“θ.csv”" in refused.stderr.decode()
    assert b"\r" not in refused.stderr


@pytest.mark.parametrize("arguments", [LONG, LONG[:4], ["--version"]])
def test_a_closed_pipe_ends_quietly(closed_pipe, arguments):
    done = subprocess.run([*COMMAND, *arguments], stdout=closed_pipe, stderr=PIPE)
    assert done.returncode == 141 and QUIET.fullmatch(done.stderr)


def test_the_report_outlives_the_reader_of_the_notices(closed_pipe):
    done = subprocess.run([*COMMAND, "fit", "t.csv"], stdout=PIPE, stderr=closed_pipe)
    assert done.returncode == 0 and done.stdout.decode().startswith("CO₂ from")


# A console's Ctrl-C would reach the tests too, so the process sends its own as it writes.
INTERRUPTED = """
import signal, sys
from linreg_gui.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.stdout.write = lambda _: signal.raise_signal(signal.SIGINT)
sys.exit(main())
"""


def test_ctrl_c_ends_quietly():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED, *LONG], capture_output=True)
    assert done.returncode == 130 and QUIET.fullmatch(done.stderr)
