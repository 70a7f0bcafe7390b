"""Fitted models side by side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lagscope.model.diagnostics import ljung_box
from lagscope.model.fit import Fit
from lagscope.model.spec import MAX_SEASONS, Spec
from lagscope.selection.search import Candidate

# As shares of the narrowest interval's half-width: a fifth and two fifths of a standard error at 95%.
SAME_FORECAST, SAME_BOUNDS = 0.1, 0.2
NOTABLE_GAP = 0.5
_CONSTANT_KIND = 2 * (1 + MAX_SEASONS)  # after every polynomial


@dataclass(frozen=True, eq=False)
class Lineup:
    """Fits of one series, by name."""

    fits: dict[str, Fit]

    @cached_property
    def reference(self) -> Fit:
        """The first of the largest group of fits whose criteria can be compared."""
        fits = self.fits.values()
        return max(fits, key=lambda fit: sum(map(fit.comparable, fits)))

    @cached_property
    def table(self) -> pd.DataFrame:
        """`incomparable` is empty, or says why that row's criteria cannot be ranked and have no `delta`."""
        lowest = min(fit.aicc for fit in self.fits.values() if fit.comparable(self.reference))
        rows = []
        for fit in self.fits.values():
            residuals, reason = ljung_box(fit), why_incomparable(fit, self.reference)
            delta = np.nan if reason else 0.0 if fit.aicc == lowest else fit.aicc - lowest
            p_value = residuals.test.p_value if residuals.test else np.nan
            caution = Candidate.of(fit).passed_over
            rows.append((fit.aic, fit.aicc, fit.bic, delta, residuals.verdict, p_value, caution, reason))
        columns = ["aic", "aicc", "bic", "delta", "residuals", "ljung_box_p", "caution", "incomparable"]
        return pd.DataFrame(rows, pd.Index(list(self.fits), name="model"), columns)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """One row a coefficient, AR and MA terms first; the columns are (model, estimate or std_error)."""
        # A regressor may be named "mean" or "ar1" too, so rows are matched by kind as well as by name.
        tables = {
            name: fit.coefficients[["estimate", "std_error"]].set_axis(_kinds_and_names(fit))
            for name, fit in self.fits.items()
        }
        table = pd.concat(tables, axis=1, sort=False)
        return table.sort_index(level=[0, 1], sort_remaining=False, kind="stable").droplevel([0, 1])


@dataclass(frozen=True)
class Agreement:
    """The widest gaps between the forecasts and between their bounds, in the narrowest margin of error."""

    gap: float
    bounds_gap: float

    @classmethod
    def of(cls, forecasts: list[pd.DataFrame]) -> Agreement:
        """From tables with the columns forecast, lower and upper."""
        shared = min(map(len, forecasts))
        tables = np.array([table[["forecast", "lower", "upper"]][:shared] for table in forecasts])
        point, lower, upper = tables.transpose(2, 0, 1)
        rounding = np.finfo(float).tiny + 1e-9 * np.abs(point).max(axis=0)
        with np.errstate(invalid="ignore", over="ignore"):
            half_width = np.maximum((upper - lower).min(axis=0) / 2, rounding)
            gaps = [np.fmax.reduce(np.ptp(each, axis=0) / half_width) for each in (point, lower, upper)]
        return cls(float(gaps[0]), float(max(gaps[1:])))

    @property
    def is_practically_same(self) -> bool:
        return self.gap < SAME_FORECAST and self.bounds_gap < SAME_BOUNDS

    @property
    def sentence(self) -> str:
        apart = f"{self.gap:.0%} of the margin of error" if self.gap < 1 else "more than the margin of error"
        if self.is_practically_same:
            return (
                f"The choice makes no practical difference: the forecasts are at most {apart} apart. "
                "Take the simplest model."
            )
        if self.gap < SAME_FORECAST:
            return "The forecasts agree, but their intervals do not. A backtest shows which intervals held."
        reach, little = "up to " if self.gap < 1 else "", " a little" if self.gap < NOTABLE_GAP else ""
        return f"The choice matters{little}: the forecasts are {reach}{apart} apart. A backtest can decide."


def why_incomparable(fit: Fit, other: Fit) -> str:
    """Empty if the criteria of the two can be ranked."""
    if fit.comparable(other):
        return ""
    ours, theirs = fit.spec, other.spec
    settings = {
        "transform": (ours.transform.label or "none", theirs.transform.label or "none"),
        "d": (ours.d, theirs.d),
        "D": (ours.D, theirs.D),
        "m": (ours.m, theirs.m if ours.D and theirs.D else ours.m),
        "the further seasons' D": (_further(ours), _further(theirs)),
    }
    return "; ".join(f"{name} is {a}, not {b}" for name, (a, b) in settings.items() if a != b) or "other data"


def _further(spec: Spec) -> str:
    return ", ".join(f"{each.D} at {each.m}" for each in spec.seasons[1:] if each.D) or "0"


def _kinds_and_names(fit: Fit) -> pd.MultiIndex:
    places = [(kind, lag) for kind, lags in enumerate(fit.spec.polynomials) for lag in lags]
    places += [(_CONSTANT_KIND, 0)] if fit.spec.constant else []
    places += [(_CONSTANT_KIND + 1, 0)] * (len(fit.names) - len(places))
    kinds, lags = np.reshape(places, (-1, 2)).T
    return pd.MultiIndex.from_arrays([kinds, lags, fit.names])
