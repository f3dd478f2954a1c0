"""How the window starts and ends. The event loop is under test, so each case has a process."""

import signal
import subprocess
import sys
import textwrap

import pytest

PREAMBLE = """
import gc, signal, sys, weakref
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget
import linreg_gui
from linreg_gui.cli import main
from linreg_gui.ui import app

X, Y = [1, 2, 3, 4], [2, 4, 7, 9]
signal.signal(signal.SIGINT, signal.default_int_handler)

def once_open(action, open_window=app.open_window):
    def open_and_act(*arguments):
        window = open_window(*arguments)
        QTimer.singleShot(0, window, lambda: action(window))
        return window
    app.open_window = open_and_act
"""


def run(program):
    """Return the exit status and the words printed. Neither Python nor Qt may complain."""
    command = [sys.executable, "-W", "error", "-c", PREAMBLE + textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert [line for line in done.stderr.splitlines() if "does not support" not in line] == []
    return done.returncode, done.stdout.split()


def test_a_script_waits_for_each_window_and_is_left_as_it_was():
    program = """
        def state():
            collector = gc.isenabled(), gc.get_debug(), list(gc.callbacks), gc.get_threshold()
            return collector, sys.getswitchinterval(), sys.excepthook, signal.getsignal(2)

        before = state()
        once_open(lambda window: window.close())
        for alpha in (0.1, 0.3):
            window = linreg_gui.show(X, Y, alpha=alpha)
            print(window.isVisible(), window.workspace.experiment.runs[0].alpha)
        QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
        table = weakref.ref(window.workspace.experiment.table)
        del window
        gc.collect()
        print(state() == before, table(), len(QApplication.allWidgets()))
    """
    assert run(program) == (0, ["False", "0.1", "False", "0.3", "True", "None", "0"])


def test_windows_shown_one_after_another_do_not_pile_up():
    program = """
        once_open(lambda window: window.close())
        tables = [weakref.ref(linreg_gui.show(X, Y).workspace.experiment.table) for _ in range(4)]
        print(*(table() for table in tables[:-1]))
    """
    assert run(program) == (0, ["None"] * 3)


def test_a_window_opens_after_one_was_freed_and_waits_for_no_other():
    program = """
        once_open(lambda window: window.close())
        linreg_gui.show(X, Y)
        gc.collect()
        (other := QWidget()).show()
        print(linreg_gui.show(X, Y).isVisible(), other.isVisible())
    """
    assert run(program) == (0, ["False", "True"])


def test_a_callers_application_keeps_its_loop_and_may_exit_with_windows_playing():
    program = """
        mine = QApplication([])
        windows = [linreg_gui.show(X, Y, alpha=1e-6) for _ in range(3)]
        for window in windows:
            window.player.toggle()
        windows[0].close()
        windows[-1].workspace.framed.connect(lambda frame: frame.step and mine.exit(7))
        print(mine.exec(), *(window.isVisible() for window in windows))
    """
    assert run(program) == (0, ["7", "False", "True", "True"])


def test_a_callers_garbage_is_collected_while_a_window_is_open():
    program = """
        class Cycle:
            def __init__(self):
                self.me = self

        mine = QApplication([])
        window = linreg_gui.show(X, Y)
        first = weakref.ref(Cycle())
        for _ in range(100_000):
            Cycle()
        print(gc.isenabled(), first(), window.isVisible())
    """
    assert run(program) == (0, ["True", "None", "True"])


def test_a_collection_on_a_workers_thread_leaves_widgets_to_the_gui_thread():
    program = """
        import threading

        def destroyed():
            print(threading.current_thread() is threading.main_thread())
            mine.exit()

        def orphan_and_collect(_):
            orphans.clear()
            gc.collect()

        mine = QApplication([])
        window = linreg_gui.show(X, Y)
        orphans = [QWidget(), QTimer()]
        orphans[0].cycle = orphans[:]
        orphans[1].destroyed.connect(destroyed, Qt.ConnectionType.DirectConnection)
        window.workspace.jobs.start("", orphan_and_collect, lambda _: None)
        mine.exec()
        print(gc.garbage, gc.get_debug())
    """
    assert run(program) == (0, ["True", "[]", "0"])


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_ends_the_command_and_keeps_unsaved_work(private_home, name):
    if sys.platform == "win32" and name == "SIGTERM":
        pytest.skip("nothing sends SIGTERM on Windows")
    program = f"""
        def work(window):
            window.workspace.edit(lambda experiment: experiment.with_note("Mine"))
            window.player.toggle()
            signal.raise_signal(signal.{name})

        once_open(work)
        sys.exit(main(["--method", "adam"]))
    """
    assert run(program) == (130 if sys.platform == "win32" else -signal.Signals[name], [])
    assert [path.suffix for path in (private_home / "recovery").iterdir()] == [".linreg"]


def test_ctrl_c_interrupts_a_script_even_from_a_file_dialog():
    program = """
        def choose_a_file(window):
            QTimer.singleShot(0, lambda: signal.raise_signal(signal.SIGINT))
            window.commands["open"].trigger()

        once_open(choose_a_file)
        try:
            linreg_gui.show(X, Y)
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert run(program) == (0, ["interrupted"])


@pytest.mark.parametrize("prompt", [True, False])
def test_ipython_is_left_free_only_when_a_prompt_will_follow(prompt):
    program = f"""
        from types import SimpleNamespace as Stand

        shell = Stand(parent=Stand(interact={prompt}), active_eventloop=None)
        shell.enable_gui = lambda name: setattr(shell, "active_eventloop", name)
        sys.modules["IPython"] = Stand(get_ipython=lambda: shell)
        once_open(lambda window: window.close())
        print(linreg_gui.show(X, Y).isVisible(), shell.active_eventloop)
    """
    assert run(program) == (0, ["True", "qt"] if prompt else ["False", "None"])


def test_a_file_that_the_system_hands_over_is_opened(tmp_path):
    (path := tmp_path / "données.csv").write_text("a,b\n1,2\n2,5\n3,5\n")
    program = f"""
        from PySide6.QtGui import QFileOpenEvent

        def hand_over(window):
            def show_and_close():
                print(ascii(window.workspace.experiment.table.name), flush=True)
                QTimer.singleShot(0, window, window.close)

            window.workspace.edited.connect(show_and_close, Qt.ConnectionType.SingleShotConnection)
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent({str(path)!a}))

        once_open(hand_over)
        sys.exit(main([]))
    """
    assert run(program) == (0, [ascii(path.name)])


def test_qt_is_told_the_arguments_that_macos_would_take_for_files_but_no_options():
    program = """
        sys.orig_argv = ["python", "script.py", "-reverse", "t.csv", "\\udcff"]
        once_open(lambda window: window.close())
        linreg_gui.show(X, Y)
        print(*QApplication.arguments()[1:3], QApplication.isLeftToRight())
    """
    assert run(program) == (0, ["script.py", "t.csv", "True"])


def test_the_window_needs_no_standard_streams():
    program = """
        sys.stdin = sys.stdout = sys.stderr = None
        once_open(lambda window: window.close())
        sys.exit(main([]))
    """
    assert run(program) == (0, [])
