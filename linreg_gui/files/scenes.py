"""Read whatever the user points at, a table or a saved experiment, as a scene."""

from pathlib import Path

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments.suffix import is_experiment
from linreg_gui.files.os_text import os_text
from linreg_gui.files.read import Reading, ReadOptions, read_table


def read_scene(
    source: Path | str | bytes, options: ReadOptions, progress: Progress = unwatched
) -> tuple[Scene, Reading | None]:
    """Read a file, pasted text or piped bytes. Only a table comes with a `Reading`."""
    name = "Pasted data" if isinstance(source, str) else ""
    if isinstance(source, Path):
        if is_experiment(source):
            from linreg_gui.files.experiments.archive import load_scene

            return load_scene(source, progress), None
        name = os_text(source.name)
    reading = read_table(source, options, name=name, progress=progress)
    return Scene(Experiment(reading.table)), reading
