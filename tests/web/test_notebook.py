import json
import os
import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter

import linreg_gui
from linreg_gui import notebook
from linreg_gui.files.web import document
from tests.web.reader import unpacked

X = np.linspace(0, 9, 30)
Y = 3 + 2 * X + np.sin(7 * X)
SEQUENTIAL = [(0, 0), (0.6, 1.6), (0.74, 1.965), (0.77475, 2.0475625)]
MARKUP = "<img src=x> </pre></script> R&D a<b $5 and $6"
IN_A_NOTEBOOK = """
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
InteractiveShell.instance()
"""


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(notebook, "REPORT_SECONDS", 600)
    monkeypatch.setattr(notebook, "PLAYER_SECONDS", 600)


@pytest.fixture
def isolated(browser):
    """Put an output alone in a sandboxed frame with no network, as Colab does."""
    page, errors = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: errors.append(str(error)))

    def place(html, sandbox="allow-scripts"):
        page.set_content(f'<iframe sandbox="{sandbox}" width="1000" height="1000"></iframe>')
        page.locator("iframe").evaluate("(frame, html) => { frame.srcdoc = html }", html)
        return page.frame_locator("iframe")

    yield place
    page.close()
    assert errors == []


def cell(result):
    return DisplayFormatter().format(result)[0]


def parameters(frame):
    """Three numbers from the intercept on: for a line, that, its slope and its cost."""
    frame.locator(".transport").wait_for()
    rows = frame.locator(".parameters tbody tr").all()
    first = next(at for at, row in enumerate(rows) if "Intercept" in row.inner_text())
    rows = rows[first : first + 3]
    return [float(row.locator("td").first.inner_text().replace("−", "-")) for row in rows]


def python(program, **variables):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in unset} | variables
    command = [sys.executable, "-c", f"import json, sys, linreg_gui\n{program}"]
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=False)


def test_the_player_has_the_results_own_numbers_and_steps_back_through_its_history(isolated):
    x, y = X.copy(), Y.copy()
    result = linreg_gui.fit(x, y, alpha=[0.01, 0.05], batch_size=4, steps=20)
    x[:], y[:] = 0, 0
    for run, shown in ((result.runs[0], result), (result.runs[1], result.runs[1])):
        frame, history = isolated(cell(shown)["text/html"]), run.history
        expected = np.column_stack([history.intercept, history.coefficients, history.cost])
        assert parameters(frame) == pytest.approx(expected[20], rel=1e-6)
        frame.get_by_role("button", name="Step back").click()
        frame.locator(".player").press("ArrowLeft")
        assert parameters(frame) == pytest.approx(expected[18], rel=1e-6)


def test_one_run_of_a_comparison_keeps_its_own_model(isolated):
    result = linreg_gui.fit(X, Y, compare="degrees")
    run = result.runs[1]
    assert len(run.coefficients) > len(result.coefficients)
    expected = [run.intercept, *run.coefficients.values()][:3]
    assert parameters(isolated(cell(run)["text/html"])) == pytest.approx(expected, rel=1e-6)


def test_a_check_opens_at_the_wrong_step_with_its_mend_in_sight(isolated):
    found = linreg_gui.check([1, 2, 3, 4], [3, 5, 7, 9], SEQUENTIAL, alpha=0.1)
    frame = isolated(cell(found)["text/html"])
    assert frame.locator("input.step").input_value() == "1"
    assert frame.locator("body").inner_text().count(found.message) == 1
    assert isinstance(found, linreg_gui.Finding) and cell(found)["text/plain"] == found.message


@pytest.mark.parametrize("sandbox", ["allow-scripts", ""])
def test_the_report_is_open_only_without_scripts_and_text_stays_text(isolated, sandbox):
    result = linreg_gui.fit({MARKUP: [*X, None], "y": [*Y, 1]}, target="y")
    frame = isolated(cell(result)["text/html"], sandbox)
    frame.locator(".transport" if sandbox else "pre").wait_for()
    assert frame.locator("pre").text_content() == repr(result) == cell(result)["text/plain"]
    assert frame.locator("pre").is_visible() == (not sandbox)
    assert frame.locator("body").inner_text().count(result.notices[0]) == 1
    assert MARKUP in result.notices[0] and not frame.locator("img").count()


