"""Descent loops as learners write them, and logs of them as learners keep them.

They share no code with the checker. A loop takes a `Work` and θ, and returns the next θ.
"""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Work:
    x: np.ndarray
    """With a column of ones first."""
    y: np.ndarray
    alpha: float
    dice: np.random.Generator
    step: int = 0
    kept: dict = field(default_factory=dict)

    @property
    def m(self):
        return len(self.y)

    def slope(self, theta, rows=slice(None)):
        x, y = self.x[rows], self.y[rows]
        return x.T @ (x @ theta - y) / len(y)

    def cost(self, theta):
        return np.mean((self.x @ theta - self.y) ** 2) / 2

    def remember(self, share, gradient):
        self.kept["sum"] = share * self.kept.get("sum", 0) + gradient
        return self.kept["sum"]


def along(direction):
    return lambda w, theta: theta - w.alpha * direction(w, theta)


def first_times(factor, vector):
    return np.concatenate([factor * vector[:1], vector[1:]])


def nesterov(w, theta):
    gradient = w.slope(theta)
    return gradient + 0.8 * w.remember(0.8, gradient)


def adam(w, theta):
    gradient, t = w.slope(theta), w.step + 1
    mean = w.remember(0.9, 0.1 * gradient) / (1 - 0.9**t)
    w.kept["s"] = 0.999 * w.kept.get("s", 0) + 0.001 * gradient**2
    return mean / (np.sqrt(w.kept["s"] / (1 - 0.999**t)) + 1e-8)


def shuffled_batch(w, theta):
    size = w.kept.setdefault("size", int(w.dice.integers(2, w.m)))
    if not w.kept.get("left"):
        order = w.dice.permutation(w.m)
        w.kept["left"] = [order[i : i + size] for i in range(0, w.m, size)]
    return w.slope(theta, w.kept["left"].pop(0))


