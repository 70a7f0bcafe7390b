"""Dated rows to one value for each step of a regular calendar."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.reading.options import Ambiguity, EmptyPeriods, ReadOptions, Rule, ask
from lagscope.reading.regular.repeats import Repeats, Rows
from lagscope.series.calendar import (
    DAY,
    FREQUENCIES,
    HOUR,
    WEEKDAYS,
    Calendar,
    Flags,
    Integers,
    Stamps,
    weekdays,
)
from lagscope.series.limits import MAX_POINTS
from lagscope.series.placing import Placement, place
from lagscope.series.spacing import (
    calendar_named,
    coarser_than,
    infer_calendar,
    own_calendar,
    sorted_distinct,
)
from lagscope.wording import counted, listed

# A few dates are stray when they lie this many times the others' whole span away, and this many steps.
STRAY_SPANS = 5
STRAY_STEPS = 1000
STRAY_SHARE = 0.02
FEWEST_TO_DOUBT = 8
# The share of the changes from day to day that the weekday explains, where there is a weekly pattern.
BY_WEEKDAY = 0.3
# Periods that start a month late hold the ends of 52-week years, on either side of New Year.
_COARSER = [Calendar("month", size, anchor) for size in (1, 3, 12) for anchor in (0, 1)]


@dataclass(frozen=True, eq=False)
class Regular:
    """`rule` is how the rows of one period were combined, if any were."""

    calendar: Calendar
    dates: Stamps
    values: Array
    rule: Rule | None
    are_events: bool

    def positions(self, stamps: Stamps) -> Integers:
        """Where other rows belong: −1 if nowhere, and on past the end for the future."""
        calendar = self.calendar
        numbers = calendar.holding(stamps) if self.are_events else calendar.nearest(stamps)
        is_closed = calendar.is_closed(stamps)
        starts = np.where(is_closed, stamps.astype("datetime64[D]"), calendar.dates(numbers))
        end = self.dates[-1:]
        ahead = numbers - (calendar.holding(end) - calendar.is_closed(end))
        inside = pd.Index(self.dates).get_indexer(pd.Index(starts))
        if calendar.unit == "open time":
            inside[is_closed] = -1
        elif self.rule in ("sum", "count") and (is_moved := is_closed & (inside < 0)).any():
            inside[is_moved] = pd.Index(self.dates).get_indexer(pd.Index(calendar.dates(numbers[is_moved])))
        return np.where((ahead > 0) & ~is_closed, len(self.dates) - 1 + ahead, inside)


def make_regular(rows: Rows, options: ReadOptions, notes: list[str]) -> Regular:
    stamps, values = rows.stamps, rows.values
    _note_order(stamps, notes)
    own = own_calendar(stamps, options.frequency)
    calendar = calendar_named(options.frequency, stamps) if options.frequency else own or _for_events(stamps)
    are_events = own is None or calendar.length > 1.5 * own.length
    if own and not are_events and own.name == calendar.name:
        calendar = own
    elif options.frequency == "business-daily" and (by_day := _for_events(stamps)).unit == "open day":
        calendar = by_day
    _ask_about_strays(stamps, calendar, options)
    if not options.frequency and (fuller := _fuller(stamps, calendar)):
        notes.append(f"The dates fall in different parts of their periods, and were taken as {fuller.name}.")
        calendar = fuller
    is_open = calendar.open_rows(stamps, notes)
    if calendar.unit == "open day" and not options.frequency:
        if are_events or 2 * len(sorted_distinct(stamps.view(np.int64))) <= len(stamps):
            stamps = _on_open_days(stamps, calendar, notes)
        else:
            is_open = _rows_in_line(rows, calendar, notes)
    stamps, values = stamps[is_open], values[is_open]
    placement = place(stamps, calendar, are_events)
    _note_placement(stamps, placement, calendar, are_events, notes)
    regular = np.full(len(placement.dates), np.nan)
    regular[placement.slots] = values
    rule: Rule | None = None
    if options.repeats == "count" or np.count_nonzero(~np.isnan(regular)) < len(values):
        kept = Rows(stamps, values, rows.kind, lambda: rows.marks()[is_open])
        rule = Repeats(kept, calendar, placement, are_events, options, notes).rule()
        regular = combine(values, placement.slots, len(regular), rule, stamps)
    return Regular(calendar, placement.dates, regular, rule, are_events)


def with_empty_periods(
    found: Regular, kind: str, how: ReadOptions, notes: list[str]
) -> tuple[Regular, EmptyPeriods]:
    """A calendar that is mostly gaps is a log of rare events, or else a sign of a wrong reading."""
    empty, length, name = how.empty, len(found.values), found.calendar.name
    gaps = np.count_nonzero(np.isnan(found.values))
    if empty is None and 2 * gaps > length and found.rule in ("sum", "count"):
        empty = "zeros"
    elif empty is None and 2 * gaps > length >= gaps + FEWEST_TO_DOUBT and not how.frequency:
        finding = f"As a {name} series, {gaps:,} of its {length:,} periods have no value."
        if kind == "amount":
            ask(how, notes, finding, "empty", {"zeros": "zeros in them", "gaps": "leaving them as gaps"})
        else:
            coarser = {other: f"a {other} series" for other in coarser_than(name)[:2]}
            ask(how, notes, finding, "frequency", {name: "leaving them as gaps"} | coarser)
    if empty in ("zeros", "unsold") and gaps:
        notes.append(f"Set {counted(gaps, 'period')} without a value to zero.")
        found = replace(found, values=np.nan_to_num(found.values))
    return found, empty or "gaps"


def _on_open_days(stamps: Stamps, calendar: Calendar, notes: list[str]) -> Stamps:
    """A log's rows on a closed day join the next open one, if it has any, so that the week stays in line."""
    is_moved = calendar.is_closed(stamps)
    is_moved &= stamps < stamps[~is_moved].max()
    if not is_moved.any():
        return stamps
    rows, first = counted(is_moved.sum(), "row"), calendar.label(stamps[is_moved].min())
    notes.append(f"Moved {rows} on closed days to the next open day, the first from {first}.")
    return np.where(is_moved, calendar.dates(calendar.holding(stamps)), stamps)


