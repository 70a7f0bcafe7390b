"""Autocorrelations of a sample and of an ARMA process. Every array starts at lag 0."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from lagscope.arrays import Array


@dataclass(frozen=True, eq=False)
class Autocorrelation:
    """A sample's ACF, with the number of observed pairs behind each lag."""

    acf: Array
    pairs: Array

    @property
    def nobs(self) -> int:
        return int(self.pairs[0])

    @property
    def sizes(self) -> Array:
        """The sample size behind each lag: n, unless there are gaps."""
        return self.pairs + np.arange(len(self.pairs))

    @property
    def pairwise(self) -> Array:
        """The ACF over the pairs that exist, as R gives it with `na.pass`. In `acf`, gaps shrink each bar."""
        return np.asarray(np.clip(self.acf * self.nobs / self.sizes, -1, 1))

    @property
    def scores(self) -> Array:
        """Each correlation in standard deviations of white noise (Stoffer and Toloi, 1992, for gaps)."""
        return np.asarray(self.acf * np.sqrt(self.nobs * (self.nobs + 2) / np.maximum(self.pairs, 1)))


def autocorrelation(values: Array, lags: int) -> Autocorrelation:
    """Gaps keep their place and add nothing to the sums. A series that does not vary has no correlation."""
    observed = ~np.isnan(values)
    deviations = np.where(observed, values - values[observed].mean(), 0.0)
    sums = _lagged_sums(deviations, lags)
    if observed.all():
        pairs = np.maximum(len(values) - np.arange(lags + 1.0), 0)
    else:
        pairs = np.rint(_lagged_sums(observed.astype(np.float64), lags))
    varies = np.ptp(values[observed]) > 0
    return Autocorrelation(sums / sums[0] if varies else np.eye(1, lags + 1)[0], pairs)


def partial_autocorrelation(acf: Array) -> Array:
    """The Durbin-Levinson recursion (Brockwell and Davis, §5.2), one vector step a lag.

    With many gaps the correlations can contradict each other. The PACF is NaN from that lag on.
    """
    pacf, weights, variance = np.full(len(acf), np.nan), np.zeros(len(acf)), 1.0
    pacf[0] = 1
    for lag in range(1, len(acf)):
        earlier = weights[1:lag]
        partial = (acf[lag] - earlier @ acf[lag - 1 : 0 : -1]) / variance
        if abs(partial) >= 1:
            break
        pacf[lag] = weights[lag] = partial
        earlier -= partial * earlier[::-1]
        variance *= 1 - partial**2
    return pacf


def arma_autocorrelation(ar_polynomial: Array, ma_polynomial: Array, lags: int) -> Array:
    """The ACF of a stationary ARMA process: that of its AR part, smoothed by that of its MA part.

    statsmodels' `arma_acf` first finds every root, which takes seconds for long seasons.
    """
    q = len(ma_polynomial) - 1
    one_sided = _ar_autocovariance(ar_polynomial, lags + q)
    two_sided = np.concatenate([one_sided[q:0:-1], one_sided])
    covariance = np.convolve(two_sided, np.correlate(ma_polynomial, ma_polynomial, "full"), "valid")
    return np.asarray(covariance / covariance[0])


def _ar_autocovariance(polynomial: Array, lags: int) -> Array:
    """Solves the Yule-Walker equations for lags 0 to p, then follows the recursion."""
    p = len(polynomial) - 1
    rows = np.arange(p + 1)
    equations = np.zeros((p + 1, p + 1))
    for lag in map(int, np.flatnonzero(polynomial)):
        equations[rows, np.abs(rows - lag)] += polynomial[lag]
    covariance = np.zeros(max(lags, p) + 1)
    covariance[: p + 1] = np.linalg.solve(equations, np.eye(1, p + 1)[0])
    for lag in range(p + 1, lags + 1):
        covariance[lag] = -polynomial[:0:-1] @ covariance[lag - p : lag]
    return covariance[: lags + 1]


def _lagged_sums(values: Array, lags: int) -> Array:
    size = next_fast_len(len(values) + lags + 1, real=True)
    return np.asarray(irfft(np.abs(rfft(values, size)) ** 2, size)[: lags + 1])
