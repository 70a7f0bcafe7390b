"""The one step that looks at a whole series. docs/needs.md gives the rules."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from lagscope.caching import cached
from lagscope.errors import LagscopeError
from lagscope.identify.seasonality import CONVINCING_CYCLES
from lagscope.identify.spread import suggest_transform
from lagscope.monitor import Monitor
from lagscope.needs.countries import Place
from lagscope.needs.cycles import find_further_season, find_month_shape, find_paydays, find_waves, matrix_of
from lagscope.needs.finding import CERTAIN, NOTABLE_GAIN, Finding
from lagscope.needs.pilot import Pilot, pilot_spec
from lagscope.needs.shocks import find_disruption, find_odd_values_and_shifts, find_part_period
from lagscope.needs.special_days import by_the_hour, find_special_days
from lagscope.needs.zeros import find_closed_days, find_dropouts
from lagscope.reading.in_memory import as_series
from lagscope.reading.reader import Reading
from lagscope.regressors.design import Design
from lagscope.regressors.periods import Periods, stretches_of
from lagscope.regressors.plan import Calendar, Fourier, RegressorPlan, SetAside
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import IDENTITY

FEWEST_VALUES = 16
# Findings come from the latest so many values, which keeps them quick at any length.
LATEST_VALUES, LATEST_YEARS, MONTHS = 10_000, 8, 12
# The cycles of a year that daily and weekly rows need, and the waves that stand in for it meanwhile.
YEARS_IF_DAILY, YEARS_IF_WEEKLY, ROUGH_WAVES = 1.5, 1.0, 3
# Where a week typically differs from the last by this share, one large order looks like a holiday, a yearly
# peak or a new level, until a second year has been seen.
LUMPY, WEEKS_IF_LUMPY = 0.25, 104
CYCLES_FOR_PILOT, LONGEST_PILOT_SEASON = 2, 400
MOST_DISRUPTIONS = 2
# With so many equal values, as in a slow-selling item, every other one would count as odd.
MOST_TIES = 0.5
# With more gaps in the older values, the latest ones are fitted alone, if they are enough.
MANY_GAPS, FEWEST_WEEKS, MOSTLY_OBSERVED = 100, 8, 0.5


@cached
def find_needs(
    series: TimeSeries, exog: pd.DataFrame | None, m: int, *, monitor: Monitor | None = None
) -> tuple[Finding, ...]:
    """Given the user's regressors and the first season's length. Only notable findings are listed."""
    found, place = [], None
    if zeros := find_closed_days(series, exog) or find_dropouts(series):
        found, place = [zeros], zeros.closure.yearly.place if zeros.closure else None
        series = Design.of(RegressorPlan(zeros.terms), Reading(series, pd.DataFrame())).series
    observed = series.data.dropna()
    if len(observed) >= FEWEST_VALUES and (observed.diff() == 0).mean() <= MOST_TIES:
        with suppress(LagscopeError, np.linalg.LinAlgError):
            found += _findings(series, exog, m, place, monitor or Monitor())
    if any(each.season and each.is_decisive for each in found) and (older := _find_patchy_past(series, exog)):
        has_year = (series.cycles.year or 0) <= LATEST_VALUES
        found = [*(each for each in found if has_year or each.name != "Year"), older]
    return tuple(each for each in found if each.is_decisive or each.gain > NOTABLE_GAIN)


def first_row(series: TimeSeries) -> int:
    """Of the stretch that findings are made on. Habits change, so for days and weeks it is some years."""
    year = series.cycles.year or 0
    is_coarse = series.cycles.day is None and year > MONTHS
    return max(0, len(series) - (round(LATEST_YEARS * year) if is_coarse else LATEST_VALUES))


def _find_patchy_past(series: TimeSeries, exog: pd.DataFrame | None) -> Finding | None:
    """Each gap widens the exact filter, so that two seasons on years of hours take minutes to fit."""
    first, index = first_row(series), series.data.index
    gaps = int(series.data.iloc[:first].isna().sum())
    weeks = LATEST_VALUES / (series.cycles.week or np.inf)
    if not series.cycles.day or gaps <= MANY_GAPS or weeks < FEWEST_WEEKS or first < LATEST_VALUES / 2:
        return None
    latest = series.data.iloc[first:].notna().to_numpy()
    if latest.mean() < MOSTLY_OBSERVED or (exog is not None and (exog.iloc[first:].nunique() < 2).any()):
        return None
    sentence = (
        f"Before {series.label(index[first])} there are {gaps:,} gaps, which would make each fit slow. "
        f"The model is fitted on the {weeks:.0f} weeks since."
    )
    term = SetAside("older values", stretches_of(index, np.arange(len(index)) < first))
    return Finding("Older values", sentence, CERTAIN, series.data.iloc[:0], (term,), None, True)


def _findings(
    series: TimeSeries, exog: pd.DataFrame | None, m: int, place: Place | None, monitor: Monitor
) -> list[Finding]:
    """The calendar first, so that no holiday passes for an odd value; then again, without the shocks."""
    whole, is_fine = series, series.cycles.day is not None
    first = first_row(series)
    series = series.window(first, len(series))
    periods = Periods.of(series)
    columns = np.zeros((len(series), 0)) if exog is None else np.nan_to_num(exog.to_numpy()[first:])
    transform = suggest_transform(whole.values, m).value
    # A collapse can hide the calendar's season from its test, and a needless season costs the pilot little.
    m = series.period if m == 1 and len(series) >= CONVINCING_CYCLES * series.period else m
    if m > LONGEST_PILOT_SEASON or series.data.count() <= CYCLES_FOR_PILOT * m:
        m = 1
    is_weekly = periods.days_each == 7
    plain = Pilot.of(series, transform, pilot_spec(1 if is_weekly else m), columns, monitor)
    if plain.fit.is_exact:
        return []
    if is_weekly and len(series) < WEEKS_IF_LUMPY and _is_lumpy(series):
        return [each for each in find_odd_values_and_shifts(plain, periods) if each.name == "Odd values"]
    calendar = _by_day(whole, exog, plain, periods) if is_fine else list(_calendar(plain, periods, place))
    if is_weekly and m > 1:
        seasonal = Pilot.of(series, transform, pilot_spec(m), columns, monitor)
        if _predicts_better(seasonal, _with(plain, calendar, periods)):
            plain, calendar = seasonal, list(_calendar(seasonal, periods))
    monitor.report(1, 3)
    pilot = _with(plain, calendar, periods)
    further = list(filter(None, [find_further_season(pilot, periods)]))
    shocks = list(_shocks(pilot, periods, is_fine))
    monitor.report(2, 3)
    if not is_fine and any(each.is_decisive for each in shocks):
        calendar = list(
            _calendar(_with(replace(plain, fit=pilot.fit), shocks, periods, refit=False), periods, place)
        )
    return [*further, *calendar, *shocks]


def _calendar(pilot: Pilot, periods: Periods, place: Place | None = None) -> Iterator[Finding]:
    year, days = pilot.series.cycles.year, periods.days_each
    if not year:
        return
    if days > 7:
        for term in (Calendar("trading days"), Calendar("Easter")) if days < 100 else ():
            yield (finding := find_month_shape(pilot, periods, term))
            pilot = _with(pilot, [finding], periods, refit=False)
        return
    cycles = len(pilot.values) / year
    has_year = (
        cycles >= (YEARS_IF_DAILY if days < 7 else YEARS_IF_WEEKLY) and pilot.fit.spec.m < round(year) - 1
    )
    rough = pilot.with_columns(matrix_of((Fourier(year, ROUGH_WAVES),), periods)) if has_year else pilot
    for find in (partial(find_special_days, known=place), find_paydays):
        if found := find(rough, periods):
            yield found
            pilot, rough = (_with(each, [found], periods, refit=False) for each in (pilot, rough))
    if has_year and (found := find_waves(replace(pilot, fit=rough.refitted().fit), periods, "Year", year)):
        yield found


def _is_lumpy(series: TimeSeries) -> bool:
    return bool(series.data.min() >= 0 and series.data.diff().abs().median() > LUMPY * series.data.median())


def _by_day(whole: TimeSeries, exog: pd.DataFrame | None, pilot: Pilot, periods: Periods) -> list[Finding]:
    """The calendar's findings on the daily means, as terms for the finer rows."""
    table = pd.DataFrame(
        np.column_stack([pilot.transform.apply(whole.values), *([] if exog is None else [exog])])
    )
    days = table.groupby(pd.DatetimeIndex(whole.data.index).tz_localize(None).normalize())
    counts = days[0].count()
    means = days.mean()[counts >= 0.75 * counts.median()].iloc[-365 * LATEST_YEARS :]
    found = []
    with suppress(LagscopeError):
        daily = as_series(means[0])
        columns = means.iloc[:, 1:].reindex(daily.data.index).fillna(0).to_numpy()
        by_day, rows = (
            Pilot.of(daily, IDENTITY, pilot_spec(daily.period), columns, pilot.monitor),
            Periods.of(daily),
        )
        by_day = replace(by_day, transform=pilot.transform)
        for each in (each for each in _calendar(by_day, rows) if each.name != "Paydays"):
            if isinstance(term := each.terms[0], Fourier):
                terms = (Fourier(float(whole.cycles.year or 0), term.order),)
                found.append(replace(each, terms=terms))
            else:
                hourly = by_the_hour(each, by_day, rows)
                is_special = np.flatnonzero(matrix_of((hourly,), periods).any(axis=1))
                if len(is_special):
                    found.append(replace(each, terms=(hourly,), picture=pilot.series.data.iloc[is_special]))
    return found


