"""Opening hours: a calendar of the times in a week at which a shop or a market is open."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from lagscope.series.calendar import (
    DAILY,
    DAY,
    HOUR,
    STAMP,
    WEEK,
    WEEKDAYS,
    YEAR_DAYS,
    Calendar,
    Cycles,
    Flags,
    Integers,
    Stamps,
)
from lagscope.series.zones import passes, wall_stamps
from lagscope.wording import counted, listed

WHILE_OPEN = " in opening hours"
FIRST_MONDAY = 4 * DAY
# The minutes of a day. A longer season is left to Fourier terms.
LONGEST_SEASON = 1440


@dataclass(frozen=True)
class OpeningHours(Calendar):
    """Steps of `size` that start at `times`, in microseconds from Monday at midnight, and recur each week."""

    times: tuple[int, ...] = ()

    @classmethod
    def at(cls, times: Integers, size: int) -> OpeningHours:
        weekmask = "".join(str(int(day in times // DAY)) for day in range(7))
        return cls("open time", size, weekmask=weekmask, times=tuple(times.tolist()))

    @property
    def around_the_clock(self) -> Calendar:
        return Calendar("microsecond", self.size)

    @property
    def name(self) -> str:
        is_always_open = len(self.times) * self.size == WEEK  # Long steps that keep to a zone's clock.
        return self.around_the_clock.name + ("" if is_always_open else WHILE_OPEN)

    @property
    def cycles(self) -> Cycles:
        """There is a day only where every opening has the same hours."""
        clock = np.array(self.times) % DAY
        week, day = len(clock), len(np.unique(clock))
        has_day = 1 < day < week and np.array_equal(clock, np.roll(clock, day))
        return Cycles(day if has_day else None, week, round(week * YEAR_DAYS / 7, 2))

    @property
    def period(self) -> int:
        steps = int(self.cycles.day or len(self.times))
        return steps if steps <= LONGEST_SEASON else 1

    @property
    def step(self) -> pd.offsets.BaseOffset:
        return OpenStep(self)

    def holding(self, stamps: Stamps) -> Integers:
        """A closed time counts with the next open step."""
        weeks, within = np.divmod(stamps.view(np.int64) - FIRST_MONDAY, WEEK)
        latest = weeks * len(self.times) + np.searchsorted(self.times, within, side="right") - 1
        return latest + ((stamps - self.dates(latest)).view(np.int64) >= self.size)

    def nearest(self, stamps: Stamps) -> Integers:
        numbers = self.holding(stamps)
        return numbers + (self.dates(numbers + 1) - stamps < stamps - self.dates(numbers))

    def dates(self, numbers: Integers) -> Stamps:
        weeks, places = np.divmod(numbers, len(self.times))
        return (FIRST_MONDAY + weeks * WEEK + np.array(self.times)[places]).view(STAMP)

    def is_closed(self, stamps: Stamps) -> Flags:
        return (self.dates(self.holding(stamps)) - stamps).view(np.int64) > self.size // 2

    def beside(self, date: pd.Timestamp, count: int) -> pd.DatetimeIndex:
        """So many open steps after a date, or before it if negative, but for those that its zone skips."""
        steps = np.sign(count) * np.arange(1, 2 * abs(count) + HOUR // self.size + 1)
        wall = self.dates(self.nearest(wall_stamps(pd.Index([date]))) + steps)
        return passes(wall, date.tz)[0].dropna()[: abs(count)].sort_values()

    def coarsened(self, target: Calendar) -> Calendar:
        if target == DAILY and "0" in self.weekmask:
            return Calendar("open day", weekmask=self.weekmask)
        if target.length >= DAY or DAY % target.size:
            return target
        times = np.unique(np.array(self.times) // target.size * target.size)
        return target if len(times) == WEEK // target.size else self.at(times, target.size)

    def open_rows(self, stamps: Stamps, notes: list[str], remedy: str | None = None) -> Flags:
        """A rare row at a closed time is left out: an extra step would put the days out of line."""
        notes.append(f"The calendar has only the opening hours: {self._timetable()}.")
        is_closed = self.is_closed(stamps)
        if is_closed.any():
            remedy = remedy or f"choose the frequency “{self.around_the_clock.name}”"
            notes.append(
                f"Left out {counted(int(is_closed.sum()), 'row')} outside those hours, the first at "
                f"{self.label(stamps[is_closed].min())}. To keep every row, {remedy}."
            )
        return ~is_closed

    def _timetable(self) -> str:
        """As "Monday to Friday 09:00–12:00 and 14:00–17:00; Saturday 09:00–12:00", by the steps' starts."""
        days, clock = np.divmod(self.times, DAY)
        hours = [self._stretches(clock[days == day]) for day in range(7)]
        parts = []
        for stretches, group in groupby(range(7), hours.__getitem__):
            first, *later = (WEEKDAYS[day] for day in group)
            if stretches:
                parts.append(f"{first} to {later[-1]} {stretches}" if later else f"{first} {stretches}")
        return "; ".join(parts)

    def _stretches(self, clock: Integers) -> str:
        if not len(clock):
            return ""
        runs = np.split(clock, np.flatnonzero(np.diff(clock) > self.size) + 1)
        ends = (pd.to_datetime(np.unique(run[[0, -1]]), unit="us").strftime("%H:%M") for run in runs)
        return listed(map("–".join, ends), len(runs))


class OpenStep(pd.offsets.BaseOffset):
    """Moves a Timestamp by open steps. The business hours of pandas have no other step than an hour."""

    def __init__(self, hours: OpeningHours, n: int = 1) -> None:
        super().__init__(n)
        self.hours = hours

    def __add__(self, date: Any) -> Any:
        return self.hours.beside(date, self.n)[-1 if self.n > 0 else 0] if self.n else date

    def __mul__(self, times: Any) -> Any:
        return OpenStep(self.hours, self.n * times)

    def __rsub__(self, date: Any) -> Any:
        return self * -1 + date

    __radd__, __rmul__ = __add__, __mul__

    def __reduce__(self) -> tuple[type, tuple[OpeningHours, int]]:
        return OpenStep, (self.hours, self.n)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OpenStep) and (self.hours, self.n) == (other.hours, other.n)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.hours, self.n))

    def __repr__(self) -> str:
        return f"<{self.n} * {self.hours.name}>"
