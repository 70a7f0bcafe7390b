"""How steady a series is after each choice of d and D, and the signs of one difference too many."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.identify.correlogram import MIN_OBSERVATIONS, correlogram
from lagscope.identify.regression_errors import differenced
from lagscope.identify.scaling import is_flat
from lagscope.identify.unit_roots import Stationarity, stationarity
from lagscope.model.spec import MAX_DIFFERENCES, Season, Spec

# Differenced white noise has exactly this lag-1 autocorrelation.
OVER_DIFFERENCED_ACF = -0.5
USUAL_WINDOW, MOST_WINDOWS = 12, 60


@dataclass(frozen=True)
class Steadiness:
    """The tests use a copy with the gaps filled. `lag_one` is None where the values do not vary."""

    spec: Spec
    deviation: float
    lag_one: float | None
    tests: Stationarity


def steadiness(values: Array, spec: Spec, exog: pd.DataFrame | None = None) -> Steadiness | None:
    """Of transformed values, differenced as in `spec`. None when that leaves almost nothing."""
    rest = differenced(values, spec.differences, exog)
    if np.count_nonzero(~np.isnan(rest)) < MIN_OBSERVATIONS:
        return None
    filled = differenced(values, spec.differences, exog, fill_gaps=True) if np.isnan(values).any() else rest
    lag_one = None if is_flat(rest) else float(correlogram(rest, 1).acf[1])
    return Steadiness(spec, _deviation(rest), lag_one, stationarity(filled))


def differencing_choices(spec: Spec) -> list[Spec]:
    """Each d: with no seasonal difference, with one season's, and with those of `spec`."""
    plain = tuple(Season(m) for m in spec.periods)
    single = [tuple(Season(m, D=int(m == chosen)) for m in spec.periods) for chosen in spec.periods]
    own = tuple(Season(season.m, D=season.D) for season in spec.seasons)
    choices = product(dict.fromkeys([plain, *single, own]), range(MAX_DIFFERENCES + 1))
    return [Spec(d=d, seasons=seasons, transform=spec.transform) for seasons, d in choices]


def over_differencing(
    values: Array, now: Steadiness, suggested_D: Sequence[int], exog: pd.DataFrame | None = None
) -> list[str]:
    """The signs that can be seen without a fit."""
    spec, signs = now.spec, []
    if spec.d and now.lag_one is not None and now.lag_one <= OVER_DIFFERENCED_ACF:
        signs.append(f"the lag-1 ACF is −{-now.lag_one:.2f}")
    fewer = {f"d = {spec.d - 1}": spec.with_orders(d=spec.d - 1)} if spec.d else {}
    # Differencing a strong season away can raise the standard deviation and still be right.
    for place, (season, needed) in enumerate(zip(spec.seasons, suggested_D, strict=False)):
        if needed < season.D:
            D = season.D - 1
            fewer[f"{spec.order_name('D', place)} = {D}"] = spec.with_orders(place, D=D)
    return signs + [
        f"the standard deviation is lower with {change}"
        for change, other in fewer.items()
        if _deviation(differenced(values, other.differences, exog)) < now.deviation
    ]


def rolling_window(n: int, m: int) -> int:
    """Whole seasons, so that the season itself does not move the mean."""
    if 1 < m <= n // 3:
        return m * -(-max(USUAL_WINDOW, n // MOST_WINDOWS) // m) if n >= 3 * USUAL_WINDOW else m
    return max(2, min(USUAL_WINDOW, n // 3), n // MOST_WINDOWS)


def rolling(data: pd.Series, window: int) -> pd.DataFrame:
    """The centred mean, and one standard deviation either side of it."""
    windows = (data - data.mean()).rolling(window, center=True, min_periods=max(2, window // 2 + 1))
    mean, spread = windows.mean() + data.mean(), windows.std()
    table = pd.DataFrame({"mean": mean, "lower": mean - spread, "upper": mean + spread})
    # A part of a window at either end would bring the season back in.
    return table.iloc[window // 2 : len(table) - (window - 1) // 2]


def _deviation(values: Array) -> float:
    return 0.0 if is_flat(values) else float(np.nanstd(values, ddof=1))
