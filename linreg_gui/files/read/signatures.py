"""Tell what a file is from its first bytes, and name the kinds that are not read."""

import json
import re
from typing import Literal

from linreg_gui.basics.errors import InputError

Format = Literal["gzip", "zip", "workbook", "npy", "parquet", "json", "text"]

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".json", ".jsonl", ".ndjson", ".parquet", ".npy", ".npz", ".gz", ".zip"),
)
"""What to offer in a file dialog, and look for in an archive. The reader goes by content."""

HEAD_BYTES = 1 << 16

_READ: dict[Format, bytes] = {
    "gzip": b"\x1f\x8b",
    "zip": b"PK\x03\x04",
    "workbook": b"\xd0\xcf\x11\xe0",
    "npy": b"\x93NUMPY",
    "parquet": b"PAR1\x15",
}
_NOT_READ = {
    rb"MATLAB \d\.\d MAT-file": "a MATLAB file; save the table as CSV, with writematrix or "
    "writetable",
    rb"<stata_dta>|[f-s][\x01\x02]\x01\x00": "a Stata file; save it as CSV, with export delimited",
    rb"\$FL[23]@\(#\)|.{40}ASCII SPSS PORT": "an SPSS file; save it as CSV, with File > Export",
    rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+(?i:@relation)\s": "an ARFF file; save it as CSV, with "
    "Save in Weka's Explorer",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file; save it as CSV, with "
    "PROC EXPORT",
    rb"RD[AX][23]\n|X\n\x00\x00\x00": "an R data file; save it as CSV, with write.csv",
    rb"\x89HDF": "an HDF5 file; save the table as CSV or Parquet",
    rb"ARROW1\x00": "a Feather file; save it as CSV or Parquet",
    rb"SQLite format 3\x00": "an SQLite database; export one table as CSV",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code if opened; save it as CSV or "
    "Parquet",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar(?:\x00|  \x00)": "an "
    "archive other than zip or gzip; unpack it first",
}
AROUND_JSON = re.compile(r"(?:\s++|(?:```|//|#)[^\r\n]*+)*+")
"""What may stand before, between and after a file's values: space, comments and a code fence."""
_JSON = re.compile(
    AROUND_JSON.pattern + r'(?:\[\s*)?(?:\{\s*\}\s*,?\s*)*\{\s*"(?:[^"\\]|\\.)*"\s*:'
)


def format_of(head: bytes | str) -> Format:
    """The format of a file that begins so, or of pasted text."""
    if isinstance(head, bytes):
        for name, signature in _READ.items():
            if head.startswith(signature):
                return name
        for pattern, what in _NOT_READ.items():
            if re.match(pattern, head, re.DOTALL):
                raise InputError(f"This is {what}.")
        head = head.decode(json.detect_encoding(head), errors="replace")
    return "json" if _JSON.match(head) else "text"
