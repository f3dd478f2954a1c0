"""`linreg-gui [FILE]`: open the window."""

from collections.abc import Sequence

from linreg_gui.cli.arguments import Parser, source_of


def open_window(arguments: Sequence[str]) -> int:
    parser = Parser(
        "linreg-gui",
        "%(prog)s [FILE] [options]\n       %(prog)s fit FILE [options]",
        "Watch gradient descent fit a linear regression. With fit, print a report and open no "
        "window; see linreg-gui fit --help.",
    )
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        help="a table, a .linreg experiment, or - for standard input (default: an example)",
    )
    given, overrides = parser.read(arguments)

    from linreg_gui.ui.display import check_display

    # A missing system library would otherwise end the next import in a traceback.
    check_display()

    from linreg_gui.files.examples import examples
    from linreg_gui.ui.app import launch
    from linreg_gui.workspace.opening import Opening, open_example

    if "file" in given:
        launch(opening=Opening(source_of(given["file"]), overrides.reading, overrides.apply))
    else:
        launch(overrides.apply(open_example(examples()[0]).scene) if given else None)
    return 0