def _rows_in_line(rows: Rows, calendar: Calendar, notes: list[str]) -> Flags:
    """A row on a closed day would shift a weekly pattern by a step, so where there is one it is left out."""
    is_closed = calendar.is_closed(rows.stamps)
    if is_closed.any():
        changes = pd.Series(rows.values, rows.stamps)[~is_closed].groupby(level=0).sum().diff()
        usual = changes.groupby(weekdays(changes.index.to_numpy())).transform("mean")
        if len(changes) >= 4 * calendar.period and usual.var() > BY_WEEKDAY * changes.var():
            notes.append(
                f"Left out {counted(is_closed.sum(), 'row')} on closed days, the first on "
                f"{calendar.label(rows.stamps[is_closed].min())}. To keep them, choose the daily frequency."
            )
            return ~is_closed
    return np.ones_like(is_closed)


def _fuller(stamps: Stamps, calendar: Calendar) -> Calendar | None:
    """For a calendar that is mostly gaps, a coarser one in which each date has a period to itself."""
    if len(stamps) < 5 or np.ptp(stamps.view(np.int64)) < 2 * len(stamps) * calendar.length:
        return None
    for coarser in _COARSER:
        steps = np.diff(np.sort(coarser.holding(stamps)))
        if coarser.length > calendar.length and steps.min() > 0 and steps.mean() < 1.2:
            return coarser
    return None


def combine(values: Array, slots: Integers, length: int, rule: Rule, stamps: Stamps | None = None) -> Array:
    """First and last go by time, then by order in the file. A period without values is NaN."""
    order = np.flatnonzero(~np.isnan(values))
    counts = np.bincount(slots[order], minlength=length).astype(np.float64)
    if rule in ("first", "last"):
        order = order if stamps is None else order[np.argsort(stamps[order], kind="stable")]
        order = order[::-1] if rule == "last" else order
        taken, firsts = np.unique(slots[order], return_index=True)
        combined = np.full(length, np.nan)
        combined[taken] = values[order[firsts]]
        return combined
    sums = counts if rule == "count" else np.bincount(slots[order], values[order], minlength=length)
    return np.where(counts > 0, sums / np.maximum(counts, 1) if rule == "mean" else sums, np.nan)


