"""Every line is read back as arithmetic, and held to a calculation that shares no code with it."""

import re
from itertools import pairwise

import numpy as np
import pytest

from linreg_gui.mathematics.sections import TOPICS, piece_of
from linreg_gui.mathematics.share_table import ShareTable
from linreg_gui.mathematics.subject import StepSubject
from linreg_gui.mathematics.writing import Tex
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from linreg_gui.typesetting.digits import typeset_numbers
from linreg_gui.typesetting.layout import typeset
from tests.problems import FIRST_ORDER, ordinary, posed
from tests.textbook import Textbook

X, Y = ordinary(rows=30)
STEP = 4
SQUARED = [
    *(({}, {"method": method}) for method in FIRST_ORDER),
    ({"scale": "none", "cost": "mse", "l2": 0.3}, {"decay": "inverse", "half_life": 5}),
    ({"scale": "minmax", "cost": "rss", "l2": 0.3, "l1": 0.2}, {"alpha": 1e-3}),
    ({"cost": "rss", "l2": 0.1}, {"alpha": 1e-3, "batch_size": 8}),
    ({"intercept": False, "l2": 0.1}, {"decay": "exponential", "half_life": 3}),
    ({"intercept": False, "l1": 0.1, "cost": "mse"}, {"branches": ((2, 0.02),)}),
]
OTHERS = [
    ({"loss": "huber", "delta": 2.0, "l2": 0.1}, {"batch_size": 8}),
    ({"loss": "absolute"}, {}),
    ({"loss": "huber", "delta": 2.0}, {"method": "line-search", "alpha": None}),
    ({"l2": 0.2}, {"method": "newton", "alpha": 0.5}),
]


def subject(model, run, x=X, y=Y, step=STEP, notation="theta", hides=False):
    descent = start_run(posed(x, y, **model), Run(**{"alpha": 0.05} | run))
    return StepSubject(descent.plan, descent.snapshot(step), notation, hides)


def equations(subject, topic):
    lines = TOPICS[topic].lines(subject)
    return [" ".join(p.latex for p in line if isinstance(p, Tex) and p.numeric) for line in lines]


def said(subject, topic):
    pieces = ([piece_of(part) for part in line] for line in TOPICS[topic].lines(subject))
    texts = ("".join(getattr(piece, "text", piece) for piece in line) for line in pieces)
    return [text.replace(" ", "") for text in texts]


def value(latex, **letters):
    for old, new in {"\\!": "", "−": "-", r"\times": "*", r"\,": "*", "^": "**"}.items():
        latex = latex.replace(old, new)
    latex = latex.replace(r"\text{shrink}", "shrink").replace(r"\sqrt", "sqrt")
    latex = re.sub(r"([xz])_\{(\d)\}", r"x\2", latex.replace(r"\frac", "").replace("}{", "}/{"))

    def shrink(u, c):
        return np.sign(u) * max(abs(u) - c, 0)

    python = latex.replace("{", "(").replace("}", ")").strip()
    return eval(python, {"sqrt": np.sqrt, "shrink": shrink, **letters})


def sides(equation):
    return [value(side) for side in re.split("[=←]", equation)[1:] if "α" not in side]


def results(subject, topic, letter):
    return [sides(e)[-1] for e in equations(subject, topic) if e.startswith(letter)]


def matrices(equation):
    bodies = re.findall(r"\\begin\{bmatrix\}(.*?)\\end", equation.replace(r"\;", ""))
    return [
        np.array([[value(cell) for cell in row.split("&")] for row in body.split("\\\\")])
        for body in bodies
        if "θ" not in body
    ]


def close(expected):
    return pytest.approx(np.asarray(expected), rel=1e-4, abs=1e-9)


@pytest.mark.parametrize(("model", "run"), SQUARED + OTHERS)
def test_every_line_works_out_to_what_it_says(model, run):
    shown, checked = subject(model, run), 0
    for topic in ("cost", "gradient", "update"):
        for equation in equations(shown, topic):
            if re.match(r"[^\\].*[=←]|\\hat", equation) and not re.match(r"[mn] =", equation):
                for left, right in pairwise(sides(equation)):
                    assert left == pytest.approx(right, rel=2e-4, abs=1e-4), equation
                    checked += 1
    assert checked >= 1 + 2 * shown.problem.size


