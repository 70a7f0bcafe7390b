"""Named days: the countries' public holidays, Easter, and dates of every year."""

import calendar
import re
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, date
from functools import lru_cache

import numpy as np
import pandas as pd
from dateutil.easter import easter
lazy import holidays
lazy from holidays.registry import COUNTRIES

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.regressors.periods import Days, Periods
from lagscope.regressors.plan import Closure, Day, Holidays, SpecialDays
from lagscope.regressors.unlisted import Rule, listed_years, nearest_listed, rules_of
from lagscope.series.calendar import ONE_DAY
from lagscope.wording import named

NO_DAYS: Days = np.array([], dtype="datetime64[D]")
EASTER = "Easter Sunday"
# Over the hours of a special day, its effect is a broken line with a knot so many hours apart.
KNOT_HOURS = 3
_DATE = re.compile(r"(0[1-9]|1[0-2])-(\d\d)")


def regions_of(country: str) -> dict[str, str]:
    """Each region's name by its code."""
    listed = holidays.country_holidays(country)
    aliases = listed.get_subdivision_aliases()
    return {code: max(aliases.get(code) or [code], key=len) for code in listed.subdivisions}


def years_of(periods: Periods) -> range:
    """With a year to spare on each side, for windows that cross the new year."""
    return range(max(periods.starts[0].year - 1, MINYEAR), min(periods.ends[-1].year + 1, MAXYEAR) + 1)


@lru_cache(maxsize=256)
def named_days(
    country: str, region: str | None, substitutes: bool, years: range, carried: bool = True
) -> dict[str, Days]:
    """Holidays that follow a rule are `carried` into the years for which there is no list."""
    named = _listed(country, region, substitutes, years)
    listed = listed_years(country)
    for year in (year for year in years if carried and year not in listed):
        for name, rules in _rules(country, region, nearest_listed(listed, year)).items():
            if rules and all(day.year != year for day in named.get(name, ())):
                named.setdefault(name, []).extend(rule.day_in(year) for rule in rules)
    return {name: np.array(named[name], dtype="datetime64[D]") for name in sorted(named)}


@dataclass(frozen=True)
class Unlisted:
    """Years with no full list of a country's holidays, and the holidays that no rule can date in them."""

    country: str
    years: range
    lacking: list[str]

    @property
    def span(self) -> str:
        return " to ".join(map(str, sorted({self.years[0], self.years[-1]})))

    @property
    def sentence(self) -> str:
        fact = f"The holidays of {country_names()[self.country]} are not all listed for {self.span}."
        if self.lacking:
            return f"{fact} No rule gives the dates of {named(self.lacking)}."
        return f"{fact} They are dated by the rules of the nearest listed years."


def unlisted_in(term: Holidays | SpecialDays, periods: Periods, rows: slice | np.ndarray) -> list[Unlisted]:
    """Before and after the listed years."""
    days = periods.day_edges[0][rows] if periods.is_dated else NO_DAYS
    if not (term.country and days.size):
        return []
    first, last = days[[0, -1]].astype("datetime64[Y]").astype(int) + 1970
    listed, found = listed_years(term.country), []
    before, after = range(first, min(last + 1, listed.start)), range(max(first, listed.stop), last + 1)
    for years in filter(None, (before, after)):
        rules = _rules(term.country, term.region, nearest_listed(listed, years[0]))
        given = _listed(term.country, term.region, False, years)
        is_carried = not (isinstance(term, Holidays) and term.unlisted == "all none")
        lacking = [name for name in rules if name not in given and (rules[name] is None or not is_carried)]
        found.append(Unlisted(term.country, years, sorted(lacking)))
    return found


@lru_cache(maxsize=64)
def _rules(country: str, region: str | None, years: range) -> dict[str, list[Rule] | None]:
    return {name: rules_of(days) for name, days in _listed(country, region, False, years).items()}


