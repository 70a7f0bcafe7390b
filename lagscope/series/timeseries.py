"""A series on its calendar."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lagscope.arrays import Array, digest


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

    def window(self, start: int, stop: int) -> "TimeSeries":
        """The rows from position `start` up to `stop`."""
        return replace(self, data=self.data.iloc[start:stop])

    def future_index(self, horizon: int) -> pd.Index:
        last = self.data.index[-1]
        if self.step is None:
            return pd.RangeIndex(last + 1, last + 1 + horizon)
        return pd.date_range(last + self.step, periods=horizon, freq=self.step, name=self.data.index.name)


SeriesLike = TimeSeries | pd.Series | ArrayLike


def as_series(y: SeriesLike) -> TimeSeries:
    """Accept a result of `read_series`, a pandas Series or an array."""
    if isinstance(y, TimeSeries):
        return y
    data = y if isinstance(y, pd.Series) else pd.Series(np.asarray(y, dtype=np.float64))
    return TimeSeries(data, step=getattr(data.index, "freq", None))


def interpolated(values: Array) -> Array:
    """A copy with straight lines across the gaps."""
    observed = np.flatnonzero(~np.isnan(values))
    return np.interp(np.arange(len(values)), observed, values[observed])
