"""Take many steps at once, by repeated squaring, when every step is the same affine map.

If one step moves the state by d, then k steps move it by (I + M + … + Mᵏ⁻¹) d. With the powers
of M at hand, the first j states of a block give the next j at once. Only M − I is ever stored, so
that tiny rates keep their digits, and each block starts from a fresh gradient, so that rounding
never builds up.
"""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.method import Rule
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.stepping import Block, Stepper, growing_count

_FIRST_CELLS = 1 << 11
_BLOCK_CELLS = 1 << 17


def increment(rule: Rule, rate: float | Floats, gradient: Floats, state: Floats) -> Floats:
    """What one step of a linear rule adds to a state of (parts, …)."""
    step, *memory = rule(rate, None, None, None, gradient, *state[1:])
    return np.stack([-step, *(new - old for new, old in zip(memory, state[1:], strict=True))])


class MatrixPowerStepper(Stepper):
    skips = True

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._powers: dict[float, list[Floats]] = {}

    @staticmethod
    def suits(plan: Plan) -> bool:
        return plan.predictable

    def block(self, first: int, state: Floats) -> Block:
        count = growing_count(first, _FIRST_CELLS // state.size, _BLOCK_CELLS // state.size)
        count = min([count, *(self.plan.schedule.branches_after(first)[:1] - first).tolist()])
        rate = self.plan.schedule.rate(first)
        move = increment(self.rule, rate, self.objective.gradient(state[0]), state).ravel()
        # At rest nothing moves, however far the powers of an unstable map have overflowed.
        powers = self._powers_of(rate, count) if move.any() else []
        doubled, total = [], np.zeros(state.size)
        for bit, power in enumerate(powers):
            doubled.append(move)
            if count >> bit & 1:
                total = move + total + power @ total if total.any() else move
            move = 2 * move + power @ move

        def fill() -> Floats:
            moves = np.zeros((state.size, count + 1))
            for bit, (power, far) in enumerate(zip(powers, doubled, strict=True)):
                done = 1 << bit
                near = moves[:, : min(done, count + 1 - done)]
                moves[:, done : 2 * done] = power @ near + near + far[:, None]
                moves[:, done] = far
            moves += state.reshape(-1, 1)
            return moves.T.reshape(count + 1, *state.shape)

        return Block(first, count, state + total.reshape(state.shape), fill)

    def _powers_of(self, rate: float, count: int) -> list[Floats]:
        """M − I, M² − I, M⁴ − I, … for every power of two up to `count`."""
        if rate not in self._powers:
            size = self.start.size
            basis = np.eye(size).reshape(*self.start.shape, size)
            step = increment(self.rule, rate, self.plan.problem.curvature.hessian @ basis[0], basis)
            self._powers = {rate: [step.reshape(size, size)]}
        powers = self._powers[rate]
        while len(powers) < count.bit_length():
            powers.append(2 * powers[-1] + powers[-1] @ powers[-1])
        return powers[: count.bit_length()]
