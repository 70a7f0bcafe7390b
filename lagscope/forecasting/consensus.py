"""One forecast distribution out of several families' forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.arrays import Array
from lagscope.model.forecast import Forecast, normal_quantile

# The log can send a bound to infinity. While forecasts without a transform keep their vote, no family counts
# for more than this many standard deviations above the middle one of those.
FURTHEST_REACH = 10.0
_NORMAL_MEDIAN_DEVIATION = normal_quantile(50)
_QUADRATURE_NODES = 61
_VALUES_AT_ONCE = 200_000


def pooled(forecasts: Sequence[Forecast], weights: Sequence[float]) -> Forecast:
    """The mean and variance of a mixture on one scale (Buckland, Burnham and Augustin 1997).

    Its errors are correlated from step to step as those of the first forecast are.
    """
    first, centers = forecasts[0], np.array([forecast.center for forecast in forecasts])
    center = weights @ centers
    variance = weights @ (np.array([forecast.variance for forecast in forecasts]) + (centers - center) ** 2)
    return replace(first, center=center).rescaled(variance)


@dataclass(frozen=True, eq=False)
class Consensus:
    """Each quantile is the median of the families' quantiles, widened by how far their forecasts disagree.

    The `advisers` have a say in the forecast and the disagreement, and none in the families' margins.
    Once a long record has vetted every voice, the forecast is their mean, which gains from their variety.
    """

    families: tuple[Forecast, ...]
    advisers: tuple[Forecast, ...] = ()
    is_vetted: bool = False

    @property
    def index(self) -> pd.Index:
        return self.families[0].index

    def table(self, level: float = 95, mean: bool = False) -> pd.DataFrame:
        """In the series' units. The forecast is the median, unless `mean` is set."""
        point, lower, upper = self._quantiles(normal_quantile(level) * np.array([[0], [-1], [1]]))
        if mean:
            nodes, weights = np.polynomial.hermite_e.hermegauss(_QUADRATURE_NODES)
            point = point + weights / weights.sum() @ (self._quantiles(nodes[:, None]) - point)
        return pd.DataFrame({"forecast": point, "lower": lower, "upper": upper}, self.index)

    def paths(self, count: int, seed: int = 0) -> Array:
        """Simulated futures, one per row, whose steps move together as in the family of middle width."""
        bands = [family.table() for family in self.families]
        widths = np.array([(band["upper"] - band["lower"]).mean() for band in bands])
        gaps = np.array([band["forecast"].isna().sum() for band in bands])
        complete = np.flatnonzero(gaps == gaps.min())
        middle = self.families[complete[widths[complete].argsort()[len(complete) // 2]]]
        effects = middle.rescaled(np.ones(len(self.index))).effects()
        scores = np.random.default_rng(seed).standard_normal((count, len(effects))) @ effects
        batches = np.array_split(scores, 1 + scores.size // _VALUES_AT_ONCE)
        return np.concatenate([self._quantiles(batch) for batch in batches])

    def _quantiles(self, scores: Array) -> Array:
        """At standard normal scores: one row of them for each row of the result."""
        centers = self._values((*self.families, *self.advisers), np.zeros((1, 1)))
        point, own = _median(centers), _median(centers[: len(self.families)])
        disagreement = _median(np.abs(centers - point)) / _NORMAL_MEDIAN_DEVIATION
        if self.is_vetted and np.isfinite(centers).all():
            point = centers.mean(axis=0)
        margin = _median(self._values(self.families, scores)) - own
        return point + np.sign(scores) * np.hypot(margin, scores * disagreement)

    def _values(self, forecasts: Sequence[Forecast], scores: Array) -> Array:
        values = [f.in_units(f.center + scores * np.sqrt(f.variance)) for f in forecasts]
        return np.minimum(values, self._ceiling)

    @cached_property
    def _ceiling(self) -> Array:
        plain = [f for f in self.families if f.transform.power is None]
        if len(plain) in (0, len(self.families)):
            return np.array(np.inf)
        reaches = [np.maximum(f.center, 0) + FURTHEST_REACH * np.sqrt(f.variance) for f in plain]
        return np.nan_to_num(_median(np.array(reaches)), nan=np.inf)


def _median(values: Array) -> Array:
    """Down the first axis, over the families that have a forecast. `np.nanmedian` is slow and warns."""
    present = np.count_nonzero(~np.isnan(values), axis=0)
    middle = np.take_along_axis(np.sort(values, axis=0), np.array([(present - 1) // 2, present // 2]), axis=0)
    return middle.mean(axis=0)
