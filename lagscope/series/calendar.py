"""Regular calendars. Each numbers its periods, so that sizes and gaps are known before anything is built."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Stamps = NDArray[np.datetime64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

STAMP = "datetime64[us]"
SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
ONE_DAY, ONE_MONTH = np.timedelta64(1, "D"), np.timedelta64(1, "M")
MONDAY, SUNDAY = 0, 6
MONDAY_TO_FRIDAY = "1111100"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LONGEST_PERIOD = 366
YEAR_DAYS = 365.25

_UNITS = ((WEEK, "week"), (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (SECOND, "second"))
_FIXED_NAMES = {MINUTE: "minutely", HOUR: "hourly", DAY: "daily", WEEK: "weekly"}
_MONTH_NAMES = {1: "monthly", 3: "quarterly", 6: "half-yearly", 12: "yearly"}
_MONTHS_IN = {"Month": 1, "Quarter": 3, "HalfYear": 6, "Year": 12}
_EPOCH_WEEKDAY = 3
_EPOCH = np.datetime64("1970-01-01")
_MIDDLE_OF_MONTH = 15


class Cycles(NamedTuple):
    """How many steps make a day, a week and a year. None where that is under two, or is no cycle."""

    day: float | None = None
    week: float | None = None
    year: float | None = None


@dataclass(frozen=True)
class Calendar:
    """Steps of `size` microseconds, months, half months or open days. One of its dates lies at `anchor`."""

    unit: Literal["microsecond", "month", "half month", "open day", "open time"]
    size: int = 1
    anchor: int = 0
    weekmask: str = MONDAY_TO_FRIDAY

    @classmethod
    def weekly(cls, weekday: int) -> Calendar:
        return cls("microsecond", WEEK, (weekday - _EPOCH_WEEKDAY) % 7 * DAY)

    @classmethod
    def of(cls, step: pd.offsets.BaseOffset) -> Calendar | None:
        """A calendar with steps as long as a pandas offset's, if there is one."""
        kind = type(step).__name__
        if step.n < 1:
            return None
        if isinstance(step, pd.offsets.Week):
            weekday = step.kwds.get("weekday", SUNDAY)
            return cls("microsecond", step.n * WEEK, cls.weekly(weekday).anchor)
        if isinstance(step, pd.offsets.Day | pd.offsets.Tick):
            return cls("microsecond", max(step.nanos // 1000, 1))
        if isinstance(step, pd.offsets.BusinessDay) and step.n == 1:
            days = np.busdaycalendar(getattr(step, "weekmask", None) or MONDAY_TO_FRIDAY).weekmask
            return cls("open day", weekmask="".join(str(int(day)) for day in days))
        if kind.startswith("SemiMonth"):
            return cls("half month")
        months = next((count for word, count in _MONTHS_IN.items() if word in kind), 0)
        months = months or step.kwds.get("months", 0) + 12 * step.kwds.get("years", 0)
        return cls("month", step.n * months) if months else None

    @property
    def length(self) -> float:
        """A step's usual length in microseconds."""
        days = {"month": YEAR_DAYS / 12, "half month": YEAR_DAYS / 24, "open day": 1}.get(self.unit)
        return self.size * (DAY * days if days else 1)

    @property
    def weekday(self) -> int | None:
        if self.unit != "microsecond" or self.size % WEEK:
            return None
        return (self.anchor // DAY + _EPOCH_WEEKDAY) % 7

    @property
    def name(self) -> str:
        if self.unit == "open day":
            return "business-daily"
        if self.unit == "half month":
            return "twice-monthly"
        if self.unit == "month":
            span = f"{self.size} months" if self.size % 12 else f"{self.size // 12} years"
            return _MONTH_NAMES.get(self.size, f"every {span}")
        size, unit = next((pair for pair in _UNITS if self.size % pair[0] == 0), (SECOND, "second"))
        return _FIXED_NAMES.get(self.size, f"every {self.size / size:g} {unit}s").replace(
            " 1 seconds", " second"
        )

    @property
    def period(self) -> int:
        """The steps in the shortest natural cycle: a minute, an hour, a day, a week or a year."""
        if self.unit == "open day":
            return self.weekmask.count("1")
        if self.unit == "half month":
            return 24
        if self.unit == "month":
            return 1 if 12 % self.size else 12 // self.size
        fitting = (
            cycle // self.size for cycle in (DAY, HOUR, MINUTE, WEEK, 52 * WEEK) if cycle % self.size == 0
        )
        return next((steps for steps in fitting if 1 < steps <= LONGEST_PERIOD), 1)

    @property
    def cycles(self) -> Cycles:
        if self.unit == "open day":
            lengths = [0, self.period, self.period * YEAR_DAYS / 7]
        else:
            lengths = [span / self.length for span in (DAY, WEEK, YEAR_DAYS * DAY)]
        return Cycles(*(round(length, 2) if length >= 2 else None for length in lengths))

    @property
    def step(self) -> pd.offsets.BaseOffset:
        offsets = pd.offsets
        if self.unit == "open day":
            is_usual = self.weekmask == MONDAY_TO_FRIDAY
            return offsets.BusinessDay() if is_usual else offsets.CustomBusinessDay(weekmask=self.weekmask)
        if self.unit == "half month":
            return offsets.SemiMonthBegin(day_of_month=_MIDDLE_OF_MONTH + 1)
        if self.unit == "month" and self.size % 12 == 0:
            return offsets.YearBegin(self.size // 12, month=self.anchor % 12 + 1)
        if self.unit == "month":
            is_quarterly = self.size == 3 and self.anchor % 3 == 0
            return offsets.QuarterBegin(startingMonth=1) if is_quarterly else offsets.MonthBegin(self.size)
        if self.weekday is not None:
            return offsets.Week(self.size // WEEK, weekday=self.weekday)
        if self.size % DAY == 0:
            return offsets.Day(self.size // DAY)
        return pd.tseries.frequencies.to_offset(pd.Timedelta(microseconds=self.size))

    def holding(self, stamps: Stamps) -> Integers:
        """The number of the period that holds each moment.

        A week ends on its date, unless that is a Monday. A closed day counts with the next open one.
        """
        if self.unit == "open day":
            days = stamps.astype("datetime64[D]")
            return np.busday_count(_EPOCH, np.busday_offset(days, 0, "forward", self.weekmask), self.weekmask)
        if self.unit == "microsecond":
            lead = 0 if self.weekday in (None, MONDAY) else self.size - DAY
            return (stamps.view(np.int64) + (lead - self.anchor)) // self.size
        months = stamps.astype("datetime64[M]")
        if self.unit == "half month":
            return 2 * months.view(np.int64) + (stamps - months >= np.timedelta64(_MIDDLE_OF_MONTH, "D"))
        return (months.view(np.int64) - self.anchor) // self.size

    def nearest(self, stamps: Stamps) -> Integers:
        """The period meant by each date, allowing for a drifting clock or a week moved by a holiday."""
        if self.unit == "half month":
            # Rows are dated either on the 1st and the 15th, or on the 15th and the last day.
            starts_on_first = np.any(stamps.astype("datetime64[M]") == stamps)
            return self.holding(stamps + np.timedelta64(int(starts_on_first), "D"))
        if self.unit != "microsecond" or self.size == DAY:
            return self.holding(stamps)
        return (stamps.view(np.int64) + (self.size // 2 - self.anchor)) // self.size

    def dates(self, numbers: Integers) -> Stamps:
        if self.unit == "open day":
            return np.busday_offset(_EPOCH, numbers, "forward", self.weekmask).astype(STAMP)
        if self.unit == "half month":
            later = numbers % 2 * np.timedelta64(_MIDDLE_OF_MONTH, "D")
            return (numbers // 2).astype("datetime64[M]").astype(STAMP) + later
        counts = numbers * self.size + self.anchor
        return counts.astype("datetime64[M]").astype(STAMP) if self.unit == "month" else counts.view(STAMP)

    def spans(self, stamps: Stamps, week_dates: str | None = None) -> tuple[Stamps, Stamps]:
        """Where the period of each of a series' dates starts, and where it has just ended.

        `week_dates` says whether weeks are dated by their "first" or "last" day; `holding` has the default.
        """
        if self.unit == "half month":
            numbers = self.nearest(stamps)
            early = ONE_DAY * int(np.any(self.dates(numbers) > stamps))  # Second halves are dated the 15th.
            starts, ends = (self.dates(each) - each % 2 * early for each in (numbers, numbers + 1))
            return starts, ends
        if self.unit == "month":
            months = stamps.astype("datetime64[M]")
            if stamps[0] - months[0] >= _MIDDLE_OF_MONTH * ONE_DAY:  # A late date closes its period.
                months -= (self.size - 1) * ONE_MONTH
            return months.astype(STAMP), (months + self.size * ONE_MONTH).astype(STAMP)
        length = np.timedelta64(int(self.length), "us")
        is_last = week_dates == "last" if week_dates else weekdays(stamps[:1])[0] != MONDAY
        starts = stamps + ONE_DAY - length if self.weekday is not None and is_last else stamps
        return starts, starts + length

    def is_closed(self, stamps: Stamps) -> Flags:
        if self.unit != "open day":
            return np.zeros(len(stamps), dtype=bool)
        return ~np.is_busday(stamps.astype("datetime64[D]"), self.weekmask)

    def open_rows(self, stamps: Stamps, notes: list[str], remedy: str | None = None) -> Flags:
        """The rows that have a place on the calendar."""
        return np.ones(len(stamps), dtype=bool)

    def coarsened(self, target: Calendar) -> Calendar:
        """The longer steps of `target`, without those in which this calendar is closed."""
        return target

    def index(self, dates: Stamps, name: Hashable = None) -> pd.DatetimeIndex:
        """Consecutive dates as an index, with a `freq` where pandas has one for them."""
        if self.unit == "open time" or self.is_closed(dates).any():
            return pd.DatetimeIndex(dates, name=name)
        return pd.date_range(dates[0], periods=len(dates), freq=self.step, unit="us", name=name)

    def label(self, stamp: np.datetime64 | pd.Timestamp) -> str:
        """A date as precise as the calendar: "1958", "1958 Q1", "Mar 1958", "29 Mar 1958 14:00"."""
        date = pd.Timestamp(stamp)
        if self.unit == "month" and self.size % 12 == 0:
            return str(date.year)
        if self.unit == "month":
            return (
                f"{date.year} Q{date.quarter}" if self.size == 3 else f"{date.month_name()[:3]} {date.year}"
            )
        clock = "" if self.length >= DAY else f" {date.hour:02}:{date.minute:02}"
        seconds = f":{date.second:02}" if self.length < MINUTE else ""
        return f"{date.day} {date.month_name()[:3]} {date.year}{clock}{seconds}"


DAILY = Calendar("microsecond", DAY)
FREQUENCIES = {
    calendar.name: calendar
    for calendar in (
        Calendar("microsecond", MINUTE),
        Calendar("microsecond", HOUR),
        DAILY,
        Calendar("open day"),
        Calendar.weekly(SUNDAY),
        Calendar("month", 1),
        Calendar("month", 3),
        Calendar("month", 12),
    )
}


def weekdays(stamps: Stamps) -> Integers:
    return (stamps.view(np.int64) // DAY + _EPOCH_WEEKDAY) % 7