def _listed(country: str, region: str | None, substitutes: bool, years: range) -> dict[str, list[date]]:
    if country not in country_names():
        raise DataError(
            f"No holidays are known for “{country}”. Give a country's ISO code, such as US or DE."
        )
    try:
        listed = holidays.country_holidays(
            country, subdiv=region, years=years, observed=substitutes, language="en_US"
        )
    except NotImplementedError:
        raise DataError(f"{country} has no region “{region}”. Choose one of its regions, or none.") from None
    named: dict[str, list[date]] = {}
    for day in listed:
        for name in listed.get_list(day):
            named.setdefault(re.sub(r" \([^()]*(observed|estimated)\)$", "", name), []).append(day)
    return named


def country_names() -> dict[str, str]:
    """Each country's name by its ISO code, without loading its calendar."""
    return {entry[1]: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", entry[0]) for entry in COUNTRIES.values()}


def days_off(country: Holidays | None, periods: Periods) -> Days:
    if country is None:
        return NO_DAYS
    return np.concatenate([NO_DAYS, *holidays_of(country, periods).values()])


def holidays_of(term: Holidays, periods: Periods) -> dict[str, Days]:
    return named_days(
        term.country, term.region, term.substitutes, years_of(periods), term.unlisted != "all none"
    )


def easter_sundays(years: range) -> Days:

    return np.array([easter(year) for year in years], dtype="datetime64[D]")


def special_days(term: SpecialDays, periods: Periods) -> dict[str, Array]:
    counts = day_counts(term, periods)
    if periods.days_each >= 1:
        return dict(zip(map(day_label, term.days), counts, strict=True))
    is_special = np.any(counts, axis=0)
    hours = (periods.starts.to_numpy() - periods.day_edges[0]) / np.timedelta64(1, "h")
    width = max(KNOT_HOURS, 24 * periods.days_each)
    return {
        f"special day at {knot:g} h": is_special * np.maximum(1 - np.abs(hours - knot) / width, 0)
        for knot in np.arange(0, 24, width)
    }


def day_counts(term: SpecialDays, periods: Periods) -> list[Array]:
    """For each of the term's days, how many fall in each row. A holiday's neighbour is no holiday itself."""
    years, is_daily = years_of(periods), periods.days_each <= 1
    # In longer rows, a day off in place of a holiday would count it twice.
    named = named_days(term.country, term.region, is_daily, years) if term.country else {}
    every = np.concatenate([NO_DAYS, *named.values()])
    named = {"": every, **named, EASTER: easter_sundays(years)}

    def count(day: Day) -> Array:
        if fixed := _DATE.fullmatch(day.name):
            months = (np.array(years) - 1970) * 12 + int(fixed[1]) - 1
            dates = months.astype("datetime64[M]").astype("datetime64[D]") + (int(fixed[2]) - 1) * ONE_DAY
        else:
            dates = named.get(day.name, NO_DAYS)
        dates = (dates[:, None] + np.arange(day.first, day.last + 1) * ONE_DAY).ravel()
        if is_daily and (fixed or day.first):
            dates = dates[~np.isin(dates, every)]
        if day.on != "any day":
            dates = dates[np.is_busday(dates) == (day.on == "weekdays")]
        return periods.count(dates)

    return list(map(count, term.days))


def closed_rows(closure: Closure, periods: Periods) -> np.ndarray:
    """A date of every year counts also where it is a holiday."""
    yearly, dates = closure.yearly, pd.DatetimeIndex(periods.starts)
    by_date = dates.strftime("%m-%d").isin([day.name for day in yearly.days])
    return np.any([dates.day_of_week.isin(closure.weekdays), by_date, *day_counts(yearly, periods)], axis=0)


def day_label(day: Day) -> str:
    name = day.name or "public holiday"
    if fixed := _DATE.fullmatch(name):
        name = f"{int(fixed[2])} {calendar.month_name[int(fixed[1])]}"
    if day.first or day.last:
        near, far = sorted(map(abs, (day.first, day.last)))
        span = f"{near} to {far} days" if near < far else f"{near} days" if near > 1 else "day"
        name = f"{span} {'before' if day.first < 0 else 'after'} {name}"
    return f"{name}, on a weekend" if day.on == "weekends" else name
