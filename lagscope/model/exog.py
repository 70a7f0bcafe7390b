"""Regressors matched to a series by date and by name; by position only where nothing else ties them."""

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.model.spec import Spec
from lagscope.reading.indexes import dated
from lagscope.series.timeseries import TimeSeries

MAX_REGRESSORS = 500
_PERIODS = {"monthly": ("M", 1), "quarterly": ("Q", 3), "yearly": ("Y", 12)}


def match_history(exog: pd.DataFrame | None, series: TimeSeries) -> pd.DataFrame | None:
    """Numbers on the series' index. They may be missing only where the series is."""
    if exog is None:
        return None
    table = _named_table(exog)
    if table.shape[1] == 0:
        return None
    if table.shape[1] > MAX_REGRESSORS:
        raise DataError(f"There are {table.shape[1]:,} regressors. Keep at most {MAX_REGRESSORS}.")
    index = series.data.index
    if _match_by_row(table.index, index):
        if len(table) != len(index):
            raise DataError(
                f"The regressors have {len(table):,} rows and the series has {len(index):,}. "
                "Without dates they are matched by row, so give both the same length."
            )
        table = table.set_axis(index)
    matched = _on_index(table, series, index)
    _require_values(
        matched[~np.isnan(series.values)], "Fill them in, or trim the series to the dates they cover."
    )
    return matched


def match_future(
    exog: pd.DataFrame | None, history: pd.DataFrame | None, series: TimeSeries, index: pd.Index
) -> pd.DataFrame | None:
    if history is None:
        if exog is not None and pd.DataFrame(exog).shape[1]:
            raise DataError("The model was fitted without regressors. Fit it with them, or forecast without.")
        return None
    table = pd.DataFrame() if exog is None else _named_table(exog)
    absent = [f"“{name}”" for name in history.columns if name not in table.columns]
    if absent:
        raise DataError(
            f"The forecast needs future values of {', '.join(absent)}. Give one for each future step."
        )
    table = table[history.columns]
    if _match_by_row(table.index, index):
        if len(table) != len(index) and np.array_equal(table.iloc[: len(history)], history):
            table = table.iloc[len(history) :]
        table = table.iloc[: len(index)].set_axis(index[: len(table)])
    matched = _on_index(table, series, index)
    _require_values(matched, "Give these future values, or shorten the horizon.")
    return matched


def require_distinct_names(exog: pd.DataFrame, spec: Spec) -> None:
    for name in [*spec.arma_names, spec.constant_name] if spec.constant else spec.arma_names:
        if name in exog.columns:
            raise DataError(
                f"The regressor “{name}” has the name of one of the model's own terms. Rename it."
            )


def _named_table(exog: pd.DataFrame) -> pd.DataFrame:
    table = (exog if isinstance(exog, pd.DataFrame) else pd.DataFrame(exog)).rename(columns=str)
    if table.columns.has_duplicates:
        raise DataError(
            f"Two regressors are named “{table.columns[table.columns.duplicated()][0]}”. Rename one."
        )
    return table.set_axis(dated(table.index))


def _has_dates(index: pd.Index) -> bool:
    return isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)


def _match_by_row(labels: pd.Index, index: pd.Index) -> bool:
    return not (_has_dates(index) or _has_dates(labels) or _share_numbers(labels, index))


def _share_numbers(labels: pd.Index, index: pd.Index) -> bool:
    """Whether both are numbered by the same thing, such as years. Numbers from 0 only count rows."""
    if labels.dtype.kind not in "iu" or not len(labels):
        return False
    return bool(labels.min() != 0 and index[0] != 0 and labels.isin(index).any())


def _period_of(series: TimeSeries) -> str | None:
    """The pandas period in which any date stands for a step. Fiscal quarters and years go by their month."""
    if series.frequency not in _PERIODS:
        return None
    period, months = _PERIODS[series.frequency]
    return period if series.data.index[0].month % months < 2 else "M"


def _on_index(table: pd.DataFrame, series: TimeSeries, index: pd.Index) -> pd.DataFrame:
    if _has_dates(index) != _has_dates(table.index):
        one, other = ("series has", "regressors") if _has_dates(index) else ("regressors have", "series")
        raise DataError(
            f"Only the {one} dates, so rows cannot be matched safely. Give the {other} dates too."
        )
    if not table.index.equals(index):
        labels, wanted = _comparable(table.index, series, index)
        if labels.has_duplicates:
            raise DataError(
                f"The regressors have several rows for {labels[labels.duplicated()][0]}. "
                "Combine them into one row for each step of the series."
            )
        table = table.set_axis(labels).reindex(wanted)
    try:
        return table.set_axis(index).astype(np.float64)
    except TypeError, ValueError:
        text = next(name for name, dtype in table.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype))
        raise DataError(f"The regressor “{text}” is not numeric. Turn it into numbers or dummies.") from None


def _comparable(labels: pd.Index, series: TimeSeries, index: pd.Index) -> tuple[pd.Index, pd.Index]:
    """The regressors' labels and the series', in a form in which those of one step are equal."""
    if not isinstance(index, pd.DatetimeIndex):
        return labels, index
    if isinstance(labels, pd.PeriodIndex):
        return labels, index.tz_localize(None).to_period(labels.freqstr)
    labels = pd.DatetimeIndex(labels)
    if period := _period_of(series):
        return labels.tz_localize(None).to_period(period), index.tz_localize(None).to_period(period)
    if (labels.tz is None) != (index.tz is None):
        raise DataError(
            f"Only the dates of the {'series' if index.tz else 'regressors'} have a time zone. "
            "Give both a zone, or drop it with tz_localize(None)."
        )
    return (labels, index) if labels.unit == index.unit else (labels.as_unit("us"), index.as_unit("us"))


def _require_values(table: pd.DataFrame, remedy: str) -> None:
    unusable = ~np.isfinite(table.to_numpy())
    if unusable.any():
        column = int(unusable.any(axis=0).argmax())
        dates = table.index[unusable[:, column]].astype(str)
        where = dates[0] if len(dates) == 1 else f"{len(dates):,} steps from {dates[0]} to {dates[-1]}"
        raise DataError(f"The regressor “{table.columns[column]}” has no value for {where}. {remedy}")
