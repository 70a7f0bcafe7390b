"""Rough optima on one sample. A model must not score below one nested in it, so it consults theirs too."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lagscope.arrays import Array
from lagscope.model import kernels
from lagscope.model.layout import Sample, shape_of
from lagscope.model.optimiser import ROUGH_TOLERANCE
from lagscope.model.spec import Polynomials, Spec, is_subset
from lagscope.model.starts import starts_for
from lagscope.monitor import Monitor

CLOSE_BEHIND = 0.3  # of log-likelihood; such a model may still overtake from one nested in it in turn
# A term that is worth this much from the first start is not made needless by another start,
# unless that finds a cycle.
HOPELESS, HOPELESS_PER_OBSERVATION = 6.0, 0.01
WORTH_PRUNING = 150  # observations


class Optimum(NamedTuple):
    state: Array
    value: float
    converged: bool


@dataclass(frozen=True, eq=False)
class Optima:
    """The models of a search share them. Each depends on the sample and the orders alone."""

    sample: Sample
    _found: dict[object, Optimum] = field(default_factory=dict)

    def first(self, polynomials: Polynomials, steps: tuple[int, ...], monitor: Monitor) -> Optimum:
        """From the first start."""
        if (key := (polynomials, steps, "first")) not in self._found:
            self._found[key] = self._descend(polynomials, steps, starts_for(polynomials)[:1], monitor)
        return self._found[key]

    def best(self, polynomials: Polynomials, steps: tuple[int, ...], monitor: Monitor) -> Optimum:
        """From all of the model's own starts."""
        if (key := (polynomials, steps, "best")) not in self._found:
            self._found[key] = self._descend(polynomials, steps, starts_for(polynomials), monitor)
        return self._found[key]

    def nested_below(self, value: float, spec: Spec, monitor: Monitor) -> list[Array]:
        """The nested optima with a lower value, as states of `spec`."""
        steps = spec.steps

        def search(larger: Polynomials, depth: int) -> Iterator[Array]:
            for polynomials, place in nested_in(larger):
                if self._is_hopeless(polynomials, larger, steps, monitor):
                    continue
                state, reached, _ = self.best(polynomials, steps, monitor)
                if reached < value - ROUGH_TOLERANCE:
                    yield np.insert(state, place, 0.0)
                elif depth and reached < value + CLOSE_BEHIND:
                    yield from (np.insert(each, place, 0.0) for each in search(polynomials, depth - 1))

        return list(search(spec.polynomials, 1))

    def _is_hopeless(
        self, smaller: Polynomials, larger: Polynomials, steps: tuple[int, ...], monitor: Monitor
    ) -> bool:
        may_find_cycle = smaller[2:] == larger[2:] and min(map(len, smaller[:2])) > 1
        if may_find_cycle or self.sample.nobs < WORTH_PRUNING:
            return False
        loss = self.first(smaller, steps, monitor).value - self.first(larger, steps, monitor).value
        return loss > HOPELESS + HOPELESS_PER_OBSERVATION * self.sample.nobs

    def _descend(
        self, polynomials: Polynomials, steps: tuple[int, ...], starts: Array, monitor: Monitor
    ) -> Optimum:
        shape = shape_of(polynomials, steps)
        return best_of(*kernels.descend(shape, self.sample, starts, ROUGH_TOLERANCE, monitor))


def best_of(states: Array, values: Array, converged: bool) -> Optimum:
    best = values.argmin()
    return Optimum(states[best], values.item(best), converged)


@lru_cache(maxsize=4096)
def nested_in(polynomials: Polynomials) -> list[tuple[Polynomials, int]]:
    """Each model with one order less, and the place of the coefficient that it lacks.

    None where too few AR and MA roots can cancel for the model's own starts to miss an optimum.
    """
    p, q, *seasonal = counts = list(map(len, polynomials))
    has_mixed_season = any(map(min, seasonal[::2], seasonal[1::2], strict=True))
    if not ((p and q and p + q > 2) or (has_mixed_season and sum(counts) > 4)):
        return []
    return [
        ((*polynomials[:i], lags[:-1], *polynomials[i + 1 :]), sum(counts[: i + 1]) - 1)
        for i, lags in enumerate(polynomials)
        if lags and not is_subset(lags)
    ]
