import random
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from linreg_gui.typesetting.layout import typeset
from linreg_gui.typesetting.prose import split, spoken


def parts(text):
    return [p if isinstance(p, str) else (p.text, p.display) for p in split(text)]


def test_formulas_are_found_within_a_line_and_on_their_own():
    assert parts("If $a<b$, then\n$$\n\\frac{1}{2m}\n$$\n\nholds for $5.") == [
        "If ",
        ("a<b", False),
        ", then",
        ("1/(2m)", True),
        "holds for $5.",
    ]


def test_a_price_does_not_swallow_the_formula_after_it():
    assert parts(r"cost ($) is $5 at $\alpha$") == ["cost ($) is $5 at ", ("α", False)]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "$5-$6, or $1,000/$2,000",
        "between $5 and 6$.",
        "5$/10$",
        "cost ($) and price ($)",
        "US$ and AU$",
        "rated $$$ or $$$$",
        r"\$x\$",
        "$a\nb$",
        "<img src='x'> R&D",
        r"$\nosuchcommand$",
        r"$\frac{1}$ $x^$ ${x$ $$ $$",
        "$5% x$",
        r"$\text{中}$",
        r"$\newcommand{\a}{\a\a}\a$",
        r"$\left(\rule{1em}{99999999em}\right)$",
        r"$$\\ x$$",
        r"$\rule{1em}{-2em}$",
        r"$\left(\rule{1em}{49in}\right)$",
        "$" + r"\hspace{49in}x" * 9 + "$",
        "$" + "{" * 400 + "x" + "}" * 400 + "$",
        "$" + r"\frac{1}{" * 30 + "x" + "}" * 30 + "$",
        "$$" + "x+" * 100_000 + "x$$",
        "$(" * 50_000,
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_what_is_not_a_formula_stays_as_typed(text):
    assert split(text) == [text]


def test_past_a_limit_the_formulas_of_one_text_stay_as_typed():
    pieces = split("$x+y$ " * 5000)
    assert 100 < len(pieces) < 5000 and pieces[-1].endswith("$x+y$ ")


def test_a_mangled_formula_stays_as_typed_or_has_a_sensible_size():
    rng, drawn = random.Random(0), []
    parts = [*"xy1+^_&{}", r"\\", r"\,", r"\hat x", r"\frac12", r"\sqrt ", r"\hspace{-9em}"]
    for _ in range(150):
        text = f"$${' '.join(rng.choices(parts, k=4))}$$"
        (piece,) = split(text)
        drawn += [piece] * (piece != text)
    assert len(drawn) > 20
    assert all(0 < p.width < 50 and p.ascent + p.descent > 0 and abs(p.ascent) < 9 for p in drawn)


def test_a_screen_reader_gets_plain_text():
    said = spoken(split(r"So $$\sum_{i=1}^{m} \sqrt{x^2}$$ and $\theta_0$."))
    assert said == "So\n∑_(i=1)^m √(x^2)\nand θ_0."


def test_a_tall_matrix_has_its_brackets_and_hangs_below_the_baseline():
    matrix = typeset(r"\begin{bmatrix}a\\b\\c\\d\\e\\f\end{bmatrix}", display=True)
    assert len(matrix.shapes) > 8 and matrix.descent > 2 < matrix.ascent


def test_a_negative_number_keeps_its_sign_close():
    def gap(latex):
        *_, sign, digit = typeset(latex).shapes
        return digit.x - sign.x

    assert gap("g = -1") == pytest.approx(gap("-1"), abs=0.01)
    assert gap("g = -1") < gap("g - 1") - 0.1


def test_the_svg_holds_only_outlines_whatever_was_typed():
    svg = ElementTree.fromstring(typeset(r'a<b \href{http://x}{"c"} \color{red}d').svg())
    assert {child.tag.rpartition("}")[2] for child in svg} == {"path"}
    assert svg.get("aria-label").startswith("a<b") and "http://x" not in str(svg.attrib)


def test_text_without_formulas_loads_neither_ziamath_nor_qt():
    code = (
        "import sys; from linreg_gui.typesetting.prose import split; split('$5 and $6');"
        "assert not {'ziamath', 'PySide6'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
