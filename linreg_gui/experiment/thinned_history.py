"""Every k-th step of a run, and the limit on a history's size."""

from collections.abc import Iterator, Sequence
from itertools import count

from linreg_gui.basics.declaration import Setting
from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.history import History, history_blocks
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import MAX_STEPS

MOST_NUMBERS = 20_000_000
EVERY = Setting(
    int, "Keep", "keep one step in N of the history, and the last", 1, low=1, high=MAX_STEPS
)


def thinned_blocks(plan: Plan, last: int, every: int) -> Iterator[History]:
    """Steps 0, k, 2k, … and the last. A block may be empty."""
    for block in history_blocks(plan, last):
        kept = (block.step % every == 0) | (block.step == last)
        yield block if every == 1 else History(*(field[kept] for field in block))


def check_history_size(
    problem: Problem, lasts: Sequence[int], every: int, remedy: str = "keep one step in {}"
) -> None:
    """Refuse too long a history of runs that end at `lasts`. `remedy` is given a k that fits."""
    # The step, α, the cost and the intercept; then the coefficients and θ.
    width = 4 + len(problem.dataset.terms) + problem.size

    def numbers(k: int) -> int:
        return width * sum(1 - (-last // k) for last in lasts)

    if numbers(every) > MOST_NUMBERS:
        round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
        fitting = next(k for k in round_numbers if numbers(k) <= MOST_NUMBERS)
        raise InputError(
            f"The history would hold {numbers(every):,} numbers, and the limit is "
            f"{MOST_NUMBERS:,}; {remedy.format(fitting)}, or take fewer steps."
        )
