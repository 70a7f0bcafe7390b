"""Holidays in the years for which the `holidays` package lists none, or only some."""

import calendar
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from dateutil.easter import easter
lazy import holidays

# The package's own first and last year leave these out: it only warns of them.
PARTLY_LISTED = {"IN": range(2001, 2036)}
warnings.filterwarnings("ignore", "Requested Holidays are available only")
# A rule must hold in so many of the nearest listed years: some countries drop a holiday that is a Sunday.
NEAREST_YEARS, FEWEST_YEARS = 6, 4


@dataclass(frozen=True)
class Rule:
    """`count` is a day of the month, days after Easter, or a weekday's place in its month, from 0 or −1."""

    kind: Literal["date", "Easter", "weekday"]
    count: int
    month: int = 0
    weekday: int = 0

    def day_in(self, year: int) -> date:
        if self.kind == "Easter":
            return easter(year) + timedelta(self.count)
        if self.kind == "date":
            return date(year, self.month, self.count)
        days = [week[self.weekday] for week in calendar.monthcalendar(year, self.month) if week[self.weekday]]
        return date(year, self.month, days[self.count])


def listed_years(country: str) -> range:
    known = holidays.country_holidays(country)
    return PARTLY_LISTED.get(country, range(known.start_year, known.end_year + 1))


def nearest_listed(listed: range, year: int) -> range:
    return listed[:NEAREST_YEARS] if year < listed.start else listed[-NEAREST_YEARS:]


def rules_of(days: list[date]) -> list[Rule] | None:
    """From a holiday's dates in the nearest years. A one-off has no rules; one that wanders gives None."""
    if len({day.year for day in days}) < FEWEST_YEARS:
        return []
    counts = Counter(*_fitting(day) for day in days)
    best = (max(_fitting(day), key=counts.__getitem__) for day in days)
    return [rule for rule in dict.fromkeys(best) if counts[rule] >= FEWEST_YEARS] or None


def _fitting(day: date) -> Iterator[Rule]:
    yield Rule("date", day.day, day.month)
    yield Rule("Easter", (day - easter(day.year)).days)
    if (day + timedelta(7)).month != day.month:
        yield Rule("weekday", -1, day.month, day.weekday())
    if day.day <= 28:
        yield Rule("weekday", (day.day - 1) // 7, day.month, day.weekday())
