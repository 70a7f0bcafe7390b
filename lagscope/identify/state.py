"""Where the settings in force stand. Every page, card and report words this one judgement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lagscope.identify.reasoned import Reasoned
from lagscope.model.spec import Spec

Outcome = Literal["a strong season is left", "a difference is missing", "enough", "more than needed"]


@dataclass(frozen=True)
class State:
    """`move` is the setting that would make the differences right, such as "D = 1"."""

    outcome: Outcome
    move: str = ""

    @classmethod
    def of(cls, base: Spec, each_D: Sequence[Reasoned[int]], d: Reasoned[int]) -> State:
        """From the suggestions, each of which is made given the settings before it."""
        suggested = [(place, D.value) for place, D in enumerate(each_D)]
        for place, D in suggested:
            if D and not base.seasonal_differences:
                return cls("a strong season is left", f"{base.order_name('D', place)} = {D}")
        if base.d < d.value:
            return cls("a difference is missing", f"d = {d.value}")
        for place, D in suggested:
            if base.season(place).D > D:
                return cls("more than needed", f"{base.order_name('D', place)} = {D}")
        return cls("more than needed", f"d = {d.value}") if base.d > d.value else cls("enough")

    @property
    def is_stationary(self) -> bool:
        return self.outcome in ("enough", "more than needed")
