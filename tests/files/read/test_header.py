"""The header is found among titles, sentences, types and units."""

from itertools import permutations

import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import read_table

BODY = "".join(f"{n},{n % 4},{2 * n + n % 3}.5\n" for n in range(30))


@pytest.mark.parametrize("rows", list(permutations(["float,float,float\n", "m,s,kg\n"])))
def test_types_and_units_may_both_follow_the_names(rows):
    table = read_table("a,b,y\n" + "".join(rows) + BODY).table
    assert [(c.name, c.unit) for c in table.columns] == [("a", "m"), ("b", "s"), ("y", "kg")]
    assert table.rows == 30


@pytest.mark.parametrize(
    "title",
    ["Prices of houses, collected in May, by the class", "Height, age in years, and weight"],
)
def test_a_sentence_with_a_part_for_each_column_is_no_header(title):
    table = read_table(f"{title}\n{BODY}").table
    assert (table.names, table.rows) == (("x1", "x2", "x3"), 30)


def test_phrases_that_may_be_names_are_the_header_with_a_notice():
    table = read_table("Area of house, in stock, price in dollars\n" + BODY).table
    assert table.names == ("Area of house", "in stock", "price in dollars")
    assert "if it is a title" in table.notices[0]


@pytest.mark.parametrize("title", ["Title line {}", "Some words", "note {}, more, text", "k{}: v"])
def test_a_header_is_found_below_hundreds_of_titles(title):
    table = read_table("".join(title.format(n) + "\n" for n in range(250)) + "a,b,y\n" + BODY).table
    assert (table.names, table.rows) == (("a", "b", "y"), 30)
    assert "Lines 1 to 250" in table.notices[0]


def test_hundreds_of_titles_over_no_header_are_named_as_the_cause():
    with pytest.raises(InputError, match="only below line 250"):
        read_table("Some words\n" * 250 + BODY)


@pytest.mark.parametrize("early", ["p,,", "p,NA,NA", "p,3,", "p,soon,soon", "p,soon,later"])
def test_a_table_whose_numbers_begin_late_keeps_its_header(early):
    table = read_table("a,b,y\n" + f"{early}\n" * 250 + BODY).table
    assert (table.names, table.rows) == (("a", "b", "y"), 280)
