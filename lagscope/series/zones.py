"""Rows that follow the local clock, so that a daily pattern stays in line when the clocks change."""

from datetime import tzinfo

import numpy as np
import pandas as pd

from lagscope.series.calendar import DAY, HOUR, STAMP, Calendar, Stamps


def wall_clock(dates: pd.Index) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(dates).tz_localize(None)


def wall_stamps(dates: pd.Index) -> Stamps:
    return wall_clock(dates).to_numpy().astype(STAMP)


def follows_clock(calendar: Calendar | None) -> bool:
    """Whether a change of the clocks moves the dates by whole steps."""
    return calendar is not None and (
        calendar.unit == "open time" or (calendar.unit == "microsecond" and HOUR % calendar.size == 0)
    )


def passes(wall: Stamps, zone: tzinfo | None) -> tuple[pd.DatetimeIndex, pd.DatetimeIndex]:
    """The first and the last moment at which the clock shows each time. NaT where it skips it."""
    one, other = (
        pd.DatetimeIndex(wall).tz_localize(zone, np.full(len(wall), is_summer), "NaT")
        for is_summer in (True, False)
    )
    return one.where(one < other, other), one.where(one > other, other)


def in_zone(wall: pd.DatetimeIndex, zone: tzinfo | None) -> pd.DatetimeIndex:
    """Days or longer steps. One that starts at a time which the clock skips starts after the jump."""
    return wall.tz_localize(zone, np.ones(len(wall), dtype=bool), "shift_forward")


def moments_for(wall: Stamps, known: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """One rising moment for each clock time, in the zone of the `known` moments.

    A repeated time is its second pass, unless only the first is known. A skipped time has no moment of its
    own, so it takes one of the last microseconds before the jump.
    """
    first, last = passes(wall, known.tz)
    is_skipped, days = np.asarray(first.isna()), wall.view(np.int64) // DAY
    is_repeated = first < last
    second_days = days[is_repeated][last[is_repeated].isin(known)]
    moments = last.where(is_repeated & np.isin(days, second_days), first)
    if not is_skipped.any():
        return moments
    jumps = pd.DatetimeIndex(wall[is_skipped]).tz_localize(known.tz, nonexistent="shift_forward")
    universal, jump = moments.tz_convert(None).to_numpy(copy=True), jumps.tz_convert(None).to_numpy()
    before = np.searchsorted(jump, jump, side="right") - np.arange(len(jump))
    universal[is_skipped] = jump - before.astype("timedelta64[us]")
    return pd.DatetimeIndex(universal).tz_localize("UTC").tz_convert(known.tz)
