"""A fitted transfer function: its ω and δ, and how the series answers one change in the regressor."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lagscope.arrays import Array
from lagscope.model.fit import Fit
from lagscope.model.forecast import normal_quantile
from lagscope.regressors.design import Design
from lagscope.regressors.fading import DecayStep, Fading

FEWEST_STEPS, MOST_STEPS = 8, 120
FADED = 0.02


@dataclass(frozen=True)
class Estimate:
    """`error` is the standard error, or None for a value that was given."""

    value: float
    error: float | None = None


@dataclass(frozen=True, eq=False)
class Transfer:
    """On the model's scale. `response` has effect, lower and upper by step, after a pulse of one unit.

    `gain` is the sum of all steps, which is also where a lasting change leads.
    """

    omegas: dict[int, Estimate]
    decay: Estimate
    gain: Estimate
    response: pd.DataFrame

    @property
    def half_life(self) -> float | None:
        return float(np.log(0.5) / np.log(self.decay.value)) if 0 < self.decay.value < 1 else None

    @property
    def is_decay_clear(self) -> bool:
        """Whether an estimated δ can be told both from no decay and from an effect that never fades."""
        margin = normal_quantile(95) * (self.decay.error or 0)
        return bool(margin < self.decay.value < 1 - margin)


def transfer_of(fit: Fit, design: Design, name: str) -> Transfer | None:
    """None for a term of several columns or with a square, which has no one response."""
    parts = [part for part in design.parts if part.term == name]
    if len({(part.base, part.curve) for part in parts}) != 1:
        return None
    names = [part.name for part in parts]
    beta = fit.coefficients.loc[names, "estimate"].to_numpy()
    covariance = fit.covariance.loc[names, names].to_numpy()

    def combined(weights: Array) -> Estimate:
        return Estimate(float(weights @ beta), float(np.sqrt(max(weights @ covariance @ weights, 0))))

    single = dict(zip(parts, map(combined, np.eye(len(parts))), strict=True))
    start = parts[0].decay if isinstance(parts[0], Fading) else 0.0
    decay, last = Estimate(start), parts[-1]
    if isinstance(last, DecayStep):
        # The last coefficient is the largest ω times the step in δ. Its error is by the delta method.
        largest = [part.lag for part in parts].index(last.lag + last.weights.index(1))
        step, unit = beta[-1] / (beta[largest] or np.nan), np.eye(len(parts))
        decay = Estimate(
            float(start + step), combined((unit[-1] - step * unit[largest]) / beta[largest]).error
        )
    tail = int(np.clip(np.log(FADED) / np.log(max(start, FADED)), FEWEST_STEPS, MOST_STEPS))
    pulse = np.eye(max(part.lag for part in parts) + tail + 1, 1)
    steps = [combined(row) for row in np.hstack([part.passed_on(pulse) for part in parts])]
    effect, error = np.array([(each.value, each.error) for each in steps]).T
    margin = normal_quantile(95) * error
    return Transfer(
        {part.lag: estimate for part, estimate in single.items() if part.is_effect},
        decay,
        combined(np.array([part.gain if isinstance(part, Fading) else 1.0 for part in parts])),
        pd.DataFrame({"effect": effect, "lower": effect - margin, "upper": effect + margin}),
    )


def coefficients(fit: Fit, design: Design) -> pd.DataFrame:
    """`fit.coefficients` for a reader: an estimated δ stands in the row of the column that estimates it."""
    table = fit.coefficients
    for part in design.parts:
        if isinstance(part, DecayStep) and (found := transfer_of(fit, design, part.term)):
            value, error = found.decay.value, found.decay.error or np.nan
            table = table.rename(index={part.name: (name := f"{part.term}: decay δ")})
            table.loc[name] = value, error, value / error, 2 * ndtr(-abs(value / error))
    return table
