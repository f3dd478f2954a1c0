import math
import random
from contextlib import suppress

import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.typed import read_typed, readings_of
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

DECLARED = Run.declared() | Model.declared()


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("alpha", " 3e-7 ", 3e-7),
        ("alpha", "0,003", 0.003),
        ("alpha", "1,5", 1.5),
        ("alpha", "1,500", "1,500"),
        ("alpha", "", None),
        ("steps", "1,500", 1500),
        ("steps", "1 000 000", 1_000_000),
        ("steps", "1e6", 1_000_000),
        ("holdout", "25%", 0.25),
        ("start", "(−1, 2e3)", (-1, 2000)),
        ("start", "-1 2", (-1, 2)),
        ("start", "1,5; 2,5", (1.5, 2.5)),
        ("start", "1,2, 3", (1, 2, 3)),
    ],
)
def test_values_are_read_as_people_type_them(name, text, value):
    assert read_typed(text, DECLARED[name]) == value


def test_any_typing_gives_finite_numbers_or_a_refusal():
    rng, found = random.Random(0), []
    keys = [*"0011599.,;-−e/% ٣²", "nan", "inf", "e999", "×10^", "9" * 400]
    for _ in range(2000):
        text = "".join(rng.choices(keys, k=rng.randint(1, 5)))
        found += readings_of(text)
        for name in ("alpha", "steps", "holdout"):
            with suppress(InputError):
                found.append(DECLARED[name].accept(name, read_typed(text, DECLARED[name])) or 0)
    assert len(found) > 500 and all(map(math.isfinite, found))
