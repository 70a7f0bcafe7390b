"""Effects that fade: the transfer function ω(B) / (1 − δB) of Box and Jenkins, chapters 11 to 13.

Given δ the effect is linear in ω, so it is an ordinary column. An estimated δ starts from the best value
under a pilot model of the noise, and gets a column of its own: the effect's derivative. That coefficient is
ω times the Gauss-Newton step to the best δ of whichever model is fitted, so criteria count δ and standard
errors allow for it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
lazy from scipy.optimize import minimize_scalar
lazy from scipy.signal import lfilter

from lagscope.arrays import Array
from lagscope.errors import DataError
from lagscope.identify.choices import Choices
from lagscope.model.estimation import solve
from lagscope.model.fit import Fit
from lagscope.model.problem import CollinearError, Problem
from lagscope.model.spec import Spec
from lagscope.regressors.builtin import Columns
from lagscope.regressors.periods import Periods
from lagscope.regressors.plan import Column, Term
from lagscope.regressors.term_columns import Part, assemble
from lagscope.selection.suggestion import suggest
from lagscope.series.timeseries import TimeSeries

SLOWEST_DECAY = 0.99
FIRST_GUESS, GRID_POINTS, DIGITS, MOST_ROUNDS = 0.5, 12, 3, 5
# The pilot takes ARMA terms from so many values, and seasonal ones from so many cycles.
PILOT_VALUES, PILOT_CYCLES = 20, 3


@dataclass(frozen=True)
class Fading(Part):
    """Each step keeps `decay` of the last one's value. Before its data the regressor stood at `rest`."""

    decay: float = 0.0
    rest: float = 0.0
    is_estimated: bool = False

    @property
    def name(self) -> str:
        return f"{super().name}, {'fading' if self.is_estimated else f'δ = {self.decay:g}'}"

    def take(self, base: Array, start: int, stop: int) -> Array:
        values = Part(self.term, self.base, self.curve, 0).take(base, 0, stop - self.lag)
        return (self._filtered(values - self.rest) + self.rest * self.gain)[start - self.lag :]

    def passed_on(self, changes: Array) -> Array:
        return super().passed_on(self._filtered(changes))

    @property
    def gain(self) -> float:
        return 1 / (1 - self.decay)

    def _filtered(self, values: Array) -> Array:
        return _recursive([1.0], [1, -self.decay], values)


@dataclass(frozen=True)
class DecayStep(Fading):
    """The derivative by δ of a term's effect. `weights` are its ω from this lag on, over the largest."""

    weights: tuple[float, ...] = ()
    is_effect = False

    @property
    def name(self) -> str:
        return f"{self.term}: correction to δ = {self.decay:g}"

    @property
    def gain(self) -> float:
        return sum(self.weights) / (1 - self.decay) ** 2

    def _filtered(self, values: Array) -> Array:
        return _recursive([0.0, *self.weights], [1, -2 * self.decay, self.decay**2], values)


def _recursive(numerator: list[float], denominator: list[float], values: Array) -> Array:
    # A missing value spoils what follows it, and nothing before.
    return np.asarray(lfilter(numerator, denominator, values, axis=0), dtype=np.float64)


def fading_parts(term: Term, parts: list[Part], columns: Columns) -> list[Part]:
    """The term's parts under its decay. One that is to be estimated waits for `with_decays_estimated`."""
    if term.decay == 0:
        return parts
    if term.decay is not None and not 0 < term.decay <= SLOWEST_DECAY:
        raise DataError(f"Give “{term.name}” a decay from 0 to {SLOWEST_DECAY}, or have it estimated.")
    if term.decay is None and len({(part.base, part.curve) for part in parts}) > 1:
        raise DataError(
            f"“{term.name}” has several columns, and a decay is estimated for one. Give its decay a value."
        )

    def rest(part: Part) -> float:
        base = columns[part.base]
        is_level = isinstance(term, Column) and not np.isin(base, (0, 1)).all()
        return float(replace(part, lag=0).take(base, 0, 1)[0]) if is_level else 0.0

    decay = FIRST_GUESS if term.decay is None else term.decay
    return [Fading(p.term, p.base, p.curve, p.lag, decay, rest(p), term.decay is None) for p in parts]


