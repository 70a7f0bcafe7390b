"""A column of text read as dates. The order of day and month is decided for the whole column."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lagscope.reading.cells.grid import distinct
from lagscope.reading.options import Ambiguity, DateOrder
from lagscope.reading.spelling.patterns import Spelled, spell_date
from lagscope.series.calendar import DAILY, DAY, ONE_DAY, STAMP, Flags, Integers, Stamps, weekdays
from lagscope.series.spacing import coverage, infer_calendar
from lagscope.wording import quoted

ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
# The last year of a column written with two digits falls before this.
CENTURY_ENDS = 2046
# An order stays in the running when it fails on no more than this share of the dates, or on one.
TYPING_ERRORS = 0.02
# A reading wins on spacing when it fills its calendar this much better than the next.
CLEARLY_FULLER = 1.4
FEWEST_TO_SHOW_ORDER = 6

NOT_A_DATE = np.datetime64("NaT", "us")
_PAIR_ORDERS = {"dmy": ("my", "dm"), "mdy": ("my", "md"), "ymd": ("ym", "md")}
_FITS = {"y": "Yn", "m": "Mn", "d": "n"}
_MONTHS_IN = {"q": 3, "h": 6}
_ANNUAL_AVERAGE = 13
# The weekday on which weeks start, and the day of January that is always in week 1.
_WEEK_NUMBERINGS = {
    (0, 4): "Monday, as in the ISO calendar",
    (6, 4): "Sunday, as in the epidemiological calendar",
    (6, 1): "Sunday, with 1 January in week 1",
}


class Grain(IntEnum):
    """How much of a date is written."""

    YEAR = 0
    HALF = 1
    QUARTER = 2
    MONTH = 3
    DAY = 4


@dataclass(frozen=True, eq=False)
class Dates:
    """NaT where a cell is no date. When `has_years` is false, the years only keep the rows in order.

    A column that `is_count` numbers the steps, and each is held as one day.
    """

    stamps: Stamps
    grains: NDArray[np.int8] | None = None
    order: DateOrder | None = None
    has_years: bool = True
    is_count: bool = False
    notes: tuple[str, ...] = ()
    at_one_offset: Dates | None = None  # Where the UTC offset changes: all at the winter one.


def read_dates(cells: pa.Array, order: DateOrder | None) -> Dates:
    """Dates without a time of day."""
    texts, codes = distinct(cells)
    spelled = _settle_pairs([spell_date(text) for text in texts])
    shapes = Counter(cell.shape for cell in spelled if cell)
    usual = max(shapes, key=lambda shape: (shapes[shape], len(shape)), default="")
    patterns: tuple[str, ...]
    if usual in ("nn", "nM", "Mn"):
        patterns = _PAIR_ORDERS[order] if order else ("my", "ym", "md", "dm")
    else:
        patterns = (order,) if order else tuple(ORDER_NAMES)
    readings: dict[str, Dates] = {}
    for pattern in patterns:
        dates = _read_as(spelled, codes, pattern)
        if not any(np.array_equal(dates.stamps, other.stamps, equal_nan=True) for other in readings.values()):
            readings[pattern] = dates
    return _choose(readings, texts, codes, order)


def from_parts(years: Integers, months: Integers, days: Integers) -> Stamps:
    is_valid = (years >= 1000) & (years < 3000) & (months >= 1) & (months <= 12) & (days >= 1)
    month = np.where(is_valid, (years - 1970) * 12 + months - 1, 0).astype("datetime64[M]")
    dates = month.astype("datetime64[D]") + (days - 1) * ONE_DAY
    return np.where(is_valid & (dates.astype("datetime64[M]") == month), dates.astype(STAMP), NOT_A_DATE)


def _settle_pairs(spelled: list[Spelled | None]) -> list[Spelled | None]:
    """The number beside a year is a month, unless the column shows a quarter, a week or the next year."""
    found = [cell for cell in spelled if cell and cell.shape in ("Yn", "nY")]
    pairs = [cell.numbers[:: 1 if cell.shape == "Yn" else -1] for cell in found]
    years, parts = {year for year, _ in pairs}, {part for _, part in pairs}
    if len(years) > 1 and all(part == (year + 1) % 100 for year, part in pairs):
        return [Spelled("Y", cell.numbers[:1]) if cell and cell.shape == "Yn" else cell for cell in spelled]
    if len(years) > 1 and parts == {1, 2, 3, 4}:
        mark = "q"
    elif len(parts) > _ANNUAL_AVERAGE + 1 and max(parts) <= 53:
        mark = "w"
    else:
        return spelled
    return [
        replace(cell, shape=cell.shape.replace("n", mark)) if cell and cell.shape in ("Yn", "nY") else cell
        for cell in spelled
    ]


def _roles(shape: str, pattern: str) -> str:
    """What each number of a cell is: the column's pattern if the cell allows it, else the first that fits."""
    if shape == "Y":
        return "y"
    if mark := next((letter for letter in shape if letter in "qwh"), ""):
        roles = shape.replace("Y", "y").replace("n", "y")
        return roles if sorted(roles) == sorted(mark + "y") else ""
    if len(shape) == 2 and "Y" not in shape and len(pattern) == 3:
        return ""
    others: tuple[str, ...] = ("ymd", "dmy", "mdy", "ydm", "ym", "my") if "n" * len(shape) != shape else ()
    if len(shape) == len(pattern) == 2 and "Y" not in shape:
        others = (pattern[::-1],) if "M" in shape else ()  # Excel turns Jan-01 into 1-Jan, and leaves Jan-99.
    for roles in (pattern, *others):
        fitting = (letter in _FITS[role] for letter, role in zip(shape, roles, strict=True))
        if len(roles) == len(shape) and all(fitting):
            return roles
    return ""


