"""The units that numbers are written with, and which spellings mean the same one."""

import re
from collections.abc import Collection
from functools import lru_cache
from unicodedata import normalize

MONEY = (
    r"(?:[A-Z]{1,2})?\$|[¢£¥฿￥\u20a0-\u20c0]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|R[sp]\.?"
)
MEASURES = r"[%‰]|°[CF]?|[kcmµn]?m[²³]?|[kmµ]?g|m?[lL]|m?s|min|h|lbs?|ft|mph|km/h|m/s|k?Wh?|k?Hz"
"""What marks a lone cell as a quantity while the header is sought. A column may have any unit."""

_MONEY = re.compile(MONEY)
_BITS_OR_BYTES = re.compile(r"([kmgtp]i?)(b)(ps|/s|s?)", re.IGNORECASE)
_FLAG = re.compile(r"[abeinopqrux]|[*†‡]+")
"""A mark, or a small letter that is not the symbol of a common unit."""
_POWERS = {
    **dict.fromkeys(["k", "thousand", "千"], 3),
    **dict.fromkeys(["万", "萬"], 4),
    "lakh": 5,
    **dict.fromkeys(["m", "mn", "mio", "million"], 6),
    "crore": 7,
    **dict.fromkeys(["亿", "億"], 8),
    **dict.fromkeys(["b", "bn", "billion"], 9),
    **dict.fromkeys(["t", "trillion"], 12),
}
_MAGNITUDE = re.compile(
    rf"(?<!\S)({'|'.join(_POWERS)})(?:(?<=[a-z]{{4}})s)?(?![a-z\d/^²³])\.?", re.IGNORECASE
)


def is_money(unit: str) -> bool:
    return bool(_MONEY.fullmatch(unit))


@lru_cache(maxsize=4096)
def unit_key(unit: str) -> str:
    """What the spellings of one unit share: kg and KG, room and rooms, but not mW and MW.

    Nor do Mb and MB, which are bits and bytes.
    """
    key = re.sub(r"[\s.^]", "", normalize("NFKC", unit))
    if size := _BITS_OR_BYTES.fullmatch(key):
        return size[1].lower() + size[2] + ("/s" if len(size[3]) > 1 else "")
    key = key[0] + key[1:].lower() if key.startswith("M") and len(key) < 4 else key.lower()
    return key.removesuffix("s") if len(key) > 2 else key


def is_flag(suffix: str) -> bool:
    """Whether a suffix may point to a footnote, as e does for an estimate."""
    return bool(_FLAG.fullmatch(suffix))


@lru_cache(maxsize=4096)
def split_magnitude(unit: str, *, surely: bool = False) -> tuple[int, str]:
    """The power of ten in a suffix, and the unit that is left: "$ M" gives 6 and "$".

    With `surely`, the small letters m, b and t count as units.
    """
    match = _MAGNITUDE.search(unit)
    if not match or (surely and match[1] in ("m", "b", "t")):
        return 0, unit
    return _POWERS[match[1].lower()], " ".join(_MAGNITUDE.sub("", unit, count=1).split())


def has_magnitude(unit: str) -> bool:
    return split_magnitude(unit, surely=True)[0] > 0


def multiples_among(suffixes: Collection[str], usual: str | None = None) -> list[str]:
    """Those of a column's suffixes, commonest first, that are a multiple of its `usual` unit.

    So B is none beside A, nor M beside mM. Alone, m is metres; beside k it is millions.
    """
    if not any(map(has_magnitude, suffixes)):
        return []
    if usual is None:
        usual = next((suffix for suffix in suffixes if not split_magnitude(suffix)[0]), "")
    rests = {s: split_magnitude(s)[1] for s in suffixes if split_magnitude(s)[0]}
    unitless = not usual or is_money(usual)
    return [s for s, rest in rests.items() if unitless or unit_key(rest) == unit_key(usual)]