def shuffled_epoch(w, theta):
    order, size = w.dice.permutation(w.m), max(2, w.m // 4)
    for i in range(0, w.m, size):
        theta = theta - w.alpha / 4 * w.slope(theta, order[i : i + size])
    return theta


def epoch_of_rows(w, theta):
    for i in range(w.m):
        theta = theta - w.alpha / w.m * w.slope(theta, [i])
    return theta


def one_after_another(w, theta):
    theta = theta.copy()
    for j in range(len(theta)):
        theta[j] -= w.alpha * w.slope(theta)[j]
    return theta


def one_row_one_after_another(w, theta):
    theta, row = theta.copy(), [w.dice.integers(w.m)]
    for j in range(len(theta)):
        theta[j] -= w.alpha * w.slope(theta, row)[j]
    return theta


RIGHT = {
    "plain": along(lambda w, t: w.slope(t)),
    "mse": along(lambda w, t: 2 * w.slope(t)),
    "momentum": along(lambda w, t: w.remember(0.9, w.slope(t))),
    "nesterov": along(nesterov),
    "ridge": along(lambda w, t: w.slope(t) + 0.3 * first_times(0, t)),
    "adam": along(adam),
    "single rows": along(lambda w, t: w.slope(t, [w.dice.integers(w.m)])),
    "epochs of rows": epoch_of_rows,
}
UNPROVABLE = {
    "shuffled batches": along(shuffled_batch),
    "shuffled epochs": shuffled_epoch,
    "decay": along(lambda w, t: w.slope(t) / (1 + w.step / 20)),
    "training split": along(lambda w, t: w.slope(t, slice(int(0.7 * w.m)))),
    "a rate for each": along(lambda w, t: first_times(10, w.slope(t)) / 10),
}
"""Right, or right if it was meant, though no log can show it."""
FAULTY = {
    "sign": along(lambda w, t: -w.slope(t)),
    "sequential": one_after_another,
    "uneven": along(lambda w, t: first_times(0.5, 2 * w.slope(t))),
    "frozen": along(lambda w, t: first_times(0, w.slope(t))),
    "broadcast": along(lambda w, t: (w.x.T @ ((w.x @ t)[:, None] - w.y)).mean(axis=1) / w.m),
    "missing-feature": along(lambda w, t: np.mean(w.x @ t - w.y)),
    "accumulates": along(lambda w, t: w.remember(1, w.slope(t))),
    "last-row": along(lambda w, t: w.slope(t, [-1]) / w.m),
    "skips-row": along(lambda w, t: w.slope(t, slice(1, None))),
    "stale": along(lambda w, t: w.kept.setdefault("first", w.slope(t))),
    "integer": lambda w, t: np.trunc(t - w.alpha * w.slope(t)),
    "swapped": along(lambda w, t: w.slope(t)[::-1]),
}
UNLISTED = {
    "absolute errors": along(lambda w, t: w.x.T @ np.abs(w.x @ t - w.y) / w.m),
    "one sign": along(lambda w, t: first_times(-1, w.slope(t))),
    "no intercept in the prediction": along(lambda w, t: w.slope(first_times(0, t))),
    "target for feature": along(
        lambda w, t: np.append(w.slope(t)[:1], np.full(len(t) - 1, (w.x @ t - w.y) @ w.y / w.m))
    ),
    "a step late": along(lambda w, t: w.slope([w.kept.get("t", t), w.kept.update(t=t)][0])),
    "assigns the step": lambda w, t: -w.alpha * w.slope(t),
    "rows out of step": along(lambda w, t: w.x.T @ (w.x @ t - np.roll(w.y, 1)) / w.m),
    "every other row": along(lambda w, t: w.slope(t, slice(None, None, 2))),
    "mean of each": along(lambda w, t: np.mean(w.x @ t - w.y) * w.x.mean(axis=0)),
    "ridge of the wrong sign": along(lambda w, t: w.slope(t) - 0.2 * first_times(0, t)),
    "sequential single rows": one_row_one_after_another,
    "two at once": lambda w, t: one_after_another(Work(w.x[1:], w.y[1:], w.alpha, w.dice), t),
}


def run(loop, x, y, alpha, steps, start=0.0, dtype=float, seed=0):
    """Return θ at every step, and its half MSE."""
    design = np.column_stack([np.ones(len(y)), x]).astype(dtype)
    work = Work(design, np.asarray(y, dtype), alpha, np.random.default_rng(seed))
    thetas = [(np.zeros(design.shape[1]) + start).astype(dtype)]
    with np.errstate(all="ignore"):
        for work.step in range(steps):
            thetas.append(loop(work, thetas[-1]).astype(dtype))
        return np.array(thetas), np.array([work.cost(theta) for theta in thetas])


def rounded(values, form):
    return np.vectorize(lambda v: float(format(v, form)))(values) if form else values


@dataclass
class Trial:
    x: np.ndarray
    y: np.ndarray
    log: dict
    how: dict
    disguised: bool
    """Whether plain descent gives these very numbers, so that the log is a right one."""


def random_trial(name, seed, clear=False):
    """A loop's log on random data. A `clear` one has all of θ, at every step, to every digit."""
    loop = (RIGHT | UNPROVABLE | FAULTY | UNLISTED | dict.fromkeys(AFTERWARDS, RIGHT["plain"]))[
        name
    ]
    dice = np.random.default_rng([seed, *name.encode()])

    def pick(*choices):
        return choices[0] if clear else choices[dice.integers(len(choices))]

    rows, features = int(dice.integers(8, 120)), int(dice.choice([1, 1, 2, 4]))
    z = dice.normal(size=(rows, features)) + dice.normal(size=(rows, 1)) / 2
    x = (z + dice.uniform(-1, 3, features)) * 10 ** dice.uniform(-0.5, 1, features)
    y = 3 + x @ dice.normal(size=features) + dice.normal(size=rows)
    y *= 1000 if name == "integer" else 10 ** dice.uniform(-0.5, 1.5)
    how = {
        "scale": pick("none", "none", "zscore-pop", "zscore", "minmax"),
        "start": str(dice.choice(["zeros", "zeros", "random"])),
        "dtype": pick(float, float, np.float32),
        "form": pick("", "", ".6f", ".4f", ".2f", ".6g", ".3e"),
        "every": pick(1, 1, 1, 10, 100),
        "from": int(dice.integers(2)),
        "holds": pick("thetas", "thetas", "both", "costs"),
        "intercept last": bool(dice.integers(2)),
        "stated": bool(dice.integers(3)),
    }
    seen = {
        "none": x,
        "zscore-pop": (x - x.mean(axis=0)) / x.std(axis=0),
        "zscore": (x - x.mean(axis=0)) / x.std(axis=0, ddof=1),
        "minmax": (x - x.min(axis=0)) / np.ptp(x, axis=0),
    }[how["scale"]]
    steepest = np.linalg.norm(np.column_stack([np.ones(rows), seen]), 2) ** 2 / rows
    alpha = 10 ** dice.uniform(-2, 0.35 if how["every"] == 1 else 0) / steepest
    alpha = how["alpha"] = float(f"{alpha:.1g}") if dice.integers(2) else float(alpha)
    start = dice.normal(size=features + 1) * (how["start"] == "random")
    start = np.trunc(3 * start) if name == "integer" else start
    count = how["every"] * int(dice.integers(8, 60 if how["every"] < 100 else 12))
    steps = np.arange(how["from"], count + 1, how["every"])

    def logged(loop, spoil=None):
        thetas, costs = run(loop, seen, y, alpha, count, start, how["dtype"], seed)
        if spoil:
            thetas, costs = spoil(thetas, costs, seen, y)
        thetas = np.roll(thetas, -1, axis=1) if how["intercept last"] else thetas
        log = {"thetas": thetas[steps], "costs": costs[steps]}
        holds = "both" if name in AFTERWARDS else how["holds"]
        return {k: rounded(v, how["form"]) for k, v in log.items() if holds in (k, "both")}

    log, right = logged(loop, AFTERWARDS.get(name)), logged(RIGHT["plain"])
    disguised = all(np.allclose(log[k], right[k], rtol=1e-5, atol=0, equal_nan=True) for k in log)
    log |= {"steps": steps} if how["every"] > 1 else {}
    return Trial(x, y, log | ({"alpha": alpha} if how["stated"] else {}), how, disguised)


def squared_sum(thetas, _, x, y):
    errors = thetas[:, :1] + thetas[:, 1:] @ x.T - y
    return thetas, errors.sum(axis=1) ** 2 / (2 * len(y))


AFTERWARDS = {
    "aliased": lambda thetas, costs, *_: (np.tile(thetas[-1], (len(thetas), 1)), costs),
    "cost-formula": squared_sum,
}
"""Faults in keeping the log of a right loop."""
