"""The part of the exported script that line search and Newton's method consult."""

from linreg_gui.model.problem import Problem

_QUADRATIC = '''class Objective:
    def __init__(self, Z, y):
        self.hessian = {factor} * (Z.T @ Z / len(y) + np.diag({ridge}))

    def line_search(self, theta, gradient):
        """The rate that leads to the lowest point along the gradient."""
        bend = gradient @ self.hessian @ gradient
        return gradient @ gradient / bend if bend else 0.0

    def newton_step(self, theta, gradient):
        return np.linalg.lstsq(self.hessian, gradient, rcond=None)[0]'''

_SMOOTH = '''class Objective:
    def __init__(self, Z, y):
        self.Z, self.y = Z, y
        self.ridge = np.array({ridge})

    def gradient(self, theta):
        errors = self.Z @ theta - self.y
        return self.Z.T @ {slope} / len(errors) + self.ridge * theta

    def line_search(self, theta, gradient):
        """The rate at which the cost stops falling along the gradient, found by bisection."""

        def falls(rate):
            return gradient @ self.gradient(theta - rate * gradient) > 0

        low, high = 0.0, 1.0
        while falls(high):
            low, high = high, 2 * high
        while low < (middle := (low + high) / 2) < high:
            low, high = (middle, high) if falls(middle) else (low, middle)
        return low'''


def objective_class(problem: Problem) -> str:
    objective, model = problem.objective, problem.model
    ridge = "[0] + " * model.intercept + f"[{model.l2!r}] * {len(problem.dataset.terms)}"
    template = _QUADRATIC if objective.loss.quadratic else _SMOOTH
    return template.format(factor=objective.factor, ridge=ridge, slope=objective.loss.slope_code)
