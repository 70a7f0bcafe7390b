"""The blend's voices for a series: SARIMA families, and the Theta and naive methods in the same engine."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, product

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import LagscopeError
from lagscope.forecasting.interface import Member
from lagscope.forecasting.naive import Naive
from lagscope.forecasting.voices import Adjustment, Voice
from lagscope.identify.choices import Choices
from lagscope.identify.differencing import (
    MAX_SUGGESTED_TOTAL,
    repeating_regressor,
    suggest_seasonal_difference,
)
from lagscope.identify.seasonality import CONVINCING_CYCLES, decompose, season
from lagscope.model.estimation import solve
from lagscope.model.problem import Problem
from lagscope.model.spec import Season, Spec
from lagscope.monitor import Monitor
from lagscope.needs.discovery import first_row
from lagscope.needs.pilot import Pilot, pilot_spec
from lagscope.needs.treatment import Treatment
from lagscope.selection.criteria import TIE
from lagscope.selection.family import Family, Orders, family_label
from lagscope.selection.parallel import run_each
from lagscope.selection.search import lowest_among
from lagscope.series.timeseries import TimeSeries, interpolated
from lagscope.series.transforms import IDENTITY, LOG, Transform

# (p, q): the orders behind exponential smoothing with no, a linear or a damped trend, and AR(1).
SMALL_ORDERS = ((0, 0), (1, 0), (0, 1), (1, 1), (0, 2))
# A second AR term can describe a cycle, but short series mostly fit it to noise.
CYCLE_ORDERS, LONG_ENOUGH_FOR_CYCLES = ((2, 0), (2, 1)), 100
# With this many values a needless term costs nothing, so only the fuller models are tried.
FULL_ORDERS, PLENTY = ((1, 1), (2, 1)), 500
MEMBERS_PER_FAMILY = 3
SMALLEST_WEIGHT = 0.05  # against the family's best
# The voices are fitted to the latest so many values or cycles.
LATEST_VALUES, LATEST_CYCLES = 2_000, 12
# A recovery is known to within this share of itself.
RECOVERY_DOUBT = 0.5
# The Theta method carries on half of the history's straight line (Hyndman and Billah 2003); its twin all.
THETA_SHARES = {"Theta": 0.5, "Theta, whole trend": 1.0}


def voices_for(
    treatment: Treatment, periods: tuple[int, ...], fixed: Choices, cores: int, monitor: Monitor
) -> list[Voice]:
    """They keep to the transform, d and D of `fixed`, where those are set."""
    series, m = treatment.series, next(iter(periods), 1)
    start = max(0, len(series) - max(LATEST_VALUES, LATEST_CYCLES * max(periods, default=1)))
    exog = None if treatment.given is None else treatment.given.iloc[start:]
    if exog is not None and (exog.max() == exog.min()).any():
        start, exog = 0, treatment.given
    transforms = [IDENTITY] if (series.values <= 0).any() else [IDENTITY, LOG]
    if only := fixed.transform or treatment.hints.transform:
        transforms = [only]
    adjusted = {each: _without_findings(treatment, each, periods, start, monitor) for each in transforms}
    keeps_week = treatment.hints.keeps_week and m == series.period and not repeating_regressor(exog, m)
    bound = fixed.with_orders(D=1) if keeps_week and fixed.D is None else fixed
    families, done = _families(adjusted, periods, exog, bound, monitor), count(1)
    # Once a model makes no error, the others have nothing to add.
    exact = [family for family in families if family.exact][:1]

    def voice(family: Family) -> Voice:
        members = _members(family)
        monitor.report(next(done), len(families))
        return Voice(family_label(family.base), members, adjusted[family.base.transform][1])

    voices = [each for each in run_each(voice, exact or families, cores) if each.members]
    is_free = IDENTITY in adjusted and fixed.d is None and fixed.D is None and exog is None
    if is_free and not exact and len(series) < PLENTY:
        with suppress(LagscopeError):
            voices += _thetas(*adjusted[IDENTITY], m, fixed.transform is None, monitor)
            voices.append(_naive(*adjusted[IDENTITY], m, monitor))
    return voices


def _without_findings(
    treatment: Treatment, transform: Transform, periods: tuple[int, ...], start: int, monitor: Monitor
) -> tuple[TimeSeries, Adjustment]:
    """The findings' effects are estimated once, on a long stretch, and not again for each model."""
    series, found = treatment.series, treatment.design.matrix
    if found is None:
        return series.window(start, len(series)), Adjustment(np.zeros(len(series) - start), np.zeros)
    columns = np.nan_to_num(np.column_stack([found, *([] if treatment.given is None else [treatment.given])]))
    seasons = [m for m in periods if series.data.count() > CONVINCING_CYCLES * m]
    first = first_row(series)
    latest = series.window(first, len(series))
    beta = Pilot.of(latest, transform, pilot_spec(*seasons), columns[first:], monitor).beta[: found.shape[1]]
    shift = found.to_numpy() @ beta
    rest = series.data.copy()
    rest[:] = transform.invert(transform.apply(series.values) - shift)
    recovery = beta * found.columns.str.startswith("recovery ")

    def doubt(horizon: int) -> Array:
        return RECOVERY_DOUBT * np.abs(
            (np.asarray(treatment.ahead(horizon)) - found.to_numpy()[-1]) @ recovery
        )

    adjustment = Adjustment(shift[start:], lambda h: np.asarray(treatment.ahead(h)) @ beta, doubt_ahead=doubt)
    return replace(series, data=rest).window(start, len(series)), adjustment


