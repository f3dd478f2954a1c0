"""What a notebook's cell costs: python -m tests.benchmarks.notebook"""

import json
from time import perf_counter

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import linreg_gui

CASES = {
    "100 rows": (100, 1, {}),
    "100 rows, 12 rates": (100, 1, {"alpha": np.geomspace(0.001, 3, 12)}),
    "100 rows, a million steps": (100, 1, {"alpha": 1e-6, "steps": 10**6}),
    "a million rows, 5 features": (10**6, 5, {}),
    "2,000 rows, 500 features": (2000, 500, {}),
    "100,000 rows, Huber loss": (10**5, 3, {"loss": "huber"}),
    "1,000 rows, 300,000 steps of Adam": (1000, 3, {"method": "adam", "steps": 300_000}),
}


def timed(call, *arguments, **options):
    began = perf_counter()
    return call(*arguments, **options), perf_counter() - began


def cost(output, seconds):
    drawn = "" if "<linreg-player" in output["text/html"] else " (no plots)"
    return f"{seconds:.2f} s, {len(json.dumps(output)) / 1000:.0f} kB{drawn}"


def main():
    formatter = InteractiveShell.instance().display_formatter
    formatter.format(linreg_gui.fit([1, 2, 3], [2, 4, 7]))
    for name, (rows, features, options) in CASES.items():
        random = np.random.default_rng(0)
        X = random.normal(size=(rows, features))
        y = X.sum(axis=1) + 3 + random.normal(size=rows)
        result, fitting = timed(linreg_gui.fit, X, y, **options)
        (output, _), showing = timed(formatter.format, result)
        with capture_output() as captured:
            _, sliding = timed(linreg_gui.show, result, inline=True)
        shown = cost(captured.outputs[0].data, sliding)
        print(
            f"{name}: fit {fitting:.3f} s; cell {cost(output, showing)}; show {shown}", flush=True
        )


if __name__ == "__main__":
    main()
