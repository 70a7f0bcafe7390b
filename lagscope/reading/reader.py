"""From a file to a series. Each stage says in a sentence what it skipped, merged or assumed."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.reading.extraction import Extract
from lagscope.reading.glimpse import Glimpse, glimpse_of
from lagscope.reading.options import Ambiguity, ReadOptions, Source
from lagscope.reading.parsing import Parsed
from lagscope.reading.settling import JOINED, Book, parse
from lagscope.reading.spelling.words import folded
from lagscope.reading.table.locating import Column
from lagscope.reading.table.rows import one_frequency
from lagscope.reading.values.choosing import ROW_COUNT, choose_rows
from lagscope.reading.values.missing_codes import Suspect
from lagscope.reading.values.panel import TOTAL
from lagscope.series.limits import MAX_FILE_BYTES, check_shape, check_size
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import counted, named, quoted

# Callers of the reader need import no other module of it.
__all__ = ["JOINED", "TOTAL", "Ambiguity", "ReadOptions", "Source"]

AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Reading:
    """`columns` holds the file's other columns (float or text) on the series' calendar, future rows included.

    `used` is the options with every guess filled in, and the fields after it are what else could be chosen.
    `hidden` holds the values that the user treats as missing.
    """

    series: TimeSeries
    columns: pd.DataFrame
    used: ReadOptions = AUTOMATIC
    series_names: tuple[str, ...] = ()
    value_names: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    hidden: pd.Series = field(default_factory=pd.Series)
    glimpse: Glimpse | None = None


@dataclass(frozen=True, eq=False)
class Columns:
    """A regressor or event file: its columns (float or text; none in a bare list of dates) by sorted date."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Collection:
    """Every series of a file, parsed once: those of a long or wide file, or else its columns of numbers.

    Readings hold only the other columns that are `kept`, if given, so that their cost stays level.
    """

    parsed: Parsed
    kept: list[Column] | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:
        parsed = self.parsed
        if parsed.panel:
            return parsed.panel.names
        return tuple(column.name for column in parsed.measures or parsed.numeric) or (ROW_COUNT,)

    def options_for(self, name: str) -> ReadOptions:
        """The options under which `read` gives this series."""
        chosen: dict[str, Any] = {"select": name} if self.parsed.panel else {"value": name, "select": None}
        return replace(self.parsed.options, **chosen)

    def with_columns(self, names: set[str], first: int = 0) -> Collection:
        """With the columns of these folded names, and the `first` few."""
        others = enumerate(self.parsed.others)
        return replace(self, kept=[c for place, c in others if place < first or folded(c.name) in names])

    def series(self, name: str) -> TimeSeries:
        return Extract(self.parsed, self.options_for(name)).series

    def read(self, name: str) -> Reading:
        return _reading(Extract(self.parsed, self.options_for(name)), self.kept)


def read_series(
    file: str | PathLike[str] | IO[bytes] | IO[str] | bytes,
    value: str | None = None,
    select: str | int | None = None,
    **options: Any,
) -> TimeSeries:
    """One series from a file. `select` names it in a long or wide file. See `ReadOptions` for the rest."""
    chosen = ReadOptions.of(value=value, select=select, **options)
    return Extract(parse(load(file), chosen), chosen).series


def read(source: Source, options: ReadOptions = AUTOMATIC) -> Reading:
    parsed = parse(source, options)
    found = Extract(parsed, options)
    counts = [ROW_COUNT] if found.regular and found.regular.rule else []
    return replace(
        _reading(found),
        series_names=parsed.panel.names if parsed.panel else (),
        value_names=(*(column.name for column in (*parsed.numeric, *parsed.apart)), *counts),
        headings=tuple(column.name for column in parsed.table.columns),
        glimpse=glimpse_of(parsed.cells, parsed.sheets, parsed.sheet, (parsed, found.choice)),
    )


def read_collection(source: Source, options: ReadOptions = AUTOMATIC) -> Collection:
    return Collection(parse(source, options))


