"""The selected run's step, worked out in words and numbers."""

from linreg_gui.basics.notation import counted, number, signed
from linreg_gui.diagnosis.explanation import (
    cost_name,
    remark,
    rule_in_numbers,
    rule_in_symbols,
    update_on_show,
)
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.snapshot import Update

MAX_ELEMENTS = 12
StepAccount = tuple[str, str, str, str]
"""A title, the rule, its numbers, and what became of the cost."""


def step_account(frame: Frame) -> StepAccount:
    if (each := frame.selected) is None:
        return "No step", "", "", ""
    update = update_on_show(each.now)
    return _describe(frame, each, update) if update else _standing(frame, each)


def listed_symbols(frame: Frame) -> tuple[str, ...]:
    return frame.problem.symbols(frame.experiment.notation)[:MAX_ELEMENTS]


def _describe(frame: Frame, each: RunFrame, update: Update) -> StepAccount:
    plan, names = each.plan, listed_symbols(frame)
    title = f"Step {update.number:,}" if each.now.arrival else "The first step will be"
    if update.rows is not None:
        epoch = (update.number - 1) // plan.batching.steps_per_epoch + 1
        title += f", in epoch {epoch:,}, on {counted(len(update.rows), 'row')}"
    worked = rule_in_numbers(plan, update, names)
    blocks = ["\n".join(lines) for lines in worked]
    if frame.problem.size > MAX_ELEMENTS:
        blocks.append(f"… and likewise for {frame.problem.size - MAX_ELEMENTS} more")
    change = update.cost_after - update.cost_before
    moved = f"{'up' if change > 0 else 'down'} {number(abs(change))}" if change else "unchanged"
    costs = f"{number(update.cost_before, 7)} → {number(update.cost_after, 7)}"
    cost = f"J ({cost_name(frame.problem)}): {costs}, {moved}"
    gap = "\n\n" if plan.run.optimizer.memory else "\n"
    return title, f"{rule_in_symbols(plan)}\n{remark(plan)}".strip(), gap.join(blocks), cost


def _standing(frame: Frame, each: RunFrame) -> StepAccount:
    """Where θ is, when there is no update to show."""
    now, named = each.now, zip(listed_symbols(frame), each.now.theta, strict=False)
    if each.run.log:
        title = f"Step {now.step:,} of your descent"
        rule = "A log tells where θ went. Select the right descent to see an update worked out."
    else:
        title, rule = "The start", rule_in_symbols(each.plan)
        rule += "\nTake a step to see it worked out." * each.cut
    return (
        title,
        rule,
        "\n".join(f"{name} = {signed(value, 7)}" for name, value in named),
        f"J ({cost_name(frame.problem)}): {number(now.cost, 7)}",
    )
