"""Zeros that are no ordinary values: a shop's closed days, and the hours in which a meter dropped out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.needs.countries import Place, best_calendar
from lagscope.needs.finding import CERTAIN, Finding
from lagscope.needs.special_days import FEWEST_FOR_COUNTRY, SHARE_FOR_COUNTRY, away_from_christmas
from lagscope.regressors.days import (
    EASTER,
    closed_rows,
    country_names,
    day_counts,
    day_label,
    named_days,
    years_of,
)
from lagscope.regressors.periods import Periods, stretches_of
from lagscope.regressors.plan import Closure, Day, SetAside, SpecialDays
from lagscope.series.calendar import WEEKDAYS
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import counted, listed

# A weekday is judged on the latest weeks, of which it may have been open in a few.
FEWEST_WEEKS, LATEST_WEEKS, MOSTLY = 4, 13, 0.8
# Zero is no ordinary value where all but a twentieth of the others reach this share of their median.
FAR_FROM_ZERO, FEWEST_UNITS = 0.2, 10
# Zeros that begin on more than this share of the days are no holidays, and the band must hold them.
HABITUAL = 0.06
# A longer run of zeros at the end may be for good, and stays.
LONGEST_LAST_CLOSURE = 3
FEWEST_OPEN = 16
RARE = 0.01  # of the rows, for a meter's dropouts
# So widely kept that one closure on them is enough.
CHRISTMAS_DATES = ("12-25", "12-26", "01-01")


def find_closed_days(series: TimeSeries, exog: pd.DataFrame | None) -> Finding | None:
    """What a regressor of the user's already accounts for, such as a column "Open", is left to it."""
    values = series.values
    if not (values == 0).any() or (values < 0).any() or not (values > 0).any():
        return None
    if (periods := Periods.of(series)).days_each != 1:
        return None
    for closure, is_aside in _closures(values, periods):
        is_open = ~is_aside & ~np.isnan(values)
        can_estimate = exog is None or (exog[is_open].nunique() > 1).equals(exog.nunique() > 1)
        if can_estimate and is_open.sum() >= FEWEST_OPEN:
            term = SetAside("closed days", stretches_of(series.data.index, is_aside), closure)
            is_unusual = is_aside & ~closed_rows(Closure(closure.weekdays), periods)
            sentence = _sentence(closure, int((is_aside & ~closed_rows(closure, periods)).sum()))
            return Finding("Closed days", sentence, CERTAIN, series.data[is_unusual], (term,), None, True)
    return None


def find_dropouts(series: TimeSeries) -> Finding | None:
    """In rows finer than days, where no other odd value is sought. A few such zeros can triple σ."""
    data = series.data.dropna()
    is_zero, rest = data == 0, data[data != 0]
    if not (
        series.cycles.day and 0 < is_zero.mean() <= RARE and data.iloc[-LONGEST_LAST_CLOSURE - 1 :].any()
    ):
        return None
    if rest.min() < FAR_FROM_ZERO * rest.median() or (not np.any(rest % 1) and rest.min() < FEWEST_UNITS):
        return None
    term = SetAside("zeros", stretches_of(series.data.index, series.values == 0))
    sentence = (
        f"Set aside as missing readings: {counted(is_zero.sum(), 'zero')} far below every other value, "
        f"the first at {series.label(data.index[is_zero][0])}."
    )
    return Finding("Zeros", sentence, CERTAIN, data[is_zero], (term,), None, True)


