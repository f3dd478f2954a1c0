"""Whether the fit does much worse on rows that it has not seen."""

import numpy as np

from linreg_gui.basics.notation import counted, number, signed
from linreg_gui.diagnosis.residuals import Residuals

_GAP = 0.15
"""The least fall in R² that counts."""
_MANY_HELD = 30
"""Fewer held-out rows can look bad by luck, so the training rows must bear them out."""
_REMEDY = "use fewer features, a lower degree or a penalty"


def overfitting(residuals: Residuals) -> tuple[int | None, str] | None:
    """The sentence; and a held-out row of the table, if that alone is the cause."""
    problem, rows, size = residuals.problem, residuals.rows, residuals.size
    held = problem.dataset.holdout
    y = rows.y[residuals.sample] / residuals.unit
    flat = size(y - (y.mean() if residuals.squared else np.median(y)))
    leverages = residuals.leverages(residuals.sample)
    # A row that alone fixes a parameter, as a category's only row does, cannot be predicted.
    free = leverages < 1 - 1e-9
    flexible = residuals.parameters > 2
    if not free.any():
        counts = f"{counted(problem.size, 'parameter')} pass through all {len(rows):,} rows"
        return (None, f"This fit overfits: its {counts}; {_REMEDY}.") if flexible else None
    errors = residuals.training[residuals.sample][free]
    left_out = errors / (1 - leverages[free])

    def much_worse(unseen: float, seen: float) -> bool:
        """The error doubles, or R² halves."""
        r2, unseen_r2 = 1 - np.square(np.divide([seen, unseen], flat))
        return bool(r2 - unseen_r2 > _GAP and (unseen > 2 * seen or unseen_r2 < r2 / 2))

    def sentence(unseen: str) -> str:
        measure, seen = "RMSE" if residuals.squared else "MAE", size(residuals.training)
        return (
            f"This fit overfits: its {measure} is {number(seen * residuals.unit, 3)} on the "
            f"training rows and {unseen}; {_REMEDY}."
        )

    by_itself = flexible and much_worse(size(left_out), size(errors))
    if not held:
        about = number(size(left_out) * residuals.unit, 3)
        return (None, sentence(f"about {about} on a row that is left out")) if by_itself else None
    misses, seen = residuals.on(held), size(residuals.training)
    metrics = problem.exact.holdout_metrics
    r2 = metrics.r2 if metrics and residuals.squared else None
    useless = r2 is not None and r2 < 0
    if not (useless or much_worse(size(misses), seen)):
        return None
    pooled = size(np.append(left_out, misses))
    borne_out = (flexible and much_worse(pooled, seen)) or (useless and pooled > flat)
    if len(held) < _MANY_HELD and not borne_out:
        return None
    worst = int(np.abs(misses).argmax())
    if not by_itself and len(held) > 2 and size(misses) > 2 * size(np.delete(misses, worst)):
        row = int(held.indices[worst])
        return row, (
            f"One row decides the hold-out error: check {problem.dataset.table.place(row)}, "
            f"which the fit misses by {number(abs(misses[worst]) * residuals.unit, 3)}."
        )
    unseen = f"{number(size(misses) * residuals.unit, 3)} on those held out"
    return None, sentence(unseen + f", where R² is {signed(r2, 2)}" * (r2 is not None))
