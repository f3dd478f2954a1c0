"""Start the window, in a process of its own or inside somebody else's."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLayout

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.view import Scene
from linreg_gui.files.examples import examples
from linreg_gui.ui.application import Application
from linreg_gui.ui.interpreter import Interpreter, closing_on_signals, reporting_errors
from linreg_gui.ui.main_window import MainWindow
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.opening import Opened, Opening, open_example
from linreg_gui.workspace.workspace import Workspace

# A file this small is read sooner than an example could be drawn in its place.
_SMALL_FILE_BYTES = 2_000_000

_interpreter = Interpreter()


def launch(scene: Scene | None = None, *, opening: Opening | None = None) -> MainWindow:
    """Open a window, and wait until it closes unless somebody else will run the event loop."""
    app = QApplication.instance() or Application()
    window = open_window(scene, opening)
    if ours := isinstance(app, Application):
        app.file_opened.connect(window.files.open_path)
    waits = ours and not _prompt_runs_events() and not app.thread().loopLevel()
    if waits:
        # Qt would otherwise wait for every other window in the process too.
        window.closed.connect(lambda: app.exit())
    window.closed.connect(partial(_dismantle, window))
    if waits:
        with closing_on_signals(window), reporting_errors(window):
            app.exec()
    return window


def open_window(scene: Scene | None = None, opening: Opening | None = None) -> MainWindow:
    """Show a scene, or what comes of an opening, or else the first example."""
    opened = Opened(scene, Origin(scene.experiment)) if scene else None
    refusal = None
    if opening and _is_small(opening) and not opening.is_log():
        try:
            opened = opening.open()
        except InputError as error:
            refusal = error
    first = opened or open_example(examples()[0])
    workspace = Workspace(first.scene, first.origin, first.problem)
    try:
        window = MainWindow(workspace)
    except BaseException:
        workspace.close()
        raise
    _interpreter.host(window)
    window.show()
    if opening and refusal:
        window.files.refuse(opening, refusal)
    elif opening and not opened:
        window.files.open(opening)
    window.files.offer_recovery()
    return window


def _dismantle(window: MainWindow) -> None:
    """Free a closed window's parts, which Qt would keep alive. A caller may hold the window."""
    window.closed.disconnect()
    QApplication.styleHints().disconnect(window)
    for part in (*window.children(), window.workspace):
        if not isinstance(part, QLayout):
            part.deleteLater()


def _is_small(opening: Opening) -> bool:
    source = opening.source
    if isinstance(source, Path):
        return source.is_file() and source.stat().st_size < _SMALL_FILE_BYTES
    return len(source) < _SMALL_FILE_BYTES


def _prompt_runs_events() -> bool:
    """IPython can run Qt's events between commands, which leaves the prompt free."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    # “ipython script.py” has a shell, but exits without ever showing a prompt.
    if shell is None or not getattr(shell.parent, "interact", True):
        return False
    if not shell.active_eventloop:
        shell.enable_gui("qt")
    return str(shell.active_eventloop).startswith("qt")
