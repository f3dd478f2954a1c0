"""What a check of a learner's log has to say."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    """A message in parts, so that a window can set each in its own way. All are plain text."""

    headline: str
    paragraphs: tuple[str, ...]
    caption: str = ""
    table: tuple[tuple[str, str, str], ...] = ()
    """A name, the learner's number and the right one, at the first wrong step."""
    mend: tuple[str, ...] = ()
    """Lines of NumPy."""
    advice: tuple[str, ...] = ()

    def __str__(self) -> str:
        blocks = [self.headline, *self.paragraphs]
        if self.table:
            rows = [("", "yours", "right"), *self.table]
            name, yours, right = (max(map(len, column)) for column in zip(*rows, strict=True))
            lines = (f"    {a:<{name}}  {b:>{yours}}  {c:>{right}}" for a, b, c in rows)
            blocks.append("\n".join([self.caption, *lines]))
        if self.mend:
            blocks.append("\n    ".join(["To mend it:", *self.mend]))
        return "\n\n".join([*blocks, *self.advice])
