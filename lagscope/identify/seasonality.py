"""STL decomposition, and the strength of a season."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from scipy.special import betaincinv
lazy from statsmodels.tsa.seasonal import STL

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.identify.scaling import detrended, is_flat, standardised, without_gaps

SEASONAL_WINDOW = 11
STRONG = 0.64
MIN_CYCLES = 2
CONVINCING_CYCLES = 3
NOISE_QUANTILE = 0.99
# STL is local, so on long series the latest values tell the present strength.
RECENT_VALUES = 20_000
RECENT_CYCLES = 12
# The mean strength of simulated white noise with a long period, by the number of cycles.
_NOISE_MEANS = {
    2: 0.52,
    2.5: 0.425,
    3: 0.36,
    4: 0.295,
    6: 0.235,
    9: 0.19,
    12: 0.175,
    20: 0.187,
    50: 0.2,
    200: 0.206,
}


@dataclass(frozen=True, eq=False)
class Decomposition:
    trend: Array
    seasonal: Array
    remainder: Array


@dataclass(frozen=True)
class Season:
    """`noise_strength` is what white noise of the same length exceeds once in a hundred times."""

    period: int
    strength: float
    noise_strength: float
    cycles: float

    @property
    def beats_noise(self) -> bool:
        return self.strength > self.noise_strength

    @property
    def is_strong(self) -> bool:
        return self.beats_noise and self.strength > STRONG

    @property
    def is_weak_evidence(self) -> bool:
        return self.cycles < CONVINCING_CYCLES


def decompose(values: Array, m: int) -> Decomposition:
    """STL of values without gaps, with the settings of R's `mstl`, whose jumps make it O(n) for any m."""
    if m < 2 or len(values) < MIN_CYCLES * m:
        raise DataError(
            f"A decomposition needs a period of 2 or more and two full cycles; m is {m} and the series has "
            f"{len(values):,} values. Choose another m."
        )
    trend, low_pass = ceil(1.5 * m / (1 - 1.5 / SEASONAL_WINDOW)) | 1, (m + 1) | 1
    parts = STL(
        values,
        period=m,
        seasonal=SEASONAL_WINDOW,
        seasonal_deg=0,
        trend=trend,
        low_pass=low_pass,
        seasonal_jump=ceil(SEASONAL_WINDOW / 10),
        trend_jump=ceil(trend / 10),
        low_pass_jump=ceil(low_pass / 10),
    ).fit(inner_iter=2)
    return Decomposition(parts.trend, parts.seasonal, parts.resid)


def decompose_series(data: pd.Series, m: int) -> pd.DataFrame:
    """Trend, seasonal part and remainder, on their dates. Gaps are filled for STL and have no remainder."""
    data = data.loc[data.first_valid_index() : data.last_valid_index()]
    parts = decompose(without_gaps(data.to_numpy()), m)
    remainder = np.where(data.isna(), np.nan, parts.remainder)
    return pd.DataFrame(
        {"trend": parts.trend, "seasonal": parts.seasonal, "remainder": remainder}, data.index
    )


def season(values: Array, m: int) -> Season:
    """The strength 1 − var(remainder) / var(remainder + seasonal); zero without two full cycles."""
    values = values[-max(RECENT_VALUES, RECENT_CYCLES * m) :]
    filled = without_gaps(values)
    observed = int(np.count_nonzero(~np.isnan(values)))
    if m < 2 or observed < MIN_CYCLES * m or is_flat(filled):
        return Season(m, 0.0, 1.0, observed / m)
    return Season(m, _strength(filled, m), noise_strength(observed, m), observed / m)


def noise_strength(n: int, m: int) -> float:
    """Like an R², the strength of noise is near a beta variable. Its constants are from simulations."""
    mean = np.interp(n / m, list(_NOISE_MEANS), list(_NOISE_MEANS.values())) + 0.05 / m + 0.5 / n
    concentration = 0.54 * n * (m - 1) / m
    return float(betaincinv(mean * concentration, (1 - mean) * concentration, NOISE_QUANTILE))


def _strength(values: Array, m: int) -> float:
    rest = detrended(values)
    if is_flat(rest, values):
        return 0.0
    parts = decompose(standardised(rest), m)
    return max(0.0, float(1 - np.var(parts.remainder) / np.var(parts.remainder + parts.seasonal)))
