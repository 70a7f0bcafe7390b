"""Preparing values for tests: free of units, gaps and trend, and with rounding error told from variation."""

import numpy as np

from lagscope.arrays import Array
from lagscope.series.timeseries import interpolated

# Differencing or taking logs of exact data leaves errors of a few units in the last place.
ROUNDING = 100 * float(np.finfo(np.float64).eps)


def is_flat(values: Array, source: Array | None = None) -> bool:
    """Whether `values` vary by no more than the rounding error of the `source` they were computed from."""
    observed = values[~np.isnan(values)]
    if len(observed) < 2:
        return True
    return bool(np.ptp(observed) <= ROUNDING * np.nanmax(np.abs(observed if source is None else source)))


def standardised(values: Array) -> Array:
    """Mean 0 and variance 1, with gaps kept. The values must not be flat."""
    centred = values - np.nanmean(values)
    centred /= np.nanmax(np.abs(centred))
    return centred / np.nanstd(centred)


def detrended(values: Array) -> Array:
    """Values without gaps, less their least-squares line."""
    steps = np.arange(len(values)) - (len(values) - 1) / 2
    return np.asarray(values - values.mean() - steps * (steps @ values) / (steps @ steps))


def without_gaps(values: Array) -> Array:
    """From the first observation to the last, with straight lines across the gaps."""
    observed = np.flatnonzero(~np.isnan(values))
    if len(observed) in (0, len(values)):
        return values[observed]
    return interpolated(values[observed[0] : observed[-1] + 1])
