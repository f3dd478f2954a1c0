"""The exported page in a real browser."""

import json
from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.cli import main
from linreg_gui.files.read import table_from_arrays
from linreg_gui.files.web.document import inline_player
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from tests.textbook import Textbook
from tests.web.scenes import X, Y, scene

BOOK = Textbook(X, Y, scale="none")
BLUE, ORANGE = [0x00, 0x72, 0xB2], [0xD5, 0x5E, 0x00]
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def expected(alpha, step, book=BOOK, **options):
    theta = book.descend(alpha, step, **options)[-1]
    return pytest.approx([*np.hstack(book.in_data_units(theta)), book.cost(theta)], rel=2e-6)


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    np.savetxt(folder / "t.csv", np.c_[X, Y], delimiter=",", header="x,y", comments="")
    runs = ["--scale", "none", "--alpha", "0.002", "0.1", "--steps", "2000"]
    assert main(["fit", str(folder / "t.csv"), *runs, "--figure", str(folder / "p.html")]) == 0
    return folder / "p.html"


@pytest.fixture
def inline(tmp_path):
    def write(*scenes):
        players = "".join(map(inline_player, scenes))
        (path := tmp_path / "cells.html").write_text(f"<meta charset=utf-8>{players}", "utf-8")
        return path

    return write


def test_the_address_opens_a_step_with_its_numbers_as_text(visit, race):
    reader = visit(race, "#step=1237")
    assert reader.step == 1237 and reader.numbers() == expected(0.002, 1237)
    assert f"{reader.numbers()[0]}" in reader.page.evaluate("document.body.innerText")
    for address, step, notice in (("7", 7, ""), ("9999", 2000, "last step"), ("x", 2000, "whole")):
        reader.page.goto(f"{reader.url}#step={address}")
        reader.page.locator(".transport", has_text=notice).wait_for()
        assert reader.step == step and reader.numbers() == expected(0.002, step)


def test_buttons_and_keys_move_the_numbers_and_all_three_plots(visit, race):
    reader = visit(race)
    before = reader.pictures()
    reader.press("ArrowRight", "Shift+ArrowRight", "ArrowLeft")
    reader.click("Step")
    assert reader.step == 11 and reader.numbers() == expected(0.002, 11)
    assert all(now != then for now, then in zip(reader.pictures(), before, strict=True))
    reader.click("To the end")
    assert reader.step == 2000 and reader.table("Runs")["α 0.1"][0] == "converged"
    reader.click("To the start")
    assert reader.pictures() == before
    reader.click("Play")
    reader.page.locator(".parameters", has_text="Step 3").wait_for()
    reader.press("Space")
    assert reader.numbers() == expected(0.002, reader.step)
    reader.page.locator(".timeline").click()
    assert 100 < reader.step < 400
    reader.page.locator("figure canvas").nth(2).click(position={"x": 5, "y": 50})
    assert reader.step == 0


def test_a_step_between_full_pictures_carries_on_from_them(visit, race):
    reader, places = visit(race), []
    reader.page.get_by_label("Show α 0.1").uncheck()
    for step in (48, 49, 50, 51, 400):
        reader.type("input.step", str(step))
        places.append(reader.pixels(0, BLUE)[1])
    rises = -np.diff(places)
    assert rises[0] > 0 and rises[1:3] == pytest.approx([rises[0]] * 2, abs=0.004)
    assert rises[3] > 0.1


def test_runs_are_unticked_and_selected(visit, race):
    reader = visit(race, "#step=70")
    assert all(reader.pixels(plot, ORANGE) for plot in range(3))
    reader.page.get_by_label("Show α 0.1").uncheck()
    assert not any(reader.pixels(plot, ORANGE) for plot in range(3))
    assert all(reader.pixels(plot, BLUE) for plot in range(3))
    reader.click("α 0.1")
    assert reader.numbers() == expected(0.1, 70) and "Converge" in reader.text(".sentence")


