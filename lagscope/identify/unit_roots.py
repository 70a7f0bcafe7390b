"""The ADF and KPSS tests, and what they say together. Both take values without gaps."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from statsmodels.tools.sm_exceptions import InterpolationWarning
lazy from statsmodels.tsa import stattools
lazy from statsmodels.tsa.adfvalues import mackinnonp

from lagscope.arrays import Array
from lagscope.hypothesis import HypothesisTest
from lagscope.identify.scaling import is_flat, standardised

MIN_KPSS_OBSERVATIONS = 4
MIN_ADF_OBSERVATIONS = 10
MAX_ADF_LAGS = 48
KPSS_P_RANGE = (0.01, 0.10)
UNIT_ROOT = "the level wanders (a unit root)"
_ROWS_AT_ONCE = 4_096
_SINGULAR = 1e12

# A result already says that its p-value lies beyond the table. `catch_warnings` is not safe among threads.
warnings.filterwarnings("ignore", category=InterpolationWarning, module=__name__)

Outcome = Literal["stationary", "not stationary", "disagree", "undecided", "untested"]


@dataclass(frozen=True)
class Stationarity:
    """A test is None where the values cannot support it."""

    adf: HypothesisTest | None
    kpss: HypothesisTest | None

    @property
    def outcome(self) -> Outcome:
        if self.adf is None or self.kpss is None:
            return "untested"
        if self.kpss.rejects:
            return "disagree" if self.adf.rejects else "not stationary"
        return "stationary" if self.adf.rejects else "undecided"


def stationarity(values: Array) -> Stationarity:
    return Stationarity(adf(values), kpss(values))


def kpss(values: Array, trend: bool = False, lags: int | None = None) -> HypothesisTest | None:
    """By default the level test with ⌊3√n/13⌋ lags, as in R's `ndiffs`."""
    if len(values) < MIN_KPSS_OBSERVATIONS or is_flat(values):
        return None
    lags = int(3 * np.sqrt(len(values)) / 13) if lags is None else lags
    found = stattools.kpss(standardised(values), "ct" if trend else "c", nlags=lags, result_object=True)
    null = "the trend is steady" if trend else "the level is steady"
    return HypothesisTest("KPSS", null, float(found.statistic), float(found.pvalue), lags, KPSS_P_RANGE)


def adf(values: Array, trend: bool = False, lags: int | None = None) -> HypothesisTest | None:
    """By default the test with a constant and ⌊∛(n − 1)⌋ lagged differences.

    It equals statsmodels' `adfuller`, which holds n × lags values at once: too many for a long series.
    """
    if len(values) < MIN_ADF_OBSERVATIONS or is_flat(values):
        return None
    lags = min(int(np.cbrt(len(values) - 1)), MAX_ADF_LAGS) if lags is None else lags
    products = _adf_products(standardised(values), trend, lags)
    sizes = np.sqrt(np.diag(products))
    if not sizes.all() or np.linalg.cond(products / np.outer(sizes, sizes)) > _SINGULAR:
        return None
    # In the Cholesky factor's last row: the level's effect given the other columns, and the residual norm.
    effect, residual = np.linalg.cholesky(products)[-1, -2:]
    rows, columns = len(values) - 1 - lags, len(products) - 1
    statistic = float(effect / residual * np.sqrt(rows - columns))
    return HypothesisTest(
        "ADF", UNIT_ROOT, statistic, float(mackinnonp(statistic, "ct" if trend else "c")), lags
    )


def _adf_products(values: Array, trend: bool, lags: int) -> Array:
    """Cross products of a constant, any trend, the lagged changes, the last level, and the change."""
    changes = sliding_window_view(np.diff(values), lags + 1)
    levels = values[lags:-1]
    products = np.zeros((lags + 3 + trend, lags + 3 + trend))
    for start in range(0, len(levels), _ROWS_AT_ONCE):
        window, level = changes[start : start + _ROWS_AT_ONCE], levels[start : start + _ROWS_AT_ONCE]
        fixed = np.vander((start + np.arange(len(level))) / len(levels), 1 + trend)
        block = np.column_stack((fixed, window[:, :-1], level, window[:, -1]))
        products += block.T @ block
    return products
