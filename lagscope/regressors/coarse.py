"""A file with one value a week, month, quarter or year, under a series with shorter steps."""

import numpy as np
import pandas as pd

from lagscope.regressors.periods import Periods
from lagscope.series.calendar import DAY, Calendar
from lagscope.series.spacing import infer_calendar
from lagscope.series.zones import wall_clock, wall_stamps

SPANS = {"weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
MID_MONTH = 15


def coarser_calendar(dates: pd.Index, periods: Periods) -> Calendar | None:
    """None unless the dates are regular, but for a few that are missing, and further apart than rows."""
    dates = wall_clock(dates).unique().sort_values()
    calendar = infer_calendar(wall_stamps(dates)) if dates.is_normalized else None
    if calendar is None or calendar.name not in SPANS or calendar.length <= 1.5 * periods.days_each * DAY:
        return None
    is_monthly = dates.is_month_start.all() or dates.is_month_end.all() or (dates.day == MID_MONTH).all()
    is_even = is_monthly if calendar.unit == "month" else dates.day_of_week.nunique() == 1
    return calendar if is_even and np.median(np.diff(calendar.nearest(wall_stamps(dates)))) <= 1.5 else None


def spread(piece: pd.Series, calendar: Calendar, periods: Periods) -> pd.Series:
    """With a value for each row whose middle it covers. Rows under a day long share their day's."""
    piece = piece.tz_localize(None).groupby(level=0).last()
    given = pd.DatetimeIndex(piece.index)
    if calendar.name == "quarterly" and (given.month % 3 == 0).all():  # Dated by their last month.
        given += pd.offsets.MonthEnd(0)
    starts, ends = calendar.spans(wall_stamps(given))
    middles = wall_clock(periods.starts + (periods.ends - periods.starts).min() / 2)
    dates = middles.normalize().unique() if periods.days_each <= 1 else middles
    found = np.searchsorted(starts, dates.to_numpy(), side="right") - 1
    is_covered = (found >= 0) & (dates < ends[found])
    return piece.iloc[found[is_covered]].set_axis(dates[is_covered])
