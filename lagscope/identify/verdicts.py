"""The settings and the verdict on them in words, for the pages and the report alike."""

from collections.abc import Sequence

from lagscope.identify.periods import Period
from lagscope.identify.state import State
from lagscope.identify.unit_roots import Outcome, Stationarity
from lagscope.model.fit import Fit
from lagscope.model.roots import flaw
from lagscope.model.spec import Spec
from lagscope.wording import listed

_UNTESTED = "The tests do not apply: the values are too few, do not vary, or follow an exact pattern."
_IF_ENOUGH: dict[Outcome, str] = {
    "stationary": "ADF rules out a wandering level, and KPSS finds nothing against a steady one.",
    "disagree": "ADF rules out a wandering level. KPSS objects, as it often does when shocks fade slowly.",
    "undecided": "KPSS finds nothing against a steady level; ADF has too little evidence to confirm it.",
    "not stationary": "The tests suspect a wandering level, but another difference would gain too little.",
    "untested": _UNTESTED,
}
_IF_MISSING: dict[Outcome, str] = {
    "not stationary": "KPSS rules out a steady level, and ADF finds nothing against a wandering one.",
    "disagree": "KPSS finds that the level moves. ADF misses that, as it can under much noise. "
    "For a single shift in level, a step regressor is better.",
    "undecided": "The tests have too little evidence either way, and small models favour it.",
    "stationary": "Small models favour it. The tests can miss a level that moves slowly.",
    "untested": _UNTESTED,
}


def steps_taken(base: Spec, left_by: Sequence[str] = ()) -> str:
    """Such as "log, d = 1, D = 1"."""
    steps = [
        base.transform.label,
        f"what is left by {listed(left_by, len(left_by))}" if left_by else "",
        f"d = {base.d}" if base.d else "",
        *(f"D = {season.D} at m = {season.m}" for season in base.seasons if season.D),
    ]
    return ", ".join(filter(None, steps)) or "unchanged"


def finding(state: State, tests: Stationarity) -> tuple[str, str]:
    """The verdict, and how ADF and KPSS bear on it."""
    if state.outcome == "a strong season is left":
        return (
            f"A strong season is left: try {state.move}.",
            "ADF and KPSS test the level, and cannot see it.",
        )
    if not state.is_stationary:
        return f"A difference is missing: try {state.move}.", _IF_MISSING[tests.outcome]
    if state.outcome == "more than needed":
        return f"More differences than needed: {state.move} is enough.", "The tests cannot show that."
    if tests.outcome == "stationary":
        return "Stationary: both tests agree.", _IF_ENOUGH[tests.outcome]
    return "Stationary enough: no further difference is needed.", _IF_ENOUGH[tests.outcome]


def period_verdict(period: Period) -> str:
    if not period.is_shown:
        return "not shown"
    return "weak: < 3 cycles" if period.season.is_weak_evidence else "shown"


def fitted_signs(lowest: Fit) -> list[str]:
    """The sign of a difference too many that the best-fitting model shows, if any."""
    edge = flaw(lowest)
    if edge and edge.simpler.lost < lowest.spec.lost:
        return [f"the best-fitting model has a {edge.summary}".replace("a MA", "an MA")]
    return []
