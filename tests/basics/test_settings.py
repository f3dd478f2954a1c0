import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import equation, number, symbols
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (Run, {"alpha": 0}, "alpha must be a finite number above 0, not 0"),
        (Run, {"alpha": np.nan}, "finite"),
        (Run, {"alpha": 10**400}, "finite"),
        (Run, {"alpha": "0.1"}, "finite"),
        (Run, {"steps": 1.5}, "whole number"),
        (Run, {"steps": True}, "whole number"),
        (Run, {"momentum": 1}, "below 1"),
        (Run, {"method": "simplex"}, "one of gd, momentum"),
        (Run, {"start": (1, np.inf)}, "finite"),
        (Run, {"stop": "steps"}, "set steps too"),
        (Run, {"branches": ((5, None),)}, "both a step and a rate"),
        (Model, {"degree": 16}, "at most 15"),
        (Model, {"l1": -1}, "at least 0"),
        (Model, {"intercept": 1}, "true or false"),
    ],
)
def test_a_bad_setting_is_refused_with_what_would_do(kind, settings, message):
    with pytest.raises(InputError, match=message):
        kind(**settings)


def test_settings_become_plain_hashable_values():
    run = Run(alpha=np.float32(0.5), steps=1e3, start=np.arange(2), branches=[[9, 1], [2, 3]])
    assert repr((run.alpha, run.steps, run.start)) == "(0.5, 1000, (0.0, 1.0))"
    assert run in {Run(alpha=0.5, steps=1000, start=(0, 1), branches=((2, 3), (9, 1)))}
    assert Model(target=2, features="ab") == Model(target="2", features=("ab",))


def test_only_settings_that_matter_are_in_effect():
    assert not {"momentum", "beta1", "seed", "half_life"} & set(Run().in_effect())
    assert {"beta1", "seed"} <= set(Run(method="adam", batch_size=1).in_effect())


def test_numbers_are_written_so_that_they_can_be_typed_back():
    values = (0.03, 3e-7, 89597.9, 1.5e12, -0.0, np.nan, None)
    assert [number(v) for v in values] == ["0.03", "3e-7", "89598", "1.5e12", "0", "—", "—"]


def test_parameters_and_equations_follow_the_notation():
    assert symbols("theta", 2, True) == ("θ₀", "θ₁", "θ₂")
    assert symbols("bm", 1, True) == ("b", "m")
    assert symbols("bw", 2, False) == ("w₁", "w₂")
    assert equation("y", -1.5, [("a", 2), ("b", -3)]) == "y = −1.5 + 2 · a − 3 · b"
    assert equation("y", None, [("a", 2)]) == "y = 2 · a"
