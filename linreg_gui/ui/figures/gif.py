"""Pictures as an animated GIF. One palette serves them all, so that nothing flickers."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from linreg_gui.basics.errors import Progress

Pixels = NDArray[np.uint32]
"""Rows of 0xRRGGBB."""

_COLOURS = 255
"""The last index stays free, for pixels that are as in the picture before."""
_KEPT_EXACT = 48


class _Palette:
    def __init__(self, samples: Sequence[Pixels]) -> None:
        colours, counts = np.unique(samples, return_counts=True)
        commonest = _channels(colours[np.argsort(-counts)[:_KEPT_EXACT]])
        # By their plain counts, the paper would crowd out the edges of the lines.
        weighted = _channels(np.repeat(colours, np.sqrt(counts).astype(int)))
        strip = Image.fromarray(weighted[None])
        rest = strip.quantize(_COLOURS - _KEPT_EXACT, Image.Quantize.FASTOCTREE).getpalette()
        self._colours = np.vstack([commonest, np.reshape(rest or [], (-1, 3))]).astype(np.uint8)
        self._nearest = np.full(1 << 24, _COLOURS, np.uint8)
        self._match(colours)

    def apply(self, pixels: Pixels) -> Image.Image:
        """Pillow's own mapping is approximate, and would turn white paper grey."""
        self._match(np.unique(pixels[self._nearest[pixels] == _COLOURS]))
        picture = Image.fromarray(self._nearest[pixels])
        picture.putpalette(self._colours.tobytes())
        return picture

    def _match(self, new: Pixels) -> None:
        colours = self._colours.astype(float)
        distances = (colours**2).sum(axis=1) - 2 * (_channels(new) @ colours.T)
        self._nearest[new] = distances.argmin(axis=1)


class GifWriter:
    """Takes pictures in any order. The first two that it is given decide the palette."""

    def __init__(self) -> None:
        self._waiting: dict[int, Pixels] = {}
        self._pictures: dict[int, Image.Image] = {}
        self._palette: _Palette | None = None

    def add(self, place: int, pixels: Pixels) -> None:
        self._waiting[place] = pixels
        if self._palette or len(self._waiting) > 1:
            self._quantize()

    def write(self, stream: BinaryIO, milliseconds: list[int], progress: Progress) -> None:
        self._quantize()

        def in_order() -> Iterator[Image.Image]:
            for count, place in enumerate(sorted(self._pictures)):
                progress(count / len(self._pictures))
                yield self._pictures[place]

        rest = in_order()
        next(rest).save(
            stream, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0
        )
        progress(1)

    def _quantize(self) -> None:
        self._palette = self._palette or _Palette(list(self._waiting.values()))
        while self._waiting:
            place, pixels = self._waiting.popitem()
            self._pictures[place] = self._palette.apply(pixels)


def _channels(colours: Pixels) -> NDArray[np.uint8]:
    return np.asarray(colours[:, None] >> np.array([16, 8, 0])).astype(np.uint8)
