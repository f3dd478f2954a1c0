"""Array types, and the guard that lets threads share arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """Return a read-only view, leaving the owner's array writable."""
    view = array.view()
    view.flags.writeable = False
    return view
