"""A pandas Series or an array as a series."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lagscope.errors import DataError
from lagscope.reading.indexes import on_local_clock, regular
from lagscope.series.limits import check_points
from lagscope.series.timeseries import TimeSeries, calendar_of
from lagscope.wording import quoted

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
    if step is None or step.n < 1 or isinstance(step, pd.offsets.BusinessHour):
        data, step = regular(data, notes)
    data = on_local_clock(data, step, notes)
    calendar = calendar_of(step)
    return TimeSeries(data, calendar.period if calendar else 1, tuple(notes), step)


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
            f"The series is infinite at {data.index[np.isinf(values)][0]}. "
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
    except TypeError, ValueError, OverflowError:
        is_text = pd.to_numeric(cells.astype(str), errors="coerce").isna() & cells.notna()
        raise DataError(
            f"The series holds {quoted(cells.iloc[is_text.argmax()])}, which is not a number. "
            "Make it NaN, or read the file with read_series."
        ) from None
