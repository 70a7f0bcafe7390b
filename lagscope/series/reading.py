"""From a file to a series."""

import io
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from lagscope.errors import DataError
from lagscope.series.options import Ambiguity, ReadOptions, Source
from lagscope.series.timeseries import TimeSeries

__all__ = ["Ambiguity", "Columns", "ReadOptions", "Reading", "Source", "read", "read_series"]

AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Reading:
    """`columns` holds the file's other columns (float or text) on the series' calendar, future rows included."""

    series: TimeSeries
    columns: pd.DataFrame
    series_names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Columns:
    """A regressor or event file: its columns (float or text; none in a bare list of dates) by sorted date."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Collection:
    """Every series of a file, parsed once."""

    names: tuple[str, ...]
    frame: pd.DataFrame

    def read(self, name: str) -> Reading:
        frame = self.frame
        if isinstance(frame.index, pd.DatetimeIndex):
            frame = frame.asfreq(pd.infer_freq(frame.index) or "D")
        data = frame[name].loc[: frame[name].last_valid_index()]
        step = getattr(frame.index, "freq", None)
        period = {"M": 12, "Q": 4, "W": 52, "D": 7, "h": 24}.get(step.name[0], 1) if step else 1
        return Reading(TimeSeries(data, period, (), step), frame.drop(columns=name))


def read_columns(source: Source, options: ReadOptions = AUTOMATIC) -> Columns:
    try:
        frame = pd.read_csv(io.BytesIO(source.content), index_col=0, dtype={0: str})
        frame.index = pd.to_datetime(frame.index)
    except ValueError as error:
        raise DataError("The file is not a table of dates and numbers. Upload a CSV file.") from error
    return Columns(frame.astype(dict.fromkeys(frame.select_dtypes("number"), float)).sort_index())


def read_collection(source: Source, options: ReadOptions = AUTOMATIC) -> Collection:
    frame = read_columns(source, options).frame
    return Collection(tuple(frame.select_dtypes("number")), frame)


def read(source: Source, options: ReadOptions = AUTOMATIC) -> Reading:
    collection = read_collection(source, options)
    return collection.read(options.value or collection.names[0])


def read_series(path: str | PathLike[str], **options: Any) -> TimeSeries:
    return read(Source(Path(path).name, Path(path).read_bytes()), ReadOptions(**options)).series
