"""Read the tables that people have: text, workbooks, JSON, Parquet, arrays and data frames.

Every source is cut into `Cells`, and one set of rules types the columns. The parsers are
imported only when a source needs them.
"""

from linreg_gui.files.read.arrays import table_from_arrays
from linreg_gui.files.read.entry import parse_cell
from linreg_gui.files.read.options import Reading, ReadOptions
from linreg_gui.files.read.reader import read_table
from linreg_gui.files.read.signatures import SUFFIXES

__all__ = ["SUFFIXES", "ReadOptions", "Reading", "parse_cell", "read_table", "table_from_arrays"]