@pytest.mark.parametrize(("model", "run"), SQUARED)
def test_the_numbers_are_the_textbooks(model, run):
    shown, book, run = subject(model, run), Textbook(X, Y, **model), {"alpha": 0.05} | run
    *_, before, after = book.descend(steps=STEP, **run)
    batches = book.batches(run.get("batch_size", len(Y)), 0)
    rows = [next(batches) for _ in range(STEP)][-1]
    z = book.design[0, -2:]
    predicted = value(equations(shown, "model")[1].partition("=")[2], x1=z[0], x2=z[1])
    assert predicted == pytest.approx(book.design[0] @ after, abs=2e-4)
    assert results(shown, "cost", "J") == close([book.cost(after)])
    assert results(shown, "gradient", "g") == close(book.gradient(before, rows))
    assert results(shown, "update", "θ") == close(after)
    if not book.l1:
        (left, right), (answer,) = filter(None, map(matrices, equations(shown, "solution")))
        gram = book.design.T @ book.design + len(Y) * book.l2 * np.diag(book.penalized)
        assert left == close(gram) and right[:, 0] == close(book.design.T @ Y)
        assert answer[:, 0] == close(np.linalg.solve(gram, book.design.T @ Y))


@pytest.mark.parametrize(("model", "run"), SQUARED[5:] + OTHERS)
def test_the_rows_shares_are_their_own_and_sum_to_the_gradient(model, run):
    shown = subject(model, run)
    table = ShareTable(shown)
    book = Textbook(X, Y, **{k: v for k, v in model.items() if k not in ("loss", "delta")})
    cells = [table.row(place) for place in range(len(table.shares))]
    rows = [int(line[0].removeprefix("Row ")) - 1 for line in cells]
    batches = book.batches(run.get("batch_size", len(Y)), 0)
    assert rows == sorted([next(batches) for _ in range(STEP)][-1])
    columns = [1 + i for i, (name, _) in enumerate(table.headings) if name.startswith("share")]

    def shares_in(lines):
        return np.array([[value(line[column]) for column in columns] for line in lines])

    residuals = book.design[rows] @ shown.origin - Y[rows]
    pulls = {"huber": residuals.clip(-2, 2), "absolute": np.sign(residuals)}
    pull = pulls.get(model.get("loss"), residuals)
    expected = book.factor * pull[:, None] * book.design[rows] / len(rows)
    assert [value(line[1]) for line in cells] == close(residuals)
    assert shares_in(cells) == close(expected)
    total, *ridge = shares_in(table.totals())
    assert total == close(expected.sum(axis=0))
    if ridge:
        assert ridge[0] == close(book.factor * book.l2 * book.penalized * shown.origin)
    assert [total, *ridge][-1].tolist() == close(results(shown, "gradient", "g"))


def test_newtons_step_solves_the_system_shown():
    (hessian, step, gradient), *_ = filter(
        None, map(matrices, equations(subject(*OTHERS[3]), "update"))
    )
    assert hessian == close(Textbook(X, Y, l2=0.2).hessian())
    assert hessian @ step == pytest.approx(gradient, rel=1e-3)


