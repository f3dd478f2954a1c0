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
        [[5, 0.104], [10, 0.211], [15, 0.313], [20, 0.422], [50, 1.05]],
        [[0, 0], [5, 11], [10, 19], [25, 52], [40, 82]],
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


@pytest.mark.parametrize("x", [[5, 10, 15, 20, 50], [1, 2, 3, 4, 5, 15], [0, 1, 2, 3, 4, 10]])
@pytest.mark.parametrize(("slope", "decimals"), [(0.021, 3), (2.1, 2), (20, 0)])
def test_a_calibration_curve_keeps_its_last_standard(x, slope, decimals):
    chance = np.random.default_rng(0)
    for _ in range(40):
        y = (slope * np.array(x) * chance.normal(1, 0.01, len(x))).round(decimals)
        text = "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True))
        assert read_table("conc,abs\n" + text).table.rows == len(x)


SUBSET = "A,1,9\nB,5,3\nC,2,7\nD,7,8\nE,4,1\n"


@pytest.mark.parametrize("label", ["Total", "Insgesamt", "Somme", "合计"])
def test_a_labelled_total_may_cover_rows_that_are_not_listed(label):
    assert read_table(f"n,x,y\n{SUBSET}{label},60,95\n").table.rows == 5


@pytest.mark.parametrize(
    ("text", "line"), [(f"World,60,95\n{SUBSET}", 2), (f"{SUBSET}World,60,95", 7)]
)
def test_a_row_that_dwarfs_the_rest_without_adding_up_is_kept_and_named(text, line):
    table = read_table("n,x,y\n" + text).table
    assert table.rows == 6
    assert f"“World” at line {line} dwarfs" in table.notices[0]


@pytest.mark.parametrize("base", [2, 3, 10])
def test_the_end_of_a_geometric_series_is_not_named(base):
    assert not read([[base**n, 3 * base**n + 1] for n in range(1, 7)]).notices


def test_closing_statistics_that_do_not_match_are_named():
    notices = read_table(f"n,x,y\n{SUBSET}Std dev,3.3,1.2\nMax,8,11\n").table.notices
    assert [notice.split(" was kept")[0] for notice in notices] == [
        "“Std dev” at line 7",
        "“Max” at line 8",
    ]


def test_a_total_of_columns_in_proportion_is_found_if_they_are_no_series():
    parts = np.array([[7, 21], [19, 58], [3, 9], [12, 35], [16, 49], [5, 15], [11, 33], [14, 41]])
    assert_array_equal(numbers(read([*parts, parts.sum(axis=0)])), parts)
