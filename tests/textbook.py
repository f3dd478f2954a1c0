"""Gradient descent as a course would write it: a plain loop over the raw rows.

It shares no code with the engine, so that tests can hold the engine to it.
"""

import numpy as np


def as_matrix(x):
    x = np.asarray(x, dtype=float)
    return x.reshape(len(x), -1)


def centres_and_units(x, scale="zscore", intercept=True):
    x = as_matrix(x)
    if scale == "none":
        return np.zeros(x.shape[1]), np.ones(x.shape[1])
    if scale == "minmax":
        centres, units = x.min(axis=0), np.ptp(x, axis=0)
    else:
        centres, units = x.mean(axis=0), x.std(axis=0, ddof=int(scale == "zscore"))
    return centres * intercept, units


class Textbook:
    """The problem of fitting y to the columns of x. Options are named as in `Model` and `Run`."""

    def __init__(self, x, y, *, scale="zscore", cost="half-mse", l1=0.0, l2=0.0, intercept=True):
        self.y = np.asarray(y, dtype=float)
        self.l1, self.l2, self.intercept = l1, l2, intercept
        self.centres, self.units = centres_and_units(x, scale, intercept)
        z = (as_matrix(x) - self.centres) / self.units
        self.design = np.column_stack([np.ones(len(z)), z]) if intercept else z
        self.penalized = np.ones(self.design.shape[1])
        self.penalized[0] = not intercept
        self.factor = {"half-mse": 1, "mse": 2, "rss": 2 * len(z)}[cost]

    def cost(self, theta):
        residuals, w = self.design @ theta - self.y, self.penalized * theta
        penalty = self.l2 / 2 * w @ w + self.l1 * np.abs(w).sum()
        return self.factor * (np.mean(residuals**2) / 2 + penalty)

    def gradient(self, theta, rows=slice(None)):
        z, y = self.design[rows], self.y[rows]
        return self.factor * (z.T @ (z @ theta - y) / len(y) + self.l2 * self.penalized * theta)

    def hessian(self):
        gram = self.design.T @ self.design / len(self.y)
        return self.factor * (gram + self.l2 * np.diag(self.penalized))

    def in_data_units(self, theta):
        """Return the intercept and the coefficients."""
        if not self.intercept:
            return 0.0, theta / self.units
        coefficients = theta[1:] / self.units
        return theta[0] - coefficients @ self.centres, coefficients

    def batches(self, size, seed):
        """Yield each step's rows, for ever."""
        rows, epoch = len(self.y), 0
        while True:
            order = np.random.default_rng([seed, epoch]).permutation(rows)
            yield from (order[first : first + size] for first in range(0, rows, size))
            epoch += 1

    def descend(
        self,
        alpha,
        steps,
        *,
        method="gd",
        start=None,
        batch_size=None,
        seed=0,
        decay="none",
        half_life=None,
        branches=(),
        momentum=0.9,
        rho=0.99,
        beta1=0.9,
        beta2=0.999,
        epsilon=None,
    ):
        """Return θ at every step, as (steps + 1, n)."""
        theta = np.zeros(len(self.penalized)) if start is None else np.array(start, dtype=float)
        epsilon = epsilon or (1e-10 if method == "adagrad" else 1e-8)
        batches = self.batches(batch_size, seed) if batch_size else None
        v = s = 0.0
        path = [theta]
        for t in range(steps):
            alpha = rate = dict(branches).get(t, alpha)
            if decay == "inverse":
                rate = alpha / (1 + t / half_life)
            elif decay == "exponential":
                rate = alpha * 0.5 ** (t / half_life)
            g = self.gradient(theta, next(batches) if batches else slice(None))
            if method == "gd":
                direction = g
            elif method in ("momentum", "nesterov"):
                v = momentum * v + g
                direction = v if method == "momentum" else g + momentum * v
            elif method in ("adagrad", "rmsprop"):
                s = s + g**2 if method == "adagrad" else rho * s + (1 - rho) * g**2
                direction = g / (np.sqrt(s) + epsilon)
            else:
                v, s = beta1 * v + (1 - beta1) * g, beta2 * s + (1 - beta2) * g**2
                v_hat, s_hat = v / (1 - beta1 ** (t + 1)), s / (1 - beta2 ** (t + 1))
                direction = v_hat / (np.sqrt(s_hat) + epsilon)
            theta = theta - rate * direction
            if self.l1:
                pull = rate * self.factor * self.l1 * self.penalized
                theta = np.sign(theta) * np.maximum(np.abs(theta) - pull, 0)
            path.append(theta)
        return np.array(path)
