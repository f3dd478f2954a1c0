"""What may be chosen for a figure, in the Export dialog and in the command."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.view import CURVE_PLOTS, SURFACE_PLOTS

FIGURES = {"all": "As on screen", "fit": "Fit", **SURFACE_PLOTS, **CURVE_PLOTS}
LONGEST_TITLE = 300
_LONGEST_GIF_SIDE = 1920
_SIZES = {
    "slide": "Slide, 16:9",
    "4:3": "Slide, 4:3",
    "column": "A paper’s column",
    "square": "Square",
    "custom": "Custom",
}
_PIXELS = {"slide": (1920, 1080), "4:3": (1440, 1080), "square": (1080, 1080)}
_SIDE: dict[str, Any] = {"low": 320, "high": 4096, "applies": lambda own: own.size == "custom"}


class Paper(NamedTuple):
    width: int
    height: int
    """In pixels."""
    dots_per_inch: int = 144
    """At 144 a slide is 13⅓ by 7½ inches, as is usual."""


@dataclass(frozen=True)
class Figure(Settings):
    plot: str = setting(
        str, "Plot", "the plots that the window shows, or just one", default="all", choices=FIGURES
    )
    title: str | None = setting(
        str, "Title", "the words above the plots; empty for none", default=None
    )
    size: str = setting(str, "Size", "the size and shape", default="slide", choices=_SIZES)
    width: int = setting(int, "Width", "of a custom size, in pixels", default=1920, **_SIDE)
    height: int = setting(int, "Height", "of a custom size, in pixels", default=1080, **_SIDE)
    equation: bool = setting(
        bool, "Equation", "write the selected run's equation at the step shown", default=False
    )
    speed: float = setting(
        float, "Speed", "of a GIF, as a multiple of the usual pace", default=1, low=0.1, high=4
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.title or "") > LONGEST_TITLE:
            raise InputError(f"A figure's title may have at most {LONGEST_TITLE} characters.")

    def check_gif_size(self) -> None:
        if self.size == "custom" and max(self.width, self.height) > _LONGEST_GIF_SIDE:
            raise InputError(f"A GIF's sides must be at most {_LONGEST_GIF_SIDE:,} pixels.")

    def paper(self, plots: int) -> Paper:
        """A paper's column is 3½ inches wide, and as tall as so many stacked plots need."""
        if self.size == "column":
            return Paper(1050, 300 + 600 * plots, 300)
        return Paper(*_PIXELS.get(self.size, (self.width, self.height)))
