"""The criterion at every value of one order, with the rest of the model as it is."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import isfinite

from lagscope.errors import LagscopeError
from lagscope.model.estimation import estimate
from lagscope.model.fit import Fit
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.selection.criteria import Criterion, ineligible
from lagscope.selection.family import Orders
from lagscope.selection.screening import highest_orders
from lagscope.selection.search import Candidate
from lagscope.selection.suggestion import Suggestion

# An order's name, and the place of its season.
Axis = tuple[str, int]
# After a fit this slow, higher values of its order are left out.
SLOW_SECONDS = 2.0


@dataclass(frozen=True)
class Height:
    """`note` says why the search passes over a fit that is not sound, or did not offer a lower one."""

    value: float
    is_sound: bool
    note: str = ""
    is_slow: bool = False

    @classmethod
    def of(cls, fit: Fit, criterion: Criterion) -> Height:
        why = Candidate.of(fit).passed_over or ineligible(fit, criterion)
        return cls(getattr(fit, criterion), not why, f"passed over: {why}" if why else "")


@dataclass
class Profile:
    heights: dict[int, Height] = field(default_factory=dict)

    @property
    def best(self) -> int | None:
        sound = {order: height.value for order, height in self.heights.items() if height.is_sound}
        return min(sound, key=sound.__getitem__, default=None)


def landscape(
    suggestion: Suggestion,
    here: Fit,
    tops: Mapping[Axis, int],
    monitor: Monitor,
    known: dict[tuple[Spec, Criterion], Height],
    fit_nearby: Callable[[Spec], Fit] | None = None,
) -> Iterator[dict[Axis, Profile]]:
    """All profiles so far, after each step away from `here`. `known` is read and added to.

    `fit_nearby` takes the models one step away, for a caller who wants to keep those.
    """
    if here.is_exact:
        return
    criterion = suggestion.search.criterion
    starts = {axis: _order(here.spec, axis) for axis in tops}
    is_untouched = all(lags is None for lags in suggestion.choices.polynomials)
    offered = (
        [c.fit.spec for c in suggestion.ranking(monitor).candidates if not c.passed_over]
        if is_untouched
        else []
    )

    def explained(height: Height, spec: Spec) -> Height:
        """Around the suggested model, the bars must agree with the cards."""
        if spec in offered:
            return Height(height.value, True)
        if height.is_sound and offered[:1] == [here.spec] and height.value < getattr(here, criterion):
            return replace(height, note=_why_not_offered(spec))
        return height

    own = explained(Height.of(here, criterion), here.spec)
    profiles = {axis: Profile({start: own}) for axis, start in starts.items()}

    steps = sorted(
        (abs(order - starts[axis]), axis, order)
        for axis, top in tops.items()
        for order in range(max(top, starts[axis]) + 1)
        if order != starts[axis]
    )
    specs = {(axis, order): _moved(suggestion, axis, order, monitor) for _, axis, order in steps}
    limits = dict(tops)

    def found_so_far() -> dict[Axis, Profile]:
        for (axis, order), spec in specs.items():
            if spec and (height := known.get((spec, criterion))) and isfinite(height.value):
                profiles[axis].heights[order] = explained(height, spec)
        return profiles

    for distance, ring in groupby(steps, lambda step: step[0]):
        for _, axis, order in ring:
            monitor.check()
            spec = specs[axis, order]
            if spec is None or order > max(limits[axis], starts[axis]):
                continue
            with suppress(LagscopeError):  # Too few values for it.
                began = time.perf_counter()
                fit = fit_nearby(spec) if fit_nearby and distance == 1 else None
                if (spec, criterion) not in known:
                    height = Height.of(fit or estimate(here.series, spec, here.exog, monitor), criterion)
                    known[spec, criterion] = replace(
                        height, is_slow=time.perf_counter() - began > SLOW_SECONDS
                    )
                if known[spec, criterion].is_slow:
                    limits[axis] = order
        yield found_so_far()


def _why_not_offered(spec: Spec) -> str:
    for pair, most in zip(Orders.of(spec).pairs, highest_orders(spec), strict=False):
        if max(pair) > most:
            return f"not suggested, since the search stops at {most}"
    return "the search did not reach it"


def _moved(suggestion: Suggestion, axis: Axis, order: int, monitor: Monitor) -> Spec | None:
    """As the move itself would have it: an untouched constant can come or go with the orders."""
    name, season = axis
    choices = suggestion.choices.with_orders(season, **{name: order})
    try:
        return replace(suggestion, choices=choices).resolve(monitor)
    except LagscopeError:  # Beyond the engine's limits.
        return None


def _order(spec: Spec, axis: Axis) -> int:
    name, season = axis
    return int(getattr(spec if name.islower() else spec.season(season), name))
