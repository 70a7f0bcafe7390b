"""Forecasts made from earlier dates, each from the past of that date alone."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from lagscope.arrays import Array
from lagscope.caching import cached
from lagscope.errors import LagscopeError, ModelError
from lagscope.forecasting.interface import Forecaster, Trained
from lagscope.forecasting.outlook import LEVELS, usual_horizon
from lagscope.model.forecast import check_horizon
from lagscope.model.problem import CollinearError
from lagscope.monitor import Monitor
from lagscope.reading.reader import Reading
from lagscope.regressors.design import Design
from lagscope.regressors.origin import Origin, at_origin, foresight, unknown_columns
from lagscope.selection.family import is_large
from lagscope.selection.parallel import ALL_CORES, run_each
from lagscope.series.timeseries import TimeSeries

USUAL_ORIGINS, ORIGINS_IF_LARGE, MAX_ORIGINS = 12, 4, 60
SHORTEST_PAST = 4


@dataclass(frozen=True)
class Schedule:
    """An origin is the number of values that a forecast may see. One origin makes a hold-out."""

    origins: tuple[int, ...]
    horizon: int

    @classmethod
    def of(cls, length: int, horizon: int, origins: int = USUAL_ORIGINS) -> Schedule:
        """The last forecast ends with the series. Earlier ones step back through at most half of it."""
        check_horizon(horizon)
        if not 1 <= origins <= MAX_ORIGINS:
            raise ModelError(f"A backtest cannot have {origins:,} origins. Choose from 1 to {MAX_ORIGINS}.")
        last = length - horizon
        if last < SHORTEST_PAST:
            raise ModelError(
                f"A backtest {horizon:,} ahead needs {horizon + SHORTEST_PAST:,} values, and the series has "
                f"{length:,}. Shorten the horizon, or use a longer series."
            )
        room = max(0, last - max(length // 2, SHORTEST_PAST))
        # One more than the horizon, so that origins a season apart do not all fall on one weekday or month.
        spacing = max(1, min(horizon + (horizon > 1), room // max(1, origins - 1)))
        return cls(tuple(range(last, last - room - 1, -spacing)[:origins][::-1]), horizon)

    @property
    def rows(self) -> np.ndarray:
        """The position in the series of each origin's each step."""
        return np.add.outer(self.origins, np.arange(self.horizon))


@dataclass(frozen=True, eq=False)
class Trial:
    """One method's forecasts, with a row for each origin and a column for each step; NaN where it has none.

    `lower` and `upper` hold one such table for each of `LEVELS`. `hindsight` is the forecast with the actual
    values of the regressors that are not known in advance: NaN throughout if there are none. `foresight` says
    which were.
    """

    method: Forecaster
    forecast: Array
    hindsight: Array
    lower: Array
    upper: Array
    models: tuple[str, ...]
    failure: str
    foresight: str = ""


@dataclass(frozen=True, eq=False)
class _Attempt:
    rows: Array
    model: str = ""
    failure: str = ""


@cached
def trial_of(
    reading: Reading, method: Forecaster, schedule: Schedule, *, monitor: Monitor | None = None
) -> Trial:
    design, watch, done = Design.of(method.plan, reading), monitor or Monitor(), count(1)

    def attempt(origin: int) -> _Attempt:
        try:
            outcome = _forecast_from(origin, schedule.horizon, method, design, watch.for_step())
        except LagscopeError as error:
            outcome = _Attempt(np.full((2 + 2 * len(LEVELS), schedule.horizon), np.nan), failure=str(error))
        watch.report(next(done), len(schedule.origins))
        return outcome

    attempts = run_each(attempt, schedule.origins, ALL_CORES)
    forecast, hindsight, *bounds = np.stack([each.rows for each in attempts], axis=1)
    lower, upper = np.split(np.array(bounds), 2)
    failure = next((each.failure for each in reversed(attempts) if each.failure), "")
    models = tuple(each.model for each in attempts)
    return Trial(method, forecast, hindsight, lower, upper, models, failure, foresight(design))


def usual_origins(series: TimeSeries, m: int) -> int:
    return ORIGINS_IF_LARGE if is_large(series, m) else USUAL_ORIGINS


def testable_horizon(series: TimeSeries) -> int:
    """The usual horizon, cut to where the usual origins overlap little enough for a lead to be tested."""
    return max(1, min(usual_horizon(series), len(series) // USUAL_ORIGINS))


def longest_horizon(series: TimeSeries) -> int:
    """A quarter of the series leaves as much again for the origins."""
    return max(1, len(series) // 4)


def _forecast_from(
    origin: int, horizon: int, method: Forecaster, design: Design, monitor: Monitor
) -> _Attempt:
    past = design.series.window(0, origin)
    model, known = _fitted(method, past, at_origin(design, origin, horizon), monitor)
    forecast = model.over(known.future)
    bands = [forecast.table(level) for level in LEVELS]
    hindsight = np.full(horizon, np.nan)
    if unknown_columns(design):
        # The actual values may hold a level of a text column that the past has not seen.
        with suppress(LagscopeError):
            actual = replace(
                at_origin(design, origin, horizon, actual=True).future, design=known.future.design
            )
            hindsight[:] = model.over(actual).table()["forecast"]
    rows = [bands[0]["forecast"], hindsight, *(band[side] for side in ("lower", "upper") for band in bands)]
    return _Attempt(np.array(rows), model.label)


def _fitted(method: Forecaster, past: TimeSeries, known: Origin, monitor: Monitor) -> tuple[Trained, Origin]:
    """A regressor that this window cannot tell from the others is left out of it."""
    while True:
        try:
            return method.train(past, known.past, monitor), known
        except CollinearError as error:
            known = known.without(error.column)