def _read_as(spelled: list[Spelled | None], codes: NDArray[np.int32], pattern: str) -> Dates:
    fields = {role: np.full(len(spelled), -1) for role in "ymdqwh"}
    by_shape: dict[str, list[int]] = {}
    for position, cell in enumerate(spelled):
        by_shape.setdefault(cell.shape if cell else "", []).append(position)
    for shape, positions in by_shape.items():
        if roles := shape and _roles(shape, pattern):
            numbers = np.array([cell.numbers for cell in map(spelled.__getitem__, positions) if cell])
            for role, column in zip(roles, numbers.T, strict=True):
                fields[role][positions] = column
    years, months, days, weeks = (fields[role] for role in "ymdw")
    signs = [(days >= 0) | (weeks >= 0), months == _ANNUAL_AVERAGE, *(fields[role] >= 0 for role in "mqh")]
    grains = np.select(signs, [Grain.DAY, Grain.YEAR, Grain.MONTH, Grain.QUARTER, Grain.HALF]).astype(np.int8)
    months = np.where((grains == Grain.YEAR) | (weeks >= 0), 1, months)
    for mark, size in _MONTHS_IN.items():
        months = np.where(fields[mark] >= 0, (fields[mark] - 1) * size + 1, months)
    if "y" not in pattern:
        return _without_years(months[codes], days[codes], grains[codes])
    years, notes = _with_century(years)
    stamps = from_parts(years, months, np.where(days < 0, 1, days))
    if np.any(weeks >= 0):
        starts, note = _week_starts(stamps, weeks)
        stamps, notes = np.where(weeks < 0, stamps, starts), (*notes, note)
    return Dates(stamps[codes], grains[codes], notes=notes)


def _with_century(years: Integers) -> tuple[Integers, tuple[str, ...]]:
    """Years of two digits are put in the shortest span that holds them, so 98, 99, 00 run on."""
    is_short = (years >= 0) & (years < 100)
    short = np.unique(years[is_short])
    if not len(short) or len(short) == 100:
        return years, ()
    last = int(short[np.diff(short, append=short[0] + 100).argmax()])
    last += 2000 if 2000 + last < CENTURY_ENDS else 1900
    years = np.where(is_short, last - (last - years) % 100, years)
    return years, (f"Took the two-digit years to run from {years[is_short].min()} to {last}.",)


def _week_starts(new_years: Stamps, weeks: Integers) -> tuple[Stamps, str]:
    """By the numbering that leaves the fewest weeks doubled or missing at the turn of a year."""
    is_week = (weeks >= 0) & (weeks <= 53) & ~np.isnat(new_years)
    readings: list[tuple[object, Stamps, str]] = []
    for (first_day, in_first_week), name in _WEEK_NUMBERINGS.items():
        held = new_years + (in_first_week - 1) * ONE_DAY
        starts = held + ((weeks - 1) * 7 - (weekdays(held) - first_day) % 7) * ONE_DAY
        taken = np.unique(starts[is_week]).view(np.int64)
        faults = (-len(taken), np.count_nonzero(np.diff(taken) == 14 * DAY), len(readings))
        readings.append((faults, np.where(is_week, starts, NOT_A_DATE), name))
    _, starts, name = min(readings)
    return starts, f"Dated each numbered week on its {name}."


