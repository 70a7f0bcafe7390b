"""The result of a statistical test."""

from dataclasses import dataclass

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class HypothesisTest:
    name: str
    null: str
    statistic: float
    p_value: float
    lags: int | None = None
    # A p-value read from a table is known only within the table's range.
    p_range: tuple[float, float] = (0.001, float("inf"))

    @property
    def rejects(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def p_text(self) -> str:
        lowest, highest = self.p_range
        if self.p_value <= lowest:
            return f"< {lowest:g}"
        if self.p_value >= highest:
            return f"> {highest:.2f}"
        return f"{self.p_value:.3f}"
