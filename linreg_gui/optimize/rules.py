"""The update rules, as `torch.optim` has them where it does. To add one, add it to `METHODS`."""

from linreg_gui.optimize.formulas import Definition, Function, Symbol, sqrt
from linreg_gui.optimize.method import ALPHA, COUNT, GRADIENT, OBJECTIVE, THETA, Method, Stability

alpha, t, g = ALPHA, COUNT, GRADIENT
# What the rules remember.
v, m, s = Symbol("v", "velocity"), Symbol("m", "mean"), Symbol("s", "squares")
# Their coefficients, each a setting of the run.
beta, rho, epsilon = Symbol("β", "momentum"), Symbol("ρ", "rho"), Symbol("ε", "epsilon")
beta1, beta2 = Symbol("β₁", "beta1"), Symbol("β₂", "beta2")
# Adam's averages, less their bias towards the zero that they start from.
m_unbiased, s_unbiased = Definition("m′", m / (1 - beta1**t)), Definition("s′", s / (1 - beta2**t))
# What two rules ask of the objective itself.
here = (OBJECTIVE, THETA, g)
_argmin = r"\operatorname{argmin}_α \, J(θ − α g)"
best_rate = Definition("α", Function("argmin J(θ − α g)", "{}.line_search({}, {})", here, _argmin))
newton_step = Definition("d", Function("H⁻¹ g", "{}.newton_step({}, {})", here, "H^{-1} g"))

METHODS = {
    "gd": Method(
        "Gradient descent",
        step=alpha * g,
        stability=Stability(smooth=lambda _: 1, stable=lambda _: 2),
        proximal=True,
        abbreviation="GD",
    ),
    "momentum": Method(
        "Momentum",
        memory={v: beta * v + g},
        step=alpha * v,
        stability=Stability(smooth=lambda b: (1 - b**0.5) ** 2, stable=lambda b: 2 * (1 + b)),
        keeps_gradients=beta,
    ),
    "nesterov": Method(
        "Nesterov",
        memory={v: beta * v + g},
        step=alpha * (g + beta * v),
        stability=Stability(
            smooth=lambda b: ((1 - b) / (1 + b)) ** 2, stable=lambda b: 2 * (1 + b) / (1 + 2 * b)
        ),
        keeps_gradients=beta,
    ),
    "adagrad": Method(
        "AdaGrad",
        memory={s: s + g * g},
        step=alpha * g / (sqrt(s) + epsilon),
        reach=0.6,
        epsilon=1e-10,
    ),
    "rmsprop": Method(
        "RMSProp",
        memory={s: rho * s + (1 - rho) * g * g},
        step=alpha * g / (sqrt(s) + epsilon),
        reach=0.06,
        keeps_squares=rho,
    ),
    "adam": Method(
        "Adam",
        memory={m: beta1 * m + (1 - beta1) * g, s: beta2 * s + (1 - beta2) * g * g},
        step=alpha * m_unbiased / (sqrt(s_unbiased) + epsilon),
        reach=0.1,
        keeps_gradients=beta1,
        keeps_squares=beta2,
    ),
    "line-search": Method("Line search", step=best_rate * g, natural_rate=1, needs="a smooth loss"),
    "newton": Method(
        "Newton", step=alpha * newton_step, natural_rate=1, needs="constant curvature"
    ),
}
