"""A small fixed model of the series, under which any term can be weighed by least squares."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.identify.regression_errors import regression_errors
from lagscope.model.estimation import solve
from lagscope.model.fit import Fit
from lagscope.model.problem import Problem
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import Transform

# A column needs this share of its length outside those already in.
NEW_SHARE = 1e-3
# Errors below this share of the series' own variation are rounding.
ROUNDING = 1e-12


def pilot_spec(m: int = 1, *further: int) -> Spec:
    """The airline model with an AR term follows most series. An MA term undoes a needless difference."""
    return Spec.of((1, 1, 1), [(0, 1, 1, m), *((1, 0, 1, each) for each in further)] if m > 1 else None)


def rough_fit(values: Array, spec: Spec, monitor: Monitor) -> Fit:
    return solve(Problem.of(TimeSeries(pd.Series(values)), spec), spec, monitor.for_step(), quick=True)


@dataclass(frozen=True, eq=False)
class Pilot:
    """`values` are transformed, and `columns` are the regressors so far. `fit` is of what they leave."""

    series: TimeSeries
    transform: Transform
    values: Array
    columns: Array
    fit: Fit
    monitor: Monitor

    @classmethod
    def of(
        cls, series: TimeSeries, transform: Transform, spec: Spec, columns: Array, monitor: Monitor
    ) -> Pilot:
        values = transform.apply(series.values)
        errors = regression_errors(values, pd.DataFrame(columns), spec.differences)
        pilot = cls(series, transform, values, columns, rough_fit(errors, spec, monitor), monitor)
        return pilot.refitted() if columns.size else pilot

    def refitted(self) -> Pilot:
        """One round of generalised least squares, then the ARMA terms again."""
        return replace(
            self, fit=rough_fit(self.values - self.columns @ self.beta, self.fit.spec, self.monitor)
        )

    def on_errors(self) -> Pilot:
        """With the effects so far taken as known, which makes each further step cheap."""
        return replace(self, values=self.fit.series.values, columns=self.columns[:, :0])

    def with_columns(self, columns: Array) -> Pilot:
        """The ARMA terms stay as they are."""
        return replace(self, columns=np.column_stack([self.columns, columns]))

    def without(self, rows: np.ndarray) -> Pilot:
        """With gaps at these rows, and the ARMA terms as they are."""
        values, errors = self.values.copy(), self.fit.series.values.copy()
        values[rows] = errors[rows] = np.nan
        problem = Problem.of(TimeSeries(pd.Series(errors)), self.fit.spec)
        return replace(self, values=values, fit=replace(self.fit, problem=problem))

    def whiten(self, columns: Array) -> Array:
        """One row for each residual that exists."""
        self.monitor.check()
        if not columns.size:
            return np.zeros((self.fit.nobs, 0))
        # A column that is seen only in gaps must come out as zero, and not as rounding errors.
        columns = np.where(np.isnan(self.values)[:, None], 0.0, columns)
        return self.fit.whiten(columns)[self.fit.residuals.notna().to_numpy()]

    @cached_property
    def _solution(self) -> tuple[Array, Array, Array]:
        """The whitened columns, their coefficients and the residuals."""
        white = self.whiten(np.column_stack([self.values, self.columns]))
        target, columns = white[:, 0], white[:, 1:]
        beta = _least_squares(columns, target)
        return columns, beta, target - columns @ beta

    @property
    def beta(self) -> Array:
        return self._solution[1]

    @property
    def residuals(self) -> Array:
        return self._solution[2]

    @property
    def price(self) -> float:
        """What the BIC charges for a term."""
        return float(np.log(self.fit.nobs))

    def weigh(self, candidates: Array) -> Weighing:
        white, (columns, _, residuals) = self.whiten(candidates), self._solution
        lengths = np.square(white).sum(axis=0)
        white = np.column_stack([white - columns @ _least_squares(columns, white), residuals])
        return Weighing(white.T @ white, lengths, len(residuals))

    def picture(self, effect: Array, width: int) -> pd.Series:
        """An effect around the series' slow level."""
        level = pd.Series(self.values - effect).rolling(width, center=True, min_periods=1).mean().to_numpy()
        return pd.Series(self.transform.invert(level + effect), self.series.data.index)

    def felt(self, change: float) -> str:
        """A change on the transformed scale, in percent under the log."""
        if self.transform.power == 0:
            return f"{np.expm1(change):+.0%}".replace("-", "−")
        digits = np.format_float_positional(abs(change), precision=3, fractional=False, trim="-")
        return f"{'−' if change < 0 else '+'}{float(digits):,.10g}"


class Weighing:
    """Candidates taken in one at a time. `products` are those of the candidates and, last, the residuals."""

    def __init__(self, products: Array, lengths: Array, n: int) -> None:
        self._products, self._lengths, self._n = products, lengths, n
        self._floor = ROUNDING * products[-1, -1]

    def gains(self) -> Array:
        """In twice the log-likelihood, for each candidate as the next."""
        own, squares = self._products.diagonal()[:-1], self._products[-1, -1]
        if squares <= self._floor:
            return np.zeros(len(own))
        is_new = own > NEW_SHARE * self._lengths
        explained = self._products[-1, :-1] ** 2 / np.where(is_new & (own > 0), own, np.inf)
        return np.asarray(-self._n * np.log(np.maximum(1 - explained / squares, ROUNDING)))

    def take(self, position: int) -> float:
        gain, row = float(self.gains()[position]), self._products[position]
        if gain:
            self._products = self._products - np.outer(row, row / row[position])
        return gain

    def forward(self, prices: Array, most: int) -> dict[int, float]:
        """Those that gain more than their price, with their gains."""
        taken: dict[int, float] = {}
        while len(taken) < most and (margins := self.gains() - prices).max(initial=0) > 0:
            taken[int(margins.argmax())] = self.take(int(margins.argmax()))
        return taken


def _least_squares(columns: Array, targets: Array) -> Array:
    scales = np.linalg.norm(columns, axis=0)
    scaled = columns / np.where(scales > 0, scales, np.inf)
    solution = np.linalg.lstsq(scaled.T @ scaled, scaled.T @ targets)[0]
    return np.asarray((solution.T / np.where(scales > 0, scales, np.inf)).T)
