"""Read a learner's log as it comes: arrays, lists, tensors, a file, or printed lines.

A log without names may read in several ways, so each function returns them all, likeliest first.
"""

from linreg_gui.files.read_log.arrays import log_from_arrays
from linreg_gui.files.read_log.reader import looks_like_log, read_log

__all__ = ["log_from_arrays", "looks_like_log", "read_log"]
