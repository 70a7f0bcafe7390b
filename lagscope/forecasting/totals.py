"""Totals and averages of a forecast, with intervals that respect the correlation of its errors."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.forecasting.interface import Predictive
from lagscope.model.forecast import Forecast
from lagscope.regressors.periods import is_weekly
from lagscope.series.calendar import DAILY, ONE_DAY, STAMP
from lagscope.series.timeseries import calendar_of
from lagscope.series.zones import wall_clock

Span = Literal["horizon", "week", "month", "quarter", "year"]
PERIOD_CODES: dict[Span, str] = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}
SPAN_DAYS: dict[Span, int] = {"week": 7, "month": 28, "quarter": 89, "year": 365}

# With 20,000 paths a 95% bound is off by about 2% of a standard deviation. Long horizons get fewer.
MOST_PATHS, FEWEST_PATHS, SIMULATED_VALUES = 20_000, 2_000, 4_000_000
SEED = 0


def spans_for(index: pd.Index, step: pd.offsets.BaseOffset | None) -> list[Span]:
    """The spans that hold more than one step of this calendar."""
    if step is None:
        return ["horizon"]
    days = ((index[0] + 5 * step) - index[0]) / pd.Timedelta(days=5)
    return ["horizon", *(span for span, shortest in SPAN_DAYS.items() if 1.5 * days < shortest)]


@dataclass(frozen=True, eq=False)
class Spans:
    """`shares` has a row a span, with the part of each step that falls in it."""

    labels: list[str]
    shares: sparse.csr_array

    @classmethod
    def of(
        cls, index: pd.Index, step: pd.offsets.BaseOffset | None, span: Span, week_dates: str | None = None
    ) -> Spans:
        """A week is split by its days. A span that the steps cover only in part is labelled so."""
        if span == "horizon":
            return cls(["Whole horizon"], sparse.csr_array(np.ones((1, len(index)))))
        if step is None:
            raise DataError(f"Totals by {span} need dates, and the series has none. Total the whole horizon.")
        if is_weekly(step) and span != "week":
            starts, ends = (calendar_of(step) or DAILY).spans(wall_clock(index).to_numpy(STAMP), week_dates)
            around = pd.date_range(starts[0] - ONE_DAY, ends[-1])
        else:
            around = wall_clock(pd.DatetimeIndex([index[0] - step, *index, index[-1] + step]))
        periods = around.to_period(PERIOD_CODES[span])
        rows, spans = pd.factorize(periods[1:-1])
        pieces = len(rows) // len(index)
        shares = sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)) // pieces))) / pieces
        partial = (periods[0], periods[-1])
        return cls([f"{each} (part)" if each in partial else str(each) for each in spans], shares)

    def summed(self, values: Array) -> Array:
        """Along the last axis, of one or two."""
        return np.asarray(self.shares @ values.T).T


def totals(
    forecast: Predictive,
    step: pd.offsets.BaseOffset | None,
    span: Span = "horizon",
    level: float = 95,
    average: bool = False,
    floor: bool = False,
    week_dates: str | None = None,
    service_level: float | None = None,
) -> pd.DataFrame:
    """One row a span: steps, forecast, lower, upper. Means are added, since medians do not add up.

    Steps that have no forecast are not counted. A `service_level` adds that quantile as `service`.
    """
    means = forecast.table(level, True)["forecast"]
    spans = Spans.of(means.index, step, span, week_dates)
    is_forecast = means.notna().to_numpy()

    def summed(values: Array) -> Array:
        return spans.summed(np.where(is_forecast, np.maximum(values, 0) if floor else values, 0))

    steps, point = summed(np.ones(len(means))), summed(means.to_numpy())
    shares = {"lower": 0.5 - level / 200, "upper": 0.5 + level / 200}
    shares |= {"service": service_level / 100} if service_level else {}
    if isinstance(forecast, Forecast) and forecast.transform.power is None and not floor:
        deviation = np.linalg.norm(summed(forecast.effects()), axis=0)
        bounds = point + np.outer(ndtri(list(shares.values())), deviation)
    else:
        paths = forecast.paths(int(np.clip(SIMULATED_VALUES // len(means), FEWEST_PATHS, MOST_PATHS)), SEED)
        bounds = np.quantile(summed(paths), list(shares.values()), axis=0, method="nearest")
    columns = {"forecast": point, **dict(zip(shares, bounds, strict=True))}
    table = pd.DataFrame(columns, pd.Index(spans.labels, name=span))
    table.loc[steps == 0] = np.nan
    if average:
        table = table.div(steps, axis=0)
    table.insert(0, "steps", steps.round(2) if np.any(steps % 1) else steps.astype(int))
    return table