def read_columns(source: Source, options: ReadOptions = AUTOMATIC) -> Columns:
    """The rows keep their own dates, however they are spaced or repeated. Every dated sheet is read."""
    book = Book(source, options)
    first = book.data_sheet()
    parsed = book.settled(first, is_alone=not options.sheet)
    found = _columns(parsed)
    if options.sheet or not parsed.is_dated:
        return found
    frames, notes = {first.name: found.frame}, list(found.notes)
    for sheet in (sheet for sheet in book.shown if sheet is not first):
        with suppress(DataError):
            other = book.settled(sheet, is_alone=True)
            frame = _columns(other).frame
            if other.is_dated and (frame.index.is_unique or list(frame) == list(found.frame)):
                seen = pd.concat(frames.values()).reindex(columns=frame.columns)
                clashing = frame.columns[seen[seen.index.isin(frame.dropna(how="all").index)].notna().any()]
                frames[sheet.name] = frame.rename(columns={c: f"{c} ({sheet.name})" for c in clashing})
    if len(frames) == 1:
        return found
    notes[0] = f"Used the sheets {named(list(frames), 6)}, of {len(book.names)}."
    frame = pd.concat(frames.values()).sort_index(kind="stable")
    return Columns(frame.groupby(level=0).first() if found.frame.index.is_unique else frame, tuple(notes))


def _columns(parsed: Parsed) -> Columns:
    options, panel = parsed.options, parsed.panel
    notes = list(parsed.notes)
    rows = choose_rows(parsed, options.select, notes)[1] if options.select else parsed.rows
    dates = parsed.timeline.dates if parsed.timeline else None
    is_log = panel and panel.is_log and not options.select
    columns = [c for c in (parsed.undated if is_log else parsed.others) if c not in parsed.table.labels]
    if dates is None or not dates.has_years:
        return Columns(parsed.frame(columns, rows), tuple(notes))
    rows = one_frequency(dates, rows, options.frequency, notes)
    frame = parsed.frame(columns, rows).set_axis(pd.DatetimeIndex(dates.stamps[rows], name="date"))
    if panel and not options.select and len(frame.columns) == 1 and parsed.numeric:
        names = panel.names
        check_shape(frame.index.nunique(), len(names))
        members = np.array(names, dtype=object)[panel.members[np.searchsorted(parsed.rows, rows)]]
        frame = frame.iloc[:, 0].groupby([frame.index, members]).mean().unstack().reindex(columns=list(names))
        notes.append(f"Made a column of each of the file's {len(names):,} series.")
    return Columns(frame.sort_index(kind="stable"), tuple(notes))


def glimpse(source: Source, options: ReadOptions = AUTOMATIC) -> Glimpse:
    """The cells of a file that gives no series yet."""
    book = Book(source, options)
    sheet = book.data_sheet()
    return glimpse_of(sheet.read(), book.names, sheet.name or None)


def load(file: str | PathLike[str] | IO[bytes] | IO[str] | bytes) -> Source:
    """A path, an open file or bytes. A path past the size limit is refused unread."""
    if isinstance(file, str | PathLike):
        path = Path(file).expanduser()
        try:
            check_size(path.stat().st_size)
            with path.open("rb") as stream:
                return Source(path.name, stream.read(-1 if path.is_file() else MAX_FILE_BYTES + 1))
        except OSError as error:
            cause = f"{quoted(path.name)} cannot be opened: {error.strerror}"
            raise DataError(f"{cause}. Check the path.") from None
    if not isinstance(file, bytes) and not hasattr(file, "read"):
        raise DataError(f"A {type(file).__name__} is not a file. Pass a path, an open file or bytes.")
    content = file if isinstance(file, bytes) else file.read(MAX_FILE_BYTES + 1)
    return Source("data", content.encode() if isinstance(content, str) else content)


def _reading(found: Extract, kept: list[Column] | None = None) -> Reading:
    parsed, series = found.parsed, found.series
    columns = found.other_columns(parsed.others if kept is None else kept)
    if future := len(columns) - len(series):
        note = f"Kept the other columns for {counted(future, 'step')} more, as future regressors."
        series = replace(series, notes=(*series.notes, note))
    used = _used(found)
    return Reading(series, columns, used, sheets=parsed.sheets, suspects=found.suspects, hidden=found.hidden)


def _used(found: Extract) -> ReadOptions:
    parsed, column, timeline = found.parsed, found.choice.column, found.parsed.timeline
    return replace(
        found.options,
        sheet=parsed.sheet,
        layout=found.options.layout or ("across" if parsed.table.is_turned else "down"),
        empty=found.empty,
        encoding=parsed.cells.encoding,
        separator=parsed.cells.separator,
        header_row=parsed.table.header_row,
        date=tuple(part.name for part in timeline.columns) if timeline else (),
        date_order=timeline.dates.order if timeline else None,
        decimal=parsed.numbers(column).decimal if column else None,
        value=column.name if column else ROW_COUNT,
        series_by=tuple(key.name for key in parsed.panel.keys) if parsed.panel else (),
        select=found.choice.member,
        missing_codes=found.codes,
        frequency=found.frequency,
        repeats=found.regular.rule if found.regular else None,
    )
