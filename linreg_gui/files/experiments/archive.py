"""The self-contained experiment file: a zip of settings in JSON and the tables' numbers."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.experiment.lesson.pages import MAX_PAGES
from linreg_gui.experiment.view import Scene
from linreg_gui.files.atomic import write_atomically
from linreg_gui.files.experiments import stored_lesson, stored_logs, stored_table
from linreg_gui.files.experiments.migrations import from_version_1
from linreg_gui.files.experiments.scene_settings import (
    automatic_choices,
    scene_from_settings,
    settings_of,
    with_choices,
)
from linreg_gui.files.experiments.validation import require, typed
from linreg_gui.files.read import limits
from linreg_gui.files.refusals import cannot_read
from linreg_gui.model.problem import Problem

Fingerprint = tuple[tuple[int, int], ...]
"""The size and checksum of each part of a file. Unlike a date, it changes only with the content."""

VERSION = 3
MANIFEST_BYTES = 200_000_000

_FORMAT = "linreg-gui experiment"
_MANIFEST = "experiment.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def fingerprint(path: Path) -> Fingerprint | None:
    """None if there is no such file, and empty if it cannot be read as a zip."""
    try:
        if not path.is_file():
            return None
        with zipfile.ZipFile(path) as archive:
            return _fingerprint(archive)
    except _DAMAGE:
        return ()


def _fingerprint(archive: zipfile.ZipFile) -> Fingerprint:
    return tuple((member.file_size, member.CRC) for member in archive.infolist())


def save_scene(
    scene: Scene,
    path: Path,
    progress: Progress = unwatched,
    *,
    protect: Iterable[Path] = (),
    problem: Problem | None = None,
    last_check: Callable[[], None] = lambda: None,
) -> Fingerprint:
    """Save atomically. Giving the scene's `problem` spares a pass over the rows."""
    experiment, built = scene.experiment, [problem] if problem else []
    tables = stored_lesson.distinct_tables(experiment.table, lesson := experiment.lesson)
    descriptions = list(map(stored_table.describe, tables))
    manifest = {
        "format": _FORMAT,
        "version": VERSION,
        **settings_of(scene),
        "automatic": automatic_choices(experiment, built, lambda done: progress(done / 2)),
        "table": descriptions[0],
    }
    if lesson:
        manifest["other_tables"] = descriptions[1:]
        manifest["lesson"] = stored_lesson.describe(lesson, tables, built, lambda _: progress(0.5))
    text = json.dumps(manifest, allow_nan=False).encode()
    _check_manifest(len(text))
    with (
        write_atomically(path, protect, last_check) as stream,
        zipfile.ZipFile(stream, "w") as archive,
    ):
        # A bare ZipInfo has a fixed date, so the same experiment is always the same bytes.
        archive.writestr(zipfile.ZipInfo(_MANIFEST), text)
        for place, (table, description) in enumerate(zip(tables, descriptions, strict=True)):
            with archive.open(zipfile.ZipInfo(_numbers(place)), "w") as member:
                for index, cells in enumerate(stored_table.numbers(table, description)):
                    progress(0.5 + (place + index / (len(table.columns) + 2)) / (2 * len(tables)))
                    member.write(cells)
        stored_logs.write(archive, experiment)
        if lesson:
            stored_lesson.write_logs(archive, lesson)
    return _fingerprint(archive)


def load_scene(path: Path, progress: Progress = unwatched) -> Scene:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise cannot_read(path, error) from None
    with stream, _refusing_damage(path):
        limits.check_file(path.stat().st_size)
        with zipfile.ZipFile(stream) as archive:
            return _scene(archive, _manifest(archive, path), progress)


def _scene(archive: zipfile.ZipFile, manifest: dict[str, Any], progress: Progress) -> Scene:
    tables = _tables(archive, manifest, lambda done: progress(done / 2))
    scene, automatic = scene_from_settings(tables[0], manifest), manifest["automatic"]
    if manifest["version"] == 1:
        scene = from_version_1(scene, automatic)
    built: list[Problem] = []
    experiment = with_choices(scene.experiment, automatic, built, lambda f: progress(0.5 + f / 2))
    experiment = stored_logs.restore(experiment, manifest.get("runs", []), archive)
    if "lesson" in manifest:
        entry = manifest["lesson"]
        lesson = stored_lesson.restore(entry, tables, archive, built, lambda _: progress(1))
        experiment = replace(experiment, lesson=lesson)
    return replace(scene, experiment=experiment)


def _tables(archive: zipfile.ZipFile, manifest: dict[str, Any], progress: Progress) -> list[Table]:
    descriptions = [manifest["table"], *typed(manifest.get("other_tables", []), list)]
    require(len(descriptions) <= 1 + MAX_PAGES)
    stored_lesson.check_cells([(typed(d["rows"], int), len(d["columns"])) for d in descriptions])
    tables = []
    for place, description in enumerate(descriptions):

        def report(fraction: float, place: int = place) -> None:
            progress((place + fraction) / len(descriptions))

        with archive.open(_numbers(place)) as member:
            tables.append(stored_table.restore(description, member, report))
    return tables


def _numbers(place: int) -> str:
    return f"table-{place}.f64" if place else "table.f64"


def _manifest(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    # Other methods can unpack without bound in one read.
    methods = {member.compress_type for member in archive.infolist()}
    require(methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED})
    _check_manifest(size := archive.getinfo(_MANIFEST).file_size)
    with archive.open(_MANIFEST) as member:
        manifest = typed(json.loads(member.read(size + 1)), dict)
    require(manifest["format"] == _FORMAT and typed(manifest["version"], int) >= 1)
    if manifest["version"] > VERSION:
        raise InputError(f"“{path.name}” was saved by a newer linreg-gui; update this one.")
    return manifest


def _check_manifest(size: int) -> None:
    if size > MANIFEST_BYTES:
        raise InputError(
            f"The experiment's text is over the limit of {MANIFEST_BYTES // 10**6} MB; "
            "remove the text columns that you do not need."
        )


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError(f"“{path.name}” does not fit in memory; close other programs.") from None
    except _DAMAGE:
        raise InputError(
            f"“{path.name}” is damaged, or is not an experiment; open another copy."
        ) from None
