"""Which times of the week are closed, as against missing by chance."""

import numpy as np
from scipy.special import bdtr

from lagscope.series.calendar import DAY, STAMP, Calendar, Flags, Integers
from lagscope.series.opening import FIRST_MONDAY, OpeningHours

# A grid that is filled this well has no closed times worth a calendar.
FULL = 0.98
# A time is closed when it has rows on at most this share of its days, and open times have this share filled.
RARELY, MOSTLY_FILLED = 0.2, 0.6
# The chance that scattered gaps would empty some time so well. With closed nights, a short day is usual.
BY_CHANCE, BY_CHANCE_WITH_NIGHTS = 0.002, 0.5
# Rows at closed times are exceptions only on so few days; otherwise their times count as open.
EXCEPTIONAL_DAYS = 0.05
# Hours that were kept in each of the last weeks are open, however new they are.
RECENT_WEEKS = 2
MOST_CELLS = 20_000_000
SATURDAY = 5


def opening_hours(moments: Integers, grid: Calendar | None) -> OpeningHours | None:
    """The hours that sorted, distinct moments keep. `grid` is their even calendar, if they have one."""
    if len(moments) < 4 or moments[-1] - moments[0] < DAY or (grid and grid.length >= DAY):
        return None
    if grid and len(moments) >= FULL * (moments[-1] - moments[0]) / grid.size:
        return None
    moments, clock = _on_clock(moments, grid)
    days = (moments - FIRST_MONDAY) // DAY
    first_week, weeks = days[0] // 7, days[-1] // 7 - days[0] // 7 + 1
    if len(clock) < 2 or 7 * weeks * len(clock) > MOST_CELLS:
        return None
    # One cell for each week, weekday and time of day.
    cells = (days - 7 * first_week) * len(clock) + np.searchsorted(clock, moments % DAY)
    has_row, is_inside = np.zeros((2, 7 * weeks * len(clock)), dtype=bool)
    has_row[cells], is_inside[cells[0] : cells[-1] + 1] = True, True
    has_row, is_inside = has_row.reshape(weeks, 7, -1), is_inside.reshape(weeks, 7, -1)
    is_grid = grid is not None and np.all(np.diff(clock, append=clock[0] + DAY) == grid.size)
    is_open = _open_cells(has_row, is_inside, has_nights=not is_grid)
    if (is_grid and is_open.mean() > FULL) or has_row[is_inside & is_open].mean() < MOSTLY_FILLED:
        return None
    times = (np.arange(7)[:, None] * DAY + clock)[is_open]
    gaps, counts = np.unique(np.diff(times), return_counts=True)
    if not len(gaps) or gaps[counts.argmax()] >= DAY:
        return None
    # A step may not reach far into the next: 09:00 and 17:00 are steps of 8 hours, not 16.
    return OpeningHours.at(times, int(gaps[counts >= counts.max() / 2][0]))


def _on_clock(moments: Integers, grid: Calendar | None) -> tuple[Integers, Integers]:
    """The moments without any drift, and the times of day that they can have: none if those do not recur."""
    fits_day = grid is not None and DAY % grid.size == 0
    on_grid = np.mean((moments - grid.anchor) % grid.size == 0) if grid else 0
    if on_grid < FULL:
        clock, counts = np.unique(moments % DAY, return_counts=True)
        days = np.count_nonzero(np.diff(moments // DAY)) + 1
        if counts[counts >= max(2, days / 2)].sum() >= FULL * len(moments):
            return moments, clock
    if grid is None or not fits_day or DAY // grid.size > MOST_CELLS:
        return moments, moments[:0]
    snapped = grid.dates(grid.nearest(moments.view(STAMP))).view(np.int64)
    return snapped, np.arange(grid.anchor % grid.size, DAY, grid.size)


def _open_cells(has_row: Flags, is_inside: Flags, has_nights: bool) -> Flags:
    """By weekday and time of day. A day without any row, such as a holiday, says nothing of the hours."""
    is_seen = np.asarray(has_row.any(axis=2))
    rows, chances = has_row.sum(axis=0), (is_inside & is_seen[:, :, None]).sum(axis=0)
    is_kept = (rows >= 2) & (2 * rows >= chances)
    is_night = _is_closed(rows.sum(axis=0), chances.sum(axis=0), BY_CHANCE)
    has_nights = has_nights or bool(is_night.any())
    is_open = _open_weekdays(is_seen, is_inside, has_nights)[:, None] & (~is_night | is_kept)
    by_chance = BY_CHANCE_WITH_NIGHTS if has_nights else BY_CHANCE
    if has_nights:  # The last day's early end, or the first day's late start, is a second sighting.
        chances += (rows == 0) & (chances > 0) & (~is_inside & is_seen[:, :, None]).any(axis=0)
    is_open[is_open] = ~_is_closed(rows[is_open], chances[is_open], by_chance)
    is_recent = is_inside & (np.cumsum(is_inside[::-1], axis=0)[::-1] <= RECENT_WEEKS)
    is_open |= (has_row & is_recent).sum(axis=0) == RECENT_WEEKS
    exceptions = np.count_nonzero((has_row & ~is_open).any(axis=2))
    return is_open if exceptions <= max(1, EXCEPTIONAL_DAYS * is_seen.sum()) else is_open | (rows > 0)


def _is_closed(rows: Integers, chances: Integers, by_chance: float) -> Flags:
    """A binomial test against the share filled elsewhere, corrected as by Benjamini and Hochberg (1995)."""
    is_rare = (rows <= RARELY * chances) & (chances >= 2)
    filled = (rows[~is_rare].sum() + 1) / (chances[~is_rare].sum() + 2)
    scaled = np.where(is_rare, len(rows) * bdtr(rows, chances, filled) / by_chance, np.inf)
    return scaled < np.flatnonzero(np.sort(scaled) < np.arange(1, len(rows) + 1)).max(initial=-1) + 1


def _open_weekdays(is_seen: Flags, cells_inside: Flags, has_nights: bool) -> Flags:
    """An empty weekend needs less evidence than another empty day, which may be a holiday or an outage."""
    is_inside, is_whole = cells_inside.any(axis=2), cells_inside.all(axis=2)
    seen, chances = is_seen.sum(axis=0), is_inside.sum(axis=0)
    # Data that starts just after a day never seen, or ends just before one, is a second sighting of it.
    first, last = np.flatnonzero(is_inside)[[0, -1]]
    outward = (first - np.arange(1, 7)) % 7, (last + np.arange(1, 7)) % 7
    beside = np.concatenate([days[np.cumsum(seen[days]) == 0] for days in outward])
    sightings = chances + (chances > 0) * np.isin(np.arange(7), beside)
    if not has_nights and (is_inside != is_whole).any():
        sightings = chances
    is_weekend = np.arange(7) >= SATURDAY
    if has_nights:
        is_evident = sightings >= np.where(is_weekend, 1 if seen[SATURDAY:].any() else 0, 2)
        return ~((seen <= RARELY * chances) & is_evident)
    lacks_weekends = not seen[SATURDAY:].any() and sightings[SATURDAY:].min() >= 2
    if lacks_weekends and np.array_equal(seen[:SATURDAY], chances[:SATURDAY]):
        return ~is_weekend
    return ~_is_closed(seen, chances, 10 * BY_CHANCE)
