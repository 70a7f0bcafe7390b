"""The next move from a fitted model. Each is fitted before it is offered.

A move lowers BIC and, from a sound fit, AICc too. Or it goes to the suggested transform or differences, and
predicts the same dates better. So no advice makes a model worse, and none undoes the one before.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import inf

import numpy as np

from lagscope.errors import LagscopeError
from lagscope.identify.choices import Choices
from lagscope.identify.moves import Move, change, fewer_terms, leading_week, more_terms
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.estimation import estimate
from lagscope.model.fit import Fit
from lagscope.model.roots import flaw
from lagscope.model.spec import MAX_DIFFERENCES, Spec
from lagscope.monitor import Monitor
from lagscope.selection.criteria import SearchOptions, bic_on_same_dates, score
from lagscope.selection.family import is_huge, is_large
from lagscope.selection.search import DECISIVE
from lagscope.selection.suggestion import Identifier, Suggestion

MOST_TRIES, MOST_TRIES_IF_LARGE = 8, 2


@dataclass(frozen=True)
class Advice:
    """`spec` is the model to try, and `change` says how it differs."""

    sentence: str
    change: str = ""
    spec: Spec | None = None
    # The sentence is about a fault that white residuals do not excuse.
    warns: bool = False


def next_step(
    diagnosis: Diagnosis,
    identifier: Identifier,
    search: SearchOptions | None = None,
    *,
    monitor: Monitor | None = None,
) -> Advice:
    """`identifier` is that of the fit's series and regressors."""
    fit, monitor = diagnosis.fit, (monitor or Monitor()).for_step()
    if fit.is_exact:
        constant = np.nanmin(fit.series.values) == np.nanmax(fit.series.values)
        what = "does not vary" if constant else "follows this model exactly"
        return Advice(f"The series {what}, so the forecast simply continues it.")
    if diagnosis.has_constant_error:
        return _remove_constant_error(fit.spec)
    here = identifier.suggest(Choices.of(fit.spec), search)
    fault = _fault(fit)
    for move in _moves(diagnosis, here, fault, monitor):
        with suppress(LagscopeError):
            if _is_better(estimate(fit.series, move.target, fit.exog, monitor), fit, here.search):
                words = change(fit.spec, move.target)
                gain = ", which has a lower BIC" if fault and move.target.basis == fit.spec.basis else ""
                return Advice(f"{move.finding}: try {words}{gain}.", words, move.target, bool(fault))
    if fault and fit.converged and _is_suggested(fit, here, monitor):
        return Advice(DECISIVE)
    if fault:
        ending = "No simpler model nearby fits better, so judge this one by a backtest."
        return Advice(f"{fault}. {ending}", warns=True)
    return _conclusion(diagnosis, here)


def _is_suggested(fit: Fit, here: Suggestion, monitor: Monitor) -> bool:
    return here.state.outcome == "enough" and here.ranking(monitor).best.spec == fit.spec


def _fault(fit: Fit) -> str:
    if edge := flaw(fit):
        return edge.reason.rstrip(".")
    return "" if fit.converged else "The optimiser did not settle on a maximum"


def _moves(diagnosis: Diagnosis, here: Suggestion, fault: str, monitor: Monitor) -> Iterator[Move]:
    """The settings first, then what the residuals and the estimates ask for, then the search's best."""
    fit, spec = diagnosis.fit, diagnosis.fit.spec
    is_slow = is_large(fit.series, spec.longest_period)
    edge, tries = flaw(fit), MOST_TRIES_IF_LARGE if is_slow else MOST_TRIES
    with suppress(LagscopeError):
        yield from () if fault else leading_week(diagnosis)
        for finding, other in _other_settings(spec, here):
            if edge and edge.simpler.basis == other.base.basis:
                yield Move(fault, edge.simpler)
            yield Move(finding, _with_settings(spec, other.base))
            if not is_slow:
                yield Move(finding, other.ranking(monitor).best.spec)
    if edge and edge.simpler.basis == spec.basis:
        yield Move(fault, edge.simpler)
    if not fault:
        yield from islice(more_terms(diagnosis), tries)
    # With that much data an idle term costs the forecast nothing, and trying without it takes seconds.
    if not fault and not is_huge(fit.series, spec.longest_period):
        yield from islice(fewer_terms(fit), tries)
    if not is_slow:
        with suppress(LagscopeError):
            yield Move(fault or "The search has a better fit", here.ranking(monitor).best.spec)


