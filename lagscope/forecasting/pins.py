"""A given model with its regressors: the one on the sliders, or one kept for comparison."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from lagscope.forecasting.single import Single
from lagscope.model.estimation import estimate
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.regressors.plan import RegressorPlan
from lagscope.series.timeseries import TimeSeries

MAX_PINS = 8
NAMES_IN_LABEL = 2


@dataclass(frozen=True)
class Pin:
    spec: Spec = field(default_factory=Spec)
    plan: RegressorPlan = field(default_factory=RegressorPlan)

    @property
    def label(self) -> str:
        names = [term.name for term in self.plan.terms]
        if len(names) > NAMES_IN_LABEL:
            names = [f"{len(names)} terms"]
        return " + ".join([self.spec.label, *names])

    def train(self, series: TimeSeries, exog: pd.DataFrame | None, monitor: Monitor) -> Single:
        return Single(estimate(series, self.spec, exog, monitor))


def distinct(labels: Iterable[str]) -> list[str]:
    """Pins that differ only in their regressors' settings share a label, so repeats get a number."""
    seen: Counter[str] = Counter()
    numbered = []
    for label in labels:
        seen[label] += 1
        numbered.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return numbered