def _without_years(months: Integers, days: Integers, grains: NDArray[np.int8]) -> Dates:
    turns = np.cumsum(np.diff(months, prepend=months[:1]) == -11)
    is_leap_day = (months == 2) & (days == 29)
    first = 2000 - int(turns[is_leap_day][0]) if is_leap_day.any() else 2001
    return Dates(from_parts(first + turns, months, days), grains, has_years=False)


def _choose(
    readings: dict[str, Dates], texts: list[str], codes: NDArray[np.int32], given: DateOrder | None
) -> Dates:
    valid = {pattern: int(np.count_nonzero(~np.isnat(dates.stamps))) for pattern, dates in readings.items()}
    most = max(valid.values())
    enough = max(most - max(1, TYPING_ERRORS * most), 1)
    running = [pattern for pattern in readings if valid[pattern] >= enough] or list(readings)[:1]
    if len(running) > 1:
        running = _best_spaced({pattern: readings[pattern] for pattern in running})
        running = [pattern for pattern in running if valid[pattern] == max(valid[other] for other in running)]
    example = _telling_row(readings, running[0])
    text = texts[codes[example]]
    if len(running) > 1 and "-" not in text:  # Short years are written first only with hyphens.
        running = [pattern for pattern in running if pattern != "ymd"]
    if len(running) > 1 and len(running[0]) == 3:
        example = _telling_row({pattern: readings[pattern] for pattern in running}, running[0])
        meanings = {order: DAILY.label(readings[order].stamps[example]) for order in running}
        answers = {order: f"{date} ({ORDER_NAMES[order]})" for order, date in meanings.items()}
        question = f"Which date is {quoted(texts[codes[example]])}? The column fits each of these."
        raise Ambiguity(question, "date_order", answers)
    pattern, dates = running[0], readings[running[0]]
    if pattern in ("ym", "my") and _counts_years(texts, pattern):
        return replace(dates, has_years=False, notes=())
    if len(pattern) == 3 and (len(readings) > 1 or given in ("dmy", "mdy")) and most:
        meant = DAILY.label(dates.stamps[example])
        note = f"Read the dates {ORDER_NAMES[pattern]}: {quoted(text)} is {meant}."
        return replace(dates, order=cast(DateOrder, pattern), notes=(note, *dates.notes))
    return dates


def _counts_years(texts: list[str], pattern: str) -> bool:
    """1-01 to 3-12, or 1-Jan to 3-Dec: the years are numbered from 1, and are not 2001 to 2003."""
    starts = r"1\W+\w+" if pattern == "ym" else r"1\W+[^\W\d]+"
    has_year_last = any(re.fullmatch(r"\D+\d\d", text) for text in texts)
    return not has_year_last and any(re.fullmatch(starts, text) for text in texts)


def _telling_row(readings: dict[str, Dates], pattern: str) -> int:
    """The first row on which the chosen order makes a difference."""
    chosen = readings[pattern].stamps
    is_valid = ~np.isnat(chosen)
    differs: Flags = is_valid.copy()
    for other, dates in readings.items():
        if other != pattern:
            differs &= dates.stamps != chosen
    return int(np.argmax(differs if differs.any() else is_valid))


def _best_spaced(readings: dict[str, Dates]) -> list[str]:
    """The orders that fill a calendar best; among equals, those in which the file is sorted."""
    valid = {pattern: dates.stamps[~np.isnat(dates.stamps)] for pattern, dates in readings.items()}
    fullness = {order: coverage(stamps) * _plausibility(order, stamps) for order, stamps in valid.items()}
    fullest = max(fullness.values())
    is_series = fullest >= 0.5 and max(map(len, valid.values())) > 2
    best = [pattern for pattern in readings if not is_series or fullness[pattern] * CLEARLY_FULLER > fullest]
    in_order = [pattern for pattern in best if _is_sorted(valid[pattern])]
    return in_order if in_order and len(valid[in_order[0]]) >= FEWEST_TO_SHOW_ORDER else best


def _plausibility(pattern: str, stamps: Stamps) -> float:
    """Nobody writes monthly dates without a year, or yearly ones as a month and two digits."""
    calendar = infer_calendar(stamps)
    if len(pattern) == 3 or calendar is None or calendar.unit != "month":
        return 1.0
    return 0.5 if "y" not in pattern or calendar.size >= 12 else 1.0


def _is_sorted(stamps: Stamps) -> bool:
    steps = np.diff(stamps.view(np.int64))
    return bool(np.all(steps >= 0) or np.all(steps <= 0))
