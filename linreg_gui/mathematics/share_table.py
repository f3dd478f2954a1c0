"""The rows' shares of the gradient as the texts of a table."""

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import signed
from linreg_gui.mathematics.shares import GradientShares
from linreg_gui.mathematics.subject import StepSubject

_MOST_ELEMENTS = 12


class ShareTable:
    """A row's texts are its label, and then one for each heading."""

    def __init__(self, subject: StepSubject) -> None:
        self._subject, self.shares = subject, GradientShares(subject)
        problem = subject.problem
        self._table = problem.dataset.table
        self._elements = range(min(problem.size, _MOST_ELEMENTS))
        self.headings = [("r = ŷ − y", "The residual: the prediction less the target")]
        """Each with its meaning."""
        self.feature_columns: list[int] = []
        for element, symbol in zip(self._elements, problem.symbols(subject.notation), strict=False):
            if element in subject.weights:
                name = problem.dataset.basis.names[element - subject.weights.start]
                scaled = ", scaled" * (subject.feature != "x")
                self.feature_columns.append(len(self.headings))
                self.headings.append((subject.feature + symbol[1:], name + scaled))
            self.headings.append((f"share, {symbol}", f"What the row adds to ∂J/∂{symbol}"))

    def row(self, place: int) -> list[str]:
        found = self.shares.at(place)
        label = self._table.place(self.shares.row_at(place)).capitalize()
        return self._line([label, signed(found.residual)], found.features, found.shares)

    def totals(self) -> list[list[str]]:
        subject = self._subject
        lines = {"Sum = g": subject.gradient}
        if subject.problem.model.l2:
            lines = {
                "Sum": subject.rows_gradient,
                "+ ridge": subject.ridge_gradient,
                "= g": subject.gradient,
            }
        return [self._line([label, ""], None, values) for label, values in lines.items()]

    def caption(self, stranger: int | None = None) -> str:
        """`stranger` is a row that has been pointed at, and has no share."""
        subject = self._subject
        if stranger is not None and stranger < self._table.rows:
            why = "in this step’s batch" if subject.batched else "trained on"
            return f"{self._table.place(stranger).capitalize()} is not {why}, so it has no share."
        objective, x = subject.problem.objective, subject.feature
        factor, slope = objective.factor, objective.loss.slope_text
        share = f"{f'{factor:,} · ' * (factor > 1)}{slope} · {x} / {len(self.shares):,}"
        text = f"Share = {share}" + ", with r from before the step" * bool(subject.now.arrival)
        if subject.problem.model.intercept:
            text += f"; {x} is 1 for the intercept"
        if subject.problem.model.l1:
            text += ". The lasso has no share: it shrinks the weights afterwards"
        if subject.problem.size > _MOST_ELEMENTS:
            text += f". These are the first {_MOST_ELEMENTS} of {subject.problem.size:,} slopes"
        return text + "."

    def _line(self, first: list[str], features: Floats | None, shares: Floats) -> list[str]:
        texts = list(first)
        for element in self._elements:
            if element in self._subject.weights:
                texts.append("" if features is None else signed(features[element]))
            texts.append(signed(shares[element]))
        return texts
