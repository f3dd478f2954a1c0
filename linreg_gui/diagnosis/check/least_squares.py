"""Nonlinear least squares and minimax fits of a few unknowns, with residuals in tolerances."""

from collections.abc import Callable

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length

ResidualFunction = Callable[[Floats], Floats]
"""From unknowns of (guesses, P) to finite residuals of (guesses, N)."""

_DAMPINGS = np.array([1e-22, 1e-22, 1e-22, 1e-22, 1e-9, 1e-5, 1e-2, 1.0])
_LENGTHS = np.array([1.0, 0.3, 0.04, 0.003, 1.0, 1.0, 1.0, 0.3])
"""Each round tries all of these steps at once, and takes the best. The first four are Gauss–Newton
steps of several lengths, and the rest are damped ever more."""
_ROUNDS, _LAWSON_ROUNDS = 30, 80
_CLOSE = 0.02
"""An RMS residual that is not worth lowering."""
_LEAST_PROMISE = 0.03
"""A guess is left alone once the linear model could remove only this share of its squared miss."""
_STALLED = 0.98
"""So is one that a round has left with more than this share of its miss."""
_SINGULAR = 1e-11


def rms(residuals: Floats) -> Floats:
    return np.asarray(np.sqrt(squared_length(residuals) / residuals.shape[-1]))


def levenberg_marquardt(
    residuals: ResidualFunction, guesses: Floats, nudges: Floats
) -> tuple[Floats, Floats]:
    """Return the improved guesses and the RMS of their residuals.

    `nudges` is each unknown's step for finite differences, and zero for one that is held fixed.
    """
    guesses, free = guesses.copy(), np.flatnonzero(nudges)
    if not len(free):
        return guesses, rms(residuals(guesses))
    misses, active = np.empty(len(guesses)), np.arange(len(guesses))
    for _ in range(_ROUNDS):
        here, jacobian = _linearized(residuals, guesses[active], nudges)
        misses[active] = now = rms(here)
        lengths = np.linalg.norm(jacobian, axis=1, keepdims=True) + 1e-300
        u, values, vt = np.linalg.svd(jacobian / lengths, full_matrices=False)
        along = np.einsum("gnf,gn->gf", u, here) * (values > _SINGULAR)
        promising = (along**2).sum(axis=1) > _LEAST_PROMISE * (here**2).sum(axis=1)
        going = (now > _CLOSE) & promising
        if not going.any():
            break
        gains = _LENGTHS[:, None] * values[:, None] / (values[:, None] ** 2 + _DAMPINGS[:, None])
        moves = ((gains * along[:, None]) @ vt / lengths)[going]
        active, now = active[going], now[going]
        trials = np.repeat(guesses[active, None], len(_DAMPINGS), axis=1)
        trials[..., free] -= moves * nudges[free]
        tried = rms(residuals(trials.reshape(-1, len(nudges)))).reshape(len(active), -1)
        best, after = tried.argmin(axis=1), tried.min(axis=1)
        better = after < now
        guesses[active[better]] = trials[better, best[better]]
        misses[active[better]] = after[better]
        if not len(active := active[(after < _STALLED * now) & (after > _CLOSE)]):
            break
    return guesses, misses


def minimax(residuals: ResidualFunction, guess: Floats, nudges: Floats, enough: float) -> Floats:
    """Lower the largest residual of a least-squares fit to `enough`, by Lawson's algorithm."""
    free = np.flatnonzero(nudges)
    (here,), (jacobian,) = _linearized(residuals, guess[None], nudges)
    least, weights = np.abs(here).max(), np.full(len(here), 1 / len(here))
    if least <= enough or not len(free):
        return guess
    lengths, best = np.linalg.norm(jacobian, axis=0) + 1e-300, np.zeros(len(free))
    jacobian = jacobian / lengths
    for _ in range(_LAWSON_ROUNDS):
        roots = np.sqrt(weights)
        move = np.linalg.lstsq(jacobian * roots[:, None], here * roots, rcond=1e-7)[0]
        left = np.abs(here - jacobian @ move)
        if left.max() < least:
            least, best = left.max(), move
        # The weighted RMS is a lower bound on what can be reached.
        if least <= enough or weights @ left**2 > 1.5 * enough**2 or not weights @ left:
            break
        weights = weights * left / (weights @ left)
    improved = guess.copy()
    improved[free] -= best / lengths * nudges[free]
    return improved if np.abs(residuals(improved[None])).max() < np.abs(here).max() else guess


def _linearized(
    residuals: ResidualFunction, guesses: Floats, nudges: Floats
) -> tuple[Floats, Floats]:
    """The residuals, and their change (guesses, N, free unknowns) for one nudge of each."""
    offsets = np.vstack([np.zeros(len(nudges)), np.diag(nudges)[nudges != 0]])
    near = residuals((guesses[:, None] + offsets).reshape(-1, len(nudges)))
    near = near.reshape(len(guesses), len(offsets), -1)
    return near[:, 0], (near[:, 1:] - near[:, :1]).transpose(0, 2, 1)
