"""What every plot is: frames in; axes, a key and layers of marks out; and answers to the mouse."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, LayerCache, Mark
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Box, Ranges, Viewport
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.experiment.view import View

Cursor = Literal["arrow", "point", "move", "move_across", "move_up", "cross", "grab"]
DragHandler = Callable[[Floats], None]
"""Is given each pixel that the mouse is dragged to."""


@dataclass(frozen=True)
class Hint:
    """What the mouse shows while it rests on something."""

    cursor: Cursor = "arrow"
    tooltip: str = ""
    row: int | None = None
    """The table's row that it rests on."""


class Editor(Protocol):
    """What clicks and drags act on. In the window this is the workspace."""

    view: View

    @property
    def experiment(self) -> Experiment: ...

    @property
    def frame_is_fresh(self) -> bool: ...

    def look(self, **changes: Any) -> None: ...

    def edit(self, change: Callable[[Experiment], Experiment], dragging: bool = False) -> None: ...


class Plot(ABC):
    """One pair of axes. It lasts from frame to frame, so that its framing can hold still."""

    controls: ClassVar[tuple[str, ...]] = ()
    """The settings of `View` that the plot's header offers."""
    shows_every_run: ClassVar[bool] = True
    zooms_up: ClassVar[bool] = True
    """Whether the mouse zooms and pans the upright axis too."""
    follows_pointer: ClassVar[bool] = False
    """Whether the layers depend on `pointer`."""
    drag_threshold: ClassVar[float] = 5
    """A press that moves fewer pixels than this is a click."""
    headroom: ClassVar[float] = 0
    """Pixels, before zoom, kept above the axes for `margin_marks`."""

    frame: Frame
    runs: Sequence[RunFrame]
    """All that are visible or, side by side, just one."""
    viewport: Viewport
    """Set before `layers` is called or the mouse is answered."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.zoomed_to: Ranges | None = None
        """The user's own ranges, which stand in for `ranges`."""
        self.equal_axes = False
        """Whether a range is widened to make a unit as long across as up."""
        self.pointer: Floats | None = None
        """The pixel under the mouse, while that is over the plot."""
        self._cache = LayerCache()

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        """The work that this plot wants from the worker; see `Frame.result`."""
        return ()

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        """Take a new frame. Framing comes from all of it, so that small plots share their axes."""
        self.frame, self.runs = frame, runs

    def reframe(self) -> None:
        """Forget the user's zoom, and whatever framing was being held still."""
        self.zoomed_to = None

    @abstractmethod
    def axes(self) -> dict[Side, Axis]: ...

    @abstractmethod
    def ranges(self, width: float, height: float) -> Ranges:
        """What to show in an area of so many pixels."""

    @abstractmethod
    def layers(self) -> list[Layer]:
        """From the bottom up, in the viewport's pixels."""

    def key(self) -> list[KeyEntry]:
        """What the marks other than the runs' own mean."""
        return []

    def margin_marks(self, box: Box, area: Box) -> Iterable[Mark]:
        """Anything else in the plot's whole `box`, of which `area` lies inside the axes."""
        return ()

    def static_layer(self, name: str, key: Hashable, make: Callable[[], Iterable[Mark]]) -> Layer:
        """A layer that is made again only when the key or the viewport changes."""
        return self._cache.get(name, (key, self.viewport), make)

    def hover(self, pixel: Floats) -> Hint | None:
        return None

    def click(self, pixel: Floats, editor: Editor) -> None:
        return None

    def right_click(self, pixel: Floats, editor: Editor) -> None:
        return None

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        """What a drag from this pixel would do. With None, it pans."""
        return None

    def arrow_key(self, across: int, up: int, editor: Editor) -> bool:
        """Whether the key was used. If it was not, it pans."""
        return False
