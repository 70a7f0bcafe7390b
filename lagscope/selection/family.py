"""The models that share a transform and differencing, so that their criteria can be compared."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from lagscope.errors import ModelError
from lagscope.model.estimation import solve
from lagscope.model.fit import Fit
from lagscope.model.problem import Problem
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.series.timeseries import TimeSeries


class Orders(NamedTuple):
    """One model of a family."""

    p: int = 0
    q: int = 0
    P: int = 0
    Q: int = 0
    constant: bool = False


class Family:
    """Fits each model at most once. Raises LagscopeError if the data cannot support even the smallest."""

    def __init__(self, series: TimeSeries, base: Spec, exog: pd.DataFrame | None, monitor: Monitor) -> None:
        self.base = replace(base.without_arma(), constant=base.d + base.D == 0)
        self.monitor = monitor.for_step()
        self.problems = {self.base.constant: Problem.of(series, self.base, exog)}
        self.fits: dict[Orders, Fit | None] = {}

    def spec(self, orders: Orders) -> Spec:
        return _spec(self.base, orders)

    def fit(self, orders: Orders) -> Fit | None:
        if orders not in self.fits:
            try:
                self.fits[orders] = solve(self.problems[self.base.constant], self.spec(orders), self.monitor)
            except ModelError:
                self.fits[orders] = None
        return self.fits[orders]


@lru_cache(maxsize=8192)
def _spec(base: Spec, orders: Orders) -> Spec:
    p, q, P, Q, constant = orders
    return replace(base.with_orders(p=p, q=q, P=P, Q=Q), constant=constant)
