"""The extended sample ACF of Tsay and Tiao (1984), which shows the orders of a mixed model.

Row p is the ACF after a consistent AR(p) filter. For an ARMA(p, q) the table is zero in a triangle whose
tip is at row p and column q.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.identify.scaling import is_flat, standardised, without_gaps
from lagscope.model.autocorrelation import autocorrelation
from lagscope.model.forecast import normal_quantile

HIGHEST_P, HIGHEST_Q = 7, 12
FEWEST_VALUES, LATEST_VALUES, VALUES_PER_LAG = 30, 20_000, 4
# What each order must save in squared scores near the tip, and the cells that count as near.
PRICE_OF_A_TERM, NEAR_ROWS, NEAR_COLUMNS = 5.0, 2, 3
EXACT = 1e-9
_EXACT_PATTERN = "The series follows an exact pattern, so it has no extended ACF."


@dataclass(frozen=True, eq=False)
class ExtendedAcf:
    """Rows are p and columns q. `errors` are Bartlett's standard errors, as in SAS's ESACF."""

    values: Array
    errors: Array
    periods: tuple[int, ...] = ()

    @property
    def stands_out(self) -> np.ndarray:
        return np.abs(self.values) > normal_quantile(95) * self.errors

    def triangle(self, p: int, q: int) -> np.ndarray:
        rows, columns = np.indices(self.values.shape)
        return np.asarray((rows >= p) & (columns - q >= rows - p))

    @cached_property
    def tip(self) -> tuple[int, int] | None:
        """The simplest orders whose triangle starts clear. Columns at a season's lags do not count."""
        rows, columns = np.indices(self.values.shape)
        is_ordinary = np.all([(columns + 1) % m > 0 for m in self.periods if m > 1], axis=0)
        excess = np.maximum((self.values / self.errors) ** 2 - normal_quantile(95) ** 2, 0) * is_ordinary

        def left_over(p: int, q: int) -> float:
            near = (rows < p + NEAR_ROWS) & (columns < q + NEAR_COLUMNS)
            return float(excess[self.triangle(p, q) & near].sum())

        height, width = self.values.shape
        tips = product(range(height - NEAR_ROWS + 1), range(width - NEAR_COLUMNS + 1))
        clear = [tip for tip in tips if not excess[tip]]
        return min(clear, key=lambda tip: left_over(*tip) + PRICE_OF_A_TERM * sum(tip), default=None)


def extended_acf(values: Array, periods: tuple[int, ...] = ()) -> ExtendedAcf:
    """Of the latest values, with gaps bridged. A short series gets a smaller table."""
    values = without_gaps(values[-LATEST_VALUES:])
    if len(values) < FEWEST_VALUES or is_flat(values):
        raise DataError(
            f"The extended ACF needs {FEWEST_VALUES} values that vary after differencing. "
            "Lower d or D, or use a longer series."
        )
    z, room = standardised(values), len(values) // VALUES_PER_LAG - 1
    highest_p = min(HIGHEST_P, room // 2)
    highest_q = min(HIGHEST_Q, room - highest_p)
    filters = [_autoregression(z, order) for order in range(highest_p + highest_q + 2)]
    table, errors = np.zeros((2, highest_p + 1, highest_q + 1))
    for q in range(highest_q + 1):
        filters = [_iterated(*pair) for pair in pairwise(filters)]
        for p in range(highest_p + 1):
            filtered = np.convolve(z, filters[p], "valid")
            acf = autocorrelation(filtered, q + 1).acf
            table[p, q] = acf[-1]
            errors[p, q] = np.sqrt((2 * np.square(acf[:-1]).sum() - 1) / (len(filtered) - q))
    return ExtendedAcf(table, errors, periods)


def _autoregression(z: Array, order: int) -> Array:
    """The polynomial 1 − φ₁B − …, by least squares."""
    lagged = sliding_window_view(z, order + 1)[:, ::-1]
    polynomial = np.append(1, -np.linalg.lstsq(lagged[:, 1:], lagged[:, 0])[0])
    if np.std(lagged @ polynomial) < EXACT:
        raise DataError(_EXACT_PATTERN)
    return polynomial


def _iterated(own: Array, longer: Array) -> Array:
    """The next iterated regression from this one and that of one order more, by Tsay and Tiao's recursion."""
    if own[-1] == 0:
        raise DataError(_EXACT_PATTERN)
    return np.asarray((longer - np.append(0, own) * longer[-1] / own[-1])[:-1])