def _families(
    adjusted: dict[Transform, tuple[TimeSeries, Adjustment]],
    periods: tuple[int, ...],
    exog: pd.DataFrame | None,
    fixed: Choices,
    monitor: Monitor,
) -> list[Family]:
    """Those that the data supports. Should it support none of the usual ones, D = 0 is tried too."""
    families, errors = [], []
    for follow_test in (True, False):
        for transform, (series, _) in adjusted.items():
            for base in _bases(series, transform, periods, exog, fixed, follow_test):
                try:
                    families.append(Family(series, base, exog, monitor))
                except LagscopeError as error:
                    errors.append(error)
        if families:
            return families
    raise errors[0]


def _bases(
    series: TimeSeries,
    transform: Transform,
    periods: tuple[int, ...],
    exog: pd.DataFrame | None,
    fixed: Choices,
    follow_test: bool,
) -> Iterator[Spec]:
    """Up to two differences in all, and never fewer seasonal ones than the test asks for."""
    m, *further = periods or (1,)
    if fixed.D is not None and m > 1:
        seasonal = [fixed.D]
    elif follow_test and suggest_seasonal_difference(transform.apply(series.values), m, exog).value:
        seasonal = [1]
    else:
        seasonal = [0, 1] if m > 1 and series.data.count() >= CONVINCING_CYCLES * m else [0]
    others = tuple(Season(each, D=fixed.season(place).D or 0) for place, each in enumerate(further, start=1))
    for D in seasonal:
        for d in range(max(1, MAX_SUGGESTED_TOTAL + 1 - D)) if fixed.d is None else [fixed.d]:
            yield Spec(d=d, seasons=(Season(m, D=D), *others), transform=transform)
    # Last week, rather than yesterday, as the starting point.
    is_free = fixed.D is None and not fixed.d and fixed.season(1).D is None
    if is_free and further and series.data.count() >= CONVINCING_CYCLES * further[0]:
        yield Spec(seasons=(Season(m), Season(further[0], D=1), *others[1:]), transform=transform)


def _members(family: Family) -> tuple[Member, ...]:
    """The best small models by AICc. Boundary fits stay: they are poor explanations but sound forecasts."""
    base, has_plenty = family.base, family.observed >= PLENTY
    further = tuple((1 - season.D, 1) for season in base.seasons[1:])
    constants = [True] if base.constant else family.constants
    seasonal = [(0, 0)] if base.m == 1 else [(1, 1)] if has_plenty else _seasonal_orders(family, further)
    small = (*SMALL_ORDERS, *(CYCLE_ORDERS if family.observed >= LONG_ENOUGH_FOR_CYCLES else ()))
    orders = product(FULL_ORDERS if has_plenty else small, seasonal, constants)
    models = [Orders(p, q, P, Q, constant, further) for (p, q), (P, Q), constant in orders]
    if not base.D and base.season(1).D:
        # Yesterday's surprise carries over in part. More terms here only copy the other families.
        models = [Orders(1, 0, 1, 0, False, further)]
    fits = lowest_among(family, models, 1 if has_plenty or family.is_large else MEMBERS_PER_FAMILY)
    support = np.exp([0 if fit.is_exact else (fits[0].aicc - fit.aicc) / 2 for fit in fits])
    support = support[support >= SMALLEST_WEIGHT]
    return tuple(map(Member, fits, (support / support.sum()).tolist(), strict=False))


def _seasonal_orders(family: Family, further: tuple[tuple[int, int], ...]) -> list[tuple[int, int]]:
    """The likeliest (P, Q) beside an ARMA(1,1). They hardly depend on p and q, so they are sought once."""
    scores = {}
    for P, Q in product((0, 1), repeat=2):
        fit = family.screen(Orders(1, 1, P, Q, family.base.constant, further))
        scores[P, Q] = np.inf if fit is None else fit.aicc
    best = min(scores.values())
    return [orders for orders, aicc in scores.items() if not aicc > best + TIE]


def _thetas(
    series: TimeSeries, found: Adjustment, m: int, may_multiply: bool, monitor: Monitor
) -> list[Voice]:
    """ARIMA(0,1,1) is simple smoothing. Here it runs on the seasonally adjusted series less a line."""
    values, n = interpolated(series.values), len(series)
    multiplies = may_multiply and values.min() > 0 and not found.shift.any()
    scaled = np.log(values) if multiplies else values
    pattern = decompose(scaled, m).seasonal if season(scaled, m).beats_noise else np.zeros(n)
    factor, shift = (np.exp(pattern), np.zeros(n)) if multiplies else (np.ones(n), pattern)
    slope = np.polyfit(np.arange(n), values / factor - shift, 1)[0]

    def voice(name: str, rise: float) -> Voice:
        line, spec = shift + rise * np.arange(n), Spec(d=1, ma=(1,))
        rest = replace(series, data=series.data / factor - line)
        fit = solve(Problem.of(rest, spec), spec, monitor.for_step())

        def ahead(horizon: int) -> Array:
            return (
                found.shift_ahead(horizon) + np.resize(shift[-m:], horizon) + rise * np.arange(n, n + horizon)
            )

        adjustment = Adjustment(
            found.shift + line, ahead, factor, lambda horizon: np.resize(factor[-m:], horizon)
        )
        return Voice(name, (Member(fit, 1.0, name=name),), adjustment, has_band=False)

    return [voice(name, share * slope) for name, share in THETA_SHARES.items()]


def _naive(series: TimeSeries, found: Adjustment, m: int, monitor: Monitor) -> Voice:
    """A voice for no trend at all: those of short series seldom last."""
    naive = Naive(m)
    fit = naive.train(series, None, monitor.for_step()).weighted[0].fit
    return Voice(naive.label, (Member(fit, 1.0, name=naive.label),), found, has_band=False)
