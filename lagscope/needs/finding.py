"""A finding, and the user's switches on the findings."""

from dataclasses import dataclass, replace

import pandas as pd

from lagscope.regressors.plan import Closure, SetAside, Term
from lagscope.series.transforms import Transform

# In BIC. Smaller gains are often real too, but textbook series have them and forecast no better for it.
DECISIVE_GAIN = 30.0
NOTABLE_GAIN = 6.0
CERTAIN = float("inf")  # for what is read off the data, and not weighed


@dataclass(frozen=True, eq=False)
class Finding:
    """`gain` is the fall in BIC under a small fixed model. `picture` is in the series' units, on its dates.

    A finding enters the model as its `terms`, or as a further `season`.
    """

    name: str
    sentence: str
    gain: float
    picture: pd.Series
    terms: tuple[Term, ...] = ()
    season: int | None = None
    is_decisive: bool = False
    transform: Transform | None = None  # where only one will do

    @property
    def closure(self) -> Closure | None:
        return next((term.closure for term in self.terms if isinstance(term, SetAside)), None)

    @property
    def is_cycle(self) -> bool:
        """Whether the picture is a curve, and not the values on a few dates."""
        return bool(self.season) or any(
            term.kind == "fourier" or term.name == "trading days" for term in self.terms
        )


@dataclass(frozen=True)
class Switches:
    """Findings by name. Those that are not named enter if they are decisive, unless `automatic` is off."""

    automatic: bool = True
    off: tuple[str, ...] = ()
    on: tuple[str, ...] = ()

    def admits(self, finding: Finding) -> bool:
        return (
            self.automatic
            and finding.name not in self.off
            and (finding.is_decisive or finding.name in self.on)
        )

    def is_untouched(self, finding: Finding) -> bool:
        return finding.name not in self.off + self.on

    def with_switch(self, name: str, is_on: bool) -> Switches:
        off, on = (tuple(each for each in names if each != name) for names in (self.off, self.on))
        return replace(self, off=off, on=(*on, name)) if is_on else replace(self, off=(*off, name), on=on)


PLAIN = Switches(automatic=False)
