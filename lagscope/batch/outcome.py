"""One series of a batch: its forecast, and how far to trust it."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import Cancelled, LagscopeError, ModelError
from lagscope.forecasting.backtest import Schedule, longest_horizon
from lagscope.forecasting.methods import Naive
from lagscope.forecasting.outlook import Outlook
from lagscope.forecasting.rate import Demand
from lagscope.forecasting.scores import backtest
from lagscope.model.diagnostics import ljung_box
from lagscope.model.fit import Fit
from lagscope.model.forecast import normal_quantile
from lagscope.monitor import Monitor
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import Reading
from lagscope.wording import quoted

# One hold-out leaves much to luck, so only a clear loss to the naive forecast is a concern.
CLEARLY_WORSE = 1.5
# Correlation is left in most real residuals. It is worth a look only where the forecast gains little.
CLEARLY_BETTER = 0.8
SKETCHED_VALUES = 60
ERRORS_KEPT, PATHS = 104, 400
# Its square would overflow.
LARGEST_REGRESSOR = 1e150


@dataclass(frozen=True)
class LoadedAnalysis(Analysis):
    """An analysis whose series is already read: a batch parses its file once, and sends it to no worker."""

    given: Reading = field(kw_only=True)

    def reading(self) -> Reading:
        return self.given


@dataclass(frozen=True, eq=False)
class Spread:
    """What a total needs to know of one part's errors.

    `sides` has each step's standard deviation below and above the forecast. `persistence` is that of their
    sum, over the sum of theirs. `errors` are the latest one-step errors, with a sum of squares of one.
    """

    sides: Array
    persistence: float
    errors: Array
    lowest: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """Holds no fit, so that a batch's memory stays level. Without a forecast, `concerns` has the reason.

    `error` is a hold-out's MAE. `mase` and `against_naive` divide it by that of the naive forecast in the
    past, and on the same dates. `recent` is the end of the series, for a small plot, and `end` its last date.
    """

    name: str
    forecast: pd.DataFrame | None = None
    model: str = ""
    concerns: tuple[str, ...] = ()
    residuals: str = ""
    error: float = math.nan
    mase: float = math.nan
    against_naive: float = math.nan
    recent: Array = field(default_factory=lambda: np.empty(0))
    end: str = ""
    spread: Spread | None = None
    is_tuned: bool = False

    @property
    def ahead(self) -> Array:
        return np.empty(0) if self.forecast is None else self.forecast.to_numpy()[:, 0]


def outcome_of(name: str, member: Analysis, level: float | None, assess: bool, monitor: Monitor) -> Outcome:
    try:
        check_finite(outlook := member.outlook(monitor))
        forecast, series = outlook.table if level is None else outlook.band(level), outlook.series
        recent, end = series.values[-SKETCHED_VALUES:].copy(), series.label(series.data.index[-1])
        outcome = Outcome(name, forecast, outlook.label, recent=recent, end=end)
        return _assessed(outcome, member, outlook, level, monitor) if assess else outcome
    except Cancelled:
        raise
    except Exception as error:
        return failure(name, error)


def check_finite(outlook: Outlook) -> None:
    """For a forecast that goes on to a program or a total, where nobody reads a warning."""
    future = outlook.future.matrix()
    if future is not None and len(names := future.columns[future.abs().max() > LARGEST_REGRESSOR]):
        raise ModelError(f"A future value of {quoted(names[0])} is too large to forecast with. Correct it.")
    point = outlook.forecast.table(mean=outlook.options.mean)["forecast"]
    if len(dates := point.index[np.isinf(point)]):
        raise ModelError(
            f"The forecast is too large for a number, first at {outlook.series.label(dates[0])}. "
            "Check the regressors' future values, or use a milder transform or fewer steps."
        )


def failure(name: str, error: Exception) -> Outcome:
    """Even a fault in Lagscope must not cost the other series their forecasts."""
    is_sentence = isinstance(error, LagscopeError)
    return Outcome(name, concerns=(str(error) if is_sentence else f"Lagscope failed on it: {error!r}.",))


def _assessed(
    outcome: Outcome, member: Analysis, outlook: Outlook, level: float | None, monitor: Monitor
) -> Outcome:
    series, forecast, predictive = outlook.series, outcome.ahead, outlook.forecast
    m = series.period if isinstance(predictive, Demand) else member.suggestion().base.m
    method = member.for_backtest(member.forecaster())
    with suppress(LagscopeError):
        schedule = Schedule.of(len(series), min(len(forecast), longest_horizon(series)), 1)
        scores = backtest(member.reading(), [method, Naive(m)], schedule, m, monitor=monitor).table
        (mae, mase), (naive, _) = scores.reindex([method.label, Naive(m).label])[["mae", "mase"]].to_numpy()
        outcome = replace(outcome, error=mae, mase=mase, against_naive=mae / naive if naive else math.nan)
    if isinstance(predictive, Demand):
        # By the MAE a forecast of no sale at all beats any rate, so a loss to the naive one says nothing.
        sides = np.tile(np.sqrt(predictive.variance), (2, 1))
        return replace(outcome, spread=_spread(outlook, sides, predictive.model.residuals))
    fit = _leader(member, outlook)
    residuals = ljung_box(fit)
    concerns = {
        "Some dates have no forecast": np.isnan(forecast).any(),
        "Goes below zero": np.nanmin(series.values) >= 0 and (forecast < 0).any(),
        "Lost to the naive forecast": outcome.against_naive > CLEARLY_WORSE,
        "Correlated residuals": not (residuals.passes or outcome.against_naive < CLEARLY_BETTER),
        "Did not converge": not fit.converged,
        "No backtest": math.isnan(outcome.mase) and not fit.is_exact,
    }
    found = tuple(concern for concern, applies in concerns.items() if applies)
    level = level or outlook.options.level
    sides = np.abs(outlook.band(level)[["lower", "upper"]].to_numpy().T - forecast) / normal_quantile(level)
    spread = _spread(outlook, np.nan_to_num(sides, posinf=np.inf), fit.residuals)
    return replace(outcome, concerns=found, residuals=residuals.verdict, spread=spread)


def _spread(outlook: Outlook, sides: Array, residuals: pd.Series) -> Spread:
    latest = np.nan_to_num(residuals.reindex(outlook.series.data.index[-ERRORS_KEPT:]).to_numpy())
    errors = np.pad(latest, (ERRORS_KEPT - len(latest), 0)) / (np.linalg.norm(latest) or 1)
    with np.errstate(all="ignore"):
        paths = np.nan_to_num(outlook.forecast.paths(PATHS, 0))
        persistence = np.nan_to_num(paths.sum(axis=1).std() / paths.std(axis=0).sum(), nan=1.0)
    lowest = outlook.limits.lowest if outlook.options.floor else -np.inf
    return Spread(sides, float(persistence), errors, lowest)


def _leader(member: Analysis, outlook: Outlook) -> Fit:
    """Residuals are judged on the first model behind the forecast with the suggested transform, d and D."""
    basis, fits = member.suggestion().base.basis, [each.fit for each in outlook.model.weighted]
    return next((fit for fit in fits if fit.spec.basis == basis), fits[0] if fits else member.fit())
