"""What a name in a log stands for."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["step", "cost", "rate", "theta", "run", "other", "unknown"]

_WORDS: dict[Role, str] = {
    "other": r"d[a-z]?_?d?[wbm]\d*|d_?(theta|loss|cost)\d*|dj.*|.*grad.*|val(id(ation)?)?(_.*)?|"
    r"test(_.*)?|holdout.*|time.*|elapsed.*|sec(ond)?s|eta_s|r2|r_?squared|acc(uracy)?|mae|"
    r"delta.*|diff.*|change.*|norm|pred.*|y_?(hat|pred).*",
    "step": r"(n|num|global)?_?(steps?|it|itr|iters?|iterations?|epochs?)(_?(no|num|number))?|i|t|"
    r"after|round|index",
    "cost": r"(.*_)?(costs?|loss(es)?|errors?|err|r?mse|rss|sse|objective)(_.*)?|j(_.*)?|l",
    "rate": r"alpha|α|lr|eta|(learning_?)?rate",
    "theta": r"(.*[._])?(th|thetas?|θ|w|b|m|weights?|bias|slope|intercept|betas?|β|"
    r"coef(f|s|ficients?)?|param(s|eters?)?)_?[\d₀-₉]*(_.*)?|t_?\d+|[ack]\d*",
    "run": "run",
}
_PATTERNS = {role: re.compile(words) for role, words in _WORDS.items()}
_WORD = re.compile(r"[^\W\d][\w.]*\w|[^\W\d]")
_FILLERS = {"array", "tensor", "matrix", "is", "of", "at", "and"}
_OF_THETA = re.compile(r"(?<=\w)\((theta|θ|w, ?b)\)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def label_of(text: str) -> tuple[str, Role] | None:
    """The name that these words give to the number after them; None if there are no words."""
    words = [w for w in _WORD.findall(_OF_THETA.sub("", text)) if w.lower() not in _FILLERS]
    if not words:
        return None
    roles: list[Role] = [
        next((role for role, known in _PATTERNS.items() if known.fullmatch(w.lower())), "unknown")
        for w in words
    ]
    if "other" in roles:
        return " ".join(words), "other"
    known = [pair for pair in zip(words, roles, strict=True) if pair[1] != "unknown"]
    return known[-1] if known else (words[-1], "unknown")
