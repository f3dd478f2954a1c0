"""The units that numbers are written with, and which spellings mean the same one."""

import re
from functools import lru_cache
from unicodedata import normalize

MONEY = (
    r"(?:[A-Z]{1,2})?\$|[¢£¥฿￥\u20a0-\u20c0]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?"
)
MEASURES = r"[%‰]|°[CF]?|[kcmµn]?m[²³]?|[kmµ]?g|m?[lL]|m?s|min|h|lbs?|ft|mph|km/h|m/s|k?Wh?|k?Hz"
"""What marks a lone cell as a quantity while the header is sought. A column may have any unit."""

_MONEY = re.compile(MONEY)


def is_money(unit: str) -> bool:
    return bool(_MONEY.fullmatch(unit))


@lru_cache(maxsize=4096)
def unit_key(unit: str) -> str:
    """What the spellings of one unit share: kg and KG, room and rooms, but not mW and MW."""
    key = re.sub(r"[\s.^]", "", normalize("NFKC", unit))
    key = key[0] + key[1:].lower() if key.startswith("M") and len(key) < 4 else key.lower()
    return key.removesuffix("s") if len(key) > 2 else key
