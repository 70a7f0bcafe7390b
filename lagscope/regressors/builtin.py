"""Regressors that follow from the calendar alone, so that their future is known."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.regressors.days import days_off, easter_sundays, holidays_of, special_days, years_of
from lagscope.regressors.periods import Days, Periods
from lagscope.regressors.plan import (
    Calendar,
    Column,
    Cycle,
    Events,
    Fourier,
    Holidays,
    Intervention,
    Paydays,
    SetAside,
    SpecialDays,
    Term,
)
from lagscope.series.calendar import ONE_DAY, ONE_MONTH, WEEKDAYS, YEAR_DAYS
from lagscope.series.zones import wall_clock

# A temporary change keeps this share of its effect each step: Chen and Liu (1993).
DECAY = 0.7
MAX_WINDOW = 14
MAX_FOURIER_ORDER = 30
SHORTEST_SEASON = 2
# What a disruption leaves behind halves in a year, or without dates in so many steps.
RECOVERY_STEPS = 12
# Good Friday to Easter Monday, counted from the Sunday.
EASTER_DAYS = np.arange(-2, 2) * ONE_DAY

Columns = dict[str, Array]


def columns_of(term: Term, periods: Periods, country: Holidays | None) -> Columns:
    """The term's values in every row. The `country`'s holidays are no working days."""
    assert not isinstance(term, Column)
    match term:
        case SetAside():
            return {}
        case Fourier():
            return _fourier(term, periods)
        case Intervention():
            return {term.name: _intervention(term, periods)}
        case Events():
            return {term.name: _events(term, periods)}
        case Calendar(name="trend"):
            return {term.name: _steps(periods)}
    if not periods.is_dated:
        raise DataError(
            f"“{term.name}” needs dates, and the series has none. Set its start on the Data page."
        )
    match term:
        case Holidays():
            return _holidays(term, periods)
        case SpecialDays():
            return special_days(term, periods)
        case Paydays():
            return {term.name: _paydays(term, periods, days_off(country, periods))}
        case Calendar(name="day of week"):
            return _weekdays(periods)
        case Calendar(name="Easter"):
            return {term.name: _easter(periods)}
    working = np.busday_count(*periods.day_edges, holidays=days_off(country, periods))
    return {term.name: working.astype(np.float64)}


def shock_pattern(shock: str, since: Array) -> Array:
    """An intervention's value so many steps after its date."""
    if shock == "pulse":
        return (since == 0).astype(np.float64)
    if shock == "ramp":
        return np.maximum(since + 1.0, 0)
    return (since >= 0) * (DECAY if shock == "decay" else 1.0) ** np.maximum(since, 0)


def cycles_for(periods: Periods) -> list[Cycle]:
    """The calendar terms that make sense for rows of this length."""
    days = periods.days_each
    fits: dict[Cycle, bool] = {
        "day of week": days <= 1,
        "trading days": 1 < days < YEAR_DAYS - 1,
        "Easter": days < YEAR_DAYS - 1,
        "trend": True,
    }
    return [cycle for cycle, fit in fits.items() if fit]


def season_length(typed: str) -> float:
    length = float(pd.to_numeric(typed.replace(",", "."), errors="coerce"))
    if not SHORTEST_SEASON <= length < np.inf:
        raise DataError(f"“{typed}” is no season's length. Give a number of steps from 2, such as 365.25.")
    return length


def most_waves(period: float) -> int:
    return int(min(period / 2, MAX_FOURIER_ORDER))


def _steps(periods: Periods) -> Array:
    """1 at the series' first row, as in R's `fourier`."""
    return np.arange(len(periods), dtype=np.float64) - periods.lead + 1


def _fourier(term: Fourier, periods: Periods) -> Columns:
    if not (np.isfinite(term.period) and 1 <= term.order <= most_waves(term.period)):
        raise DataError(
            f"A season of {term.period:g} steps cannot have {term.order} pairs of waves. "
            f"Choose from 1 to half the period, and at most {MAX_FOURIER_ORDER}."
        )
    columns = {}
    for k in range(1, term.order + 1):
        angle = 2 * np.pi * (k * _steps(periods) % term.period) / term.period
        if 2 * k < term.period:  # At half the period the sine is zero in every row.
            columns[f"{term.name} sin {k}"] = np.sin(angle)
        columns[f"{term.name} cos {k}"] = np.cos(angle)
    return columns