def test_every_rate_of_the_slider_has_its_own_descent_and_zone(visit, race):
    reader, rates = visit(race, "#step=9"), []
    limit = 2 / np.linalg.eigvalsh(BOOK.hessian())[-1]
    reader.page.get_by_label("Learning rate α").focus()
    for key in ["Home"] + ["ArrowRight"] * 32:
        reader.press(key)
        rates.append(rate := float(reader.text(".slider output")))
        assert reader.numbers() == expected(rate, 9)
        assert ("diverges" in reader.text(".reading")) == (rate > limit)
    assert len(set(rates)) >= 27 and "Diverged" in reader.text(".sentence")


def test_a_phone_needs_no_sideways_scrolling_and_follows_the_dark(visit, race):
    reader = visit(race, color_scheme="dark", **PHONE)
    reader.page.get_by_role("button", name="Step", exact=True).tap()
    assert reader.step == 1 and reader.page.evaluate("scrollY") == 0
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 360
    assert not reader.pixels(0, BLUE)
    reader.click("Light or dark")
    assert reader.pixels(0, BLUE)


def test_a_step_that_is_not_held_is_never_passed_off_as_another(visit, inline):
    reader = visit(inline(scene(Run(alpha=1e-5, steps=50_000))))
    reader.type("input.step", "43,210")
    assert reader.step == 43_000 and "no steps between 43,000 and 44,000" in reader.text(".notice")
    assert reader.numbers() == expected(1e-5, 43_000)
    reader.click("Step")
    assert reader.step == 44_000


def test_predictions_say_when_they_are_of_an_earlier_step(visit, inline):
    features = np.c_[X, np.cos(X), X**2]
    table = table_from_arrays(dict(zip("abc", features.T, strict=True)), Y)
    reader = visit(inline(scene(Run(alpha=0.01, steps=300), table=table, model=Model())))
    reader.type("input.step", "299")
    assert reader.numbers() == expected(0.01, 299, Textbook(features, Y))
    assert reader.text(".lag").startswith("drawn at step 2")


def test_by_epochs_each_run_has_its_own_step(visit, inline):
    runs = Run(alpha=0.01, batch_size=1, epochs=5), Run(alpha=0.01, batch_size=10, epochs=5)
    reader = visit(inline(scene(*runs, step_scale="epochs", step=75, selected=1)))
    assert "epoch 2.5" in reader.text(".counter")
    assert "Step 7" in reader.text(".parameters")
    assert reader.numbers() == expected(0.01, 7, batch_size=10)


def test_players_in_one_page_keep_to_themselves(visit, inline):
    reader = visit(inline(scene(), scene()))
    reader.page.get_by_role("button", name="Step", exact=True).nth(1).click()
    reader.press("ArrowRight")
    assert [box.input_value() for box in reader.page.locator("input.step").all()] == ["0", "2"]


def test_an_inline_player_follows_its_host_s_theme(visit, inline):
    page = visit(inline(scene())).page
    page.evaluate("document.body.style.color = 'white'")
    page.wait_for_selector(".player.dark")
    page.evaluate("document.body.style = 'display: none; color: black'")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.evaluate("document.body.style.display = ''")
    page.wait_for_selector(".player:not(.dark)")


def test_text_stays_text(visit, saved):
    name = "</script><img src=x onerror=alert(1)>\u2028R&D"
    plain = scene(Run(method="line-search", steps=3), table=table_from_arrays({name: X}, Y))
    note = f"<b>{name}</b> costs $5 and $6, and $a<b$"
    reader = visit(saved(replace(plain, experiment=plain.experiment.with_note(note))))
    assert "</script><img src=x onerror=alert(1)>" in reader.page.title()
    assert "<img src=x onerror=alert(1)>" in json.dumps(reader.table("Parameters"))
    assert "</b> costs $5 and $6" in reader.text(".card")
    assert reader.page.locator("img, .card b, .slider").count() == 0
    assert reader.page.locator(".formula svg").count() == 1
