"""The settings of a problem."""

from dataclasses import dataclass

from linreg_gui.basics.declaration import POSITIVE, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.data.settings import DataSettings
from linreg_gui.model.conventions import CONVENTIONS, Convention
from linreg_gui.model.losses import LOSSES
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
        applies=lambda model: LOSSES[model.loss].quadratic,
    )
    loss: str = setting(
        str,
        "Loss",
        "what each row's error costs; absolute and Huber loss resist outliers",
        default="squared",
        choices={name: loss.label for name, loss in LOSSES.items()},
    )
    delta: float | None = setting(
        float,
        "Huber δ",
        "the error, in the target's units, beyond which Huber loss grows in a straight line",
        default=None,
        applies=lambda model: LOSSES[model.loss].has_delta,
        **POSITIVE,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        loss = LOSSES[self.loss]
        if not loss.quadratic and self.cost != Model.cost:
            raise InputError(
                f"The cost “{self.cost}” is a multiple of the squared error, and {loss.name} loss "
                "is always a mean over the rows; leave the cost unset, or use squared loss."
            )
        if not loss.quadratic and self.l1:
            raise InputError(
                f"With {loss.name} loss the lasso has no exact solution here to judge a run "
                "against; use ridge (l2), or squared loss."
            )

    @property
    def convention(self) -> Convention:
        return CONVENTIONS[self.cost]

    @property
    def penalized(self) -> bool:
        return bool(self.l1 or self.l2)

    def penalty(self, factor: int, weights: slice) -> Penalty:
        return Penalty(factor * self.l1, factor * self.l2, weights)
