"""Keep the plots' zooms outside the plots, so that they can be saved and given to other plots."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from linreg_gui.experiment.zoom import Zoom

if TYPE_CHECKING:
    from linreg_gui.charts.plot import Plot

Place = tuple[str, bool, int]
"""A `Zoom`'s plot, side_by_side and place."""


class Zooms:
    """A plot is given its saved zoom until its runs are complete. After that the plot leads."""

    def __init__(self, saved: Iterable[Zoom] = ()) -> None:
        self.restore(saved)

    @property
    def saved(self) -> tuple[Zoom, ...]:
        return tuple(self._zooms.values())

    def restore(self, saved: Iterable[Zoom]) -> None:
        self._zooms = {(zoom.plot, zoom.side_by_side, zoom.place): zoom for zoom in saved}
        self._leading: dict[Place, Plot] = {}

    def exchange(self, place: Place, plot: "Plot") -> None:
        """Call after the plot's `update`, which may have dropped a zoom that no longer applies."""
        if self._leading.get(place) is not plot:
            zoom = self._zooms.get(place)
            applies = zoom is not None and zoom.axes in ((), _axis_names(plot))
            plot.zoomed_to = (zoom.across, zoom.up) if zoom and applies else None
            if not plot.frame.settled:
                return
        self.record(place, plot)

    def record(self, place: Place, plot: "Plot") -> None:
        self._leading[place] = plot
        if (ranges := plot.zoomed_to) is None:
            self._zooms.pop(place, None)
        # The wheel can be spun until the ends of an axis are the same number.
        elif all(low < high for low, high in ranges):
            self._zooms[place] = Zoom(*place, _axis_names(plot), *ranges)


def _axis_names(plot: "Plot") -> tuple[str, ...]:
    axes = plot.axes()
    return tuple(axes[side].name for side in ("bottom", "left") if side in axes)