@pytest.mark.parametrize(
    ("model", "run", "notation", "cost", "slope"),
    [
        ({}, {}, "theta", "J(θ)=1/(2m)∑_(i=1)^m(r^(i))^2", "=1/m∑_(i=1)^mr^(i)z_j^(i)"),
        (
            {"cost": "mse", "l2": 1, "scale": "none"},
            {},
            "bm",
            "J(b,m)=1/n∑_(i=1)^n(r^(i))^2+λ_2∑_jm_j^2",
            "=2/n∑_(i=1)^nr^(i)x_j^(i)+2λ_2m_j",
        ),
        (
            {"cost": "rss", "l1": 1, "intercept": False},
            {"batch_size": 4},
            "bw",
            "J(w)=∑_(i=1)^m(r^(i))^2+2mλ_1∑_j|w_j|",
            "=(2m)/(|B|)∑_(i∈B)r^(i)z_j^(i)",
        ),
        (
            {"loss": "absolute", "l2": 1},
            {},
            "theta",
            "J(θ)=1/m∑_(i=1)^mL(r^(i))+(λ_2)/2∑_jθ_j^2",
            "=1/m∑_(i=1)^msign(r^(i))z_j^(i)+λ_2θ_j",
        ),
    ],
)
def test_the_symbols_follow_the_notation_and_the_convention(model, run, notation, cost, slope):
    shown = subject(model, run, notation=notation)
    assert said(shown, "cost")[0] == cost
    assert said(shown, "gradient")[int(model.get("intercept", True))].endswith(slope)


@pytest.mark.parametrize(
    ("model", "run", "features"),
    [
        *(({}, {"method": method, "alpha": None}, 1) for method in METHODS),
        ({"degree": 3, "powers": "orthogonal", "l2": 0.1}, {"method": "newton"}, 4),
        ({"l1": 0.1}, {"decay": "inverse"}, 1),
        ({"loss": "huber"}, {}, 1),
        ({"scale": "none"}, {"alpha": 1e100}, 1),
    ],
)
def test_every_formula_can_be_typeset(model, run, features):
    shown = subject(model, run, *ordinary(features=features), notation="bw")
    parts = [part for topic in TOPICS.values() for line in topic.lines(shown) for part in line]
    assert [p for p in parts if isinstance(p, Tex) and isinstance(piece_of(p), str)] == []


def test_numbers_put_into_a_layout_for_zeros_land_where_they_would_have():
    shown = subject({"l2": 0.1}, {"method": "adam", "decay": "exponential"}, X[:, 0])
    parts = [part for topic in TOPICS.values() for line in topic.lines(shown) for part in line]
    for latex in {part.latex for part in parts if isinstance(part, Tex) and part.numeric}:
        quick, slow = typeset_numbers(latex), typeset(latex, display=True)
        assert quick.text == slow.text
        # A fraction's bar is as long as the ink above or below it, which differs by a hair.
        glyphs = [
            [s.outline for s in f.shapes if "M 0 0 L" not in s.outline] for f in (quick, slow)
        ]
        assert glyphs[0] == glyphs[1], latex
        assert [s.x for s in quick.shapes] == pytest.approx([s.x for s in slow.shapes], abs=0.2)


def test_where_there_is_no_normal_equation_it_says_what_holds():
    assert "|g_j|≤λ_1whereθ_j=0" in said(subject({"l1": 0.1}, {}), "solution")
    assert "g=0" in said(subject({"loss": "huber"}, {}), "solution")[0]
    twins = subject({}, {}, X[:, [0, 0]])
    assert said(twins, "solution")[-1].startswith("Oneofitsmanysolutions")


def test_a_log_shows_its_own_move_and_the_true_gradient():
    thetas, book = np.array([[0, 0, 0], [1, 2, 3], [0.5, 4, 3]], float), Textbook(X, Y)
    shown = subject({}, {"log": Log(np.array([0, 1, 10]), thetas)}, step=10)
    moves = [sides(equation) for equation in equations(shown, "update")[1:]]
    assert moves == [[0.5, 0.5], [4, 4], [3, 3]] and "sincestep1:" in said(shown, "update")[0]
    assert results(shown, "gradient", "g") == close(book.gradient(thetas[2]))
    assert results(shown, "cost", "J") == close([book.cost(thetas[2])])


def test_a_feature_that_was_centred_for_its_powers_is_said_to_be():
    years = 2000 + np.arange(30) / 7
    legend = said(subject({"degree": 2}, {}, x=years), "model")[-1]
    assert f"z_1=x_1/{years.std(ddof=1):.5g},wherex_1is(x1-mean);" in legend
