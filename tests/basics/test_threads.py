import numpy as np
import pytest

from linreg_gui.basics.threads import shared, summed


@pytest.mark.parametrize("count", [0, 1, 8, 9, 128, 129, 300])
def test_results_come_in_the_order_of_the_parts(count):
    assert list(shared(lambda part: part * part, range(count))) == [k * k for k in range(count)]


def test_a_sum_is_that_of_one_thread_to_the_last_bit():
    values = np.random.default_rng(0).normal(size=3000) * 10.0 ** np.arange(-15, 15).repeat(100)
    parts = [slice(first, first + 10) for first in range(0, len(values), 10)]
    assert summed(lambda part: values[part].sum(), parts) == sum(values[p].sum() for p in parts)


def test_a_caller_who_stops_early_is_spared_most_of_the_work():
    done = []
    results = shared(done.append, range(10_000))
    next(results)
    results.close()
    assert len(done) < 200


def test_both_threads_overflow_as_quietly_as_the_caller_asked():
    with np.errstate(over="ignore"):
        assert list(shared(lambda _: np.float64(1e308) * 10, range(20))) == [np.inf] * 20
