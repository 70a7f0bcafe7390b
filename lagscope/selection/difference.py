"""Choosing d and D with the models as well as the tests.

KPSS alone differences a third of persistent stationary series, and misses the trend in short ones. So a few
small models are fitted with and without the difference, and judged on their predictions of the same dates.
"""

from contextlib import suppress
from dataclasses import replace
from math import log

import pandas as pd

from lagscope.errors import LagscopeError
from lagscope.identify.differencing import MAX_SUGGESTED_TOTAL, suggest_difference
from lagscope.identify.reasoned import Reasoned
from lagscope.identify.regression_errors import regression_errors
from lagscope.identify.seasonality import season
from lagscope.model.estimation import solve
from lagscope.model.fit import Fit
from lagscope.model.problem import Problem
from lagscope.model.roots import flaw, inverse_roots
from lagscope.model.spec import Season, Spec
from lagscope.selection.criteria import TIE, bic_on_same_dates
from lagscope.selection.family import is_large
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import IDENTITY, Transform

SMALL_ORDERS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2))
LATEST_VALUES, LONGEST_FITTED_SEASON = 3_000, 24
FEWEST_VALUES, FEWEST_CYCLES = 12, 10
# With this many values KPSS hardly misses a unit root, and small models can mistake a smooth cycle for one.
ENOUGH_FOR_KPSS = 500
# Doing without the difference takes a mean and an AR term. BIC's price for the two grows with n, but what
# they gain on a random walk does not: it is the square of Dickey and Fuller's statistic, 8.2 at 5%.
UNIT_ROOT_PRICE = 9.0
SLIGHT_EVIDENCE = 4.0  # in BIC: odds of about seven to one
STEADY_LEVEL_CREDIT = 3.0  # where KPSS passes without the difference
# A second difference carries the latest slope on for ever, so in a short series it must win clearly.
SHORT_SERIES, SECOND_DIFFERENCE_PRICE = 100, 8.0


def choose_difference(series: TimeSeries, base: Spec, exog: pd.DataFrame | None) -> Reasoned[int]:
    """d, given the transform and the seasons of `base`."""
    tested = suggest_difference(base.transform.apply(series.values), base.seasonal_differences, exog)
    is_settled = not tested.value and series.data.count() >= ENOUGH_FOR_KPSS
    if is_settled or len(base.seasonal_differences) >= MAX_SUGGESTED_TOTAL:
        return tested
    fewer = max(0, tested.value - 1)
    fits = [_small_fits(series, base.with_orders(d=d), exog) for d in (fewer, fewer + 1)]
    if not all(fits):
        return tested
    scores = bic_on_same_dates([*fits[0], *fits[1]])
    price = _price(base, tested.value, fits[1][0].nobs)
    gain = min(scores[: len(fits[0])]) - min(scores[len(fits[0]) :]) - price
    d, other = (fewer + 1, fewer) if gain > 0 else (fewer, fewer + 1)
    if abs(gain) < SLIGHT_EVIDENCE:
        who = "KPSS and small models lean" if d == tested.value else "Against KPSS, small models lean"
        return Reasoned(d, f"{who} to d = {d}, on too little evidence to rule out d = {other}.")
    if d == tested.value:
        return Reasoned(d, f"{tested.reason} Small models agree.")
    test = f"asks for d = {tested.value}" if tested.value else "asks for no difference"
    return Reasoned(d, f"KPSS {test}, but the predictions of small models favour d = {d}.")


def choose_seasonal_difference(
    series: TimeSeries, transform: Transform, m: int, exog: pd.DataFrame | None
) -> Reasoned[int] | None:
    """D = 1 for a season too weak for the rule of strength, which shifts but never fades. Otherwise None."""
    if series.data.count() < FEWEST_CYCLES * m or m > LONGEST_FITTED_SEASON or is_large(series, m):
        return None
    values = regression_errors(transform.apply(series.values), exog, (1,))
    found = season(values, m)
    if not found.beats_noise:
        return None
    errors = replace(series, data=pd.Series(values, series.data.index))
    specs = [Spec.of((1, 1, 1), (*orders, m)) for orders in ((0, 1, 1), (1, 0, 1), (1, 0, 0))]
    try:
        fits = [solve(Problem.of(errors, spec), spec, quick=True) for spec in specs]
    except LagscopeError:
        return None
    # A seasonal MA root at one undoes the difference: that season is fixed.
    if any(fit.is_exact for fit in fits) or any(r.seasonal and r.on_circle for r in inverse_roots(fits[0])):
        return None
    differenced, *others = bic_on_same_dates(fits)
    if differenced > min(others) + UNIT_ROOT_PRICE:
        return None
    strength = f"The seasonal strength is only {found.strength:.2f}"
    return Reasoned(1, f"{strength}, but small models show a pattern that shifts and does not fade.")


def _price(base: Spec, tested: int, n: int) -> float:
    """What the further difference must gain in BIC."""
    if tested > 1:
        return SECOND_DIFFERENCE_PRICE if n < SHORT_SERIES else -TIE
    # After a seasonal difference the AR term needs no mean beside it.
    price = (1 if base.seasonal_differences else 2) * log(n) - UNIT_ROOT_PRICE
    return price if tested else price + STEADY_LEVEL_CREDIT


def _small_fits(series: TimeSeries, base: Spec, exog: pd.DataFrame | None) -> list[Fit]:
    """To the latest regression errors. None where those are too few, or leave nothing to predict."""
    errors = regression_errors(base.transform.apply(series.values), exog, base.differences)
    latest = replace(series, data=pd.Series(errors, series.data.index))
    latest = latest.window(max(0, len(series) - LATEST_VALUES - sum(base.seasonal_differences)), len(series))
    if latest.data.count() - sum(base.seasonal_differences) < FEWEST_VALUES:
        return []
    seasons = tuple(
        Season(each.m, D=each.D)
        if each.m > LONGEST_FITTED_SEASON or is_large(latest, each.m)
        else Season(each.m, () if each.D else (1,), each.D, (1,))
        for each in base.seasons
    )
    fits = []
    for constant in {0: [True], 1: [False, True]}.get(len(base.differences), [False]):
        plain = replace(base, seasons=seasons, constant=constant, transform=IDENTITY)
        with suppress(LagscopeError):
            problem = Problem.of(latest, plain)
            if problem.is_exact:
                return []
            for p, q in SMALL_ORDERS:
                fits.append(solve(problem, plain.with_orders(p=p, q=q), quick=True))
    return [fit for fit in fits if not _asks_for_another_d(fit)]


def _asks_for_another_d(fit: Fit) -> bool:
    edge = flaw(fit)
    return edge is not None and edge.simpler.d != fit.spec.d
