"""Slow and intermittent series: a mean rate of sale, with a distribution that is never negative.

The rate is a discounted mean of the past. Several discounts are averaged, each by how well it forecast
the series one step ahead, so that a steady item gets a long memory and a fading one a short.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special
lazy from scipy.signal import lfilter
lazy from scipy.stats import nbinom

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.forecasting.interface import Member
from lagscope.model.forecast import normal_quantile
from lagscope.monitor import Monitor
from lagscope.regressors.future import Future
from lagscope.regressors.plan import RegressorPlan
from lagscope.series.timeseries import TimeSeries

# The weight of the latest value under each discount.
SMOOTHINGS = np.array([0.01, 0.05, 0.1, 0.2, 0.3])
# Items come back after a lull, so this share of the weight is equal, whatever the evidence.
EQUAL_SHARE = 0.25
FEWEST_VALUES, LATEST_VALUES = 3, 100
SLOW_ZEROS = 0.3
# After fewer values since its first sale, an item has too short a life for any other model.
SHORT_LIFE = 14
# Larger sales that come and go with the season, or in long runs, are a pattern for SARIMA.
SMALL_SALE, BY_SEASON, IN_RUNS = 5, 0.5, 0.5
SEASON_P_VALUE = 0.001
# A negative binomial's variance must exceed its mean.
NEARLY_POISSON = 1 + 1e-6
# Beyond this a unit is too small to matter, and a gamma distribution stands in.
LARGEST_COUNT = 1e6


def is_slow(series: TimeSeries) -> bool:
    """Whether it is never negative, and so often zero that a rate describes it better than SARIMA."""
    is_known = ~np.isnan(series.values)
    values, steps = series.values[is_known], np.flatnonzero(is_known)
    if len(values) < FEWEST_VALUES or values.min() < 0:
        return False
    if _has_stopped(values, int(series.cycles.week or 0)):
        return True
    if np.mean(values == 0) < SLOW_ZEROS:
        return False
    first = int(np.argmax(values > 0))
    sold, steps = (values[first:] > 0).astype(float), steps[first:]
    if len(sold) < SHORT_LIFE or not sold.any():
        return True
    if max(sold.mean(), sold[-LATEST_VALUES:].mean()) > 1 - SLOW_ZEROS:
        return False
    if _is_whole(values) and np.median(values[values > 0]) <= SMALL_SALE:
        return True
    cycles = {series.period, series.cycles.week or 1, series.cycles.year or 1}
    by_season = max(_explained(sold, (steps % cycle).astype(int))[0] for cycle in cycles)
    in_runs = 1 - np.mean(np.diff(sold) ** 2) / (2 * sold.var())
    return bool(by_season < BY_SEASON and (in_runs < IN_RUNS or not sold[-SHORT_LIFE:].any()))


def _has_stopped(values: Array, week: int) -> bool:
    """Zero for two weeks, and twice as long as ever before. SARIMA would carry its season on around zero."""
    *earlier, last = np.diff(np.flatnonzero(values), append=len(values)).tolist() or [0]
    return bool(last > max(SHORT_LIFE, 2 * week, 2 * max(earlier, default=0)))


@dataclass(frozen=True)
class MeanRate:
    """Takes no regressors. A season enters as factors, where the sales clearly keep to one."""

    label = "Mean rate"
    plan = RegressorPlan()

    def train(self, series: TimeSeries, exog: pd.DataFrame | None, monitor: Monitor) -> Rate:
        monitor.check()
        is_known = ~np.isnan(series.values)
        values, phases = series.values[is_known], np.flatnonzero(is_known) % series.period
        if len(values) < FEWEST_VALUES:
            raise ModelError(
                f"A mean rate needs {FEWEST_VALUES} values, and has {len(values)}. Use a longer series."
            )
        if values.min() < 0:
            raise ModelError("A mean rate needs a series that is never negative. Choose another method.")
        first = int(np.argmax(values > 0))
        factors = _factors(values[first:], phases[first:], series.period)
        rates = _discounted(values) / _discounted(factors[phases])
        expected = np.c_[rates[:, :1], rates[:, :-1]] * factors[phases]
        weights = _weights(values[first:], expected[:, first:])
        errors = values - weights @ expected
        dispersion = np.sum(errors[first:] ** 2) / values.sum() if np.ptp(values) else 0.0
        if dispersion and _is_whole(values):
            dispersion = max(dispersion, NEARLY_POISSON)
        return Rate(
            float(weights @ rates[:, -1]),
            np.roll(factors, -len(series)),
            float(dispersion),
            float(weights @ SMOOTHINGS + 1 / len(values)),
            float(np.mean(values[-LATEST_VALUES:] == 0)),
            _is_whole(values),
            pd.Series(errors, series.data.index[is_known]),
        )


@dataclass(frozen=True, eq=False)
class Rate:
    """`dispersion` is a step's variance over its mean, and `doubt` the rate's variance over a step's.

    `factors` start at the step after the series. `residuals` are the errors one step ahead.
    """

    rate: float
    factors: Array
    dispersion: float
    doubt: float
    zero_share: float
    is_whole: bool
    residuals: pd.Series
    weighted: tuple[Member, ...] = ()
    is_skewed = False
    label = "mean rate, not SARIMA"
    explanation = (
        "A series that is often zero gets its mean rate, in which recent values "
        "count most. A rate can be a fraction of a unit, and adds up over dates and items."
    )

    def over(self, future: Future) -> Demand:
        return self.after(future.design.series, len(future.index))

    def after(self, series: TimeSeries, horizon: int) -> Demand:
        factors = self.factors[series.future_steps(horizon) % len(self.factors)]
        return Demand(series.future_index(horizon), self.rate * factors, self)


@dataclass(frozen=True, eq=False)
class Demand:
    """Negative binomial for whole numbers, else gamma. The steps share their doubt about the rate."""

    index: pd.Index
    means: Array
    model: Rate

    @property
    def variance(self) -> Array:
        return self.means * self.model.dispersion * (1 + self.model.doubt * self.means / self._rate)

    def table(self, level: float = 95, mean: bool = False) -> pd.DataFrame:
        """The forecast is always the mean: the median of a slow item is zero, and plans nothing."""
        lower, upper = (self._quantile(special.ndtr(side * normal_quantile(level))) for side in (-1, 1))
        return pd.DataFrame({"forecast": self.means, "lower": lower, "upper": upper}, self.index)

    def paths(self, count: int, seed: int = 0) -> Array:
        dispersion, random = self.model.dispersion, np.random.default_rng(seed)
        if not dispersion:
            return np.tile(self.means, (count, 1))
        spread = dispersion * self.model.doubt / self._rate
        means = self.means * random.gamma(1 / spread, spread, (count, 1))
        if not self._is_count:
            return self._rounded(random.gamma(means / dispersion, dispersion))
        return random.poisson(random.gamma(means / (dispersion - 1), dispersion - 1)).astype(float)

    def _quantile(self, share: float) -> Array:
        if not self.model.dispersion:
            return self.means
        quantiles, is_open = np.zeros(len(self.means)), self.means > 1e-12 * self.model.dispersion
        means = self.means[is_open]
        ratio = self.variance[is_open] / means
        if self._is_count:
            quantiles[is_open] = nbinom.ppf(share, means / (ratio - 1), 1 / ratio)
        elif share > min(self.model.zero_share, 0.5):  # a gamma is never zero, and the series often is
            quantiles[is_open] = self._rounded(special.gammaincinv(means / ratio, share) * ratio)
        return quantiles

    def _rounded(self, values: Array) -> Array:
        return np.round(values) if self.model.is_whole else values

    @property
    def _is_count(self) -> bool:
        return self.model.is_whole and max(self.model.rate, self.model.dispersion) < LARGEST_COUNT

    @property
    def _rate(self) -> float:
        return max(self.model.rate, 1e-12 * self.model.dispersion) or 1.0


def _is_whole(values: Array) -> bool:
    return not np.any(values % 1)


def _discounted(values: Array) -> Array:
    """Running sums in which the past fades, with a row for each smoothing."""
    return np.array([lfilter([1], [1, smoothing - 1], values) for smoothing in SMOOTHINGS])


def _weights(values: Array, expected: Array) -> Array:
    """By each smoothing's Poisson quasi-likelihood (Wedderburn 1974), from the step after the first sale."""
    if not values.any():
        return np.full(len(SMOOTHINGS), 1 / len(SMOOTHINGS))
    mean, floor = values.mean(), 1e-3 * values[values > 0].min()
    dispersion = max(values.var() / mean, 1.0 if _is_whole(values) else floor)
    means = np.maximum(expected[:, 1:], floor)
    earned = special.softmax((values[1:] * np.log(means) - means).sum(axis=1) / dispersion)
    return np.asarray((1 - EQUAL_SHARE) * earned + EQUAL_SHARE / len(SMOOTHINGS))


def _factors(values: Array, phases: np.ndarray, period: int) -> Array:
    """Each phase's mean over the whole's, as if it had also seen one average cycle."""
    if _explained((values > 0).astype(float), phases)[1] > SEASON_P_VALUE:
        return np.ones(period)
    sums, counts = (np.bincount(phases, each, period) for each in (values / values.mean(), None))
    return np.asarray((sums + 1) / (counts + 1))


def _explained(values: Array, groups: np.ndarray) -> tuple[float, float]:
    """The adjusted R² of a one-way analysis of variance, and its p-value."""
    counts = np.bincount(groups)
    between, within = np.count_nonzero(counts) - 1, len(values) - np.count_nonzero(counts)
    if not between or within <= between or not np.ptp(values):
        return 0.0, 1.0
    left = np.sum((values - (np.bincount(groups, values) / np.maximum(counts, 1))[groups]) ** 2)
    whole = values.var() * len(values)
    p_value = special.betainc(within / 2, between / 2, min(left / whole, 1))
    return 1 - left / within / (whole / (len(values) - 1)), float(p_value)
