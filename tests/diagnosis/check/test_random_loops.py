"""Every loop on random data, starts, rates, scalings, orders and roundings."""

import pytest

import linreg_gui
from linreg_gui.diagnosis.check.faults import FAULTS
from tests.learners import AFTERWARDS, FAULTY, RIGHT, UNLISTED, UNPROVABLE, random_trial

SEEDS = range(2)


def checked(name, seed, clear=False):
    trial = random_trial(name, seed, clear)
    return trial, linreg_gui.check(trial.x, trial.y, **trial.log)


def test_every_declared_fault_is_tried():
    assert {*FAULTY, *AFTERWARDS} == set(FAULTS)


@pytest.mark.parametrize("name", [*RIGHT, *FAULTY, *AFTERWARDS])
def test_a_clear_log_is_named(name):
    trial, found = checked(name, 100, clear=True)
    expected = (True, "correct") if name in RIGHT else (False, name)
    assert (found.correct, found.finding) == expected, trial.how


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [*RIGHT, *UNPROVABLE])
def test_no_right_loop_is_accused(name, seed):
    trial, found = checked(name, seed)
    assert found.correct is not False, trial.how


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [*FAULTY, *AFTERWARDS])
def test_no_faulty_loop_is_passed_or_misnamed(name, seed):
    trial, found = checked(name, seed)
    assert not found.correct or trial.disguised, trial.how
    assert found.correct is not False or name in (found.finding, *found.suspects), trial.how


def test_coarse_single_rows_do_not_hide_a_fault():
    assert not checked("sequential single rows", 25)[1].correct


@pytest.mark.parametrize(("name", "seed"), [("sequential", 31), ("ridge", 25), ("ridge", 28)])
def test_a_right_path_is_found_far_from_the_first_guess(name, seed):
    assert checked(name, seed)[1].correct


@pytest.mark.parametrize("clear", [True, False])
@pytest.mark.parametrize("name", UNLISTED)
def test_no_fault_that_is_on_no_list_is_passed(name, clear):
    trial, found = checked(name, 0, clear)
    assert not found.correct, trial.how
