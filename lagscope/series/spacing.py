"""Which calendar a set of dates follows."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.series.calendar import (
    DAILY,
    DAY,
    FREQUENCIES,
    HOUR,
    MINUTE,
    MONDAY_TO_FRIDAY,
    ONE_DAY,
    SECOND,
    STAMP,
    WEEK,
    Calendar,
    Integers,
    Stamps,
    weekdays,
)
from lagscope.series.closures import opening_hours
from lagscope.series.opening import WHILE_OPEN
from lagscope.wording import quoted

# The share of dates that must agree with a calendar for it to be theirs.
AGREEING = 0.9
MOSTLY = 0.6
# A weekday is closed when it has less than this share of the rows of a usual one.
CLOSED_SHARE = 0.25
WEEKS_TO_TELL_OTHER_CLOSED_DAYS = 6
WEEKS_TO_TELL_WITHOUT_GAPS = 3
MONDAY_TO_SATURDAY = "1111110"
CLOCK_DRIFT = 0.2
_NO_DATES = np.array([], STAMP)
# The pandas alias for each word of a `Calendar.name` that is not among the FREQUENCIES.
_ALIASES = {"twice-monthly": "SMS", "half-yearly": "6MS", "every second": "s"}
_UNITS = {"second": "s", "minute": "min", "hour": "h", "day": "D", "week": "W", "month": "MS", "year": "YS"}
_CLOCK_STEPS = np.array(
    [count * unit for unit in (SECOND, MINUTE) for count in (1, 2, 5, 10, 15, 20, 30)]
    + [count * HOUR for count in (1, 2, 3, 4, 6, 8, 12)]
)


def sorted_distinct(values: Integers) -> Integers:
    if np.any(values[1:] < values[:-1]):
        values = np.sort(values)
    is_new = values[1:] != values[:-1]
    return values if is_new.all() else values[np.append(True, is_new)]


def infer_calendar(stamps: Stamps) -> Calendar | None:
    """None when the dates are irregular, as those of a log are."""
    moments = sorted_distinct(stamps.view(np.int64))
    if len(moments) < 2:
        return None
    gaps = np.diff(moments)
    if gaps.min() == gaps.max() < DAY:
        return Calendar("microsecond", int(gaps[0]), int(moments[0] % gaps[0]))
    if np.quantile(gaps, 0.25, method="lower") < DAY * (1 - CLOCK_DRIFT):
        return _within_days(moments, gaps)
    days = sorted_distinct(moments // DAY)
    return _in_months(days) or _in_days(days) if len(days) > 1 else None


def own_calendar(stamps: Stamps, frequency: str | None = None) -> Calendar | None:
    """As `infer_calendar`, without the closed times of day, unless a `frequency` is named that has them."""
    grid = infer_calendar(stamps)
    if frequency and not frequency.lower().endswith(WHILE_OPEN):
        return grid
    return opening_hours(sorted_distinct(stamps.view(np.int64)), grid) or grid


def coverage(stamps: Stamps) -> float:
    """The share of the calendar between the first and the last date that has a row."""
    calendar = infer_calendar(stamps) or DAILY
    numbers = sorted_distinct(calendar.nearest(stamps))
    return len(numbers) / int(numbers[-1] - numbers[0] + 1)


def calendar_named(frequency: str, stamps: Stamps = _NO_DATES) -> Calendar:
    """The calendar for a name or a pandas alias. Weeks end on the dates' own weekday, if they have one."""
    name = frequency.strip().lower()
    if name.endswith(WHILE_OPEN):
        return _while_open(calendar_named(name.removesuffix(WHILE_OPEN), stamps), stamps)
    calendar = FREQUENCIES.get(name) or _by_alias(frequency, name)
    if calendar.weekday is not None and "-" not in frequency and len(stamps):
        weekday, share = _commonest(weekdays(stamps))
        if share >= MOSTLY:
            on_weekday = int(stamps.view(np.int64)[weekdays(stamps) == weekday][0])
            return replace(calendar, anchor=on_weekday // DAY * DAY % calendar.size)
    return calendar


def _while_open(grid: Calendar, stamps: Stamps) -> Calendar:
    """The steps of the grid in which the dates show it open. With no closed times, that is all of them."""
    own = own_calendar(stamps)
    if own and own.name == grid.name + WHILE_OPEN:
        return own
    return opening_hours(sorted_distinct(grid.dates(grid.holding(stamps)).view(np.int64)), grid) or grid


def _by_alias(frequency: str, name: str) -> Calendar:
    found = re.fullmatch(rf"every ([1-9]\d{{0,3}}) ({'|'.join(_UNITS)})s", name)
    alias = found[1] + _UNITS[found[2]] if found else _ALIASES.get(name, frequency)
    with suppress(ValueError, OverflowError):
        if calendar := Calendar.of(pd.tseries.frequencies.to_offset(alias)):
            return calendar
    raise DataError(
        f"{quoted(frequency)} is not a frequency. Use {', '.join(FREQUENCIES)}, "
        "or a pandas alias such as 15min."
    )


def coarser_than(frequency: str) -> list[str]:
    length = calendar_named(frequency).length
    return [
        name
        for name, calendar in FREQUENCIES.items()
        if calendar.length > length and calendar.unit != "open day"
    ]


def _commonest(values: Integers) -> tuple[int, float]:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()]), float(counts.max() / len(values))


