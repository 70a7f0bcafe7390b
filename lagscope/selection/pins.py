"""A model set aside for comparison."""

from dataclasses import dataclass, field

from lagscope.model.spec import Spec
from lagscope.regressors.plan import RegressorPlan


@dataclass(frozen=True)
class Pin:
    spec: Spec
    plan: RegressorPlan = field(default_factory=RegressorPlan)
