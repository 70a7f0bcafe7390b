"""Regressors matched to a series by date and by name; by position only where there are no dates."""

import numpy as np
import pandas as pd

from lagscope.errors import DataError
from lagscope.model.spec import Spec
from lagscope.series.timeseries import TimeSeries

MAX_REGRESSORS = 500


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
    if not _has_dates(index) and not _has_dates(table.index) and len(table) != len(index):
        raise DataError(
            f"The regressors have {len(table):,} rows and the series has {len(index):,}. "
            "Without dates they are matched by row, so give both the same length."
        )
    matched = _on_index(table, index)
    _require_values(
        matched[~np.isnan(series.values)], "Fill them in, or trim the series to the dates they cover."
    )
    return matched


def match_future(
    exog: pd.DataFrame | None, history: pd.DataFrame | None, index: pd.Index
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
    matched = _on_index(table[history.columns], index)
    _require_values(matched, "Give these future values, or shorten the horizon.")
    return matched


def require_distinct_names(exog: pd.DataFrame, spec: Spec) -> None:
    for name in [*spec.arma_names, *[spec.constant_name] * spec.constant]:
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
    return table


def _has_dates(index: pd.Index) -> bool:
    return isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)


def _on_index(table: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    if _has_dates(index) != _has_dates(table.index):
        dated, undated = ("series has", "regressors") if _has_dates(index) else ("regressors have", "series")
        raise DataError(
            f"Only the {dated} dates, so rows cannot be matched safely. Give the {undated} dates too."
        )
    if not _has_dates(index):
        table = table.iloc[: len(index)].set_axis(index[: len(table)])
    elif isinstance(table.index, pd.PeriodIndex):
        table = table.reindex(pd.DatetimeIndex(index).to_period(table.index.freqstr)).set_axis(index)
    elif table.index.has_duplicates:
        repeated = table.index[table.index.duplicated()][0]
        raise DataError(f"The regressors have several rows for {repeated}. Keep one row for each date.")
    try:
        return table.reindex(index).astype(np.float64)
    except (TypeError, ValueError):
        text = next(name for name, dtype in table.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype))
        raise DataError(f"The regressor “{text}” is not numeric. Turn it into numbers or dummies.") from None


def _require_values(table: pd.DataFrame, remedy: str) -> None:
    unusable = ~np.isfinite(table.to_numpy())
    if unusable.any():
        column = int(unusable.any(axis=0).argmax())
        dates = table.index[unusable[:, column]].astype(str)
        where = dates[0] if len(dates) == 1 else f"{len(dates):,} steps from {dates[0]} to {dates[-1]}"
        raise DataError(f"The regressor “{table.columns[column]}” has no value for {where}. {remedy}")
