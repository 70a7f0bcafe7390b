"""The regressors as they stood at a backtest's origin."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagscope.regressors.design import Design, blamed_on
from lagscope.regressors.fading import with_decays_estimated
from lagscope.regressors.future import Future, continued
from lagscope.regressors.plan import Column
from lagscope.regressors.term_columns import assemble, dummies
from lagscope.wording import named

_KNOWN, _UNKNOWN = "taken as known in advance", " from each of those dates, as not known in advance"
_FATES = {"off": "switched off", "constant": "frozen at a constant", "forecast": "forecast"}


@dataclass(frozen=True, eq=False)
class Origin:
    """`past` is the matrix to fit on; `future.forecast(fit)` gives the forecast."""

    past: pd.DataFrame | None
    future: Future

    def without(self, *columns: str) -> Origin:
        """For columns that have no coefficient in this window, such as one that is collinear in it."""
        design = self.future.design
        parts = tuple(part for part in design.parts if part.name not in columns)
        past = pd.DataFrame(self.past).drop(columns=list(columns)) if parts else None
        return Origin(past, replace(self.future, design=replace(design, parts=parts)))


def unknown_columns(design: Design) -> list[Column]:
    """The columns whose actual values a forecast could not have had."""
    return [term for term in design.plan.of_type(Column) if not design.is_known(term)]


def foresight(design: Design) -> str:
    """What a backtest knows of the columns' future, in sentences."""
    unknown = unknown_columns(design)
    fates: dict[str, list[str]] = {}
    for term in design.plan.of_type(Column):
        fate = _FATES.get(term.future, "frozen at the last value") if term in unknown else _KNOWN
        fates.setdefault(fate, []).append(term.name)
    return " ".join(
        f"{named(names)} {'were' if names[1:] else 'was'} {fate}{'' if fate == _KNOWN else _UNKNOWN}."
        for fate, names in fates.items()
    )


def at_origin(design: Design, origin: int, horizon: int, actual: bool = False) -> Origin:
    """The first `origin` rows are the past, and the next `horizon` rows of the history are the future.

    A column that is not known in advance follows its rule from the past alone; if its future is uploaded or
    typed, it is held. With `actual` every column has its actual values: a best case. Columns that are zero
    throughout the past, such as a later pulse, have no coefficient yet and are left out.
    """
    periods = design.periods
    start = periods.lead + origin
    stop = min(start + horizon, len(periods))
    periods = replace(periods.first(stop), observed=origin)
    values, bases, projections = {}, dict(design.bases), {}
    for term in [] if actual else unknown_columns(design):
        with blamed_on(term, design.plan):
            given = design.given[term.name]
            rule = replace(term, future="hold") if term.future in ("given", "extend") else term
            past_only = np.where(np.arange(stop) < start, given.numbers[:stop], np.nan)
            ruled, projection = continued(replace(given, numbers=past_only), rule, design, start)
        bases[term.name] = dummies(term.name, ruled)
        if projection:
            values[term.name], projections[term.name] = ruled, projection
    seen = design.series.window(0, origin)
    bends = {name: bend.fitted(bases[name], periods, seen) for name, bend in design.bends.items()}
    design = replace(design, bends=bends)
    bases = {name: design.bent(name, columns, periods) for name, columns in bases.items()}
    design = replace(design, parts=with_decays_estimated(design.parts, bases, periods, seen))
    past = assemble(design.parts, bases, periods, range(periods.lead, start))
    future = Future(design, periods, values, bases, projections)
    return Origin(past, future).without(*past.columns[np.all(past.to_numpy() == 0, axis=0)])