def _other_settings(spec: Spec, here: Suggestion) -> Iterator[tuple[str, Suggestion]]:
    """Only towards what the Stationarity page suggests, and in its words."""
    identifier, held = here.identifier, Choices.of(spec)
    if not spec.seasons and (m := identifier.m.value) > 1:
        held = held.with_orders(m=m, D=0)
    seasonal = identifier.suggest(held, here.search)
    for place, D in enumerate(seasonal.each_D):
        if D.value and not spec.seasonal_differences:
            yield "A strong season is left", identifier.suggest(held.with_orders(place, D=1), here.search)
    if spec.d != here.d.value:
        finding = "A difference is missing" if spec.d < here.d.value else "A difference is not needed"
        yield finding, identifier.suggest(Choices.of(spec).with_orders(d=here.d.value), here.search)
    for place, D in enumerate(here.each_D):
        if D.value < spec.season(place).D:
            fewer = identifier.suggest(held.with_orders(place, D=D.value), here.search)
            yield "A seasonal difference is not needed", fewer
    if (transform := here.transform.value).label and not spec.transform.label:
        logged = identifier.suggest(replace(Choices.of(spec), transform=transform), here.search)
        yield "The swings grow with the level", logged


def _with_settings(spec: Spec, base: Spec) -> Spec:
    """The same terms, on the transform and differences of `base`."""
    target = base.with_polynomials([*spec.polynomials, *base.polynomials[len(spec.polynomials) :]])
    return replace(target, constant=spec.constant) if spec.differences == base.differences else target


def _is_better(new: Fit, old: Fit, search: SearchOptions) -> bool:
    if new.is_exact:
        return True
    if flaw(new) or not new.converged or score(new, search.criterion) == inf:
        return False
    if new.comparable(old):
        # A boundary fit often has a high likelihood, which AICc takes at face value.
        return new.bic < old.bic and (new.aicc < old.aicc or bool(_fault(old)))
    after, before = bic_on_same_dates([new, old])
    return after < before


def _remove_constant_error(spec: Spec) -> Advice:
    if len(spec.differences) <= 1 and not spec.constant:
        target = replace(spec, constant=True)
        name = target.constant_name
        return Advice(f"A {name} would remove that error.", f"a {name}", target)
    if spec.d < MAX_DIFFERENCES:
        words = f"d = {spec.d + 1}"
        return Advice(f"The error never changes: try {words}.", words, spec.with_orders(d=spec.d + 1))
    return Advice("A trend among the regressors would remove that error.")


def _conclusion(diagnosis: Diagnosis, here: Suggestion) -> Advice:
    result = diagnosis.ljung_box
    if result.test is None:
        return Advice("With so little data, keep the model small.")
    if not here.state.is_stationary:
        return Advice(
            f"{here.state.move} is suggested, but this model does as well without. A backtest can decide."
        )
    if diagnosis.weekly_correlation and diagnosis.week not in diagnosis.fit.spec.periods:
        return Advice("The errors repeat every week. Fourier terms among the regressors can carry that.")
    if not result.passes:
        return Advice(
            "No step tried lowers both AICc and BIC. What is left may be chance, or need regressors."
        )
    if result.test.rejects:
        return Advice("Terms for correlations this small would hardly change the forecast.")
    return Advice("The residuals call for no further term. Pin this model, or go on to the forecast.")
