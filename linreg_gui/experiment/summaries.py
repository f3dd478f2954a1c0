"""What the table of runs and the line under the plots say of a run."""

from typing import NamedTuple

from linreg_gui.basics.notation import number
from linreg_gui.experiment.frame import Frame, RunFrame


class RunCells(NamedTuple):
    name: str
    rate: str
    status: str
    step: str
    cost: str
    converges: str


def run_cells(each: RunFrame) -> RunCells:
    now, final = each.now, each.final
    rate = number(each.plan.alpha if each.run.has_rate else None, 6)
    parts = (part for part in each.label.split(", ") if part != f"α {rate}")
    name = ", ".join(part.removeprefix(f"α {rate} ") for part in parts)
    end = "?" if each.cut else "…"
    if final:
        ends = {"converged": f"by {final.step:,}", "unfinished": f"not by {final.step:,}"}
        end = ends.get(final.status, "never")
    return RunCells(name, rate, now.status, f"{now.step:,}", number(now.cost, 5), end)


def outcome_sentence(frame: Frame, run: RunFrame) -> str:
    if run.verdict:
        return run.verdict.sentence
    if run.run.log and frame.view.hide_answers:
        return "What the check found is hidden."
    return "Hidden until the run gets there." if run.cut else "Descending…"