def _shocks(pilot: Pilot, periods: Periods, is_fine: bool) -> Iterator[Finding]:
    if found := find_part_period(pilot):
        yield found
        pilot = _with(pilot, [found], periods)
    for _ in range(MOST_DISRUPTIONS):
        if not ((found := find_disruption(pilot, periods)) and found.is_decisive):
            break
        yield found
        pilot = _with(pilot, [found], periods)
    if not is_fine:
        yield from find_odd_values_and_shifts(pilot, periods)


def _with(pilot: Pilot, findings: Iterable[Finding], periods: Periods, refit: bool = True) -> Pilot:
    """With the decisive ones among the findings."""
    decisive = [each for each in findings if each.is_decisive]
    for each in decisive:
        if any(isinstance(term, SetAside) for term in each.terms):
            pilot = pilot.without(np.flatnonzero(pilot.series.data.index.isin(each.picture.index)))
        pilot = pilot.with_columns(matrix_of(each.terms, periods))
    return pilot.refitted() if decisive and refit else pilot


def _predicts_better(one: Pilot, other: Pilot) -> bool:
    """On the dates that both predict, with the AIC's allowance for what each has estimated."""
    errors = pd.concat([each.fit.series.data - each.fit.fitted for each in (one, other)], axis=1).dropna()
    sizes = [2 * each.columns.shape[1] / each.fit.nobs for each in (one, other)]
    first, second = np.log(np.square(errors).mean() + np.finfo(float).tiny) + sizes
    return bool(first < second)
