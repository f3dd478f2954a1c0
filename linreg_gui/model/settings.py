"""The settings of a problem."""

from dataclasses import dataclass

from linreg_gui.basics.declaration import setting
from linreg_gui.data.settings import DataSettings
from linreg_gui.model.conventions import CONVENTIONS, Convention
from linreg_gui.model.penalty import Penalty


@dataclass(frozen=True)
class Model(DataSettings):
    """With a table, these make a problem: one cost surface, with one exact solution."""

    l2: float = setting(float, "Ridge (L2)", "the penalty on ½‖w‖²", default=0.0, low=0)
    l1: float = setting(float, "Lasso (L1)", "the penalty on ‖w‖₁", default=0.0, low=0)
    cost: str = setting(
        str,
        "Cost",
        "RSS / 2m, RSS / m or RSS itself",
        default="half-mse",
        choices={name: convention.label for name, convention in CONVENTIONS.items()},
    )

    @property
    def convention(self) -> Convention:
        return CONVENTIONS[self.cost]

    def penalty(self, factor: int, weights: slice) -> Penalty:
        return Penalty(factor * self.l1, factor * self.l2, weights)
