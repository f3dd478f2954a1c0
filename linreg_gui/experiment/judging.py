"""Studies that judge the exact solution."""

from collections.abc import Iterator
from dataclasses import dataclass

from linreg_gui.basics.errors import InputError
from linreg_gui.diagnosis.caution import Caution, find_caution
from linreg_gui.diagnosis.cross_validation import errors_along
from linreg_gui.model.problem import Problem


@dataclass(frozen=True)
class CautionStudy:
    """Finds a list of one caution or none, since None would mean that it is still looking."""

    def __call__(self, problem: Problem) -> Iterator[list[Caution]]:
        caution = find_caution(problem)
        yield [caution] if caution else []


@dataclass(frozen=True)
class FoldsStudy:
    """Finds the cross-validated RMSE, or the sentence that says why there is none."""

    folds: int

    def __call__(self, problem: Problem) -> Iterator[float | str | None]:
        try:
            for errors in errors_along(problem, self.folds, "l2", [problem.model.l2]):
                yield None if errors is None else float(errors[0])
        except InputError as error:
            yield str(error)
