"""The constant factor c that courses put in front of the cost."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Convention:
    label: str
    name: str
    """As it stands in a sentence."""
    formula: str
    """The cost without penalties."""
    multiple: int
    """Of half the squared error."""
    sums: bool = False
    """Whether it adds the rows' errors up, where the others average them."""

    def factor(self, rows: int) -> int:
        return self.multiple * (rows if self.sums else 1)

    @property
    def factor_in_symbols(self) -> str:
        """Blank for a factor of 1."""
        return ("" if self.multiple == 1 else str(self.multiple)) + "m" * self.sums


CONVENTIONS = {
    "half-mse": Convention("Half MSE", "half MSE", "RSS / 2m", 1),
    "mse": Convention("MSE", "MSE", "RSS / m", 2),
    "rss": Convention("RSS", "RSS", "RSS", 2, sums=True),
}
