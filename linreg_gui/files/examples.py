"""The bundled example tables, as `resources/examples.toml` lists them."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from linreg_gui.basics.errors import InputError
from linreg_gui.data.table import Table
from linreg_gui.files.read import read_table

_RESOURCES = files("linreg_gui.resources")


@dataclass(frozen=True)
class Example:
    """A bundled table, and the problem that it opens on."""

    key: str
    title: str
    description: str
    credit: str
    """Who made the data, and its licence."""
    target: str
    features: tuple[str, ...]
    scale: str | None = None
    """None leaves the default scaling."""

    def read(self) -> Table:
        content = (_RESOURCES / "examples" / f"{self.key}.csv").read_text(encoding="utf-8")
        return replace(read_table(content, name=self.title).table, credit=self.credit)


@cache
def examples() -> tuple[Example, ...]:
    """Every example, in the menu's order. The window opens on the first."""
    listing = tomllib.loads((_RESOURCES / "examples.toml").read_text(encoding="utf-8"))
    return tuple(
        Example(key, **(entry | {"features": tuple(entry["features"])}))
        for key, entry in listing.items()
    )


def example(key: str) -> Example:
    by_key = {each.key: each for each in examples()}
    if key not in by_key:
        raise InputError(f"There is no example “{key}”; choose from {', '.join(by_key)}.")
    return by_key[key]
