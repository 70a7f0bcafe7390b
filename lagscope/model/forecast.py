"""A forecast: normal on the transformed scale, with the joint covariance of its errors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lagscope.arrays import Array
from lagscope.errors import ModelError
from lagscope.series.transforms import Transform

MAX_HORIZON = 5_000


@dataclass(frozen=True, eq=False)
class Forecast:
    """`center` and `variance` are NaN at steps that the data cannot determine.

    That happens when seasonal differencing meets a season that was never observed.
    """

    index: pd.Index
    center: Array
    variance: Array
    transform: Transform
    # Row i is the effect of an independent standard normal shock on each step. Large, so built on demand.
    effects: Callable[[], Array]
    # The steps at which the series is zero for certain, which a transformed scale may have no number for.
    is_closed: np.ndarray | bool = False

    @cached_property
    def covariance(self) -> Array:
        effects = self.effects()
        return effects.T @ effects

    def table(self, level: float = 95, mean: bool = False) -> pd.DataFrame:
        """In the series' units. Under a transform the forecast is the median, unless `mean` is set."""
        margin = normal_quantile(level) * np.sqrt(self.variance)
        columns = {
            "forecast": self.mean() if mean else self.in_units(self.center),
            "lower": self.in_units(self.center - margin),
            "upper": self.in_units(self.center + margin),
        }
        return pd.DataFrame(columns, index=self.index)

    def paths(self, count: int, seed: int = 0) -> Array:
        """Simulated futures in the series' units, one per row."""
        effects = self.effects()
        shocks = np.random.default_rng(seed).standard_normal((count, len(effects)))
        return self.in_units(self.center + shocks @ effects)

    def in_units(self, values: Array) -> Array:
        return np.where(self.is_closed, 0.0, self.transform.invert(values))

    def mean(self) -> Array:
        return np.where(self.is_closed, 0.0, self.transform.mean(self.center, self.variance))

    def closed_at(self, is_closed: np.ndarray) -> Forecast:
        certain = self.rescaled(np.where(is_closed, 0.0, self.variance))
        return replace(certain, center=np.where(is_closed, 0.0, self.center), is_closed=is_closed)

    def rescaled(self, variance: Array) -> Forecast:
        """With these variances, and errors that are correlated as before."""

        def effects() -> Array:
            unscaled = np.nan_to_num(self.effects())
            sizes = np.linalg.norm(unscaled, axis=0)
            return unscaled * (np.sqrt(variance) / np.where(sizes > 0, sizes, np.inf))

        return replace(self, variance=variance, effects=effects)

    def widened(self, extra_covariance: Array) -> Forecast:
        """With an independent source of error added, such as a regressor that is itself forecast."""

        def effects() -> Array:
            sizes, directions = np.linalg.eigh(extra_covariance)
            return np.vstack([self.effects(), (directions * np.sqrt(sizes.clip(0))).T])

        return replace(self, variance=self.variance + np.diag(extra_covariance), effects=effects)


def normal_quantile(level: float) -> float:
    """The half-width, in standard deviations, of an interval that holds `level` percent."""
    if not (isinstance(level, Real) and 1 <= level < 100):
        raise ModelError(
            f"The level {level!r} is not valid. Give a percentage from 1 to below 100, such as 95."
        )
    return float(ndtri(0.5 + level / 200))


def check_horizon(horizon: int) -> None:
    if not (isinstance(horizon, Integral) and 1 <= horizon <= MAX_HORIZON):
        raise ModelError(
            f"The horizon {horizon!r} is not valid. Give a whole number from 1 to {MAX_HORIZON:,}."
        )