def _closures(values: Array, periods: Periods) -> Iterator[tuple[Closure, np.ndarray]]:
    """Each with the rows that it sets aside: first with the holidays, then by weekday alone."""
    weekly = Closure(_closed_weekdays(values, periods))
    by_weekday = closed_rows(weekly, periods) & ~np.isnan(values)
    others, sold = np.where(by_weekday, np.nan, values), values[values > 0]
    seen = others[~np.isnan(others)]
    if not seen.size or np.mean(seen > 0) < MOSTLY:
        return
    is_far = np.quantile(sold, 0.05) >= FAR_FROM_ZERO * np.median(sold)
    is_few = not np.any(sold % 1) and np.median(sold) < FEWEST_UNITS
    is_new = (others[7:] == 0) & (others[6:-1] != 0) & (others[:-7] != 0)  # unlike yesterday and last week
    is_habit = is_new.sum() > HABITUAL * len(seen)
    if is_far and not is_few and not is_habit and seen[-LONGEST_LAST_CLOSURE - 1 :].any():
        closure = replace(weekly, yearly=_closed_each_year(others, periods))
        if closure.weekdays or closure.yearly.days:
            yield closure, by_weekday | (values == 0)
    if weekly.weekdays:
        yield weekly, by_weekday


def _closed_weekdays(values: Array, periods: Periods) -> tuple[int, ...]:
    """One that was open on the last two occasions may be a new habit."""
    by_day = pd.Series(values, pd.DatetimeIndex(periods.starts).day_of_week).dropna()
    latest = {day: by_day[by_day.index == day].to_numpy()[-LATEST_WEEKS:] == 0 for day in range(7)}
    return tuple(
        day
        for day, is_zero in latest.items()
        if len(is_zero) >= FEWEST_WEEKS and is_zero.mean() >= MOSTLY and is_zero[-2:].any()
    )


def _closed_each_year(values: Array, periods: Periods) -> SpecialDays:
    """`values` are missing on the closed weekdays, which say nothing of a holiday."""
    dates = pd.DatetimeIndex(periods.starts)[values == 0]
    if dates.empty:
        return SpecialDays()
    place: Place = best_calendar(np.select([values == 0, values > 0], [-1, 0.01]), periods, lead=1)
    named = named_days(*place, True, years_of(periods))
    record = _record(values, periods, [EASTER, *named], place)
    seen = [record[name] for name in away_from_christmas(named) if len(record[name])]
    is_country = sum(map(_is_kept, seen)) >= max(FEWEST_FOR_COUNTRY, SHARE_FOR_COUNTRY * len(seen))
    # A holiday that has not yet fallen on an open day does as the others do.
    is_rule = is_country and all(map(_is_kept, seen))
    holidays = [
        name
        for name, each in record.items()
        if (_is_kept(each) and (is_country or len(each) > 1)) or (is_rule and not len(each))
    ]
    yearly = SpecialDays(tuple(map(Day, holidays)), *(place if set(holidays) - {EASTER} else ()))
    is_left = (values == 0) & ~closed_rows(Closure(yearly=yearly), periods)
    own = pd.DatetimeIndex(periods.starts)[is_left].strftime("%m-%d").unique().drop("02-29", errors="ignore")
    fixed = [
        name
        for name, each in _record(values, periods, sorted(own), None).items()
        if _is_kept(each) and (len(each) > 1 or name in CHRISTMAS_DATES)
    ]
    return replace(yearly, days=(*yearly.days, *map(Day, fixed)))


def _record(values: Array, periods: Periods, names: list[str], place: Place | None) -> dict[str, np.ndarray]:
    """For each named day, whether the series was zero each time."""
    counts = day_counts(SpecialDays(tuple(map(Day, names)), *(place or ())), periods)
    return {
        name: values[(count > 0) & ~np.isnan(values)] == 0 for name, count in zip(names, counts, strict=True)
    }


def _is_kept(was_zero: np.ndarray) -> bool:
    return bool(len(was_zero) and was_zero[-1] and was_zero.mean() >= MOSTLY)


def _sentence(closure: Closure, others: int) -> str:
    yearly = closure.yearly
    days = [f"{WEEKDAYS[day]}s" for day in closure.weekdays]
    if yearly.country and len(yearly.days) > FEWEST_FOR_COUNTRY:
        days.append(f"holidays of {country_names()[yearly.country]}")
    else:
        days += map(day_label, yearly.days)
    rest = f", as {'is' if others == 1 else 'are'} {counted(others, 'other zero')}" if others else ""
    return f"Forecast as zero: {listed(days, len(days), 4)}. In the past they are set aside{rest}."
