"""ADF and KPSS with a trend and lags of the user's choice, beside Phillips-Perron and Zivot-Andrews."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from arch.unitroot import PhillipsPerron
lazy from arch.utility.exceptions import InfeasibleTestException
lazy from statsmodels.tsa import stattools

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.hypothesis import HypothesisTest
from lagscope.identify.scaling import standardised, without_gaps
from lagscope.identify.unit_roots import MAX_ADF_LAGS, UNIT_ROOT, adf, kpss

FEWEST_VALUES, VALUES_PER_LAG = 20, 4
# The break is sought by one regression for each date.
LATEST_FOR_BREAK = 2_000


@dataclass(frozen=True)
class FurtherTests:
    """`break_date` is the first date after the break that suits a stationary series best."""

    tests: tuple[HypothesisTest, ...]
    break_date: pd.Timestamp | int | None


def further_tests(data: pd.Series, trend: bool = False, lags: int | None = None) -> FurtherTests:
    """Gaps are bridged. Without `lags`, each test takes its usual number."""
    values = without_gaps(data.to_numpy())
    if len(values) < FEWEST_VALUES:
        raise DataError(f"These tests need {FEWEST_VALUES} values, and there are {len(values)}.")
    most = min(len(values) // VALUES_PER_LAG, MAX_ADF_LAGS)
    if lags is not None and not 0 <= lags <= most:
        raise DataError(f"Choose from 0 to {most} lags for {len(values):,} values.")
    dickey_fuller = adf(values, trend, lags)
    if dickey_fuller is None:
        raise DataError("The values do not vary, or follow an exact pattern, so the tests do not apply.")
    recent = values[-LATEST_FOR_BREAK:]
    with_break, after = zivot_andrews(recent, trend, dickey_fuller.lags or 0)
    tests = dickey_fuller, phillips_perron(values, trend, lags), with_break, kpss(values, trend, lags)
    dates = data.loc[: data.last_valid_index()].index[-len(recent) :]
    return FurtherTests(tuple(filter(None, tests)), dates[after] if with_break else None)


def phillips_perron(values: Array, trend: bool, lags: int | None) -> HypothesisTest | None:
    """Z(τ), by default with the ⌊4 (n/100)^¼⌋ lags of R's `PP.test`."""
    lags = int(4 * (len(values) / 100) ** 0.25) if lags is None else lags
    found = PhillipsPerron(standardised(values), lags, "ct" if trend else "c")
    try:
        return HypothesisTest("Phillips-Perron", UNIT_ROOT, float(found.stat), float(found.pvalue), lags)
    except InfeasibleTestException:
        return None


def zivot_andrews(values: Array, trend: bool, lags: int) -> tuple[HypothesisTest | None, int]:
    """The test, and the first position after its break: in the level, and with `trend` in the slope too."""
    if adf(values, True, lags) is None:
        return None, 0
    try:
        # statsmodels takes zero lags for none given, unless it is to choose among up to zero.
        with np.errstate(invalid="raise", divide="raise"):
            statistic, p_value, *_, last = stattools.zivot_andrews(
                standardised(values),
                maxlag=lags,
                regression="ct" if trend else "c",
                autolag=None if lags else "AIC",
            )
    except ValueError, FloatingPointError:
        return None, 0  # At some date the break fits exactly, or is a combination of the other columns.
    test = HypothesisTest(
        "Zivot-Andrews", f"{UNIT_ROOT}, with no break", float(statistic), float(p_value), lags
    )
    return test, int(last) + 1
