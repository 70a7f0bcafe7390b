"""A model kept for comparison."""

from dataclasses import dataclass, field

from lagscope.model.spec import Spec
from lagscope.regressors.plan import RegressorPlan

MAX_PINS = 8
NAMES_IN_LABEL = 2


@dataclass(frozen=True)
class Pin:
    spec: Spec = field(default_factory=Spec)
    plan: RegressorPlan = field(default_factory=RegressorPlan)

    @property
    def label(self) -> str:
        names = [term.name for term in self.plan.terms]
        if len(names) > NAMES_IN_LABEL:
            names = [f"{len(names)} regressors"]
        return " + ".join([self.spec.label, *names])
