"""A blend of the plausible small models, across orders, differencing and log or not."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from lagscope.forecasting.consensus import Consensus
from lagscope.forecasting.families import PLENTY, voices_for
from lagscope.forecasting.interface import Member
from lagscope.forecasting.judging import judged
from lagscope.forecasting.voices import Voice
from lagscope.identify.choices import Choices
from lagscope.model.fit import Fit
from lagscope.model.forecast import Forecast
from lagscope.monitor import Monitor
from lagscope.needs.finding import PLAIN
from lagscope.needs.treatment import Treatment
from lagscope.regressors.future import Future
from lagscope.selection.parallel import ALL_CORES
from lagscope.series.timeseries import TimeSeries
from lagscope.series.transforms import IDENTITY
from lagscope.wording import counted


@dataclass(frozen=True, eq=False)
class Blend:
    """`spread` widens or narrows every voice's band."""

    voices: tuple[Voice, ...]
    spread: float
    treatment: Treatment
    explanation = (
        "One chosen model is overconfident, because its intervals ignore that another might have been "
        "chosen. The blend takes each plausible family (log or not, d and D) and the Theta and naive "
        "methods, drops those that are plainly wrong for this series, and takes the median. Where they "
        "disagree, its intervals widen."
    )

    @classmethod
    def of(cls, series: TimeSeries, m: int, exog: pd.DataFrame | None = None) -> Blend:
        """Of the series as it is, with no findings."""
        return cls.treated(Treatment.of(series, exog, PLAIN), (m,))

    @classmethod
    def treated(
        cls,
        treatment: Treatment,
        periods: tuple[int, ...],
        fixed: Choices | None = None,
        cores: int = ALL_CORES,
        monitor: Monitor | None = None,
    ) -> Blend:
        voices = voices_for(treatment, periods, fixed or Choices(), cores, monitor or Monitor())
        return cls(*judged(voices, next(iter(periods), 1)), treatment)

    @property
    def label(self) -> str:
        names = [each.name for each in self.treatment.findings]
        found = f" with {', '.join(names)}" if names else ""
        return f"blend of {counted(len(self.weighted), 'model')}{found}"

    @property
    def is_skewed(self) -> bool:
        return any(voice.leader.spec.transform != IDENTITY for voice in self.voices)

    @cached_property
    def weighted(self) -> tuple[Member, ...]:
        """Every voice has an equal say."""
        count = len(self.voices)
        return tuple(
            replace(each, weight=each.weight / count, family=voice.name)
            for voice in self.voices
            for each in voice.members
        )

    @property
    def members(self) -> pd.DataFrame:
        return member_table(self.weighted)

    def predict(self, horizon: int, exog: pd.DataFrame | None = None) -> Consensus:
        return self._combine(lambda fit: fit.predict(horizon, exog))

    def over(self, future: Future) -> Consensus:
        """Like `predict`, but widened for the regressors that are themselves forecast."""
        return self._combine(future.forecast)

    def _combine(self, forecast_of: Callable[[Fit], Forecast]) -> Consensus:
        def amended(fit: Fit) -> Forecast:
            return self.treatment.amended(forecast_of(fit))

        scaled = [voice.forecast(amended, self.spread) for voice in self.voices]
        count = sum(voice.has_band for voice in self.voices)
        is_vetted = min(len(voice.leader.residuals) for voice in self.voices) >= PLENTY
        return Consensus(tuple(scaled[:count]), tuple(scaled[count:]), is_vetted)


def member_table(members: tuple[Member, ...]) -> pd.DataFrame:
    rows = [(each.family, each.name or each.fit.spec.label, each.weight) for each in members]
    return pd.DataFrame(rows, columns=["family", "model", "weight"])
