"""A series on its calendar."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import MAXYEAR
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from lagscope.arrays import Array, digest
from lagscope.errors import DataError
from lagscope.series.calendar import DAILY, Calendar, Cycles, Integers
from lagscope.series.opening import OpenStep
from lagscope.series.zones import follows_clock, in_zone, wall_stamps


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """`data` has a row for every step of the calendar and NaN in gaps. Undated data has a RangeIndex.

    In a time zone the steps are those of the local clock. A window there knows the rows `following` it.
    """

    data: pd.Series
    period: int = 1
    notes: tuple[str, ...] = ()
    step: pd.offsets.BaseOffset | None = None
    following: pd.Index | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.data)

    @cached_property
    def values(self) -> Array:
        return self.data.to_numpy(dtype=np.float64)

    @cached_property
    def digest(self) -> str:
        return digest(self.data)

    @property
    def calendar(self) -> Calendar | None:
        return calendar_of(self.step)

    @property
    def frequency(self) -> str:
        """In words: "monthly", "every 15 minutes", "undated"."""
        if self.step is None:
            return "undated"
        return self.calendar.name if self.calendar else self.step.freqstr

    @property
    def cycles(self) -> Cycles:
        """The calendar's day, week and year in steps, whether or not the series is that long."""
        return self.calendar.cycles if self.calendar else Cycles()

    def label(self, date: pd.Timestamp | int) -> str:
        """One of the index's entries in words, as precise as the calendar."""
        return (self.calendar or DAILY).label(date) if isinstance(date, pd.Timestamp) else str(date)

    def window(self, start: int, stop: int) -> TimeSeries:
        """The rows from position `start` up to `stop`."""
        following = self.data.index[stop:] if self._is_on_local_clock else None
        return replace(self, data=self.data.iloc[start:stop], following=following)

    def future_index(self, horizon: int) -> pd.Index:
        index = self.data.index
        if self.step is None:
            stride = getattr(index, "step", 1)
            return pd.RangeIndex(
                index[-1] + stride, index[-1] + stride * (horizon + 1), stride, name=index.name
            )
        if self.following is not None and horizon <= len(self.following):
            return self.following[:horizon]
        if horizon not in self._futures:
            self._futures[horizon] = dates_beside(index[-1], self.step, horizon).rename(index.name)
        return self._futures[horizon].copy()

    def future_steps(self, horizon: int) -> Integers:
        """The model's step, from 0, at each future date. A change of the clocks skips or repeats some."""
        if not self._is_on_local_clock or (self.following is not None and horizon <= len(self.following)):
            return np.arange(horizon)
        last, future = wall_stamps(self.data.index[-1:]), wall_stamps(self.future_index(horizon))
        calendar = replace(self.calendar or DAILY, anchor=int(last.view(np.int64)[0]))
        return np.maximum(calendar.nearest(future) - calendar.nearest(last) - 1, 0)

    @property
    def _is_on_local_clock(self) -> bool:
        return getattr(self.data.index, "tz", None) is not None and follows_clock(self.calendar)

    @cached_property
    def _futures(self) -> dict[int, pd.Index]:
        """Stepping by months is slow, and every model of a series asks for the same dates."""
        return {}


def interpolated(values: Array) -> Array:
    """A copy with straight lines across the gaps."""
    observed = np.flatnonzero(~np.isnan(values))
    return np.interp(np.arange(len(values)), observed, values[observed])


@lru_cache(maxsize=64)
def calendar_of(step: pd.offsets.BaseOffset | None) -> Calendar | None:
    return step.hours if isinstance(step, OpenStep) else Calendar.of(step) if step else None


def dates_beside(date: pd.Timestamp, step: pd.offsets.BaseOffset, count: int) -> pd.DatetimeIndex:
    """So many steps after a date, or before it if negative. Nanoseconds give way where they cannot reach."""
    if isinstance(step, OpenStep):
        return step.hours.beside(date, count)
    if date.tz and not isinstance(step, pd.offsets.Tick):
        return in_zone(dates_beside(date.tz_localize(None), step, count), date.tz)
    for unit in dict.fromkeys((date.unit, "us")):
        with suppress(ValueError, OverflowError):
            start = date.as_unit(unit)
            if count <= 0:
                return pd.date_range(end=start, periods=1 - count, freq=step, unit=unit)[:-1]
            dates = pd.date_range(start + step, periods=count, freq=step, unit=unit)
            if len(dates) == count and dates[-1].year <= MAXYEAR:
                return dates
    raise DataError(
        f"{abs(count):,} steps from {date.year} lead outside the years 1 to {MAXYEAR}. "
        "Choose fewer steps, or give the series without dates."
    )
