import numpy as np
import pytest

from linreg_gui.diagnosis.caution import find_caution
from linreg_gui.files.examples import example, examples
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.problems import ordinary, posed


def kind_of(problem):
    caution = find_caution(problem)
    return caution and caution.kind


def test_of_the_examples_only_the_wave_gets_a_caution():
    kinds = {
        e.key: kind_of(build_problem(e.read(), Model(target=e.target, features=e.features)))
        for e in examples()
    }
    assert {key: kind for key, kind in kinds.items() if kind} == {"wave": "curves"}


@pytest.mark.parametrize("holdout", [0, 0.3])
def test_the_wave_fits_at_degree_3_and_overfits_at_12(holdout):
    table = example("wave").read()
    kinds = [kind_of(build_problem(table, Model(degree=d, holdout=holdout))) for d in (3, 12)]
    assert kinds == [None, "overfits"]


@pytest.mark.parametrize(
    "model", [{}, {"l2": 0.1}, {"l1": 0.1}, {"loss": "huber"}, {"holdout": 0.25}, {"degree": 2}]
)
def test_good_fits_get_none(model):
    shapes = [(8, 1), (30, 2), (100, 5), (3000, 3)][bool(model) :]
    problems = (posed(*ordinary(*shape, seed), **model) for shape in shapes for seed in range(5))
    assert not any(map(kind_of, problems))


def test_an_exact_line_and_a_constant_get_none():
    x = np.arange(50) / 7
    assert not any(kind_of(posed(*xy)) for xy in [(x, 3 * x + 0.1), (x, 0 * x), (x[:2], x[:2])])


@pytest.mark.parametrize("rows", [30, 5000])
@pytest.mark.parametrize(("column", "typo"), [(0, 1e3), (0, 1e12), (2, 1e6)])
def test_a_typo_is_named_with_the_coefficient_that_it_hides(rows, column, typo):
    cells = np.c_[*ordinary(rows)]
    cells[17, column] = typo
    caution = find_caution(posed(cells[:, :2], cells[:, 2]))
    assert (caution.kind, caution.row) == ("one row", 17)
    assert "row 18" in caution.sentence
    rest = np.delete(cells, 17, axis=0)
    line = np.linalg.lstsq(np.c_[rest[:, :2], np.ones(rows - 1)], rest[:, 2])[0]
    assert any(
        f"“x{j + 1}” is {line[j]:.4g},".replace(" -", " −") in caution.sentence for j in (0, 1)
    )


def test_a_far_row_on_the_line_and_an_outlier_under_a_robust_loss_decide_nothing():
    x, y = ordinary(60, 1)
    slope, intercept = np.polyfit(x[:, 0], y, 1)
    assert not kind_of(posed(np.append(x, 500), np.append(y, intercept + 500 * slope)))
    y[3] = 1e4
    assert [kind_of(posed(x, y, loss=loss)) for loss in ("squared", "huber")] == ["one row", None]


def test_a_typo_among_the_held_out_rows_is_not_called_overfitting():
    x, y = ordinary(100)
    row = posed(x, y, holdout=0.2).dataset.holdout.indices[3]
    x[row, 0] = 1e4
    caution = find_caution(posed(x, y, holdout=0.2))
    assert (caution.kind, caution.row) == ("one row", row)


def test_many_idle_features_overfit_until_the_lasso_drops_them():
    x, y = ordinary(40, 2, noise=2)
    x = np.c_[x, np.random.default_rng(1).normal(size=(40, 32))]
    assert [kind_of(posed(x, y, l1=l1)) for l1 in (0, 0.8)] == ["overfits", None]
    assert "pass through all 20 rows" in find_caution(posed(x[:20], y[:20])).sentence


def test_a_fit_that_does_worse_than_the_mean_on_held_out_rows_overfits():
    cells = np.random.default_rng(0).normal(size=(200, 11))
    problem = posed(cells[:, :10], cells[:, 10], holdout=0.25)
    assert problem.exact.holdout_metrics.r2 < 0
    assert kind_of(problem) == "overfits"


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_a_curve_names_its_feature_and_goes_with_a_higher_degree(loss):
    x, y = ordinary(300, 3)
    y += 3 * (x[:, 1] - x[:, 1].mean()) ** 2
    assert "curve with “x2”" in find_caution(posed(x, y, loss=loss)).sentence
    assert not kind_of(posed(x, y, loss=loss, degree=2))