def _intervention(term: Intervention, periods: Periods) -> Array:
    (row,) = periods.rows_of(periods.parse([term.date]))
    if not periods.history.start <= row < periods.history.stop:
        raise DataError(
            f"“{term.name}” lies outside the series, so its effect cannot be measured. Remove it."
        )
    since = np.arange(len(periods), dtype=np.float64) - row
    if term.shock == "recovery":
        half_life = YEAR_DAYS / periods.days_each if periods.is_dated else RECOVERY_STEPS
        return (since >= 0) * 0.5 ** (np.maximum(since, 0) / half_life)
    return shock_pattern(term.shock, since)


def _events(term: Events, periods: Periods) -> Array:
    dates = periods.parse(term.dates).dropna()
    if periods.is_dated and wall_clock(dates).is_normalized:
        return np.minimum(periods.count(dates.to_numpy().astype("datetime64[D]")), 1)
    return np.isin(np.arange(len(periods)), periods.rows_of(dates)).astype(np.float64)


def _holidays(term: Holidays, periods: Periods) -> Columns:
    if not (0 <= term.before <= MAX_WINDOW and 0 <= term.after <= MAX_WINDOW):
        raise DataError(f"Choose from 0 to {MAX_WINDOW} days before and after a holiday.")
    if periods.days_each > 1:
        term = replace(term, substitutes=False)  # Or a count would hold the same holiday twice.
    days = days_off(term, periods)
    named = holidays_of(term, periods) if term.separate else {term.name: days}
    columns = {name: periods.count(dates) for name, dates in named.items()}
    for name, offsets in (("before", -np.arange(term.before) - 1), ("after", np.arange(term.after) + 1)):
        if offsets.size:
            columns[f"{name} holiday"] = periods.count(np.setdiff1d(days[:, None] + offsets * ONE_DAY, days))
    return columns


def _paydays(term: Paydays, periods: Periods, free: Days) -> Array:
    if not all(1 <= day <= 31 for day in term.days) or not 1 <= term.lasts <= MAX_WINDOW:
        raise DataError(f"Give paydays from 1 to 31, with an effect that lasts from 1 to {MAX_WINDOW} days.")
    first, after = periods.day_edges
    earliest, latest = first[0].astype("datetime64[M]"), after[-1].astype("datetime64[M]")
    months = np.arange(earliest - ONE_MONTH, latest + 2 * ONE_MONTH, ONE_MONTH)
    month_ends = months + ONE_MONTH - ONE_DAY
    offsets = (np.array(term.days, dtype=np.intp) - 1) * ONE_DAY
    days = np.minimum(months.astype("datetime64[D]")[:, None] + offsets, month_ends[:, None]).ravel()
    if term.early:
        days = np.busday_offset(days, 0, roll="backward", holidays=free)
    if term.last_working_day:
        days = np.append(days, np.busday_offset(month_ends, 0, roll="backward", holidays=free))
    return periods.count(days[:, None] + np.arange(term.lasts) * ONE_DAY)


def _weekdays(periods: Periods) -> Columns:
    if periods.days_each > 1:
        raise DataError("The day of the week needs daily or finer data. For months, use trading days.")
    day = wall_clock(periods.starts).day_of_week.to_numpy()
    # The first day that occurs is the base, against which the others are measured.
    return {
        WEEKDAYS[level]: (day == level).astype(np.float64) for level in np.unique(day[periods.history])[1:]
    }


def _easter(periods: Periods) -> Array:
    """The share of the Easter weekend in each row, as R's `easter`; for single days, a flag."""
    days = periods.count(easter_sundays(years_of(periods))[:, None] + EASTER_DAYS)
    return days / len(EASTER_DAYS) if periods.days_each > 1 else days
