"""Step 4: which columns say when, and the date of each row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lagscope.errors import DataError
from lagscope.series.calendar import STAMP, Stamps
from lagscope.series.options import DateOrder, ReadOptions
from lagscope.series.spacing import AGREEING, MOSTLY, coverage, sorted_distinct
from lagscope.series.steps.cells import distinct, is_filled, plain, sample
from lagscope.series.steps.dates import Dates, Grain
from lagscope.series.steps.moments import read_moments, without_zero_decimals
from lagscope.series.steps.spelling import is_date, spell_clock, spell_date, split_clock
from lagscope.series.steps.table import Column, Table
from lagscope.series.steps.words import HEADINGS, LABEL_WORDS, is_about_time, words_of
from lagscope.series.wording import named, quoted

COLUMNS_SEARCHED = 40
CELLS_JUDGED = 60
# Bare numbers are dates only if they fill this share of a calendar, or their heading says so.
WELL_FILLED = 0.8
EARLIEST_BARE_YEAR = np.datetime64("1700")
EARLIEST_BARE_DAY = np.datetime64("1950")
LATEST_BARE_DATE = np.datetime64("2110")
# A column of written dates may also hold this few, among totals and notes.
FEWEST_READ = 0.4

_RANGES = {"quarter": 4, "month": 13, "week": 53, "day": 366, "hour": 25, "minute": 59}
_OF_A_DATE = {
    "of",
    "the",
    "number",
    "num",
    "no",
    "nr",
    "id",
    "ending",
    "beginning",
    "iso",
    "calendar",
    "fiscal",
}
_ROLES_BY_SHAPE = {"M": "month", "q": "quarter", "h": "quarter", "w": "week"}
_MARKS = {"quarter": "Q", "month": "M", "week": "W"}


@dataclass(frozen=True, eq=False)
class Timeline:
    """`columns` gave the dates. `related` are all the columns that only say when."""

    dates: Dates
    columns: tuple[Column, ...]
    related: tuple[Column, ...]


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isascii() and text.isdigit() and "1500" <= text <= "2199"


def find_timeline(table: Table, options: ReadOptions) -> Timeline | None:
    if options.date == ():
        return None
    wanted = table.find(options.value) if options.value else None
    searched = [*table.columns[:COLUMNS_SEARCHED], *table.columns[COLUMNS_SEARCHED:][-3:]]
    roles = {column: role_of(column) for column in searched}
    roles = {column: role for column, role in roles.items() if column is not wanted or role == "date"}
    if table.is_turned:
        roles.pop(table.columns[-1], None)
    _name_bare_parts(roles)
    full_dates = [column for column, role in roles.items() if role == "date"]
    if options.date:
        parts = [table.column(name) for name in options.date]
        dates = _read_parts(_given_roles(parts, roles), options.date_order)
        if dates is None or np.isnat(dates.stamps).mean() > MOSTLY:
            raise DataError(
                f"No dates could be read from {named(options.date)}. Choose other columns, or none."
            )
        return Timeline(dates, tuple(parts), (*parts, *full_dates))
    for candidate in _candidates(table, roles):
        dates = _read_parts(candidate, options.date_order)
        if dates and _is_believable(dates, candidate, table):
            return Timeline(dates, tuple(candidate.values()), (*candidate.values(), *full_dates))
    if full_dates:
        raise DataError(
            f"{quoted(full_dates[0].name)} seems to hold dates, such as {quoted(sample(full_dates[0].cells)[0])}, "
            "but too few can be read. Write them as 2024-03-15, or read the file without dates: date=()."
        )
    return None


def dates_of_labels(labels: list[str]) -> Stamps | None:
    """The dates in a pandas index of text, if every label is one."""
    cells = pa.array(labels)
    if not all(is_date(text) or is_year(text) for text in sample(cells)):
        return None
    dates = read_moments(cells, None)
    return dates.stamps if dates.has_years and not np.isnat(dates.stamps).any() else None


def role_of(column: Column) -> str:
    """ "date", "time", the name of a part of a date, "number" or nothing."""
    texts = [re.sub(r"^(\d+)[.,]0+$", r"\1", text) for text in sample(column.cells, CELLS_JUDGED)]
    if not texts:
        return ""
    heading = set(words_of(column.name)) - _OF_A_DATE if column.is_named else set()
    role, count = Counter(map(_role_of_text, texts)).most_common(1)[0]
    is_clock_with_points = "time" in heading and all(
        re.fullmatch(r"\d\d?\.[0-5]\d\.\d\d", text) for text in texts
    )
    if is_clock_with_points:
        return "time"
    years = sum(map(is_year, texts))
    if role != "date" and years and years + sum(map(is_date, texts)) > MOSTLY * len(texts):
        return "year" if not any(map(is_date, texts)) else "date"
    if count < 0.5 * len(texts) or role != "number":
        return role if count >= 0.5 * len(texts) else ""
    whole = [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 5]
    for part, largest in _RANGES.items():
        is_named_so = (
            heading & HEADINGS[part] and heading <= HEADINGS[part] | HEADINGS["year"] | HEADINGS["month"]
        )
        if (
            is_named_so
            and len(whole) >= count
            and max(whole) <= largest
            and not (part == "month" and heading & HEADINGS["day"])
        ):
            return part
    return "number"


def _role_of_text(text: str) -> str:
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return "number"
    if is_date(text):
        return "date"
    if not text.replace(".", "").isdigit() and spell_clock(text):
        return "time"
    spelled = spell_date(text)
    return _ROLES_BY_SHAPE.get(spelled.shape, "") if spelled else ""


def _name_bare_parts(roles: dict[Column, str]) -> None:
    """Without headings, small whole numbers after a repeating year are its month, day and hour."""
    columns = list(roles)
    year = next((place for place, column in enumerate(columns) if roles[column] == "year"), len(columns))
    parts = [("month", 12), ("day", 31), ("hour", 24)]
    for count, (column, (part, largest)) in enumerate(zip(columns[year + 1 :], parts, strict=False), 1):
        heads = [plain(other.cells[:2000]).to_pylist() for other in columns[year : year + count + 1]]
        whole = [int(text) for text in heads[-1] if text.isascii() and text.isdigit() and len(text) < 3]
        repeats = len(set(zip(*heads[:-1], strict=True))) < MOSTLY * len(heads[0])
        if roles[column] == part:
            continue
        if column.is_named or not repeats or len(whole) < WELL_FILLED * len(heads[0]):
            return
        if max(whole) > largest:
            if part == "month" and max(whole) <= _RANGES["week"]:
                roles[column] = "week"
            return
        roles[column] = part


def _given_roles(parts: list[Column], roles: dict[Column, str]) -> dict[str, Column]:
    """Numbers take the next free place in the order year, month, day, hour, minute."""
    if len(parts) == 1:
        return {"month" if roles.get(parts[0]) == "month" else "date": parts[0]}
    given: dict[str, Column] = {}
    for column in parts:
        role = roles.get(column, "")
        if role in ("", "number") or role in given:
            order = ["hour", "minute"] if "date" in given else ["year", "month", "day", "hour", "minute"]
            role = next((part for part in order if part not in given), "") if given else "date"
        given[role] = column
    if "year" not in given and "date" in given and given.keys() & {"month", "quarter", "week"}:
        given["year"] = given.pop("date")
    return given


def _candidates(table: Table, roles: dict[Column, str]) -> Iterator[dict[str, Column]]:
    """Sets of columns that could date the rows, likeliest first."""
    first = {role: column for column, role in reversed(roles.items())}
    years = [column for column, role in roles.items() if role == "year"]
    if years:
        first["year"] = next((column for column in years if is_about_time(column.name)), years[0])
    clock = {
        role: first[role] for role in (["time"] if "time" in first else ["hour", "minute"]) if role in first
    }
    if "minute" in clock and "hour" not in clock:
        clock = {}
    inner = next(
        (
            part
            for part in (("month", "day"), ("week",), ("month",), ("quarter",), ("day",))
            if first.keys() >= set(part)
        ),
        (),
    )
    found = [{"date": column} for column, role in roles.items() if role == "date"]
    if years and (inner or ("date" in first and _lacks_year(first["date"]))):
        parts = {role: first[role] for role in ("year", *inner)}
        found.insert(
            len(found) if inner else 0, parts if inner else {"year": first["year"], "month": first["date"]}
        )
    counts = [_variety(candidate) for candidate in found]
    for candidate, count in zip(found, counts, strict=True):
        if 2 * count > max(counts):
            is_daily = "day" in candidate or ("date" in candidate and not _has_clock(candidate["date"]))
            yield candidate | clock if is_daily else candidate
    numbers = [column for column, role in roles.items() if role in ("year", "number")]
    likely = [column for column in numbers if column.is_named and is_about_time(column.name)]
    for column in dict.fromkeys(
        [*likely, *years, *(column for column in numbers if column in table.columns[:2])]
    ):
        yield {"date": column} | clock
    if "month" in first:
        yield {"month": first["month"]}


def _lacks_year(column: Column) -> bool:
    spelled = [spell_date(text) for text in sample(column.cells, CELLS_JUDGED)]
    return all(cell.shape in ("nn", "nM", "Mn") for cell in spelled if cell)


def _has_clock(column: Column) -> bool:
    return len({split_clock(text)[1] for text in sample(column.cells, CELLS_JUDGED)}) > 1


def _variety(candidate: dict[str, Column]) -> int:
    """The different dates among the first rows. A release date has few, and the dates of a series many."""
    heads = [plain(column.cells[:5000]).to_pylist() for column in candidate.values()]
    return len(set(zip(*heads, strict=True)))


def _read_parts(parts: dict[str, Column], order: DateOrder | None) -> Dates | None:
    clocks = _clock_texts(parts)
    if "date" in parts:
        cells = parts["date"].cells
        return read_moments(cells if clocks is None else _carried_down(cells, clocks), order, clocks)
    if "year" not in parts:
        return _months_alone(parts["month"]) if "month" in parts else None
    inner = [
        _marked(parts[role], _MARKS.get(role, ""))
        for role in ("quarter", "month", "week", "day")
        if role in parts
    ]
    if not inner:
        return read_moments(parts["year"].cells, order)
    years = _carried_down(without_zero_decimals(parts["year"].cells), inner[0])
    if "day" in parts and len(inner) == 1:
        return _days_of_year(years, inner[0])
    dates = read_moments(pc.binary_join_element_wise(years, *inner, " "), "ymd", clocks)
    return _over_new_year(
        replace(dates, order=None, notes=tuple(note for note in dates.notes if "year first" not in note))
    )


def _marked(column: Column, mark: str) -> pa.Array:
    texts, codes = distinct(without_zero_decimals(column.cells))
    return pa.array([mark + text if text.isdigit() else text for text in texts], pa.string()).take(codes)


def _clock_texts(parts: dict[str, Column]) -> pa.Array | None:
    if "time" in parts:
        return parts["time"].cells
    if "hour" not in parts:
        return None
    minutes = (
        pc.utf8_lpad(without_zero_decimals(parts["minute"].cells), 2, "0") if "minute" in parts else "00"
    )
    return pc.binary_join_element_wise(without_zero_decimals(parts["hour"].cells), minutes, ":")


def _carried_down(outer: pa.Array, inner: pa.Array) -> pa.Array:
    """A year or a day may be written once, beside the first of its months or hours."""
    is_written = is_filled(outer)
    if is_written.all():
        return plain(outer)
    rows = np.arange(len(outer))
    return plain(outer).take(np.where(is_filled(inner), np.maximum.accumulate(rows * is_written), rows))


def _days_of_year(years: pa.Array, days: pa.Array) -> Dates:
    texts, codes = distinct(days)
    counts = np.array(
        [int(text) - 1 if re.fullmatch(r"[0-9]{1,3}", text) else "NaT" for text in texts], "timedelta64[D]"
    )
    return Dates(read_moments(years, None).stamps + counts[codes])


def _months_alone(column: Column) -> Dates | None:
    texts, codes = distinct(_marked(column, "M"))
    months = np.array(
        [cell.numbers[0] if cell and cell.shape == "M" else 0 for cell in map(spell_date, texts)]
    )[codes]
    steps = np.diff(months[months > 0]) % 12
    if not len(steps) or np.mean(steps == 1) < WELL_FILLED:
        return None
    stamps = np.full(len(months), "NaT", dtype=STAMP)
    stamps[months > 0] = (months[months > 0][0] - 1 + np.append(0, np.cumsum(steps))).astype("datetime64[M]")
    return Dates(stamps, has_years=False)


def _over_new_year(dates: Dates) -> Dates:
    """A financial year keeps its number while its months run on into the next calendar year."""
    rows = np.flatnonzero(~np.isnat(dates.stamps) & (dates.grains == Grain.MONTH))
    months = dates.stamps[rows].astype("datetime64[M]")
    steps = np.diff(months).astype(np.int64)
    if (
        not np.any(steps == -11)
        or not np.isin(steps, (1, -11, 13)).all()
        or len(np.unique(months)) < len(months)
    ):
        return dates
    stamps = dates.stamps.copy()
    stamps[rows] = months[0] + np.arange(len(rows))
    note = "The months of each year run past December, so January onwards was put in the next calendar year."
    return replace(dates, stamps=stamps, notes=(*dates.notes, note))


def _is_believable(dates: Dates, parts: dict[str, Column], table: Table) -> bool:
    """Bare numbers may be values or row numbers that merely look like dates."""
    column = parts.get("date") or parts.get("year") or parts["month"]
    stamps = dates.stamps[~np.isnat(dates.stamps)]
    read_share = len(stamps) / max(np.count_nonzero(is_filled(column.cells)), 1)
    role = role_of(column)
    if role == "date" or "date" not in parts:
        return read_share >= FEWEST_READ
    if len(table.columns) == 1 or read_share < (MOSTLY if role == "year" else AGREEING):
        return False
    if column.is_named and is_about_time(column.name):
        return True
    if not LABEL_WORDS.isdisjoint(set(words_of(column.name)) - {"index", "unnamed", "rownames"}):
        return False
    moments = stamps.view(np.int64)
    steps = np.diff(moments)
    is_in_order = (
        len(sorted_distinct(moments)) > 2 and max(np.mean(steps >= 0), np.mean(steps <= 0)) >= WELL_FILLED
    )
    is_recent = stamps.max() >= (EARLIEST_BARE_YEAR if dates.grains is not None else EARLIEST_BARE_DAY)
    return bool(
        is_in_order and is_recent and stamps.max() < LATEST_BARE_DATE and coverage(stamps) >= WELL_FILLED
    )
