"""How strongly a series speaks for a seasonal period, against a short autoregression with no season.

The autoregression accounts for trends, slow swings and irregular cycles, which all cause spectral peaks.
Evidence is an approximate log Bayes factor: the gain in log-likelihood, less a price for each parameter.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from lagscope.arrays import Array
from lagscope.identify.scaling import standardised
from lagscope.identify.spectrum import periodogram
from lagscope.model.autocorrelation import autocorrelation

SHORT_SERIES = 60
LAGS_OF_SHORT_SERIES, LAGS = 2, 4
SHORTEST_DRIFTING_PERIOD = 4
# The k-th harmonic is present with chance 0.8 / k^decay: slow for jagged patterns, fast for smooth ones.
FIRST_HARMONIC_CHANCE = 0.8
HARMONIC_DECAYS = (0.3, 1.5)
SMALLEST_SIGNAL_TO_NOISE = 3.0
SHORTLISTED = 5
# A trace of noise keeps the regressions solvable on exact patterns.
_JITTER = 1e-2


@dataclass(frozen=True, eq=False)
class _Autoregression:
    weights: Array
    squares: float
    price: float

    def errors(self, table: Array) -> Array:
        return np.asarray(table[:, 0] - table[:, 1 : len(self.weights) + 1] @ self.weights)


class Evidence:
    """Takes values without gaps that vary around a level."""

    def __init__(self, values: Array) -> None:
        values = standardised(values)
        self.longest = len(values) // 2
        values = values + np.random.default_rng(0).normal(0, _JITTER * np.diff(values).std(), len(values))
        lags = LAGS if len(values) >= SHORT_SERIES else LAGS_OF_SHORT_SERIES
        table = sliding_window_view(values, lags + 1)[:, ::-1]
        self.table = table - table.mean(axis=0)
        self.n = len(table)
        self.products = self.table.T @ self.table
        self.plain = _autoregression(self.products, self.n)

    def of(self, m: int) -> float:
        return max(self._fixed(m), float(self._drifting[m]))

    def shortlist(self) -> set[int]:
        """The periods up to n/2 that lead in one of three quick scores, and so get the full one."""
        periods = np.arange(2, self.longest + 1)
        # The variance between the phase means is a sum of the correlations at the multiples of m.
        between = np.array([1 + 2 * self._correlations[m::m].sum() for m in periods])
        scores = (between - 1) * np.sqrt(periods), self._drifting[periods]
        leaders = {int(m) for score in scores for m in periods[np.argsort(-score)[:SHORTLISTED]]}
        for values in (self._quasi_differences, self.table[:, 0]):
            spectrum = periodogram(values)
            peak = round(spectrum.periods[spectrum.power.argmax()])
            leaders |= {peak - 1, peak, peak + 1}
        return {m for m in leaders if 2 <= m <= self.longest}

    def harmonic_power(self, m: int) -> Array:
        """The variance of the average cycle at each of its harmonics, from the first."""
        return _harmonics(self._phase_means(m)[0][:, 0])[0]

    @cached_property
    def _quasi_differences(self) -> Array:
        return np.asarray(self.table[:, 0] - self.table[:, 1] * self.products[0, 1] / self.products[1, 1])

    @cached_property
    def _correlations(self) -> Array:
        return autocorrelation(self._quasi_differences, max(self.n - 1, self.longest + 1)).acf

    @cached_property
    def _drifting(self) -> Array:
        """A pattern that changes with each cycle shows as a correlation at lag m above its neighbours'."""
        left = autocorrelation(self.plain.errors(self.table), self.longest + 1).acf
        above = left - np.maximum(0, (np.roll(left, 1) + np.roll(left, -1)) / 2)
        # A short autoregression leaves ripples behind an MA process; the series itself must show the lag too.
        correlation = np.clip(np.minimum(above, 2 * self._correlations[: len(left)]), 0, 0.999)
        correlation[:SHORTEST_DRIFTING_PERIOD] = 0
        return np.asarray(-self.n / 2 * np.log1p(-(correlation**2)) - np.log(self.n) / 2)

    def _phase_means(self, m: int) -> tuple[Array, Array]:
        phases = np.arange(self.n) % m
        counts = np.bincount(phases).astype(np.float64)
        return np.column_stack([np.bincount(phases, column) / counts for column in self.table.T]), counts

    def _fixed(self, m: int) -> float:
        """A fixed pattern: the autoregression with a mean for each phase, cut to its best harmonics."""
        means, counts = self._phase_means(m)
        within = _autoregression(self.products - (means.T * counts) @ means, self.n)
        pattern = within.errors(means)
        power, terms = _harmonics(pattern)
        explained = counts @ pattern**2
        power *= explained / power.sum()
        signal = power / (within.squares / (self.n - m))
        # With a prior as wide as the harmonic itself, each of its one or two terms costs this much.
        price = terms / 2 * (np.log1p(np.maximum(signal / terms, SMALLEST_SIGNAL_TO_NOISE)) + 0.5)
        best = -np.inf
        for decay in HARMONIC_DECAYS:
            chance = FIRST_HARMONIC_CHANCE / np.arange(1, len(power) + 1) ** decay
            prices = price - np.log(chance / (1 - chance))
            order = np.argsort(prices - signal / 2)
            squares = within.squares + np.maximum(explained - np.cumsum(power[order]), 0)
            gains = self.n / 2 * np.log(self.plain.squares / squares) - np.cumsum(prices[order])
            best = max(best, gains.max() + np.log1p(-chance).sum())
        return float(best + self.plain.price - within.price)


def _harmonics(cycle: Array) -> tuple[Array, Array]:
    """Each harmonic's power, and its number of terms: a sine and a cosine, or one term at frequency ½."""
    terms = np.where(2 * np.arange(1, len(cycle) // 2 + 1) == len(cycle), 1.0, 2.0)
    return terms * np.abs(rfft(cycle)[1:]) ** 2, terms


def _autoregression(products: Array, n: int) -> _Autoregression:
    """The order with the best BIC, from the cross products of a series and its lags."""
    fits = []
    for order in range(1, len(products)):
        lags = slice(1, order + 1)
        weights = np.linalg.lstsq(products[lags, lags], products[lags, 0])[0]
        squares = max(products[0, 0] - weights @ products[lags, 0], np.finfo(np.float64).eps * n)
        fits.append(_Autoregression(weights.astype(np.float64), squares, order * np.log(n) / 2))
    return min(fits, key=lambda fit: n / 2 * np.log(fit.squares) + fit.price)