def combine_frame(frame: pd.DataFrame, slots: Integers, length: int) -> pd.DataFrame:
    """The other columns of a period's rows: numbers averaged, and the first text."""
    frame = frame.set_axis(slots)
    if not frame.index.is_unique:
        numbers = frame.select_dtypes("number")
        texts = frame.drop(columns=numbers.columns).groupby(level=0).first()
        frame = pd.concat([numbers.groupby(level=0).mean(), texts], axis=1)[frame.columns]
    return frame.reindex(pd.RangeIndex(length))


def _note_order(stamps: Stamps, notes: list[str]) -> None:
    moments = stamps.view(np.int64)
    is_backward = moments[1:] < moments[:-1]
    if is_backward.any():
        is_reversed = np.mean(moments[1:] > moments[:-1]) < 0.01
        notes.append(f"Sorted the rows by date{': the newest came first' if is_reversed else ''}.")


def _for_events(stamps: Stamps) -> Calendar:
    """Days, unless the events span only a few, or are too rare to fill them."""
    moments = sorted_distinct(stamps.view(np.int64))
    span = int(moments[-1] - moments[0])
    if span < 7 * DAY and np.any(moments % DAY):
        return FREQUENCIES["hourly" if span > 6 * HOUR else "minutely"]
    by_day = infer_calendar((moments // DAY * DAY).view(stamps.dtype))
    if by_day and by_day.unit == "open day":
        return by_day
    usual_gap = np.median(np.diff(moments)) if len(moments) > 1 else 0
    return FREQUENCIES["monthly" if usual_gap > 20 * DAY else "weekly" if usual_gap > 5 * DAY else "daily"]


def _ask_about_strays(stamps: Stamps, calendar: Calendar, options: ReadOptions) -> None:
    """One mistyped year would otherwise bury the series in gaps."""
    moments = sorted_distinct(stamps.view(np.int64))
    few = int(STRAY_SHARE * len(moments)) + 1
    if len(moments) < 6 * few:
        return
    reach = max(STRAY_SPANS * int(moments[-few - 1] - moments[few]), STRAY_STEPS * calendar.length)
    for option, edge in (("since", moments[: few + 1][::-1]), ("until", moments[-few - 1 :])):
        far = np.flatnonzero(np.abs(np.diff(edge)) > min(reach, MAX_POINTS * calendar.length))
        if len(far) and not getattr(options, option):
            near, stray, end = pd.to_datetime(edge[[far[0], far[0] + 1, -1]], unit="us")
            answers = {near.isoformat(): "leaving it out"}
            if (moments[-1] - moments[0]) / calendar.length < MAX_POINTS:
                answers[end.isoformat()] = "keeping it, with gaps between"
            side = "start" if option == "since" else "end"
            others = f"The other dates {side} at {calendar.label(near)}."
            raise Ambiguity(f"Is the date {calendar.label(stray)} mistyped? {others}", option, answers)


def _note_placement(
    stamps: Stamps, placement: Placement, calendar: Calendar, are_events: bool, notes: list[str]
) -> None:
    if calendar.unit == "open day":
        closed = [f"{day}s" for day, mark in zip(WEEKDAYS, calendar.weekmask, strict=True) if mark == "0"]
        notes.append(f"The calendar leaves out {listed(closed, len(closed), 6)}.")
    if len(placement.extra):
        notes.append(
            f"Kept {counted(len(placement.extra), 'row')} on those days, "
            f"the first on {calendar.label(placement.extra[0])}, as extra steps."
        )
    if are_events or np.array_equal(placement.dates[placement.slots], stamps):
        return
    if calendar.unit in ("month", "half month"):
        notes.append("Dated each value at the start of its period.")
    elif calendar.size != DAY and calendar.unit != "open day":
        shifts = np.abs(placement.dates[placement.slots] - stamps).view(np.int64)
        if moved := np.count_nonzero(shifts >= (DAY if calendar.size > DAY else 1)):
            notes.append(f"Moved {counted(moved, 'date')} to the nearest step of the calendar.")
