"""The settings that choose and prepare the data."""

from dataclasses import dataclass

from linreg_gui.basics.declaration import FRACTION, SEED, Settings, setting

SCALES = {
    "zscore": "Z-score",
    "zscore-pop": "Z-score (population)",
    "minmax": "Min–max",
    "none": "None (raw)",
}
POWERS = {"auto": "Centred if far out", "plain": "Plain", "orthogonal": "Orthogonal"}


@dataclass(frozen=True)
class DataSettings(Settings):
    """With a table, these give the rows and the columns that descent sees."""

    target: str | None = setting(
        str, "Target", "the column to predict, by name or by position from 1", default=None
    )
    features: tuple[str, ...] | None = setting(
        str, "Features", "the columns to predict from", default=None, many=True
    )
    scale: str = setting(
        str, "Scaling", "how the features are normalized", default="zscore", choices=SCALES
    )
    degree: int = setting(
        int, "Degree", "the highest power of each numeric feature", default=1, low=1, high=15
    )
    powers: str = setting(
        str,
        "Powers",
        "the form in which descent sees a feature's powers",
        default="auto",
        choices=POWERS,
        applies=lambda model: model.degree > 1,
    )
    holdout: float = setting(
        float, "Hold-out", "the share of rows kept out of training", default=0.0, **FRACTION
    )
    holdout_seed: int = setting(
        int,
        "Hold-out seed",
        "chooses the rows that are held out",
        default=0,
        applies=lambda model: model.holdout > 0,
        **SEED,
    )
    intercept: bool = setting(bool, "Intercept", "fit a constant term", default=True)
    any_category: bool = False
    """Allow a category with about one level a row, as files of version 1 may hold."""
