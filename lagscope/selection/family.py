"""The models that share a transform and differencing, so that their criteria can be compared."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import pandas as pd

from lagscope.errors import LagscopeError, ModelError
from lagscope.model.estimation import approximate, solve
from lagscope.model.fit import Fit
from lagscope.model.problem import Problem
from lagscope.model.spec import Spec, lags_of
from lagscope.model.stand_in import StandIn, stand_in_for
from lagscope.monitor import Monitor
from lagscope.series.timeseries import TimeSeries

# Values times lags and regressors, beyond which models are screened on a stand-in.
LONG_WORK = 20_000
# Values times lags. Beyond the first fewer models are fitted in full; beyond the second many fits take long.
LARGE_WORK, HUGE_WORK = 100_000, 1_000_000
DEAR_WORK = 10_000_000  # beyond it, a single full fit may take seconds
USUAL_ORDINARY_LAGS = 10


class Orders(NamedTuple):
    """One model of a family. `further` has the P and Q of each season after the first."""

    p: int = 0
    q: int = 0
    P: int = 0
    Q: int = 0
    constant: bool = False
    further: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, spec: Spec) -> Orders:
        return cls(spec.p, spec.q, spec.P, spec.Q, spec.constant, tuple((s.P, s.Q) for s in spec.seasons[1:]))

    @property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """The AR and MA order of each factor: the ordinary one, then the seasons."""
        return (self.p, self.q), (self.P, self.Q), *self.further

    def with_pair(self, factor: int, pair: tuple[int, int]) -> Orders:
        pairs = list(self.pairs)
        pairs[factor] = pair
        return Orders(*pairs[0], *pairs[1], self.constant, tuple(pairs[2:]))


class Family:
    """Raises LagscopeError if the data cannot support even the plainest model of the family."""

    def __init__(self, series: TimeSeries, base: Spec, exog: pd.DataFrame | None, monitor: Monitor) -> None:
        self.base = plainest(base)
        self.monitor = monitor.for_step()
        self.is_large = is_large(series, base.longest_period)
        self.is_huge = is_huge(series, base.longest_period)
        self.is_dear = _work(series, base.longest_period) > DEAR_WORK
        plain = Problem.of(series, self.base, exog)
        self.observed = int(series.data.count())
        self._problems = {self.base.constant: plain}
        if len(base.differences) <= 1:
            other = replace(self.base, constant=not self.base.constant)
            # A trend among the regressors leaves no room for a drift.
            with suppress(LagscopeError):
                self._problems[other.constant] = Problem.of(series, other, exog)
        self.is_long = _work(series, base.longest_period) * (1 + len(plain.basis) // 4) > LONG_WORK

    @cached_property
    def _stand_ins(self) -> dict[bool, StandIn]:
        """For each constant, or for none: scores on a stand-in do not compare with exact ones."""
        if not self.is_long or self.exact:
            return {}
        made = {
            c: stand_in_for(p, self.base, self.base.periods, self.monitor) for c, p in self._problems.items()
        }
        usable = {constant: stand_in for constant, stand_in in made.items() if stand_in}
        return usable if len(usable) == len(made) else {}

    @property
    def constants(self) -> list[bool]:
        return sorted(self._problems, reverse=True)

    @property
    def sample(self) -> int | None:
        """How many of the latest values the screening uses, if they stand in for the series."""
        stand_in = self._stand_ins.get(self.base.constant)
        return len(stand_in.sample.status) if stand_in and not stand_in.is_whole else None

    @property
    def exact(self) -> Orders | None:
        """The model without ARMA terms, if it leaves no error for them to explain."""
        return next((Orders(constant=c) for c, problem in self._problems.items() if problem.is_exact), None)

    def screen(self, orders: Orders) -> Fit | None:
        """A rough fit, good for ranking and never to be shown. None if the series is too short for it."""
        problem, spec = self._problems[orders.constant], _spec(self.base, orders)
        with suppress(ModelError):
            if self._stand_ins:
                return approximate(problem, spec, self._stand_ins[orders.constant], self.monitor)
            return solve(problem, spec, self.monitor, quick=True)
        return None

    def fit(self, orders: Orders) -> Fit | None:
        """The same fit as `estimate` gives. None if the series is too short for it."""
        with suppress(ModelError):
            return solve(self._problems[orders.constant], _spec(self.base, orders), self.monitor)
        return None


def plainest(spec: Spec) -> Spec:
    """The model that stands for its family: no ARMA terms, and a mean where there is no difference."""
    return replace(spec.without_arma(), constant=not spec.differences)


def family_label(spec: Spec) -> str:
    seasonal = "".join(f", {spec.order_name('D', i)} = {season.D}" for i, season in enumerate(spec.seasons))
    return f"{spec.transform.label or 'no transform'}, d = {spec.d}{seasonal}"


def is_large(series: TimeSeries, m: int) -> bool:
    """Whether a full fit takes long enough to notice."""
    return _work(series, m) > LARGE_WORK


def is_huge(series: TimeSeries, m: int) -> bool:
    """Whether a map or a backtest takes long enough to ask first."""
    return _work(series, m) > HUGE_WORK


def _work(series: TimeSeries, m: int) -> int:
    """Each gap widens the filter, up to the model's reach."""
    reach, gaps = m + USUAL_ORDINARY_LAGS, int(series.data.isna().sum())
    return len(series) * reach * (1 + min(gaps, reach))


@lru_cache(maxsize=8192)
def _spec(base: Spec, orders: Orders) -> Spec:
    lags = [lags_of(order) for pair in orders.pairs for order in pair]
    return replace(base.with_polynomials([*lags, *base.polynomials[len(lags) :]]), constant=orders.constant)
