"""A pandas Series put on a regular calendar, keeping its own dates so that regressors still match them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.series.calendar import DAY, STAMP, WEEK, Calendar, Stamps
from lagscope.series.limits import check_points
from lagscope.series.opening import OpeningHours
from lagscope.series.placing import Placement, place
from lagscope.series.spacing import MOSTLY, infer_calendar, own_calendar
from lagscope.series.timeseries import calendar_of
from lagscope.series.zones import follows_clock, in_zone, moments_for, wall_stamps
from lagscope.wording import counted
lazy from lagscope.reading.dates.timeline import dates_of_labels

Step = pd.offsets.BaseOffset
_HOURS_TO_TELL = 500


def dated(index: pd.Index) -> pd.Index:
    """Date objects and dates written as text become a DatetimeIndex. Other labels stay."""
    if index.inferred_type not in ("string", "date", "datetime"):
        return index
    stamps = dates_of_labels([str(label) for label in index])
    return index if stamps is None else pd.DatetimeIndex(stamps, name=index.name)


def regular(data: pd.Series, notes: list[str]) -> tuple[pd.Series, Step | None]:
    index = data.index
    if isinstance(index, pd.MultiIndex):
        raise DataError("The series has an index of several levels. Pass one series, indexed by its dates.")
    data = data.set_axis(index.to_timestamp() if isinstance(index, pd.PeriodIndex) else dated(index))
    if not isinstance(data.index, pd.DatetimeIndex):
        return _numbered(data, notes), None
    if data.index.hasnans:
        raise DataError("Some of the series' dates are missing (NaT). Remove those rows, or date them.")
    if data.index.has_duplicates:
        raise DataError(
            f"The series has several values for {data.index[data.index.duplicated()][0]}. "
            "Combine them first, as y.groupby(level=0).sum() does, or select one series."
        )
    if not data.index.is_monotonic_increasing:
        data = data.sort_index()
        notes.append("Sorted the values by date.")
    placed, step = _on_calendar(data, notes)
    if (added := int(placed.isna().sum() - data.isna().sum())) > 0:
        notes.append(f"Left a gap for {counted(added, 'missing date')}.")
    return placed, step


def on_local_clock(data: pd.Series, step: Step | None, notes: list[str]) -> pd.Series:
    """Evenly spaced moments as one row for each time on the clock, so that every day has as many."""
    index = data.index
    if not (isinstance(index, pd.DatetimeIndex) and index.tz and isinstance(step, pd.offsets.Tick)):
        return data
    wall, size = wall_stamps(index), pd.Timedelta(step).to_timedelta64()
    jumps = np.diff(wall) - size
    if not (follows_clock(calendar_of(step)) and jumps.any()) or (jumps % size).any():
        return data
    clock = np.arange(wall.min(), wall[-1] + size, size).astype(STAMP)
    notes.append(
        "The steps follow the local clock: a time that it skips is a gap, "
        "and one that it repeats has its later value."
    )
    known = index[np.append(data.notna().to_numpy()[:-1], True)]
    return data.reindex(moments_for(clock, known).rename(index.name))


def _numbered(data: pd.Series, notes: list[str]) -> pd.Series:
    """Whole numbers that count up evenly, such as years, are a calendar. Other labels are dropped."""
    if data.index.dtype.kind in "iu" and len(data) > 1:
        labels = data.index.to_numpy(dtype=np.int64)
        gaps = np.diff(labels)
        stride = int(gaps.min())
        if stride > 0 and not np.any(gaps % stride) and np.mean(gaps == stride) >= MOSTLY:
            index = pd.RangeIndex(int(labels[0]), int(labels[-1]) + 1, stride, name=data.index.name)
            check_points(len(index))
            return data.reindex(index).set_axis(index)
    notes.append("The index holds no dates, so the values are taken in order as evenly spaced.")
    return data.reset_index(drop=True)


def _on_calendar(data: pd.Series, notes: list[str]) -> tuple[pd.Series, Step]:
    index = pd.DatetimeIndex(data.index)
    stamps = wall_stamps(index)
    calendar = _business_hours(index) or own_calendar(stamps)
    if index.tz is not None and calendar and _keeps_long_steps_by_clock(index, calendar):
        calendar = OpeningHours.at(np.arange(calendar.anchor, WEEK, calendar.size), calendar.size)
    if isinstance(calendar, OpeningHours):
        return _in_opening_hours(data, calendar, notes), calendar.step
    if index.tz is not None and (calendar is None or calendar.length < DAY):
        # Hours are evenly spaced in universal time, and days on the local clock.
        universal = index.tz_convert(None).to_numpy().astype(STAMP)
        calendar, stamps = infer_calendar(universal), universal
    if calendar is None:
        raise DataError(
            "The series' dates are too few or too uneven to follow a calendar. "
            "Put it on one first, as y.resample('D').sum() does, or pass y.to_numpy() to ignore the dates."
        )
    placement = place(stamps, calendar)
    for step in _steps(calendar, stamps):
        dates = _spanning(index, step)
        if len(dates) == len(placement.dates) and index.isin(dates).all():
            return data.reindex(dates), step
    values = _placed(data, placement, calendar, notes)
    dates = pd.DatetimeIndex(placement.dates, name=index.name)
    if index.tz is not None and calendar.length < DAY:
        dates = dates.tz_localize("UTC").tz_convert(index.tz)
    return pd.Series(values, dates, name=data.name), calendar.step


def _spanning(index: pd.DatetimeIndex, step: Step) -> pd.DatetimeIndex:
    if index.tz and not isinstance(step, pd.offsets.Tick):
        return in_zone(_spanning(index.tz_localize(None), step), index.tz)
    return pd.date_range(index[0], index[-1], freq=step, name=index.name, unit=index.unit)


def _placed(data: pd.Series, placement: Placement, calendar: Calendar, notes: list[str]) -> Array:
    if len(np.unique(placement.slots)) < len(data):
        raise DataError(
            f"The series is {calendar.name}, but some of its periods have several values. "
            "Combine them first with y.resample."
        )
    values = np.full(len(placement.dates), np.nan)
    values[placement.slots] = data.to_numpy()
    if not np.array_equal(placement.dates[placement.slots], wall_stamps(data.index)):
        notes.append(f"The dates are not evenly spaced, so each was put on the nearest {calendar.name} step.")
    return values


def _business_hours(index: pd.DatetimeIndex) -> Calendar | None:
    """The hours that a `freq` names, even where the series is too short to show them."""
    if not isinstance(index.freq, pd.offsets.BusinessHour):
        return None
    return own_calendar(wall_stamps(pd.date_range(index.min(), periods=_HOURS_TO_TELL, freq=index.freq)))


def _keeps_long_steps_by_clock(index: pd.DatetimeIndex, calendar: Calendar) -> bool:
    """As readings at 00:00, 06:00, 12:00 and 18:00 local time do, which are uneven in universal time."""
    parts_day = calendar.unit == "microsecond" and calendar.size < DAY and DAY % calendar.size == 0
    if follows_clock(calendar) or not parts_day:
        return False
    wall = wall_stamps(index).view(np.int64)
    universal = wall_stamps(index.tz_convert(None)).view(np.int64)
    return bool(np.all(wall % calendar.size == calendar.anchor) and np.ptp(universal % calendar.size))


def _in_opening_hours(data: pd.Series, hours: OpeningHours, notes: list[str]) -> pd.Series:
    index = pd.DatetimeIndex(data.index)
    data = data[~index.tz_localize(None).duplicated(keep="last")]
    if hours.name != hours.around_the_clock.name:
        data = data[hours.open_rows(wall_stamps(data.index), notes, "pass it with a freq, as y.asfreq does")]
    placement = place(wall_stamps(data.index), hours)
    dates = moments_for(placement.dates, index) if index.tz else hours.index(placement.dates)
    return pd.Series(_placed(data, placement, hours, notes), dates.rename(index.name), name=data.name)


def _steps(calendar: Calendar, stamps: Stamps) -> Iterator[Step]:
    """The pandas offsets whose steps are the calendar's, wherever in a period their dates fall."""
    offsets, size = pd.offsets, calendar.size
    yield calendar.step
    if calendar.unit == "half month":
        yield from (offsets.SemiMonthBegin(), offsets.SemiMonthEnd())
    if calendar.unit == "month":
        month = pd.Timestamp(stamps[0]).month
        if size == 3:
            yield offsets.QuarterEnd(startingMonth=month)
        if size % 12 == 0:
            yield offsets.YearEnd(size // 12, month=month)
        yield from (offsets.MonthBegin(size), offsets.MonthEnd(size))
        yield from (offsets.BusinessMonthBegin(size), offsets.BusinessMonthEnd(size))
        yield pd.DateOffset(months=size)
