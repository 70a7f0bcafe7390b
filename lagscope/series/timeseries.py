"""A series on its calendar."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lagscope.arrays import Array, digest
from lagscope.errors import DataError
from lagscope.lazy import cached_property
from lagscope.series.calendar import DAILY, Calendar
from lagscope.series.indexes import regular, with_dates
from lagscope.series.limits import check_points
from lagscope.series.wording import quoted


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """`data` has a row for every step of the calendar and NaN in gaps. Undated data has a RangeIndex."""

    data: pd.Series
    period: int = 1
    notes: tuple[str, ...] = ()
    step: pd.offsets.BaseOffset | None = None

    def __len__(self) -> int:
        return len(self.data)

    @cached_property
    def values(self) -> Array:
        return self.data.to_numpy(dtype=np.float64)

    @cached_property
    def digest(self) -> str:
        return digest(self.data)

    @property
    def frequency(self) -> str:
        """In words: "monthly", "every 15 minutes", "undated"."""
        if self.step is None:
            return "undated"
        calendar = _calendar_of(self.step)
        return calendar.name if calendar else self.step.freqstr

    def label(self, date: pd.Timestamp | int) -> str:
        """One of the index's entries in words, as precise as the calendar."""
        if self.step is None or not isinstance(date, pd.Timestamp):
            return str(date)
        return (_calendar_of(self.step) or DAILY).label(date)

    def window(self, start: int, stop: int) -> "TimeSeries":
        """The rows from position `start` up to `stop`."""
        return replace(self, data=self.data.iloc[start:stop])

    def future_index(self, horizon: int) -> pd.Index:
        index = self.data.index
        if self.step is None:
            stride = getattr(index, "step", 1)
            return pd.RangeIndex(
                index[-1] + stride, index[-1] + stride * (horizon + 1), stride, name=index.name
            )
        if horizon not in self._futures:
            first = index[-1] + self.step
            self._futures[horizon] = pd.date_range(first, periods=horizon, freq=self.step, name=index.name)
        return self._futures[horizon].copy()

    @cached_property
    def _futures(self) -> dict[int, pd.Index]:
        """Stepping by months is slow, and every model of a series asks for the same dates."""
        return {}


SeriesLike = TimeSeries | pd.Series | ArrayLike


def as_series(y: SeriesLike) -> TimeSeries:
    """Accept a result of `read_series`, a pandas Series or an array."""
    if isinstance(y, TimeSeries):
        return y
    data = _as_numbers(_as_column(y))
    index = data.index
    if isinstance(index, pd.RangeIndex) and index.step == 1:
        return TimeSeries(data)
    step = index.freq if isinstance(index, pd.DatetimeIndex) else None
    notes: list[str] = []
    if step is None or step.n < 1:
        data, step = regular(with_dates(data), notes)
    calendar = _calendar_of(step) if step else None
    return TimeSeries(data, calendar.period if calendar else 1, tuple(notes), step)


def interpolated(values: Array) -> Array:
    """A copy with straight lines across the gaps."""
    observed = np.flatnonzero(~np.isnan(values))
    return np.interp(np.arange(len(values)), observed, values[observed])


_calendar_of = lru_cache(maxsize=64)(Calendar.of)


def _as_column(y: pd.Series | ArrayLike) -> pd.Series:
    """A copy, so that a later change to the caller's data cannot reach a fit."""
    if isinstance(y, pd.Series):
        return y.copy(deep=False)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if isinstance(y, str):
        raise DataError("The series is given as text. To use a file, pass the result of read_series.")
    if isinstance(y, np.ma.MaskedArray):
        y = np.ma.filled(y.astype(np.float64), np.nan)
    try:
        values = np.asarray(y)
    except ValueError:
        raise DataError("The series has rows of different lengths. Pass one column of numbers.") from None
    if values.ndim == 0:
        raise DataError(f"A {type(y).__name__} is not a series. Pass a pandas Series, an array or a list.")
    if values.ndim > 1 and values.size != max(values.shape):
        raise DataError(
            f"The data has the shape {values.shape}, and a series is one column. Pass that column."
        )
    check_points(values.size)
    return pd.Series(values.flatten(), copy=False)


def _as_numbers(data: pd.Series) -> pd.Series:
    check_points(len(data))
    data = data if data.dtype == np.float64 else _converted(data)
    values = np.asarray(data.values)
    if np.isfinite(values).all() and len(values):
        return data
    if np.isinf(values).any():
        raise DataError(
            f"The series is infinite at {data.index[np.isinf(values).argmax()]}. "
            "Correct that value, or make it NaN to treat it as missing."
        )
    if np.isnan(values).all():
        raise DataError("The series has no values. Pass one with numbers in it.")
    return data


def _converted(data: pd.Series) -> pd.Series:
    if data.dtype.kind in "iufb":
        return data.astype(np.float64)
    if data.dtype.kind in "mMc":
        raise DataError(f"The series holds {data.dtype} values. Pass real numbers, with dates as the index.")
    cells = data.astype(object)
    try:
        return cells.where(cells.notna(), np.nan).astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        is_text = pd.to_numeric(cells.astype(str), errors="coerce").isna() & cells.notna()
        raise DataError(
            f"The series holds {quoted(cells.iloc[is_text.argmax()])}, which is not a number. "
            "Make it NaN, or read the file with read_series."
        ) from None
