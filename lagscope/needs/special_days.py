"""Holidays, their neighbours, the days around Christmas, and other dates that matter every year."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.needs.countries import Place, best_calendar, is_around_christmas, likeliest_calendar
from lagscope.needs.finding import DECISIVE_GAIN, Finding
from lagscope.needs.pilot import Pilot
from lagscope.regressors.days import (
    EASTER,
    country_names,
    day_counts,
    day_label,
    named_days,
    regions_of,
    years_of,
)
from lagscope.regressors.outliers import oddness
from lagscope.regressors.periods import Days, Periods
from lagscope.regressors.plan import Day, SpecialDays
from lagscope.wording import listed

CHRISTMAS = "12-25"
AROUND_CHRISTMAS = (*(f"12-{day}" for day in range(20, 32)), "01-01", "01-02", "01-03")
NEIGHBOURS, NEIGHBOURING_WEEKS = (-2, -1, 1, 2), ((-7, -1), (1, 7))
MOST_DAYS, VALUES_PER_DAY = 60, 8
# No calendar is loaded unless some day is this odd, in standard errors.
WORTH_A_LOOK = 3.5
MOST_OWN_DATES = 8
# A day that no calendar vouches for was picked from the whole year, which costs this much more in BIC.
PRICE_OF_PICKING = 2 * float(np.log(365))
# A country is named when this many of its holidays, and this share of those seen, have an effect.
FEWEST_FOR_COUNTRY, SHARE_FOR_COUNTRY, TELLING = 3, 0.5, 2.5
# In standard errors. The best of 200 calendars reaches 5 on a few storms.
BEYOND_CHANCE = 6.0
WEEKS_FOR_COUNTRY, NAMED_IN_SENTENCE = 200, 2


def find_special_days(pilot: Pilot, periods: Periods, known: Place | None = None) -> Finding | None:
    """For daily or weekly rows. The place is `known` where the series is closed on its holidays."""
    odd = oddness(pilot.refitted().fit)
    if np.abs(odd).max() < WORTH_A_LOOK:
        return None
    is_daily = periods.days_each <= 1
    # A few years of weeks cannot tell a calendar: any holiday matches some busy week.
    place = known or (best_calendar(odd, periods) if is_daily or len(periods) >= WEEKS_FOR_COUNTRY else None)
    is_country = place is not None and (place == known or _is_kept(place, odd, periods))
    country, region = place if place and is_country else likeliest_calendar(odd, periods)
    named = named_days(country, region, is_daily, years_of(periods))
    holidays = away_from_christmas(named)
    if is_daily:
        likely = _daily([*AROUND_CHRISTMAS, *(name for name in named if name not in holidays)], ())
        kept = _daily([""], NEIGHBOURS if known else ()) + _daily(holidays, NEIGHBOURS) if is_country else []
        picked = _daily([EASTER, *([] if is_country else holidays)], NEIGHBOURS) + _odd_dates(odd, periods)
        picked = _consistent(SpecialDays(tuple(picked), country, region), odd, periods)
    else:
        likely = [Day(CHRISTMAS, first, first + 6) for first in (-21, -14, -7, 1, 8)] + [
            Day(CHRISTMAS),
            *_weekly([EASTER]),
        ]
        kept, picked = (_weekly(holidays), []) if is_country else ([], _weekly(holidays))
    days = [*likely, *kept, *picked]
    columns = np.column_stack(day_counts(SpecialDays(tuple(days), country, region), periods))
    prices = pilot.price + PRICE_OF_PICKING * (np.arange(len(days)) >= len(likely) + len(kept))
    gains = pilot.weigh(columns).forward(prices, min(MOST_DAYS, pilot.fit.nobs // VALUES_PER_DAY))
    if not gains:
        return None

    taken = list(gains)
    term = SpecialDays(tuple(days[position] for position in taken), country, region)
    effect = columns[:, taken] @ pilot.with_columns(columns[:, taken]).beta[-len(taken) :]
    gain = sum(gains.values()) - prices[taken].sum()
    every = _daily(list(named), ()) if is_country and periods.days_each <= 1 else []
    sizes = _effects(replace(term, days=(*every, *term.days)), periods, effect, 0)
    sentence = _sentence(term if is_country else replace(term, country=None), sizes, pilot)
    picture = pilot.series.data[effect != 0]
    return Finding(
        "Holidays" if is_country else "Special days",
        sentence,
        gain,
        picture,
        (term,),
        None,
        gain > DECISIVE_GAIN,
    )


def by_the_hour(finding: Finding, pilot: Pilot, periods: Periods) -> SpecialDays:
    """The days that share one effect: those over half as large as the typical one, and holidays unseen."""
    term = finding.terms[0]
    assert isinstance(term, SpecialDays)
    columns = np.column_stack(day_counts(term, periods))
    effect = columns @ pilot.with_columns(columns).beta[-len(term.days) :]
    days = [day for day in term.days if day.name]
    if finding.name == "Holidays" and term.country:
        days += [
            Day(name, on="weekdays")
            for name in named_days(term.country, term.region, True, years_of(periods))
        ]
    counts = dict(zip(days, day_counts(replace(term, days=tuple(days)), periods), strict=True))
    sizes = {day: effect[count > 0].mean() for day, count in counts.items() if count.any()}
    typical = np.quantile(list(sizes.values()), 0.75 if effect.sum() > 0 else 0.25)
    return replace(term, days=tuple(day for day in counts if sizes.get(day, typical) / typical > 0.5))


def away_from_christmas(named: dict[str, Days]) -> list[str]:
    return [name for name, days in named.items() if not is_around_christmas(days).all()]


def _is_kept(place: Place, odd: Array, periods: Periods) -> bool:
    """Whether enough of the place's holidays move the series the same way."""
    is_daily = periods.days_each <= 1
    names = away_from_christmas(named_days(*place, is_daily, years_of(periods)))
    days = tuple(Day(name, on="weekdays" if is_daily else "any day") for name in names)
    scores = np.array(list(_effects(SpecialDays(days, *place), periods, odd).values()))
    telling = max((scores > TELLING).sum(), (scores < -TELLING).sum())
    is_clear = abs(scores.sum()) > BEYOND_CHANCE * np.sqrt(len(scores))
    return bool(is_clear and telling >= max(FEWEST_FOR_COUNTRY, SHARE_FOR_COUNTRY * len(scores)))


