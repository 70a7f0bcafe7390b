"""The models that share a transform and differencing, so that their criteria can be compared."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from lagscope.errors import LagscopeError, ModelError
from lagscope.model.estimation import solve
from lagscope.model.fit import Fit
from lagscope.model.problem import Problem
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.series.timeseries import TimeSeries

# A longer series is screened on its latest values, which are plenty to tell orders apart.
SCREENED_VALUES = 3_000
SCREENED_CYCLES = 8
# Values times lags, about 5 ms of filtering. Beyond it fewer models are fitted in full.
LARGE_WORK = 100_000


class Orders(NamedTuple):
    """One model of a family."""

    p: int = 0
    q: int = 0
    P: int = 0
    Q: int = 0
    constant: bool = False

    @classmethod
    def of(cls, spec: Spec) -> "Orders":
        return cls(spec.p, spec.q, spec.P, spec.Q, spec.constant)


class Family:
    """Raises LagscopeError if the data cannot support even the plainest model of the family."""

    def __init__(self, series: TimeSeries, base: Spec, exog: pd.DataFrame | None, monitor: Monitor) -> None:
        self.base = plainest(base)
        self.monitor = monitor.for_step()
        self.is_large = is_large(series, base.m)
        plain = Problem.of(series, self.base, exog)
        self._problems = {self.base.constant: plain}
        if base.d + base.D <= 1:
            other = replace(self.base, constant=not self.base.constant)
            # A trend among the regressors leaves no room for a drift.
            with suppress(LagscopeError):
                self._problems[other.constant] = Problem.of(series, other, exog)
        self._samples = self._recent(plain) or self._problems

    @property
    def constants(self) -> list[bool]:
        return sorted(self._problems, reverse=True)

    @property
    def exact(self) -> Orders | None:
        """The model without ARMA terms, if it leaves no error for them to explain."""
        return next((Orders(constant=c) for c, problem in self._problems.items() if problem.is_exact), None)

    def screen(self, orders: Orders) -> Fit | None:
        """A rough fit, good for ranking and never to be shown. None if the series is too short for it."""
        return self._solve(self._samples, orders, quick=True)

    def fit(self, orders: Orders) -> Fit | None:
        """The same fit as `estimate` gives. None if the series is too short for it."""
        return self._solve(self._problems, orders, quick=False)

    def _solve(self, problems: dict[bool, Problem], orders: Orders, quick: bool) -> Fit | None:
        try:
            return solve(problems[orders.constant], _spec(self.base, orders), self.monitor, quick)
        except ModelError:
            return None

    def _recent(self, whole: Problem) -> dict[bool, Problem] | None:
        """None when the series is short, or when its latest values cannot stand for it."""
        length = len(whole.series)
        start = length - max(SCREENED_VALUES, SCREENED_CYCLES * self.base.m)
        if start < length / 3:
            return None
        series, exog = whole.series.window(start, length), whole.exog
        if exog is not None:
            exog = exog.iloc[start:].loc[:, lambda recent: recent.max() > recent.min()]
        try:
            problems = {c: Problem.of(series, replace(self.base, constant=c), exog) for c in self._problems}
        except LagscopeError:
            return None
        return None if any(problem.is_exact for problem in problems.values()) else problems


def plainest(spec: Spec) -> Spec:
    """The model that stands for its family: no ARMA terms, and a mean where there is no difference."""
    return replace(spec.without_arma(), constant=spec.d + spec.D == 0)


def is_large(series: TimeSeries, m: int) -> bool:
    return len(series) * (m + 10) > LARGE_WORK


@lru_cache(maxsize=8192)
def _spec(base: Spec, orders: Orders) -> Spec:
    p, q, P, Q, constant = orders
    return replace(base.with_orders(p=p, q=q, P=P, Q=Q), constant=constant)