def test_the_notebook_hears_its_chords_but_not_what_is_typed_in_the_player(isolated):
    listener = "<script>heard = []; onkeydown = (event) => heard.push(event.key)</script>"
    frame = isolated(f"{listener}<main tabindex=0>{cell(linreg_gui.fit(X, Y))['text/html']}</main>")
    for key in ("d", "1", "ArrowDown", "Enter", "Shift+Enter", "Escape"):
        frame.locator("input.step").press(key)
    assert frame.locator("body").evaluate("() => heard") == ["Enter", "Escape"]
    assert frame.locator("main:focus").count() == 1


@pytest.mark.parametrize(
    ("rows", "features", "options"),
    [(200_000, 1, {}), (30, 1, {"alpha": 1e-7, "steps": 10**6}), (400, 300, {"steps": 50})],
)
def test_a_cell_is_small_whatever_the_rows_steps_or_features(rows, features, options):
    table = np.random.default_rng(0).normal(size=(rows, features + 1))
    output = cell(linreg_gui.fit(table[:, 1:], table[:, 0], **options))
    assert "<linreg-player" in output["text/html"] and len(json.dumps(output)) < 400_000


def test_a_cell_carries_no_other_column():
    table = {"x": X, "y": Y, "secret": [f"patient {i}" for i in range(30)]}
    html = cell(linreg_gui.fit(table, target="y", features=["x"]))["text/html"]
    assert not any(word in html + unpacked(html) for word in ("secret", "patient"))


@pytest.mark.parametrize("options", [{}, {"folds": 5, "loss": "huber"}])
def test_what_is_slow_is_left_out_and_can_still_be_asked_for(monkeypatch, options):
    monkeypatch.setattr(notebook, "REPORT_SECONDS", -1)
    monkeypatch.setattr(notebook, "PLAYER_SECONDS", -1)
    result = linreg_gui.fit(X, Y, alpha=1e-5, steps=50, **options)
    text = BeautifulSoup(html := cell(result)["text/html"], "html.parser").text
    assert "<linreg-player" not in html and "Remedy:" not in text
    assert result.verdict in text and "Print the result" in text and "linreg_gui.show" in text
    assert f"Remedy: {result.remedy.label}" in repr(result)


def test_a_fault_in_drawing_leaves_the_report(monkeypatch):
    monkeypatch.setattr(document, "inline_player", lambda *_, **__: 1 / 0)
    result = linreg_gui.fit(X, Y)
    text = BeautifulSoup(cell(result)["text/html"], "html.parser").text
    assert repr(result) in text and "No plots: division by zero" in text


def test_show_in_a_notebook_without_qt_has_the_slider(isolated):
    program = f"""{IN_A_NOTEBOOK}
sys.modules["PySide6"] = None
with capture_output() as captured:
    assert linreg_gui.show([1, 2, 3, 4], [3, 5, 7, 9], alpha=0.1) is None
print(json.dumps([output.data for output in captured.outputs]))
"""
    (output,) = json.loads(python(program).stdout)
    frame = isolated(output["text/html"])
    frame.get_by_role("button", name="To the end").click()
    assert parameters(frame)[:2] == pytest.approx([1, 2], abs=1e-4)
    frame.locator("input.zones").press("End")
    assert frame.locator(".runs .diverged").count() == 1


def test_offscreen_is_no_display_and_hidden_answers_stay_out_of_the_report():
    program = f"""{IN_A_NOTEBOOK}
linreg_gui.show([1, 2, 3, 4], [3, 5, 7, 9], hide_answers=True)
"""
    assert python(program, QT_QPA_PLATFORM="offscreen").stdout.startswith("The answers are hidden.")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("setting", "option"), [("", ""), (IN_A_NOTEBOOK, "inline=False")])
def test_a_window_that_is_asked_for_without_a_display_is_refused(setting, option):
    done = python(f"{setting}\nlinreg_gui.show([1, 2, 3], [2, 4, 7], {option})")
    assert "InputError: There is no display" in done.stderr


def test_inline_needs_a_notebook():
    with pytest.raises(linreg_gui.InputError, match="needs a notebook"):
        linreg_gui.show(X, Y, inline=True)


def test_a_result_saves_a_page_under_a_pages_name(tmp_path, visit):
    result = linreg_gui.fit(X, Y, steps=5)
    with pytest.raises(linreg_gui.InputError, match=r"end it in \.html"):
        result.save_page(tmp_path / "table.csv")
    result.save_page(path := tmp_path / "page.html", title=MARKUP)
    reader = visit(path, "#step=5")
    assert reader.text("h1") == MARKUP
    expected = [result.intercept, result.coefficients["x1"], result.cost]
    assert reader.numbers() == pytest.approx(expected, rel=1e-6)
