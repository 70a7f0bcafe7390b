"""How often to difference: D from the seasonal strength, then d from KPSS, as in R's `auto.arima`."""

from collections.abc import Sequence

import pandas as pd

from lagscope.arrays import Array
from lagscope.hypothesis import HypothesisTest
from lagscope.identify.reasoned import Reasoned
from lagscope.identify.regression_errors import differenced, regression_errors
from lagscope.identify.scaling import is_flat
from lagscope.identify.seasonality import MIN_CYCLES, STRONG, season
from lagscope.identify.unit_roots import kpss
from lagscope.model.spec import MAX_DIFFERENCES, Lags

# Three differences in all would extrapolate a parabola.
MAX_SUGGESTED_TOTAL = 2
# Sines of large angles repeat only to about this share of their size.
REPEATING = 1e-9


def suggest_seasonal_differences(
    values: Array, periods: Sequence[int], exog: pd.DataFrame | None = None, chosen: Sequence[int | None] = ()
) -> tuple[Reasoned[int], ...]:
    """D for each period. `chosen` has a user's own D for each, or None.

    Only the shortest strong season is differenced. On real hourly series, AR and MA terms at the week on
    top of that forecast better than a difference at the week, or at both.
    """
    own = dict(zip(periods, chosen, strict=False))
    taken, found = [m for m in own if own[m]], {}
    for m in sorted(periods):
        if other := next((lag for lag in taken if lag != m), None):
            found[m] = Reasoned(0, f"Beside the difference at {other}, P and Q serve this season better.")
        else:
            found[m] = suggest_seasonal_difference(values, m, exog)
        if found[m].value and own.get(m) is None:
            taken.append(m)
    return tuple(found[m] for m in periods)


def suggest_seasonal_difference(values: Array, m: int, exog: pd.DataFrame | None = None) -> Reasoned[int]:
    """D for transformed values, which may have gaps."""
    if m < 2:
        return Reasoned(0, "There is no season to difference.")
    # In levels a late regressor would be fitted to the trend, and leave a jump that hides the season.
    found = season(regression_errors(values, exog, (1,)), m)
    if found.cycles <= MIN_CYCLES:
        return Reasoned(0, f"Judging a season of {m} needs more than two full cycles.")
    strength = f"The seasonal strength is {found.strength:.2f}"
    if found.is_strong and (name := repeating_regressor(exog, m)):
        return Reasoned(0, f"{strength}, but a seasonal difference would remove the regressor “{name}”.")
    if found.is_strong:
        caution = " Under three cycles, that is weak evidence." if found.is_weak_evidence else ""
        return Reasoned(1, f"{strength}, above {STRONG}: difference the season away.{caution}")
    if found.strength > STRONG:
        return Reasoned(0, f"{strength}, but noise this short reaches {found.noise_strength:.2f}.")
    return Reasoned(0, f"{strength}, not above {STRONG}: no seasonal difference is needed.")


def suggest_difference(values: Array, seasonal: Lags = (), exog: pd.DataFrame | None = None) -> Reasoned[int]:
    """d for transformed values, which may have gaps, given the lags of the seasonal differences."""
    most = min(MAX_DIFFERENCES, max(0, MAX_SUGGESTED_TOTAL - len(seasonal)))
    before = ""
    for d in range(most + 1):
        current = differenced(values, seasonal + (1,) * d, exog, fill_gaps=True)
        test = kpss(current)
        if test is None:
            cause = "the values do not vary" if len(current) > 1 and is_flat(current) else "too few are left"
            return Reasoned(d, f"{before}With d = {d} {cause}, so there is nothing to test.")
        if not test.rejects:
            return Reasoned(d, f"{before}With d = {d} the level is steady (KPSS {p_phrase(test)}).")
        before = f"With d = {d} the level still moves (KPSS {p_phrase(test)}). "
    return Reasoned(most, f"{before}More than two differences in all rarely help.")


def repeating_regressor(exog: pd.DataFrame | None, m: int) -> str | None:
    """The first regressor that is the same every m steps."""
    if exog is None:
        return None
    repeats = exog.diff(m).abs().max() <= REPEATING * exog.abs().max()
    return next(map(str, repeats.index[repeats]), None)


def p_phrase(test: HypothesisTest) -> str:
    return f"p {test.p_text}" if test.p_text[0] in "<>" else f"p = {test.p_text}"
