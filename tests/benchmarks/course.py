"""What a course uses: checking a log, web pages and notebooks, on small and large tables."""

import io
import json
from functools import partial

import numpy as np

import linreg_gui
from linreg_gui.files.lessons import lessons
from linreg_gui.files.web.document import save_web_page
from tests.benchmarks.bench import COMMAND, MILLION, call, need, program, sample
from tests.benchmarks.report import Line, cost

_ALPHA = 1e-4
_FITS = {
    "100 × 1": (100, 1, {}),
    "100 × 1, 12 rates": (100, 1, {"alpha": np.geomspace(0.001, 3, 12).tolist()}),
    "100 × 1, 1M steps": (100, 1, {"alpha": 1e-6, "steps": MILLION}),
    "1,000 × 3, 30,000 Adam steps": (1000, 3, {"method": "adam", "steps": 30_000}),
    "100,000 × 3, Huber loss": (100_000, 3, {"loss": "huber"}),
    "1M × 5": (MILLION, 5, {}),
    "2,000 × 500": (2000, 500, {}),
}


def _logs(x, y, steps):
    design, dice = np.c_[np.ones(len(y)), x], np.random.default_rng(0)
    gram, moments = design.T @ design / len(y), design.T @ y / len(y)

    def path(slopes):
        thetas = [np.zeros(len(gram))]
        for _ in range(steps):
            thetas.append(thetas[-1] - _ALPHA * slopes(thetas[-1]))
        return np.array(thetas)

    def batch(theta, size):
        rows = dice.integers(len(y), size=size)
        return design[rows].T @ (design[rows] @ theta - y[rows]) / size

    thetas = path(lambda theta: gram @ theta - moments)
    costs = ((thetas @ gram - 2 * moments) * thetas).sum(axis=1) / 2 + y @ y / (2 * len(y))
    yield "a right loop", {"thetas": thetas, "costs": costs}
    yield "its costs alone", {"costs": costs}
    np.savetxt(table := io.StringIO(), thetas, "%.8f", ",")
    rows = enumerate(zip(costs, table.getvalue().splitlines(), strict=True))
    lines = (f"step {step}: cost {cost:.8f}, theta {row}\n" for step, (cost, row) in rows)
    yield "its printed lines", {"thetas": "".join(lines)}
    yield "single rows", {"thetas": path(lambda theta: batch(theta, 1))}
    yield "a fault", {"thetas": path(lambda theta: (gram @ theta - moments)[::-1])}
    yield "batches of unknown rows", {"thetas": path(lambda theta: batch(theta, 8))}


def checking(bench):
    for rows, features, steps in ((100, 1, 1000), (10_000, 10, 100_000), (MILLION, 3, 1000)):
        # As in the file that the command reads.
        x, y = (values.round(6) for values in sample(rows, features))
        size = f"{steps:,} steps on {rows:,} × {features}"
        for name, log in (logs := dict(_logs(x, y, steps))).items():
            (timed,) = bench.best(partial(call, linreg_gui.check, x, y, alpha=_ALPHA, **log))
            yield Line(f"`check()`, {name}, {size}", cost(timed), also=timed.answer.finding)
        (path := bench.folder / "log.txt").write_text(logs["its printed lines"]["thetas"])
        command = *COMMAND, "check", bench.csv(rows, features), path, "--format", "json"
        (timed,) = bench.best(partial(program, *command))
        yield Line(f"`linreg-gui check`, printed lines, {size}, whole process", cost(timed))


def _kilobytes(size):
    return f"{size / 1000:,.0f} kB"


def web_pages(bench):
    path = bench.folder / "page.html"
    for name, (rows, features, options) in _FITS.items():
        flags = [
            str(word) for key, value in options.items() for word in (f"--{key}", *np.ravel(value))
        ]
        command = *COMMAND, "fit", bench.csv(rows, features), "--format", "json", *flags
        (timed,) = bench.best(partial(program, *command, "--figure", path))
        work = f"`fit --figure page.html`, {name}, whole process"
        yield Line(work, cost(timed), also=_kilobytes(path.stat().st_size))
    for lesson in lessons():
        timed = call(save_web_page, lesson.scene(), path)
        yield Line(
            f"The lesson “{lesson.title}”", cost(timed), also=_kilobytes(path.stat().st_size)
        )


def notebook(bench):
    need("IPython")
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output

    formatter = InteractiveShell.instance().display_formatter

    def displayed(result):
        return formatter.format(result)[0]

    def shown(result):
        with capture_output() as captured:
            linreg_gui.show(result, inline=True)
        return captured.outputs[0].data

    for name, (rows, features, options) in _FITS.items():
        fit = partial(linreg_gui.fit, *sample(rows, features), **options)
        for work, cell in (("A result in a cell", displayed), ("`show` in a cell", shown)):
            (timed,) = bench.best(lambda cell=cell, fit=fit: call(cell, fit()))
            size = _kilobytes(len(json.dumps(timed.answer)))
            drawn = "" if "<linreg-player" in timed.answer["text/html"] else ", no plots"
            yield Line(f"{work}, {name}", cost(timed), also=size + drawn)


ROWS = {"check": checking, "web-page": web_pages, "notebook": notebook}
