"""The HTML: a player that can stand in any page, and a whole file around one."""

import base64
import hashlib
import html
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.charts import colours
from linreg_gui.experiment.lesson.pages import LessonPage
from linreg_gui.experiment.lesson.questions import MAX_TEXT
from linreg_gui.experiment.view import Scene
from linreg_gui.files.atomic import check_unprotected, write_atomically
from linreg_gui.files.web.contents import title_of
from linreg_gui.files.web.detail import COMPACT, FULL, LESSON, Detail
from linreg_gui.files.web.pages import pack_page
from linreg_gui.files.web.parts import GRAIN, as_json, css
from linreg_gui.model.problem import Problem

SUFFIX = ".html"
MOST_BYTES = 6_000_000
MOST_INLINE_BYTES = 300_000
_FOR_THE_PLAYER = 150_000
"""The bytes kept for the script, and for a lesson's titles."""
_FOR_THE_ELEMENT = 5000
"""In a notebook, those kept for the tag round the page, and its title."""
_SCRIPTS = ("parts", "drawing", "elements", "plots", "readouts", "controls", "lesson", "player")


def save_web_page(
    scene: Scene,
    path: Path,
    protect: Iterable[Path] = (),
    built: Problem | None = None,
    progress: Progress = unwatched,
    title: str | None = None,
) -> None:
    """`built` is the scene's problem, if that has been built already."""
    check_unprotected(path, protect := list(protect))
    text = web_page(scene, built, progress, title)
    with write_atomically(path, protect) as stream:
        stream.write(text.encode(errors="replace"))


def web_page(
    scene: Scene,
    built: Problem | None = None,
    progress: Progress = unwatched,
    title: str | None = None,
) -> str:
    """A whole file, of at most `MOST_BYTES`. A lesson has its pages, and no one's answers."""
    lesson = scene.experiment.lesson
    pages = lesson.pages if lesson else (_as_page(scene),)
    detail = LESSON if lesson else FULL
    # Many pages would each be worked out in full, only to be found too large.
    for _ in range((len(pages) // 8).bit_length()):
        detail = detail.reduced() or detail
    packed, built = _packed(pages, detail, MOST_BYTES - _FOR_THE_PLAYER, built, progress)
    title = title or (lesson.title if lesson else title_of(built))
    player = _player(title, pages, packed, whole=True, is_lesson=lesson is not None)
    digest = base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; img-src data:">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n<link rel="icon" href="data:,">\n'
        f"<title>{html.escape(title)}</title>\n<style>body {{ margin: 0 }}</style>\n</head>\n"
        f"<body>\n{player}\n</body>\n</html>\n"
    )


def inline_player(
    scene: Scene,
    built: Problem | None = None,
    detail: Detail = COMPACT,
    most_bytes: int = MOST_INLINE_BYTES,
    progress: Progress = unwatched,
) -> str:
    """An element and its script, to put in another page. It needs nothing of that page."""
    room = most_bytes - len(_script().encode()) - _FOR_THE_ELEMENT
    pages = (_as_page(scene),)
    packed, built = _packed(pages, detail, room, built, progress)
    return _player(title_of(built), pages, packed)


def _as_page(scene: Scene) -> LessonPage:
    return LessonPage(scene, words=scene.experiment.note[:MAX_TEXT])


def _packed(
    pages: tuple[LessonPage, ...],
    detail: Detail,
    room: int,
    built: Problem | None,
    progress: Progress,
) -> tuple[list[str], Problem]:
    """Each page, in its share of the room that is left; and the last one's problem."""
    packed: list[str] = []
    for index, page in enumerate(pages):

        def on_page(fraction: float, before: int = index) -> None:
            progress((before + fraction) / len(pages))

        share = (room - sum(map(len, packed))) // (len(pages) - index)
        done = pack_page(page, detail, share, built, on_page)
        packed.append(done.text)
        built = done.problem
    assert built
    return packed, built


def _player(
    title: str,
    pages: tuple[LessonPage, ...],
    packed: list[str],
    *,
    whole: bool = False,
    is_lesson: bool = False,
) -> str:
    """The element and its script. A `whole` player has the browser's window to itself."""
    # Progress is remembered under this, so it changes only if the questions do.
    asked = repr([title, *((page.title, page.question) for page in pages)])
    contents = {
        "title": title,
        "lesson": is_lesson and hashlib.sha256(asked.encode()).hexdigest()[:16],
        "pages": [{"title": page.title, "asks": page.question is not None} for page in pages],
    }
    encoded = base64.b64encode(as_json(contents).encode()).decode()
    tag, attribute = _tag(), "whole" if whole else ""
    return (
        f'<{tag} {attribute} data-contents="{encoded}" data-pages="{" ".join(packed)}">'
        f"<p>{html.escape(title)}. The plots need JavaScript, in a browser of 2023 or later.</p>"
        f"</{tag}>\n<script>{_script()}</script>"
    )


@cache
def _source() -> str:
    folder = files("linreg_gui.resources") / "player"
    sheet = (folder / "player.css").read_text("utf-8")
    for selector, dark in ((".player", False), (".player.dark", True)):
        roles = (f"--{role}:{css(colours.Colour(role), dark)}" for role in colours.ROLES)
        sheet += f"{selector}{{{';'.join(roles)}}}"
    code = "".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    # Every cell of a notebook carries this, so indents and whole lines of comment are left out.
    sheet, code = (re.sub(r"(?m)^\s*(//.*\n|/\*.*\*/\n)?", "", text) for text in (sheet, code))
    return f"const GRAIN = {GRAIN}, SHEET = {as_json(sheet)};\n{code}"


def _tag() -> str:
    """Players of two versions may meet in one notebook, so each version has its own element."""
    return f"linreg-player-{hashlib.sha256(_source().encode()).hexdigest()[:8]}"


def _script() -> str:
    define = f'customElements.get("{_tag()}") || customElements.define("{_tag()}", Player);'
    return f'(() => {{"use strict";\n{_source()}{define}\n}})();'
