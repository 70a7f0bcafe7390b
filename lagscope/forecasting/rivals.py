"""Exponential smoothing, Theta and STL, from statsmodels: what a SARIMA model has to beat."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from statsmodels.tools.sm_exceptions import ConvergenceWarning
lazy from statsmodels.tsa.exponential_smoothing.ets import ETSModel
lazy from statsmodels.tsa.forecasting.theta import ThetaModel

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.forecasting.interface import Member
from lagscope.identify.scaling import is_flat
from lagscope.identify.seasonality import MIN_CYCLES, decompose
from lagscope.identify.spread import suggest_transform
from lagscope.model.forecast import Forecast
from lagscope.monitor import Monitor
from lagscope.regressors.future import Future
from lagscope.regressors.plan import RegressorPlan
from lagscope.series.timeseries import TimeSeries, interpolated
from lagscope.series.transforms import Transform

# Each of them forgets the distant past, so more values only cost time.
LATEST_VALUES, LATEST_CYCLES = 1_000, 8
FEWEST_VALUES, FEWEST_FOR_TREND = 4, 10

# A stalled search for the smoothing weights still forecasts. `catch_warnings` is not safe among threads.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="statsmodels|" + __name__)

Name = Literal["Exponential smoothing", "Theta", "STL with smoothing"]
# From a horizon to the mean and the variance at each step.
Moments = Callable[[int], tuple[Array, Array]]


def _smoothing(values: Array, m: int) -> Moments:
    """Additive Holt-Winters, with a damped trend where the AICc asks for one."""
    is_long = len(values) >= FEWEST_FOR_TREND + (m if m > 1 else 0)
    options = {"seasonal": "add", "seasonal_periods": m} if m > 1 and is_long else {}
    start = "heuristic" if is_long else "estimated"
    fits = [
        ETSModel(pd.Series(values), "add", trend, bool(trend), **options, initialization_method=start).fit(
            disp=False
        )
        for trend in ((None, "add") if is_long else (None,))
    ]
    best = min(fits, key=lambda fit: fit.aicc)

    def moments(horizon: int) -> tuple[Array, Array]:
        ahead = best.get_prediction(len(values), len(values) + horizon - 1)
        return np.asarray(ahead.predicted_mean), np.asarray(ahead.forecast_variance)

    return moments


def _theta(values: Array, m: int) -> Moments:
    """The variance is that of simple smoothing, which Theta is but for a drift (Hyndman and Billah 2003)."""
    season = _season(values, m)
    adjusted = pd.Series(values - season)
    fit = ThetaModel(adjusted, deseasonalize=False).fit()
    alpha = float(np.clip(fit.params["alpha"], 0.01, 1))
    noise = np.mean((adjusted - adjusted.ewm(alpha=alpha, adjust=False).mean().shift()) ** 2)
    return lambda h: (
        fit.forecast(h).to_numpy() + np.resize(season[-m:], h),
        noise * (1 + alpha**2 * np.arange(h)),
    )


def _stl(values: Array, m: int) -> Moments:
    season = _season(values, m)
    adjusted = _smoothing(values - season, 1)

    def moments(horizon: int) -> tuple[Array, Array]:
        center, variance = adjusted(horizon)
        return center + np.resize(season[-m:], horizon), variance

    return moments


def _season(values: Array, m: int) -> Array:
    return decompose(values, m).seasonal if m > 1 else np.zeros(len(values))


_METHODS: dict[Name, Callable[[Array, int], Moments]] = {
    "Exponential smoothing": _smoothing,
    "Theta": _theta,
    "STL with smoothing": _stl,
}


@dataclass(frozen=True)
class Rival:
    """Works on the suggested transform, with gaps bridged, and takes no regressors."""

    label: Name
    m: int = 1
    plan = RegressorPlan()

    def train(self, series: TimeSeries, exog: pd.DataFrame | None, monitor: Monitor) -> _Smoothed:
        monitor.check()
        if (count := series.data.count()) < FEWEST_VALUES:
            raise ModelError(
                f"{self.label} needs {FEWEST_VALUES} values, and has {count}. Use a longer series."
            )
        transform = suggest_transform(series.values, self.m).value
        values = interpolated(transform.apply(series.values))[-max(LATEST_VALUES, LATEST_CYCLES * self.m) :]
        if is_flat(values):
            return _Smoothed(self.label, transform, lambda h: (np.zeros(h), np.zeros(h)), values[-1], 0.0)
        level, unit = values.mean(), values.std()
        m = self.m if len(values) >= MIN_CYCLES * self.m else 1
        with np.errstate(all="ignore"):
            return _Smoothed(
                self.label, transform, _METHODS[self.label]((values - level) / unit, m), level, unit
            )


@dataclass(frozen=True, eq=False)
class _Smoothed:
    """`moments` are of the transformed values less `level`, over `unit`."""

    label: str
    transform: Transform
    moments: Moments
    level: float
    unit: float
    weighted: tuple[Member, ...] = ()
    explanation = (
        "This is not a SARIMA model: it carries the latest level, trend and season on, without regressors."
    )

    @property
    def is_skewed(self) -> bool:
        return self.transform.power is not None

    def over(self, future: Future) -> Forecast:
        steps = future.design.series.future_steps(len(future.index))
        center, variance = (each[steps] for each in self.moments(int(steps.max()) + 1))
        variance = variance * self.unit**2

        def effects() -> Array:
            """Each step's added variance stays, as in a random walk."""
            added = np.sqrt(np.diff(variance, prepend=0).clip(0))
            return np.triu(np.tile(added[:, None], len(added)))

        return Forecast(future.index, self.level + self.unit * center, variance, self.transform, effects)
