"""The inverse roots of a model's polynomials, and fits that lie on the edge of what is allowed."""

from dataclasses import dataclass, replace
from typing import Literal

from lagscope.model.arma import inverse_roots_of
from lagscope.model.fit import Fit
from lagscope.model.spec import MAX_DIFFERENCES, Lags, Spec, is_subset

# An inverse root this close to the circle counts as on it. Long series can tell closer roots from one.
WIDEST_MARGIN, NARROWEST_MARGIN = 0.01, 0.001
MARGIN_TIMES_CYCLES = 5.0
CANCELLING_DISTANCE = 0.1
# Close roots still matter when they add this much to twice the log-likelihood, as they can in long series.
TELLING_GAIN = 10.0
_NEARLY_REAL = 0.02

Kind = Literal["AR", "MA"]


@dataclass(frozen=True)
class Root:
    """An inverse root. Those of a seasonal polynomial are taken in Bᵐ, so each term gives one."""

    value: complex
    kind: Kind
    factor: int  # 0 for the ordinary polynomials, then 1 for the first season's, and so on
    step: int
    on_circle: bool
    cancels: bool

    @property
    def seasonal(self) -> bool:
        return self.factor > 0

    @property
    def is_near_one(self) -> bool:
        """For a root that is on the circle, or cancels one that is."""
        return self.value.real > 0 and abs(self.value.imag) < _NEARLY_REAL

    @property
    def side(self) -> str:
        """What goes before AR or MA in a sentence. A further season is named by its length."""
        return f"{self.step}-step seasonal " if self.factor > 1 else "seasonal " if self.seasonal else ""

    @property
    def polynomial(self) -> str:
        return self.side + self.kind


@dataclass(frozen=True)
class Boundary:
    """Why a fit is on the edge, and the simpler model that it stands for."""

    summary: str
    reason: str
    simpler: Spec
    # A fixed seasonal pattern: the simpler model holds only with seasonal regressors.
    needs_regressors: bool = False


def inverse_roots(fit: Fit) -> list[Root]:
    return [root for factor in range(len(fit.spec.steps)) for root in _roots(fit, factor)]


def boundary(fit: Fit) -> Boundary | None:
    """None for a fit whose roots are all inside the unit circle and apart."""
    if fit.is_exact:
        return None
    spec, roots = fit.spec, sorted(inverse_roots(fit), key=lambda root: not root.cancels)
    fixed = {root.factor for root in roots if _holds_a_pattern(spec, root)}
    found = [
        _fixed_pattern(spec, root)
        if root.factor in fixed and root.is_near_one
        else (_cancelling if root.cancels else _on_circle)(spec, root)
        for root in roots
        if root.cancels or root.on_circle
    ]
    return min(found, key=lambda edge: edge.needs_regressors, default=None)


def flaw(fit: Fit) -> Boundary | None:
    """The boundary that counts against a fit. That of a fixed season does not."""
    edge = boundary(fit)
    return None if edge is None or edge.needs_regressors else edge


def _roots(fit: Fit, factor: int) -> list[Root]:
    pair, nobs, step = slice(2 * factor, 2 * factor + 2), fit.nobs, fit.spec.steps[factor]
    (ar, ma), (ar_lags, ma_lags) = fit.arma.factors[pair], fit.spec.polynomials[pair]
    edge = 1 - min(max(MARGIN_TIMES_CYCLES * step / nobs, NARROWEST_MARGIN), WIDEST_MARGIN)
    ar_roots, ma_roots = inverse_roots_of(-ar), inverse_roots_of(ma)
    # A lone term at lag 12 has twelve roots near the circle. They count as one, and none can go alone.
    separable = not (is_subset(ar_lags) or is_subset(ma_lags))
    paired = {
        root for a in ar_roots for b in ma_roots if separable and _cancel(a, b, nobs) for root in (a, b)
    }
    sides: list[tuple[Kind, list[complex], Lags]] = [("AR", ar_roots, ar_lags), ("MA", ma_roots, ma_lags)]
    return [
        Root(value, kind, factor, step, abs(value) ** (lags[-1] / len(lags)) > edge, value in paired)
        for kind, values, lags in sides
        for value in values
    ]


def _cancel(ar_root: complex, ma_root: complex, nobs: int) -> bool:
    """(1 − bB) / (1 − aB) has ψ-weights whose squares add up to |a − b|² / (1 − |a|²)."""
    distance = abs(ar_root - ma_root)
    unexplained = max(1 - abs(ar_root) ** 2, 2 * NARROWEST_MARGIN)
    return distance < CANCELLING_DISTANCE and nobs * distance**2 < TELLING_GAIN * unexplained


def _holds_a_pattern(spec: Spec, root: Root) -> bool:
    """A seasonal AR root at one averages all past cycles if an MA root lies beside it.

    In a longer season it always counts so, since only the shortest is differenced.
    """
    if not (root.seasonal and root.on_circle and root.is_near_one) or root.step in spec.differences:
        return False
    return (root.kind == "AR" and root.cancels) or (root.step > min(spec.periods) and not root.cancels)


def _fixed_pattern(spec: Spec, root: Root) -> Boundary:
    return Boundary(
        f"{root.side}roots at one",
        f"The {root.side}terms stand for a pattern that is nearly fixed.",
        spec.with_orders(root.factor - 1, P=0, Q=0),
        needs_regressors=True,
    )


def _cancelling(spec: Spec, root: Root) -> Boundary:
    which = f"{root.side}AR and MA"
    return Boundary(
        f"{which} roots nearly cancel",
        f"The {which} factors nearly cancel, so the pair may add little.",
        _without(_without(spec, replace(root, kind="AR")), replace(root, kind="MA")),
    )


def _on_circle(spec: Spec, root: Root) -> Boundary:
    simpler = _without(spec, root)
    season = max(root.factor - 1, 0)
    name, differences = "D" if root.seasonal else "d", spec.differences.count(root.step)
    subject = f"A {root.polynomial}" if root.seasonal else f"An {root.polynomial}"
    at_one = root.is_near_one
    summary = f"{root.polynomial} root at one"
    if at_one and root.kind == "AR" and differences < MAX_DIFFERENCES:
        reason = f"{subject} root at one does the work of a difference."
        return Boundary(summary, reason, simpler.with_orders(season, **{name: differences + 1}))
    if at_one and root.kind == "MA" and differences:
        simpler = simpler.with_orders(season, **{name: differences - 1})
        # What the difference removed, a level or a slope, must now be estimated.
        simpler = replace(simpler, constant=len(simpler.differences) <= 1)
        if root.seasonal and differences == 1:
            reason = f"{subject} root at one says that the seasonal pattern is fixed."
            return Boundary(summary, reason, simpler, needs_regressors=True)
        line = ", or a trend that is a straight line" if not root.seasonal and differences == 1 else ""
        return Boundary(summary, f"{subject} root at one shows one difference too many{line}.", simpler)
    return Boundary(
        f"{root.polynomial} root on the unit circle",
        f"{subject} root lies on the unit circle, where estimates are unreliable.",
        simpler,
    )


def _without(spec: Spec, root: Root) -> Spec:
    """One term fewer in the root's polynomial, or two for a complex pair."""
    polynomials, place = list(spec.polynomials), 2 * root.factor + (root.kind == "MA")
    terms = 1 if abs(root.value.imag) < _NEARLY_REAL else 2
    polynomials[place] = polynomials[place][:-terms]
    return spec.with_polynomials(polynomials)
