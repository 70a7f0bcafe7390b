"""Backtests scored side by side: in the series' units, and on the same dates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
import pandas as pd
lazy from statsmodels.tsa.stattools import diebold_mariano_test

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.forecasting.backtest import Schedule, Trial, trial_of
from lagscope.forecasting.interface import Forecaster
from lagscope.forecasting.methods import Blended
from lagscope.forecasting.naive import Naive
from lagscope.forecasting.outlook import LEVELS
from lagscope.forecasting.pins import distinct
from lagscope.forecasting.rate import is_slow
from lagscope.forecasting.rivals import Rival
from lagscope.formatting import number_format
from lagscope.hypothesis import HypothesisTest
from lagscope.monitor import Monitor
from lagscope.reading.reader import Reading
from lagscope.series.timeseries import TimeSeries
from lagscope.wording import counted, listed

# A lead is tested on runs of origins, each a horizon long, and allows for correlation as they get many.
FEWEST_RUNS, RUNS_PER_LAG = 3, 10
# An unproven lead is noise up to this share of the error, and probable if it holds from most origins.
SMALL_LEAD, MOST_ORIGINS, FEWEST_WINS = 0.1, 0.8, 5
# Errors that differ by less than this share of the series' size are rounding.
SAME_ERROR = 1e-10
# Misses come in runs, so a sound 95% band often holds 90% of a backtest. It seldom holds under this.
POOR_COVERAGE = 0.85


@dataclass(frozen=True, eq=False)
class Backtest:
    """`m` is the lag of the naive error that scales the MASE."""

    series: TimeSeries
    schedule: Schedule
    m: int
    attempted: tuple[Trial, ...]

    def __post_init__(self) -> None:
        if not self.scored.any():
            cause = next((trial.failure for trial in self.attempted if trial.failure), "")
            raise ModelError(
                "No date has both a value and a forecast from every model, so there is nothing to score. "
                + (cause or "Choose more origins or a longer horizon.")
            )

    @cached_property
    def trials(self) -> dict[str, Trial]:
        """By name, without the methods that made no forecast at all."""
        names = distinct(trial.method.label for trial in self.attempted)
        named = zip(names, self.attempted, strict=True)
        return {name: trial for name, trial in named if not np.isnan(trial.forecast).all()}

    @cached_property
    def actual(self) -> Array:
        return self.series.values[self.schedule.rows]

    @cached_property
    def scored(self) -> np.ndarray:
        """Which steps from which origins count: those that were observed, and that every method forecast."""
        tables = [self.actual, *(trial.forecast for trial in self.trials.values())]
        return np.asarray(~np.isnan(tables).any(axis=0) & bool(self.trials))

    @cached_property
    def origins(self) -> Array:
        """Those with a step that counts."""
        return np.array(self.schedule.origins)[self.scored.any(axis=1)]

    @cached_property
    def measure(self) -> str:
        """The column that ranks the methods. On a mostly zero series, a forecast of zero has the best MAE."""
        return "rmse" if is_slow(self.series) else "mae"

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a method, lowest `measure` first. A positive bias means forecasts that were too high.

        The MAPE needs positive values, and the MASE a past that varies: they are NaN otherwise.
        `mae_hindsight` is a best case, with the actual values of regressors that were not known in advance.
        """
        rows = {name: self._scores(trial) for name, trial in self.trials.items()}
        return pd.DataFrame(rows).T.sort_values(self.measure, kind="stable").rename_axis("method")

    @cached_property
    def by_step(self) -> pd.DataFrame:
        """The MAE at each number of steps ahead."""
        table = pd.DataFrame({name: self._errors(name).mean(axis=0) for name in self.table.index})
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="steps ahead"))

    @property
    def winner(self) -> str:
        return str(self.table.index[0])

    def lead_over(self, name: str) -> HypothesisTest | None:
        """Diebold and Mariano's test on the `measure`. None when there are too few origins to tell.

        Origins whose forecasts overlap share their luck, so each run of them is averaged and counts once.
        On a dozen origins the usual Newey-West allowance raises up to twice as many false alarms.
        """
        spacing = np.diff(self.origins).min(initial=self.schedule.horizon)
        runs = len(self.origins) // ceil(self.schedule.horizon / spacing)
        if runs < FEWEST_RUNS:
            return None
        losses = (self._losses(each).dropna().to_numpy() for each in (self.winner, name))
        ours, theirs = (np.array([run.mean() for run in np.array_split(loss, runs)]) for loss in losses)
        null, lead, lags = "both forecast equally well", theirs - ours, runs // RUNS_PER_LAG
        rounding = SAME_ERROR * np.nanmax(np.abs(self.actual))
        if np.ptp(lead) <= rounding:
            return HypothesisTest("Diebold-Mariano", null, np.nan, float(lead.max() <= rounding))
        result = diebold_mariano_test(
            0 * ours, theirs, ours, lags=lags, criterion="mae", harvey_adj=True, horizon=lags + 1
        )
        return HypothesisTest("Diebold-Mariano", null, result.statistic, result.pvalue, lags)

    @cached_property
    def standings(self) -> pd.Series:
        """Each method against the winner, in two or three words."""
        return pd.Series(
            [f"lowest {self.measure.upper()}", *map(self._standing, self.table.index[1:])], self.table.index
        )

    def _standing(self, name: str) -> str:
        """A test that fails to show a large lead has not shown that there is none."""
        test, errors = self.lead_over(name), self.table[self.measure]
        if test and test.rejects:
            return "clearly worse"
        rounding = SAME_ERROR * np.nanmax(np.abs(self.actual))
        if errors[name] <= (1 + SMALL_LEAD) * errors[self.winner] + rounding:
            return "within noise" if test else "too little evidence"
        is_usual = self._wins_over(name) >= max(FEWEST_WINS, MOST_ORIGINS * len(self.origins))
        return "probably worse" if is_usual else "too little evidence"

    def _wins_over(self, name: str) -> int:
        return int((self._losses(self.winner) < self._losses(name)).sum())

    @cached_property
    def verdict(self) -> str:
        first = f"{self.winner} has the lowest error."
        rivals = self.standings.iloc[1:]
        close = rivals[rivals != "clearly worse"]
        if close.empty:
            return f"{first} Its lead over every other is more than noise."
        name, standing = close.index[0], close.iloc[0]
        alike = int((close == standing).sum()) - 1
        others = f" and {alike} more" if alike else ""
        if standing == "within noise":
            return f"{first} Its lead over {name}{others} is small, and within noise."
        wins = f"It beat {name} from {self._wins_over(name)} of {counted(len(self.origins), 'origin')}"
        if standing == "probably worse":
            return f"{first} {wins}, so it is probably better; proof would take more origins or fewer steps."
        return f"{first} {wins}: too little evidence to tell that from luck. Try more origins or fewer steps."

    @cached_property
    def notes(self) -> list[str]:
        """What was left out, and why."""
        failed = [trial for trial in self.attempted if trial.failure]
        kept = self.trials.values()
        return [
            f"{trial.method.label} has no forecast from {trial.models.count('')} of the origins, "
            f"so those count for no method. {trial.failure}"
            if trial in kept
            else f"{trial.method.label} is left out. {trial.failure}"
            for trial in failed
        ]

    def coverage(self, name: str) -> str:
        """A sentence on one method's intervals."""
        held = self.table.loc[name]
        narrow, wide = (f"{level}% band held {held[f'held_{level}']:.0%}" for level in LEVELS)
        dates, steps = counted(len(self.origins), "earlier date"), counted(self.schedule.horizon, "step")
        record = f"In forecasts from {dates}, up to {steps} ahead, the {wide} of the time and the {narrow}."
        if safer := self.safer_than(name):
            record += f" That is too narrow: the blend's {LEVELS[-1]}% band held {self._held[safer]:.0%}."
        elif self.is_overconfident(name):
            record += " Take the fan as too narrow."
        return f"{record} {self.trials[name].foresight}".rstrip()

    def is_overconfident(self, name: str) -> bool:
        return bool(self._held[name] < POOR_COVERAGE)

    def safer_than(self, name: str) -> str | None:
        """The blend, if its band held where this one's did not, and its error is not clearly the worse."""
        blend = next((each for each, trial in self.trials.items() if isinstance(trial.method, Blended)), None)
        if blend is None or self.is_overconfident(blend) or not self.is_overconfident(name):
            return None
        return None if self.standings[blend] == "clearly worse" else blend

    @property
    def _held(self) -> pd.Series:
        return self.table[f"held_{LEVELS[-1]}"]

    def comparison(self, name: str) -> str:
        """A sentence on one method against the naive forecast, the best rival and the blend."""
        errors, others = self.table[self.measure], []
        for kind in (Naive, Rival, Blended):
            names = [each for each in errors.index if isinstance(self.trials[each].method, kind)]
            others += [each for each in names[:1] if each != name]
        style = number_format(errors)
        against = listed((f"{errors[each]:{style}} for {each}" for each in others), len(others))
        mine = f"Its {'mean error' if self.measure == 'mae' else 'RMSE'} was {errors[name]:{style}}"
        ending = f" {better} did clearly better." if (better := self.clearly_better_than(name)) else ""
        return f"{mine}, against {against}.{ending}" if others else f"{mine}."

    def clearly_better_than(self, name: str) -> str | None:
        return self.winner if self.standings[name] == "clearly worse" else None

    def _losses(self, name: str) -> pd.Series:
        """The `measure` from each origin."""
        power = 2 if self.measure == "rmse" else 1
        return (self._errors(name) ** power).mean(axis=1) ** (1 / power)

    def _errors(self, name: str) -> pd.DataFrame:
        return pd.DataFrame(np.abs(self.trials[name].forecast - self.actual)).where(self.scored)

    def _scores(self, trial: Trial) -> pd.Series:
        scored, actual = self.scored, self.actual[self.scored]
        errors = trial.forecast[scored] - actual
        slack = SAME_ERROR * np.abs(actual)
        scores = {
            "mae": np.abs(errors).mean(),
            "rmse": np.sqrt(np.square(errors).mean()),
            "mase": np.abs(errors / self._scales[scored.nonzero()[0]]).mean(),
            "mape": np.abs(errors / actual).mean() if (actual > 0).all() else np.nan,
            "bias": errors.mean(),
        }
        for level, lower, upper in zip(LEVELS, trial.lower, trial.upper, strict=True):
            scores[f"held_{level}"] = np.mean(
                (lower[scored] - slack <= actual) & (actual <= upper[scored] + slack)
            )
        return pd.Series({**scores, "mae_hindsight": np.abs(trial.hindsight[scored] - actual).mean()})

    @cached_property
    def _scales(self) -> Array:
        """The seasonal naive forecast's mean error in each origin's past (Hyndman and Koehler 2006)."""
        changes = pd.Series(self.series.values).diff(self.m).abs()
        scales = changes.expanding().mean().to_numpy()[np.array(self.schedule.origins) - 1]
        return np.where(scales > 0, scales, np.nan)


def backtest(
    reading: Reading,
    methods: Sequence[Forecaster],
    schedule: Schedule,
    m: int,
    *,
    monitor: Monitor | None = None,
) -> Backtest:
    """Each method's trial is remembered, so one more method costs only its own."""
    watch = monitor or Monitor()
    trials = tuple(
        trial_of(
            reading, method, schedule, monitor=_Share(watch.stop, watch.progress, position, len(methods))
        )
        for position, method in enumerate(methods)
    )
    return Backtest(reading.series, schedule, m, trials)


@dataclass(frozen=True, eq=False)
class _Share(Monitor):
    """Reports on one of several equal shares of a job."""

    position: int = 0
    shares: int = 1

    def report(self, done: float, total: float) -> None:
        super().report(self.position + done / total, self.shares)
