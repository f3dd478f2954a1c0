"""Name a cell as a spreadsheet does."""


def cell_name(line: int, column: int) -> str:
    """Lines count from 1 and columns from 0, so (2, 26) is AA2."""
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{line}"
