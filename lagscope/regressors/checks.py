"""Regressors that add nothing, that give the answer away, or that leave dates uncovered."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import IntEnum

import numpy as np
import pandas as pd

from lagscope.caching import cached
from lagscope.errors import DataError, ModelError
from lagscope.model.problem import CollinearError, Problem
from lagscope.model.spec import Spec
from lagscope.reading.reader import Reading
from lagscope.regressors.design import Design
from lagscope.regressors.periods import Periods
from lagscope.regressors.plan import Column, RegressorError, RegressorPlan, Remedy, removal
from lagscope.regressors.uploaded import values_of
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import named

# Parts add up to the series when they leave under this share of its spread: rounded figures never do exactly.
LEFT_OVER = 1e-3
PART_WEIGHT_TOLERANCE = 0.02
ROUNDING = 1e-9
ROWS_CHECKED, COLUMNS_CHECKED, SPARE_ROWS = 2_000, 100, 5


class Cover(IntEnum):
    """Where a regressor's value on a date comes from, from best to worst."""

    NOT_NEEDED = -1
    CALENDAR = 0
    GIVEN = 1
    FILLED = 2
    MISSING = 3


def without_redundant(
    series: TimeSeries, spec: Spec, matrix: pd.DataFrame | None, known: Sequence[str] = ()
) -> tuple[Problem, list[str]]:
    """The problem, and the columns left out of it, starting with those `known`.

    They are constant, or combinations of earlier ones, after the model's differencing.
    """
    redundant = list(known)
    while True:
        try:
            rest = None if matrix is None else matrix.drop(columns=redundant)
            return Problem.of(series, spec, rest), redundant
        except CollinearError as error:
            redundant.append(error.column)


@contextmanager
def collinear_remedied(design: Design, spec: Spec) -> Iterator[None]:
    try:
        yield
    except CollinearError as error:
        column = pd.DataFrame(design.matrix)[error.column].to_numpy()
        message = str(error)
        for m in spec.seasonal_differences:
            if np.abs(column[m:] - column[:-m]).max() < ROUNDING * np.ptp(column):
                message = (
                    f"“{error.column}” repeats every {m} steps, which the seasonal difference covers. "
                    "Leave it out, or set D to 0 on the Model page to measure its effect."
                )
        raise RegressorError(message, [_leaving_out(design, spec, error.column)]) from error


def _leaving_out(design: Design, spec: Spec, column: str) -> Remedy:
    """Leave out the column that the engine named, and all others that it would name next."""
    columns = [column]
    with suppress(ModelError):  # Too few observations: the next fit says so.
        columns = without_redundant(design.series, spec, design.matrix, columns)[1]
    kept = {part.term for part in design.parts if part.name not in columns}
    emptied = [part.term for part in design.parts if part.term not in kept]
    single = [part.name for part in design.parts if part.name in columns and part.term in kept]
    plan = replace(design.plan.without(*emptied), dropped=(*design.plan.dropped, *single))
    return Remedy("leave out", plan, named([*dict.fromkeys(emptied), *single]))


@cached
def check_giveaway(design: Design) -> None:
    """Raise if chosen columns, alone or with others of the main file, add up to the series."""
    series, history = design.reading.series, design.periods.history
    chosen = {name: given.numbers[history] for name, given in design.given.items() if not given.levels}
    if not chosen:
        return
    others = design.reading.columns.select_dtypes("number").iloc[: len(series), :COLUMNS_CHECKED]
    is_observed = ~np.isnan(series.values)
    complete = {
        str(name): column.to_numpy() for name, column in others.items() if column[is_observed].notna().all()
    }
    names = _addends(series.values, chosen) or _addends(series.values, complete | chosen)
    guilty = [name for name in names if name in chosen]
    if not guilty:
        return
    relation = "add up to the series" if len(names) > 1 else "is the series itself"
    raise RegressorError(
        f"{named(names)} {relation}, so the fit looks better than any forecast can be: "
        f"{named(guilty)} cannot be known before the series is.",
        [removal(design.plan, *guilty)],
    )


def _addends(values: np.ndarray, columns: dict[str, np.ndarray]) -> list[str]:
    table = np.column_stack([values, *columns.values()])
    table = table[np.isfinite(table).all(axis=1)][:ROWS_CHECKED]
    if len(table) < table.shape[1] + SPARE_ROWS:
        return []
    table = table - table.mean(axis=0)
    y, x = table[:, 0], table[:, 1:]
    scales = np.linalg.norm(x, axis=0) + np.finfo(float).tiny
    weights = np.linalg.lstsq(x / scales, y)[0] / scales
    is_part = np.abs(np.abs(weights) - 1) < PART_WEIGHT_TOLERANCE
    if np.linalg.norm(y - x[:, is_part] @ np.sign(weights[is_part])) >= LEFT_OVER * np.linalg.norm(y):
        return []
    return [name for name, part in zip(columns, is_part, strict=True) if part]


def coverage(plan: RegressorPlan, reading: Reading, horizon: int) -> pd.DataFrame:
    """A `Cover` for each term on each date of the history and the horizon. Gaps raise nothing here."""
    periods = Periods.of(reading.series, 0, horizon, plan.week_dates)
    table = pd.DataFrame(
        int(Cover.CALENDAR), periods.index, [term.name for term in plan.terms], dtype=np.int8
    )
    for term in plan.of_type(Column):
        table[term.name] = _cover(term, plan, reading, periods)
    return table


def _cover(term: Column, plan: RegressorPlan, reading: Reading, periods: Periods) -> np.ndarray:
    try:
        given = values_of(term, plan, reading, periods)
    except DataError:
        return np.full(len(periods), Cover.MISSING, dtype=np.int8)
    cover = np.where(np.isnan(given.numbers), Cover.MISSING, Cover.GIVEN).astype(np.int8)
    if term.lags == (0,):
        cover[periods.history][np.isnan(reading.series.values)] = Cover.NOT_NEEDED
    if term.gaps != "refuse":
        fillable = cover[: max(given.last_filled(term), periods.observed)]
        fillable[fillable == Cover.MISSING] = Cover.FILLED
    if term.future in ("extend", "off"):
        cover[periods.future] = np.minimum(cover[periods.future], Cover.FILLED)
    elif term.future != "given":
        cover[periods.future] = Cover.FILLED
    typed = periods.rows_of(periods.parse(entry.date for entry in plan.typed if entry.name == term.name))
    cover[typed[typed >= periods.observed]] = Cover.GIVEN
    return cover
