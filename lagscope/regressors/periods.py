"""The stretch of time that each row of a series stands for, so that dated things can be put in rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lagscope.arrays import Array
from lagscope.series.calendar import DAILY, ONE_DAY
from lagscope.series.timeseries import TimeSeries, calendar_of, dates_beside
from lagscope.series.zones import wall_clock, wall_stamps

MOST_LISTED = 4

Days = NDArray[np.datetime64]


@dataclass(frozen=True, eq=False)
class Periods:
    """Row i runs from `starts[i]` up to `ends[i]`. There are `lead` rows before the series, for lags."""

    index: pd.Index
    starts: pd.Index
    ends: pd.Index
    lead: int
    observed: int

    @classmethod
    def of(
        cls, series: TimeSeries, lead: int = 0, horizon: int = 0, week_dates: str | None = None
    ) -> Periods:
        index, step = series.data.index, series.step
        if step is None:
            stride = getattr(index, "step", 1)
            index = pd.RangeIndex(index[0] - lead * stride, index[-1] + (1 + horizon) * stride, stride)
            return cls(index, index, index + stride, lead, len(series))
        parts = [dates_beside(index[0], step, -lead), index, series.future_index(horizon)]
        if len({part.dtype for part in parts}) > 1:
            parts = [pd.DatetimeIndex(part).as_unit("us") for part in parts]
        index = parts[0].append(parts[1:]).rename(index.name)
        starts, ends = (series.calendar or DAILY).spans(wall_stamps(index), week_dates)
        return cls(index, pd.DatetimeIndex(starts), pd.DatetimeIndex(ends), lead, len(series))

    def __len__(self) -> int:
        return len(self.index)

    def first(self, count: int) -> Periods:
        return replace(self, index=self.index[:count], starts=self.starts[:count], ends=self.ends[:count])

    @property
    def is_dated(self) -> bool:
        return isinstance(self.index, pd.DatetimeIndex)

    @property
    def history(self) -> slice:
        return slice(self.lead, self.lead + self.observed)

    @property
    def future(self) -> slice:
        return slice(self.lead + self.observed, None)

    @cached_property
    def days_each(self) -> float:
        """The length of a row in days; NaN without dates."""
        return (self.ends[0] - self.starts[0]) / ONE_DAY if self.is_dated else np.nan

    @cached_property
    def day_edges(self) -> tuple[Days, Days]:
        """Each row's first day and the day after its last. The hours of one day all stand for that day."""
        first = self.starts.to_numpy().astype("datetime64[D]")
        return first, np.maximum(self.ends.to_numpy().astype("datetime64[D]"), first + ONE_DAY)

    def count(self, days: Days) -> Array:
        """How many of the days fall in each row."""
        first, after = self.day_edges
        days = np.unique(days)
        return (np.searchsorted(days, after) - np.searchsorted(days, first)).astype(np.float64)

    def rows_of(self, dates: pd.Index) -> NDArray[np.intp]:
        """The row that holds each date, or −1. Among open hours, whole days start at their next opening."""
        if self.is_dated:
            dates = wall_clock(dates)
            if self.days_each < 1 and dates.is_normalized:
                rows = np.searchsorted(self.ends.to_numpy(), dates.to_numpy(), side="right")
                return np.where((dates >= self.day_edges[0][0]) & (rows < len(self)), rows, -1)
        rows = np.searchsorted(self.starts.to_numpy(), dates.to_numpy(), side="right") - 1
        return np.where((rows >= 0) & (dates.to_numpy() < self.ends.to_numpy()[rows]), rows, -1)

    def parse(self, dates: Iterable[str]) -> pd.Index:
        """Dates as a plan writes them. One that is of no use on this calendar lands in no row."""
        if self.is_dated:
            return pd.to_datetime(list(dates), format="ISO8601", errors="coerce")
        return pd.Index(pd.to_numeric(list(dates), errors="coerce"))


def is_weekly(step: pd.offsets.BaseOffset | None) -> bool:
    return (calendar_of(step) or DAILY).weekday is not None


def date_text(label: Any) -> str:
    """A row's label as a plan writes it."""
    if not isinstance(label, pd.Timestamp):
        return str(label)
    return label.tz_localize(None).isoformat(sep=" ").removesuffix(":00").removesuffix(" 00:00")


def stretches_of(index: pd.Index, is_chosen: np.ndarray) -> tuple[tuple[str, str], ...]:
    """Each run of chosen rows, by its first and last label."""
    edges = np.flatnonzero(np.diff(is_chosen, prepend=False, append=False))
    return tuple(zip(map(date_text, index[edges[::2]]), map(date_text, index[edges[1::2] - 1]), strict=True))


def describe(dates: pd.Index) -> str:
    """A few dates in full, or many by their number and range."""
    if len(dates) <= MOST_LISTED:
        return ", ".join(map(date_text, dates))
    return f"{len(dates):,} dates from {date_text(dates[0])} to {date_text(dates[-1])}"
