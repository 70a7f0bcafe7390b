"""The series and slider moves that the pages are timed on."""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks import datasets
from lagscope.identify.choices import Choices
from lagscope.model.spec import Spec
from lagscope.project import file as project
from lagscope.project.analysis import Analysis
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors.plan import Column, RegressorPlan
from tests.model.seasonal import hourly_load

# Each move lands on a model that has not been shown, but the Model page fits one step ahead while it is idle.
MOVES = "d+ q- p+ d- P+ q+ d+ p+ Q- d-"
LONG_MOVES = "d- q- d+ p+ d-"
# These follow the moves, and go too far to have been fitted ahead.
JUMPS = (("q", 2), ("p", -2), ("q", -2))


@dataclass(frozen=True, eq=False)
class Case:
    """The first column is the series and the rest are regressors."""

    name: str
    table: pd.DataFrame
    start: Spec
    moves: str

    def csv(self, folder: Path) -> Path:
        path = folder / "series.csv"
        self.table.rename_axis("date").to_csv(path, float_format="%.6f")
        return path

    def project(self, folder: Path) -> Path:
        value, *regressors = self.table.columns
        # A name of its own, so that nothing is cached from an earlier round.
        source = Source(f"{uuid4()}.csv", self.csv(folder).read_bytes())
        plan = RegressorPlan(tuple(Column(name, known=True) for name in regressors))
        path = folder / project.file_name(source)
        path.write_bytes(
            project.save(Analysis(source, ReadOptions(value=value), Choices.of(self.start), plan))
        )
        return path


def airline() -> Case:
    table = np.log(datasets.airline()).to_frame("passengers")
    return Case("Log airline, 144 months", table, Spec.of((0, 0, 1), (0, 1, 1, 12)), MOVES)


def weekly_co2() -> Case:
    return Case(
        "CO₂, 520 weeks", datasets.weekly_co2().to_frame("co2"), Spec.of((1, 0, 1), (1, 1, 1, 52)), "d+"
    )


def hourly() -> Case:
    """The first move is to (1,0,1)(0,1,1)24, the model that made the data."""
    hours = pd.date_range("2010-01-01", periods=100_000, freq="h")
    seasonal_ma, seasonal_difference = (np.r_[1, np.zeros(23), weight] for weight in (-0.9, -1))
    noise = np.random.default_rng(0).normal(size=len(hours))
    load = lfilter(np.convolve([1, 0.3], seasonal_ma), np.convolve([1, -0.8], seasonal_difference), noise)
    table = pd.DataFrame({"load": 500 + 40 * np.sin(2 * np.pi * hours.hour / 24) + load}, hours)
    return Case("100,000 hours", table, Spec.of((1, 1, 1), (0, 1, 1, 24)), LONG_MOVES)


def two_seasons() -> Case:
    start = Spec.of((1, 1, 1), [(0, 1, 1, 24), (1, 0, 1, 168)])
    return Case("12 weeks of hours, two seasons", hourly_load(12).to_frame(), start, LONG_MOVES)


def daily_with_regressors() -> Case:
    days, future, count = 3 * 365, 28, 30
    rng = np.random.default_rng(0)
    dates = pd.date_range("2021-01-01", periods=days + future)
    table = pd.DataFrame(rng.normal(size=(len(dates), count)), dates).add_prefix("x")
    errors = lfilter([1, 0.3], [1, -0.6], rng.normal(size=len(dates)))
    sales = 200 + 10 * np.sin(2 * np.pi * dates.dayofweek / 7) + table @ rng.normal(size=count) + errors
    table.insert(0, "sales", pd.Series(sales, dates).iloc[:days])
    return Case("3 years of days, 30 regressors", table, Spec.of((0, 0, 1), (0, 1, 1, 7)), MOVES)


def small_to_large() -> tuple[Case, ...]:
    return airline(), daily_with_regressors(), hourly()