def _consistent(term: SpecialDays, odd: Array, periods: Periods) -> list[Day]:
    """The days that were odd in the same direction in most years. One odd year is an odd value."""
    kept = []
    for day, count in zip(term.days, day_counts(term, periods), strict=True):
        seen = np.sort(odd[(count > 0) & (odd != 0)])
        if (
            len(seen) > 1
            and max(seen[len(seen) // 4], -seen[-1 - len(seen) // 4]) * len(seen) ** 0.5 > TELLING
        ):
            kept.append(day)
    return kept


def _daily(names: list[str], neighbours: tuple[int, ...]) -> list[Day]:
    """A day off changes little on a weekend, so each day has an effect for either kind."""
    return [
        Day(name, by, by, on) for name in names for by in (0, *neighbours) for on in ("weekdays", "weekends")
    ]


def _weekly(names: list[str]) -> list[Day]:
    return [Day(name, *span) for name in names for span in ((0, 0), *NEIGHBOURING_WEEKS)]


def _odd_dates(odd: Array, periods: Periods) -> list[Day]:
    dates = pd.DatetimeIndex(periods.starts)
    each = pd.Series(odd).groupby(dates.month * 100 + dates.day)
    scores = (each.median().abs() * each.size() ** 0.5).drop(229, errors="ignore").nlargest(MOST_OWN_DATES)
    return [Day(f"{date // 100:02}-{date % 100:02}") for date in scores.index]


def _effects(term: SpecialDays, periods: Periods, values: Array, power: float = 0.5) -> dict[str, float]:
    """For each day that has been seen, the median of `values` on it, times a power of how often."""
    counts = zip(term.days, day_counts(term, periods), strict=True)
    on_day = {
        day_label(day): values[(count > 0) & (values != 0)] for day, count in counts if day.name or day.first
    }
    return {name: float(np.median(each) * len(each) ** power) for name, each in on_day.items() if len(each)}


def _sentence(term: SpecialDays, sizes: dict[str, float], pilot: Pilot) -> str:
    largest = sorted(sizes, key=lambda name: -abs(sizes[name]))
    days = listed(
        (f"{name} ({pilot.felt(sizes[name])})" for name in largest), len(largest), NAMED_IN_SENTENCE
    )
    if not term.country:
        return f"Some days differ every year: {days}."
    region = f", {regions_of(term.country)[term.region]}" if term.region else ""
    return f"The public holidays of {country_names()[term.country]}{region} show: {days}."
