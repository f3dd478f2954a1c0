"""Time `check` on a long log of a large table: `python -m tests.benchmarks.checking`."""

import io
import time

import numpy as np

import linreg_gui
from tests.problems import ordinary

ROWS, STEPS, ALPHA = 10_000, 100_000, 1e-4


def logs(x, y):
    design, dice = np.column_stack([np.ones(ROWS), x]), np.random.default_rng(0)
    gram, moments = design.T @ design / ROWS, design.T @ y / ROWS

    def path(slopes):
        thetas = [np.zeros(len(gram))]
        for _ in range(STEPS):
            thetas.append(thetas[-1] - ALPHA * slopes(thetas[-1]))
        return np.array(thetas)

    def batch(theta, size):
        rows = dice.integers(ROWS, size=size)
        return design[rows].T @ (design[rows] @ theta - y[rows]) / size

    thetas = path(lambda theta: gram @ theta - moments)
    costs = ((thetas @ gram - 2 * moments) * thetas).sum(axis=1) / 2 + y @ y / (2 * ROWS)
    yield "Right, θ and costs", {"thetas": thetas, "costs": costs}
    yield "Right, costs alone", {"costs": costs}
    yield "Single rows", {"thetas": path(lambda theta: batch(theta, 1))}
    yield "A fault", {"thetas": path(lambda theta: (gram @ theta - moments)[::-1])}
    yield "Unexplained", {"thetas": path(lambda theta: batch(theta, 8))}
    np.savetxt(table := io.StringIO(), thetas, "%.8f", ",")
    yield "Right, as CSV", {"thetas": table.getvalue()}
    rows = enumerate(zip(costs, table.getvalue().splitlines(), strict=True))
    lines = (f"step {step}: cost {cost:.8f}, theta {row}\n" for step, (cost, row) in rows)
    yield "Right, as printed lines", {"thetas": "".join(lines)}


if __name__ == "__main__":
    check = linreg_gui.check
    for features in (1, 10):
        x, y = ordinary(ROWS, features)
        for name, log in logs(x, y):
            began = time.process_time()
            found = check(x, y, alpha=ALPHA, **log)
            print(f"{features:2} {name:24} {found.finding:12} {time.process_time() - began:.2f} s")
