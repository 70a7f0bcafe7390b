"""How a term becomes columns of the design matrix: dummies, then curves, then lags."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.model.spec import TERM_PREFIXES
from lagscope.regressors.builtin import Columns
from lagscope.regressors.periods import Periods
from lagscope.regressors.plan import Curve, RegressorError, RegressorPlan, Term, removal
from lagscope.regressors.uploaded import Values

MAX_LAG = 400
# A user's "ma7" must not be taken for the model's own coefficient.
MODEL_TERM = re.compile(rf"({'|'.join(TERM_PREFIXES)})\d+(?:\[\d+\])?|mean|drift")


@dataclass(frozen=True)
class Part:
    """One column of the matrix: the `base` column of a `term`, bent by `curve` and moved by `lag`."""

    term: str
    base: str
    curve: Curve
    lag: int
    is_effect = True  # whether its coefficient is an effect of the regressor

    @property
    def name(self) -> str:
        bent = {"linear": self.base, "square": f"{self.base}²", "log": f"log {self.base}"}[self.curve]
        if self.lag:
            return f"{bent} lag {self.lag}"
        return f"{bent} (column)" if MODEL_TERM.fullmatch(bent) else bent

    def take(self, base: Array, start: int, stop: int) -> Array:
        values = base[start - self.lag : stop - self.lag]
        if self.curve == "log":
            if (values <= 0).any():
                raise DataError(
                    f"“{self.base}” has values of zero or less, which have no log. Choose another curve."
                )
            return np.log(values)
        return values**2 if self.curve == "square" else values

    def passed_on(self, changes: Array) -> Array:
        """What changes in the bent values, a row for each step, do to this column."""
        return np.pad(changes, ((self.lag, 0), (0, 0)))[: len(changes)]


def lead_of(plan: RegressorPlan) -> int:
    """The rows that lags need before the series starts."""
    for term in plan.terms:
        if not term.lags or not all(0 <= lag <= MAX_LAG for lag in term.lags):
            message = f"Give “{term.name}” one or more lags from 0 to {MAX_LAG}; 0 is the same date."
            raise RegressorError(message, [removal(plan, term.name)])
    return max((*term.lags for term in plan.terms), default=0)


def parts_of(term: Term, bases: Sequence[str]) -> list[Part]:
    curves: tuple[Curve, ...] = ("linear", "square") if term.curve == "square" else (term.curve,)
    return [
        Part(term.name, base, curve, lag)
        for base in bases
        for lag in sorted(set(term.lags))
        for curve in curves
    ]


def is_flag(values: Array) -> bool:
    return bool((np.isin(values, (0, 1)) | np.isnan(values)).all())


def dummies(name: str, values: Values) -> Columns:
    """A column for each level of a text column; a column of numbers stays as it is."""
    if not values.levels:
        return {name: values.numbers}
    is_blank = np.isnan(values.numbers)
    return {
        f"{name}: {level}": np.where(is_blank, np.nan, values.numbers == code)
        for code, level in enumerate(values.levels)
    }


def assemble(
    parts: tuple[Part, ...], bases: dict[str, Columns], periods: Periods, rows: range
) -> pd.DataFrame:
    matrix = np.empty((len(rows), len(parts)), order="F")
    for column, part in enumerate(parts):
        matrix[:, column] = part.take(bases[part.term][part.base], rows.start, rows.stop)
    index = periods.index[rows.start : rows.stop]
    return pd.DataFrame(matrix, index, [part.name for part in parts], copy=False)
