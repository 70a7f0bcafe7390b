"""How often to difference: D from the seasonal strength, then d from KPSS, as in R's `auto.arima`."""

import pandas as pd

from lagscope.arrays import Array
from lagscope.identify.scaling import is_flat
from lagscope.identify.seasonality import MIN_CYCLES, STRONG, season
from lagscope.identify.suggested import Suggested
from lagscope.identify.unit_roots import kpss
from lagscope.identify.working import differenced, regression_errors
from lagscope.model.spec import MAX_DIFFERENCES

# Three differences in all would extrapolate a parabola.
MAX_SUGGESTED_TOTAL = 2
_TIMES = ("without an ordinary difference", "after one difference", "after two differences")


def suggest_seasonal_difference(values: Array, m: int, exog: pd.DataFrame | None = None) -> Suggested[int]:
    """D for transformed values, which may have gaps."""
    if m < 2:
        return Suggested(0, "There is no season to difference.")
    found = season(regression_errors(values, exog), m)
    if found.cycles <= MIN_CYCLES:
        return Suggested(0, f"Judging a season of {m} needs more than two full cycles.")
    strength = f"The seasonal strength is {found.strength:.2f}"
    if found.is_strong:
        caution = " Under three cycles, that is weak evidence." if found.is_weak_evidence else ""
        return Suggested(1, f"{strength}, above {STRONG}: difference the season away.{caution}")
    if found.strength > STRONG:
        return Suggested(0, f"{strength}, but noise this short reaches {found.noise_strength:.2f}.")
    return Suggested(0, f"{strength}, not above {STRONG}: no seasonal difference is needed.")


def suggest_difference(
    values: Array, D: int = 0, m: int = 1, exog: pd.DataFrame | None = None
) -> Suggested[int]:
    """d for transformed values, which may have gaps, given D seasonal differences."""
    most = min(MAX_DIFFERENCES, max(0, MAX_SUGGESTED_TOTAL - D))
    rejected = ""
    for d in range(most):
        current = differenced(values, d, D, m, exog, fill_gaps=True)
        test = kpss(current)
        if test is None:
            cause = "The values do not vary" if len(current) > 1 and is_flat(current) else "Too few values"
            return Suggested(d, f"{rejected}{cause} {_TIMES[d]}: nothing is left to test.")
        if not test.rejects:
            return Suggested(
                d, f"{rejected}KPSS accepts a steady level {_TIMES[d]} ({p_phrase(test.p_text)})."
            )
        rejected = f"The level still moves {_TIMES[d]} (KPSS {p_phrase(test.p_text)}). "
    return Suggested(most, f"{rejected}More than two differences in all are rarely of use.")


def p_phrase(p_text: str) -> str:
    return f"p {p_text}" if p_text[0] in "<>" else f"p = {p_text}"
