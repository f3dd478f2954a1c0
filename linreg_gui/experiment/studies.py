"""Carry out the studies that plots and panels ask for, a slice at a time."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.frame import Study, StudyOf
from linreg_gui.model.problem import Problem


class StudyRunner:
    """Keeps a study's work and result while it is wanted and its problem stays the same."""

    def __init__(self) -> None:
        self.results: dict[Study[Any], Any] = {}
        """The latest of each; None until it has yielded one."""
        self._problem: Problem | None = None
        self._unfinished: dict[Study[Any], Iterator[Any]] = {}

    @property
    def done(self) -> bool:
        return not self._unfinished

    def advance(
        self, problem: Problem, wanted: tuple[Study[Any], ...], time_is_up: Callable[[], bool]
    ) -> None:
        """Every study gets at least one slice, however late it is."""
        kept = [s for s in wanted if problem is self._problem or isinstance(s, StudyOf)]
        self.results = {s: result for s, result in self.results.items() if s in kept}
        self._unfinished = {s: work for s, work in self._unfinished.items() if s in kept}
        self._problem = problem
        for study in wanted:
            if study not in self.results:
                self.results[study] = None
                self._unfinished[study] = _as_far_as_it_goes(study, problem)
        for study, work in list(self._unfinished.items()):
            for result in work:
                if result is not None:
                    self.results[study] = result
                if time_is_up():
                    break
            else:
                del self._unfinished[study]


def _as_far_as_it_goes(study: Study[Any], problem: Problem) -> Iterator[Any]:
    """It may have been asked for just before the problem changed, and must not refuse the edit."""
    with suppress(InputError):
        yield from study(problem)