def _within_days(moments: Integers, gaps: Integers) -> Calendar | None:
    size, share = _commonest(gaps)
    anchor, on_grid = _commonest(moments % size)
    # Times cut to the minute lie on a grid by force, so a fine one must be well filled too.
    if size < DAY and on_grid >= AGREEING and (share >= MOSTLY or size >= 15 * MINUTE):
        return Calendar("microsecond", size, anchor)
    size = int(_CLOCK_STEPS[np.abs(np.log(_CLOCK_STEPS / np.median(gaps))).argmin()])
    if np.mean(np.abs(gaps / size - 1) <= CLOCK_DRIFT) >= AGREEING * AGREEING:
        return Calendar("microsecond", size)
    return None


def _in_months(days: Integers) -> Calendar | None:
    gaps = np.diff(days)
    dates = days.astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    numbers = sorted_distinct(months.view(np.int64))
    day_of_month = (dates - months).view(np.int64)
    if np.median(gaps) in range(13, 18) and np.isin(day_of_month, (0, 14, 15, 27, 28, 29, 30)).all():
        return Calendar("half month") if np.any(gaps % 14) else None
    is_fixed_step = len(gaps) > 1 and gaps.min() == gaps.max() and np.ptp(day_of_month) > 0
    is_four_weekly = np.mean(gaps == 28) >= AGREEING and len(gaps) > 1
    if np.median(gaps) < 28 or len(numbers) < max(2, AGREEING * len(days) - 1) or is_four_weekly:
        return None
    if is_fixed_step and len(gaps) > 4 and gaps[0] < 365:
        return None
    size = int(np.gcd.reduce(np.diff(numbers)))
    return Calendar(
        "month", size, 0 if 12 % size == 0 else int(numbers[0] // 12 * 12 if size % 12 == 0 else numbers[0])
    )


def _in_days(days: Integers) -> Calendar | None:
    gaps = np.diff(days)
    size, share = _commonest(gaps)
    if size == 1 or np.mean(gaps == 1) >= 0.25:
        return _open_days(days)
    phase, on_grid = _commonest(days % size)
    is_shifted_by_holidays = size % 7 == 0 and share >= MOSTLY and gaps.min() > 2
    if on_grid == 1 or is_shifted_by_holidays or (size % 7 == 0 and on_grid >= AGREEING and share >= MOSTLY):
        return Calendar("microsecond", size * DAY, phase * DAY)
    if not np.any(gaps % 7):
        return Calendar("microsecond", WEEK, int(days[0] % 7) * DAY)
    open_days = _open_days(days)
    return open_days if open_days.unit == "open day" else None


def _open_days(days: Integers) -> Calendar:
    span = int(days[-1] - days[0]) + 1
    counts = np.bincount(weekdays((days * DAY).view(STAMP)), minlength=7)
    is_open = counts >= CLOSED_SHARE * np.sort(counts)[-2]
    weekmask = "".join(str(int(day)) for day in is_open)
    if span > 7 and not counts[5:].any() and span < 7 * WEEKS_TO_TELL_OTHER_CLOSED_DAYS:
        return Calendar("open day")
    if is_open.all() or span <= 7:
        return DAILY
    if weekmask == MONDAY_TO_FRIDAY:
        return Calendar("open day")
    # With few rows, a weekday can be empty by chance.
    is_evident = (
        span >= 7 * WEEKS_TO_TELL_OTHER_CLOSED_DAYS and np.median(counts[is_open]) >= MOSTLY * span / 7
    )
    first = np.datetime64(int(days[0]), "D")
    is_unbroken = len(days) == np.busday_count(first, first + span * ONE_DAY, weekmask)
    weeks = WEEKS_TO_TELL_WITHOUT_GAPS if weekmask != MONDAY_TO_SATURDAY else 2
    is_evident |= is_unbroken and not counts[~is_open].any() and span >= 7 * weeks
    return Calendar("open day", weekmask=weekmask) if is_evident else DAILY
