"""The calendar of public holidays that best matches a series' odd days."""

from functools import cache, lru_cache

import numpy as np
import pandas as pd
lazy import holidays
lazy from holidays.mixins import ChildEntity

from lagscope.arrays import Array
from lagscope.regressors.days import country_names, regions_of
from lagscope.regressors.periods import Days, Periods

# Among so many calendars some match by chance, so these come first. Weeks cannot tell the others apart.
LIKELIEST = "US GB DE FR CA AU IN JP BR ES IT NL MX CN KR SE CH PL TR ID ZA".split()  # noqa: SIM905
# Any other country, or a region, has to score so many times as much.
LEAD = 1.15
# In standard errors: the most that one day counts for.
LARGEST_DAY = 8.0
LATEST_YEARS, YEARS_AT_ONCE = 5, 4

Place = tuple[str, str | None]


def is_around_christmas(days: Days, reach: int = 0) -> np.ndarray:
    """From 20 December to 3 January, and `reach` days further on either side."""
    dates = pd.DatetimeIndex(days)
    return np.asarray(
        (dates.month == 12) & (dates.day >= 20 - reach) | (dates.month == 1) & (dates.day <= 3 + reach)
    )


def likeliest_calendar(oddness: Array, periods: Periods) -> Place:
    """The large country with the best single holiday: a source of names, and no claim."""
    places = tuple((code, None) for code in LIKELIEST)
    each = (
        _on_holidays(places, oddness, periods).groupby(["place", "name"])["oddness"].agg(["median", "size"])
    )
    best = (each["median"] ** 2 * each["size"]).groupby(level=0).max()
    return places[next(iter(best.index[best * LEAD >= best.max()]), 0)]


def best_calendar(oddness: Array, periods: Periods, lead: float = LEAD) -> Place:
    """The country and region on whose holidays the series is furthest off, all in one direction.

    A region needs the `lead` over its country.
    """

    def scores(places: tuple[Place, ...]) -> dict[Place, float]:
        each = _on_holidays(places, oddness.clip(-LARGEST_DAY, LARGEST_DAY), periods).groupby("place")[
            "oddness"
        ]
        totals = (each.sum().abs() / np.sqrt(each.size())).reindex(range(len(places)), fill_value=0.0)
        return dict(zip(places, totals, strict=True))

    is_daily = periods.days_each <= 1
    countries = scores(tuple((code, None) for code in (_sovereign() if is_daily else LIKELIEST)))
    best = max(countries, key=lambda place: countries[place] * (LEAD if place[0] in LIKELIEST else 1))
    regions = scores(tuple((best[0], region) for region in regions_of(best[0]))) if is_daily else {}
    if max(regions.values(), default=0) > np.sqrt(lead) * countries[best]:
        return max(regions, key=regions.__getitem__)
    return best


@cache
def _sovereign() -> list[str]:
    """Territories share their country's holidays, and are among its regions."""
    return [code for code in country_names() if not isinstance(holidays.country_holidays(code), ChildEntity)]


def _on_holidays(places: tuple[Place, ...], oddness: Array, periods: Periods) -> pd.DataFrame:
    """Christmas does not count: half the world keeps it. In weekly rows, nor do the weeks around it."""
    last = periods.starts[-1].year
    first = max(periods.starts[0].year, last - LATEST_YEARS + 1, YEARS_AT_ONCE)
    table = pd.concat(
        [_holidays(places, block) for block in range(first // YEARS_AT_ONCE, last // YEARS_AT_ONCE + 1)]
    )
    table = table[~is_around_christmas(table["day"].to_numpy(), 0 if periods.days_each <= 1 else 19)]
    rows = periods.rows_of(pd.DatetimeIndex(table["day"]))
    return table.assign(oddness=oddness[rows])[(rows >= 0) & (oddness[rows] != 0)]


@lru_cache(maxsize=64)
def _holidays(places: tuple[Place, ...], block: int) -> pd.DataFrame:
    """Those on weekdays. `place` is a position in `places`, and `name` stands for a holiday's name."""
    years = range(block * YEARS_AT_ONCE, (block + 1) * YEARS_AT_ONCE)
    rows = [
        (position, hash(name.partition(" (")[0]), day)
        for position, (country, region) in enumerate(places)
        for day, name in holidays.country_holidays(country, region, years).items()
        if day.weekday() < 5
    ]
    return pd.DataFrame(rows, columns=["place", "name", "day"]).astype({"day": "datetime64[s]"})
