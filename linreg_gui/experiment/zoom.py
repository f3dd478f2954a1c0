"""The part of a plot that the user has zoomed or panned to, as it is saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError


@dataclass(frozen=True)
class Zoom(Settings):
    plot: str = setting(str, "Plot", "the plot's name", default="fit")
    side_by_side: bool = setting(bool, "Side by side", "it is a run's small plot", default=False)
    place: int = setting(int, "Place", "which of a pair or of the small plots", default=0, low=0)
    axes: tuple[str, ...] = setting(
        str, "Axes", "their names; on other axes the zoom means nothing", default=(), many=True
    )
    across: tuple[float, float] = setting(
        float, "Across", "the ends of the x axis", default=(0, 1), many=True
    )
    up: tuple[float, float] = setting(
        float, "Up", "the ends of the y axis", default=(0, 1), many=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(len(ends) == 2 and ends[0] < ends[1] for ends in (self.across, self.up)):
            raise InputError("A zoom needs the two ends of each axis, the lower first.")

    @classmethod
    def of(cls, saved: Any) -> Any:
        """A file holds a zoom as a mapping. Anything else is passed on as it is."""
        if not isinstance(saved, Mapping):
            return saved
        return cls(**{name: saved[name] for name in cls.declared() if name in saved})
