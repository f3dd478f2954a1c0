"""What the user may say about a file, and what reading it gives back."""

from dataclasses import dataclass

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.data.table import Table

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
"""From the least likely to turn up inside a cell to the most, which is how ties are broken."""
DECIMALS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions(Settings):
    """Overrides for what the reader would otherwise work out."""

    separator: str | None = setting(
        str,
        "Separator",
        "What stands between the cells of a text file.",
        default=None,
        choices={
            "comma": "Comma",
            "semicolon": "Semicolon",
            "tab": "Tab",
            "space": "Spaces",
            "pipe": "Vertical bar",
        },
    )
    header_row: int | None = setting(
        int,
        "Header row",
        "The line that names the columns, counted from 1; 0 if there is none.",
        default=None,
        low=0,
        high=10_000,
    )
    decimal: str | None = setting(
        str,
        "Decimal mark",
        "The mark before a number's fraction; the other one groups thousands.",
        default=None,
        choices={"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
    )
    date_order: str | None = setting(
        str,
        "Date order",
        "The order of day, month and year in dates such as 01/02/03.",
        default=None,
        choices={"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"},
    )
    sheet: str | None = setting(
        str, "Sheet", "A workbook's sheet, by name or by position from 1.", default=None
    )
    encoding: str | None = setting(
        str, "Encoding", "A text file's encoding, such as cp1250 or shift_jis.", default=None
    )

    def __post_init__(self) -> None:
        # People type the mark itself as readily as its name.
        for field, marks in (("separator", SEPARATORS), ("decimal", DECIMALS)):
            for name, mark in marks.items():
                if getattr(self, field) in (mark, repr(mark)[1:-1]):
                    object.__setattr__(self, field, name)
        super().__post_init__()
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding “{self.encoding}”; give one such as utf-8 or cp1250."
            ) from None


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    """A table, and how it was read."""

    table: Table
    understood: ReadOptions
    """What was used. None stands for an option that played no part, or that is still in doubt."""
    sheets: tuple[str, ...] = ()
