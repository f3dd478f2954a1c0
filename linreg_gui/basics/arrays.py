"""Array types, and two operations that every layer uses."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """Return a read-only view, leaving the owner's array writable."""
    if not array.flags.writeable:
        return array
    view = array.view()
    view.flags.writeable = False
    return view


def squared_length(vectors: Floats) -> Floats:
    """Sum the squares along the last axis."""
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))
