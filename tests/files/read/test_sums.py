"""Totals are known by their arithmetic, and ordinary rows that happen to add up are kept."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from linreg_gui.files.read import read_table

PARTS = np.array([[31, 112], [74, 190], [120, 317], [183, 402], [255, 581], [318, 660], [97, 208]])


def read(rows):
    text = "".join(f"r{i}," + ",".join(map(str, row)) + "\n" for i, row in enumerate(rows))
    return read_table(text).table


def numbers(table):
    return np.column_stack([column.values for column in table.columns[1:]])


@pytest.mark.parametrize("place", [0, 3, 7])
@pytest.mark.parametrize("signs", [1, np.array([[1], [-1], [1], [1], [-1], [1], [1]])])
def test_a_total_is_left_out_wherever_it_stands(place, signs):
    parts = PARTS * signs
    table = read(np.insert(parts, place, parts.sum(axis=0), axis=0))
    assert_array_equal(numbers(table), parts)
    assert f"line {place + 1} (“r{place}”)" in table.notices[0]
    assert table.positions is None


def test_a_total_may_be_rounded_and_stand_beside_rates_and_a_counter():
    people = [1412.4, 331.9, 273.8, 231.4, 214.3, 213.4, 169.4]
    rows = [[i, n, 60 + 3 * i % 11] for i, n in enumerate(people, 1)]
    assert_array_equal(numbers(read([*rows, [8, 2846.5, 64]])), rows)


@pytest.mark.parametrize("leading", [False, True])
def test_subtotals_go_with_their_grand_total(leading):
    rows = [*PARTS[:2], PARTS[:2].sum(axis=0), *PARTS[2:], PARTS[2:].sum(axis=0), PARTS.sum(axis=0)]
    order = slice(None, None, -1 if leading else 1)
    assert_array_equal(numbers(read(rows[order])), PARTS[order])


@pytest.mark.parametrize("order", [1, -1])
def test_a_closing_mean_goes_with_the_sum(order):
    closing = [PARTS.sum(axis=0), PARTS.mean(axis=0).round(2)][::order]
    assert_array_equal(numbers(read([*PARTS, *closing])), PARTS)


def test_a_total_is_found_in_a_long_table():
    parts = np.random.default_rng(0).integers(1, 999, (25_000, 2))
    assert_array_equal(numbers(read([parts.sum(axis=0), *parts])), parts)


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2], [2, 4], [3, 6]],
        [[1, 3], [2, 5], [3, 7], [6, 13]],
        [[100, 250], [200, 500], [300, 750], [600, 1500]],
        [[0, 0], [1, 1], [2, 2], [3, 3]],
        [[1, 2], [3, 6], [2, 4], [4, 8], [5, 10], [3, 6]],
        [[n, 2**n] for n in range(16)],
        [[n, round(1.618034**n / 5**0.5), round(1.618034**n)] for n in range(5, 30)],
        [[n, n * n, n * (n + 1) // 2] for n in range(1, 200)],
    ],
)
def test_textbook_tables_keep_every_row(rows):
    assert_array_equal(numbers(read(rows)), rows)


def test_small_random_tables_keep_every_row():
    chance = np.random.default_rng(0)
    for _ in range(400):
        x = chance.integers(1, chance.choice([6, 20, 200]), chance.integers(3, 9))
        rows = np.column_stack([x, 2 * x + chance.integers(-2, 3, len(x))])
        assert_array_equal(numbers(read(rows)), rows)