def with_decays_estimated(
    parts: tuple[Part, ...], bases: dict[str, Columns], periods: Periods, series: TimeSeries
) -> tuple[Part, ...]:
    """From `series` alone, which may be the past of a backtest's origin."""
    terms = dict.fromkeys(part.term for part in parts if isinstance(part, Fading) and part.is_estimated)
    if not terms:
        return parts
    rows = range(periods.lead, periods.lead + len(series))

    def matrix(chosen: tuple[Part, ...]) -> pd.DataFrame:
        return assemble(chosen, bases, periods, rows).set_axis(series.data.index)

    def best_decay(pilot: Fit, chosen: tuple[Part, ...], term: str) -> float:
        own = tuple(part for part in chosen if part.term == term)
        whitened = Whitened.of(pilot, [part.name for part in own])
        return whitened.best(lambda decay: matrix(_at(own, term, decay)).to_numpy())

    parts = tuple(part for part in parts if part.is_effect)
    for term in terms:
        parts = _at(parts, term, FIRST_GUESS)
    for _ in range(MOST_ROUNDS):
        pilot, before = pilot_of(series, matrix(parts)), parts
        for term in terms:
            parts = _at(parts, term, best_decay(pilot, before, term))
        if parts == before:
            break
    is_observed = ~np.isnan(series.values)
    omegas = dict(zip(pilot.names[pilot.spec.arma_count :], pilot.beta, strict=True))
    steps = [_step([part for part in parts if part.term == term], omegas) for term in terms]
    for step in steps:
        # An effect that begins on the last date says nothing of its decay.
        is_seen = matrix((step,)).to_numpy()[is_observed].any()
        parts = (*parts, step) if is_seen else _at(parts, step.term, 0.0)
    return parts


def _at(parts: tuple[Part, ...], term: str, decay: float) -> tuple[Part, ...]:
    return tuple(replace(p, decay=decay) if isinstance(p, Fading) and p.term == term else p for p in parts)


def _step(own: list[Part], omegas: dict[str, float]) -> DecayStep:
    first, by_lag = own[0], {part.lag: float(omegas.get(part.name, 0)) for part in own}
    assert isinstance(first, Fading)
    # As shares, since the model that is fitted may have another transform than the pilot.
    largest = max(by_lag.values(), key=abs) or 1.0
    weights = tuple(by_lag.get(lag, 0.0) / largest for lag in range(first.lag, max(by_lag) + 1))
    return DecayStep(first.term, first.base, first.curve, first.lag, first.decay, first.rest, True, weights)


def pilot_of(series: TimeSeries, matrix: pd.DataFrame) -> Fit:
    """The suggested differences, with an AR and an MA term, and one term for the season."""
    base = suggest(series, Choices(), matrix).base
    left = series.data.count() - base.lost - matrix.shape[1]
    order, has_cycles = int(left >= PILOT_VALUES), base.m > 1 and left >= PILOT_CYCLES * base.m
    seasonal = (int(has_cycles and not base.D), base.D, int(has_cycles and base.D > 0), base.m)
    spec = Spec.of((order, base.d, order), seasonal, base.d + base.D <= 1)
    spec = replace(spec, transform=base.transform)
    while True:
        try:
            return solve(Problem.of(series, spec, matrix if matrix.size else None), spec, quick=True)
        except CollinearError as error:
            matrix = matrix.drop(columns=error.column)


@dataclass(frozen=True, eq=False)
class Whitened:
    """A fit's series and other regressors, filtered so that least squares is its likelihood."""

    fit: Fit
    y: Array
    others: Array

    @classmethod
    def of(cls, fit: Fit, own: list[str]) -> Whitened:
        levels = np.pad(fit.problem.levels, ((0, 0), (fit.problem.first, 0)))
        white = np.nan_to_num(fit.whiten(levels.T))
        is_other = np.array([name not in own for name in fit.names[fit.spec.arma_count :]], dtype=bool)
        return cls(fit, white[:, -1], white[:, :-1][:, is_other])

    def best(self, columns_at: Callable[[float], Array]) -> float:
        """A grid first, since a weak effect can leave several dips."""

        def misfit(decay: float) -> float:
            x = np.column_stack([self.others, np.nan_to_num(self.fit.whiten(columns_at(decay)))])
            x /= np.linalg.norm(x, axis=0) + np.finfo(float).tiny
            return float(np.linalg.norm(self.y - x @ np.linalg.lstsq(x, self.y)[0]))

        grid, width = np.linspace(0, SLOWEST_DECAY, GRID_POINTS, retstep=True)
        near = min(grid, key=misfit)
        bounds = max(near - width, 0), min(near + width, SLOWEST_DECAY)
        return round(float(minimize_scalar(misfit, bounds=bounds, options={"xatol": 1e-4}).x), DIGITS)
