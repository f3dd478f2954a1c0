import errno
import os
import stat
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from linreg_gui.basics.errors import CancelledError, InputError
from linreg_gui.files.atomic import write_atomically, write_text
from linreg_gui.files.experiments.archive import load_scene
from linreg_gui.files.read import read_table
from linreg_gui.files.read_log import read_log

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes or FIFOs")
windows = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses files that are open")


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "earlier.txt"
    path.write_bytes(b"earlier")
    return path


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (CancelledError(), CancelledError)],
)
def test_a_failed_write_keeps_the_earlier_file_and_leaves_no_litter(earlier, failure, raised):
    with pytest.raises(raised), write_atomically(earlier) as stream:
        stream.write(b"half")
        raise failure
    assert earlier.read_bytes() == b"earlier"
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize("name", ["missing/file.txt", ".", "earlier.txt/file", "x" * 300, "a\0b"])
def test_an_impossible_path_is_refused_in_a_sentence(earlier, name):
    with pytest.raises(InputError, match="choose another name"):
        write_text(earlier.parent / name, ["new"])
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize("locked", ["file", pytest.param("folder", marks=posix)])
def test_what_is_read_only_is_not_replaced(earlier, locked):
    (earlier if locked == "file" else earlier.parent).chmod(0o500)
    with suppress(PermissionError):
        (earlier if locked == "file" else earlier.with_name("new")).open("ab").close()
        pytest.skip("root may write anywhere, under Wine too")
    with pytest.raises(InputError, match=r"denied\); choose another name"):
        write_text(earlier, ["new"])
    assert earlier.read_bytes() == b"earlier"


@contextmanager
def held(path, sharing):
    """Keep a file open as a Windows program does, letting others read (1) and write (2) it."""
    import _winapi as api

    handle = api.CreateFile(str(path), api.GENERIC_READ, sharing, 0, api.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        api.CloseHandle(handle)


@windows
@pytest.mark.parametrize("sharing", [1, 3], ids=["as Excel does", "as Python does"])
def test_saving_over_a_file_that_is_held_open_says_to_close_it(earlier, sharing):
    with held(earlier, sharing), pytest.raises(InputError, match="another program, close it"):
        write_text(earlier, ["new"])
    assert earlier.read_bytes() == b"earlier"
    assert list(earlier.parent.iterdir()) == [earlier]


@windows
@pytest.mark.parametrize("read", [read_table, read_log, load_scene])
def test_reading_a_file_that_is_held_open_says_to_close_it(earlier, read):
    with held(earlier, 0), pytest.raises(InputError, match="another program, close it"):
        read(earlier)


@windows
def test_a_save_waits_for_a_scanner_to_let_go(earlier, monkeypatch):
    with earlier.open("rb") as scanner:
        monkeypatch.setattr("time.sleep", lambda _: scanner.close())
        write_text(earlier, ["new"])
    assert earlier.read_bytes() == b"new"


@pytest.mark.parametrize("link", [pytest.param("symlink_to", marks=posix), "hardlink_to"])
def test_the_input_is_protected_through_links(earlier, link):
    alias = earlier.with_name("alias")
    getattr(alias, link)(earlier)
    with pytest.raises(InputError, match="the input itself"):
        write_text(alias, ["new"], protect=[earlier.with_name("gone"), earlier])
    assert earlier.read_bytes() == b"earlier"


@posix
def test_links_and_permissions_survive_a_write(earlier):
    earlier.chmod(0o640)
    alias = earlier.with_name("alias")
    alias.symlink_to(earlier)
    write_text(alias, ["α"])
    assert alias.is_symlink()
    assert earlier.read_bytes() == "α".encode()
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o640


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, ["through"])
    assert os.read(reader, 100) == b"through"
    os.close(reader)
    assert pipe.is_fifo()


def test_a_kill_in_the_middle_of_a_save_keeps_the_earlier_experiment(tmp_path):
    program = """
import os, pathlib, sys
import numpy as np
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.read import table_from_arrays

path = pathlib.Path(sys.argv[1])
table = table_from_arrays(np.random.default_rng(0).normal(size=(20_000, 4)))
save_scene(Scene(Experiment(table, note="first")), path)

def die_half_way(fraction):
    if fraction > 0.7:
        os.kill(os.getpid(), 9)

save_scene(Scene(Experiment(table, note="second")), path, die_half_way)
"""
    path = tmp_path / "work.linreg"
    assert abs(subprocess.run([sys.executable, "-c", program, path]).returncode) == 9
    (draft,) = tmp_path.glob(".*.part")
    assert 0 < draft.stat().st_size < path.stat().st_size
    assert load_scene(path).experiment.note == "first"
    if os.name == "nt":  # Windows spares a draft for a minute.
        os.utime(draft, (1e9, 1e9))
    write_text(other := tmp_path / "other.txt", ["any later write in the folder clears up"])
    assert sorted(tmp_path.iterdir()) == [other, path]


def test_a_draft_that_is_being_written_is_left_alone(earlier):
    program = """
import pathlib, sys
from linreg_gui.files.atomic import write_atomically

with write_atomically(pathlib.Path(sys.argv[1])) as stream:
    print(flush=True)
    stream.write(sys.stdin.buffer.read())
"""
    command, pipe = [sys.executable, "-c", program, earlier], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as writer:
        writer.stdout.readline()
        with write_atomically(earlier) as stream:
            write_text(earlier, ["first"])
            assert len(list(earlier.parent.glob(".*.part"))) == 2
            stream.write(b"second")
        writer.communicate(b"third")
    assert (writer.returncode, earlier.read_bytes()) == (0, b"third")
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize(
    "name", ["film.part", ".earlier.txt.0123abcd.part", "a.0123abcd.linreg-gui.part"]
)
def test_other_programs_files_are_left_alone(earlier, name):
    (theirs := earlier.with_name(name)).touch()
    os.utime(theirs, (0, 0))
    write_text(earlier, ["new"])
    assert theirs.exists()
