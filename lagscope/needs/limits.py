"""The natural limits of a series: zero for one that was never negative, and 100 or 1 for a share."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.series.timeseries import TimeSeries

_SHARE_WORDS = re.compile(
    r"%|percent|per cent|\bpct\b|\bshare\b(?!.*price)|proportion|occupancy|utili[sz]ation", re.I
)
# Without such a word, a share gives itself away by slowing down within the top tenth of its range.
TOP, FEWEST_AT_TOP, SLOWING = 0.9, 5, 0.5


@dataclass(frozen=True)
class Limits:
    lowest: float = -np.inf
    highest: float = np.inf

    @classmethod
    def of(cls, series: TimeSeries) -> Limits:
        values = series.values[~np.isnan(series.values)]
        if values.min() < 0:
            return cls()
        whole = 1.0 if values.max() <= 1 else 100.0
        is_named = bool(_SHARE_WORDS.search(str(series.data.name).replace("_", " ")))
        if whole == 1 and is_named and not _slows_near(values, whole):
            whole = 100.0  # Half a percent, perhaps.
        return cls(
            0.0, whole if values.max() <= whole and (is_named or _slows_near(values, whole)) else np.inf
        )

    def apply(self, values: Array, center: Array) -> Array:
        """A distribution centred beyond a limit moves back to it whole, so that its band keeps a width."""
        with np.errstate(invalid="ignore"):
            shift = np.nan_to_num(np.clip(center, self.lowest, self.highest) - center)
        return np.asarray(np.clip(values + shift, self.lowest, self.highest))

    def table(self, table: pd.DataFrame) -> pd.DataFrame:
        """Of columns forecast, lower and upper."""
        values = table.to_numpy()
        return pd.DataFrame(self.apply(values, values[:, :1]), table.index, table.columns)


def _slows_near(values: Array, whole: float) -> bool:
    changes, is_top = np.abs(np.diff(values)), values[1:] > TOP * whole
    is_middle = ~is_top & (values[1:] > whole / 3)
    if min(is_top.sum(), is_middle.sum()) < FEWEST_AT_TOP or values.min() > whole * 2 / 3:
        return False
    return bool(changes[is_top].mean() < SLOWING * changes[is_middle].mean())
