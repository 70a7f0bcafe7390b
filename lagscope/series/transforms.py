"""Box-Cox transforms and differencing."""

from dataclasses import dataclass
from math import isfinite

import numpy as np
from scipy.special import boxcox, inv_boxcox

from lagscope.arrays import Array
from lagscope.errors import DataError, ModelError

MAX_POWER = 2.0
_QUADRATURE_NODES = 41


@dataclass(frozen=True)
class Transform:
    """The Box-Cox transform (y^λ − 1) / λ with λ = `power`: 0 is the log, and None changes nothing."""

    power: float | None = None

    @classmethod
    def of(cls, given: Transform | str | float | None) -> Transform:
        if isinstance(given, Transform):
            return given
        if given is None or given == "none":
            return IDENTITY
        if given == "log":
            return LOG
        if isinstance(given, int | float) and isfinite(given) and abs(given) <= MAX_POWER:
            return cls(float(given))
        raise ModelError(
            f"{given!r} is not a transform. "
            f"Use 'log', 'none' or a Box-Cox λ from −{MAX_POWER:g} to {MAX_POWER:g}."
        )

    @property
    def label(self) -> str:
        if self.power is None:
            return ""
        return "log" if self.power == 0 else f"Box-Cox({self.power:g})"

    def apply(self, values: Array) -> Array:
        if self.power is None:
            return values
        zero_allowed = self.power > 0
        outside = np.count_nonzero(values < 0 if zero_allowed else values <= 0)
        if outside:
            kind = "negative" if zero_allowed else "zero or negative"
            raise DataError(
                f"The {self.label} transform is undefined for {kind} values, and the series has {outside:,}. "
                "Choose no transform, or treat those dates as missing."
            )
        return np.asarray(boxcox(values, self.power))

    def invert(self, values: Array) -> Array:
        """Back to the series' units. Quantiles map to quantiles, so a forecast becomes the median."""
        if self.power is None:
            return values
        if self.power == 0:
            with np.errstate(over="ignore"):
                return np.exp(values)
        # The transform's range ends at −1/λ, which stands for zero when λ > 0 and infinity when λ < 0.
        edge = 0.0 if self.power > 0 else np.inf
        return np.where(self.power * values <= -1, edge, inv_boxcox(values, self.power))

    def mean(self, center: Array, variance: Array) -> Array:
        """The mean, in the series' units, of a value that is normal on the transformed scale."""
        if self.power is None:
            return center
        if self.power == 0:
            return self.invert(center + variance / 2)
        if self.power < 0:
            # No finite mean exists; this is the second-order adjustment of Hyndman and Athanasopoulos, §5.6.
            return self.invert(center) * (
                1 + variance * (1 - self.power) / (2 * (self.power * center + 1) ** 2)
            )
        nodes, weights = np.polynomial.hermite_e.hermegauss(_QUADRATURE_NODES)
        return self.invert(center[:, None] + np.outer(np.sqrt(variance), nodes)) @ (weights / weights.sum())


IDENTITY = Transform()
LOG = Transform(0.0)


def differenced(values: Array, lags: tuple[int, ...]) -> Array:
    """One difference at each lag, down the first axis. The rows that they use up are left out."""
    for lag in lags:
        values = values[lag:] - values[:-lag]
    return values
