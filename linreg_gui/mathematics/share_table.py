"""The rows' shares of the gradient as the texts of a table."""

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.explanation import signed
from linreg_gui.mathematics.shares import GradientShares
from linreg_gui.mathematics.subject import StepSubject

_MOST_ELEMENTS = 12


class ShareTable:
    """A row's texts are its label, and then one for each heading."""

    def __init__(self, subject: StepSubject) -> None:
        self._subject, self.shares = subject, GradientShares(subject)
        problem = subject.problem
        self._table, self._loss = problem.dataset.table, problem.objective.loss
        self._elements = range(min(problem.size, _MOST_ELEMENTS))
        self._pull = self._loss.slope_text
        self.headings = [("r = ŷ − y", "The residual: the prediction less the target")]
        """Each with its meaning."""
        if not self._loss.quadratic:
            self.headings.append((self._pull.partition("(")[0] + "(r)", self._pull))
        for element, symbol in zip(self._elements, problem.symbols(subject.notation), strict=False):
            if element in subject.weights:
                name = problem.dataset.basis.names[element - subject.weights.start]
                scaled = ", scaled" * (subject.feature != "x")
                self.headings.append((subject.feature + symbol[1:], name + scaled))
            self.headings.append((f"share, {symbol}", f"What the row adds to ∂J/∂{symbol}"))

    def row(self, place: int) -> list[str]:
        (row,), (residual,), (slope,), (features,), (shares,) = self.shares.of(
            slice(place, place + 1)
        )
        first = [residual] if self._loss.quadratic else [residual, slope]
        label = self._table.place(int(row)).capitalize()
        return self._line(label, list(map(signed, first)), features, shares)

    def totals(self) -> list[list[str]]:
        subject = self._subject
        lines = {"Sum = g": subject.gradient}
        if subject.problem.model.l2:
            lines = {
                "Sum": subject.rows_gradient,
                "+ ridge": subject.ridge_gradient,
                "= g": subject.gradient,
            }
        blanks = [""] * (1 if self._loss.quadratic else 2)
        return [self._line(label, blanks, None, values) for label, values in lines.items()]

    def caption(self, stranger: int | None = None) -> str:
        """`stranger` is a row that has been pointed at, and has no share."""
        subject = self._subject
        if stranger is not None and stranger < self._table.rows:
            why = "in this step’s batch" if subject.batched else "trained on"
            return f"{self._table.place(stranger).capitalize()} is not {why}, so it has no share."
        factor, x = subject.problem.objective.factor, subject.feature
        share = f"{f'{factor:,} · ' * (factor > 1)}{self._pull} · {x} / {len(self.shares):,}"
        text = f"Share = {share}" + ", with r from before the step" * bool(subject.now.arrival)
        if subject.problem.model.intercept:
            text += f"; {x} is 1 for the intercept"
        if subject.problem.model.l1:
            text += ". The lasso has no share: it shrinks the weights afterwards"
        if subject.problem.size > _MOST_ELEMENTS:
            text += f". These are the first {_MOST_ELEMENTS} of {subject.problem.size:,} slopes"
        return text + "."

    def _line(
        self, label: str, first: list[str], features: Floats | None, shares: Floats
    ) -> list[str]:
        texts = [label, *first]
        for element in self._elements:
            if element in self._subject.weights:
                texts.append("" if features is None else signed(features[element]))
            texts.append(signed(shares[element]))
        return texts
