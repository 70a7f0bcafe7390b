"""The file's other columns, ranked by what each would add. None enters unasked: it may leak the answer."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.signal import lfilter

from lagscope.arrays import Array
from lagscope.errors import LagscopeError
from lagscope.model.spec import Spec
from lagscope.monitor import Monitor
from lagscope.needs.finding import NOTABLE_GAIN
from lagscope.needs.pilot import Pilot, pilot_spec
from lagscope.regressors.design import Design
from lagscope.regressors.plan import Column
from lagscope.regressors.shaping import TRIAL_DECAYS
from lagscope.wording import counted, listed

MOST_COLUMNS, MOST_PROPOSED, LONGEST_LAG, MOST_LAGS = 60, 5, 8, 3
MOST_MISSING = 0.2
LATEST_VALUES, LONGEST_SEASON = 5_000, 48


@dataclass(frozen=True)
class Proposal:
    term: Column
    sentence: str
    gain: float


def propose_columns(design: Design, base: Spec, *, monitor: Monitor | None = None) -> list[Proposal]:
    """Beside the design's regressors, on the scale and with the season of `base`."""
    n, taken = len(design.series), {term.name for term in design.plan.terms}
    first = max(0, n - LATEST_VALUES)
    columns = design.reading.columns.select_dtypes("number").iloc[first:n, :MOST_COLUMNS]
    columns = columns.loc[:, (columns.isna().mean() <= MOST_MISSING) & ~columns.columns.isin(taken)]
    found = []
    with suppress(LagscopeError):
        if columns.empty:
            return []
        known = np.zeros((n, 0)) if design.matrix is None else np.nan_to_num(design.matrix.to_numpy())
        spec = pilot_spec(base.m if base.m <= LONGEST_SEASON else 1)
        pilot = Pilot.of(
            design.series.window(first, n), base.transform, spec, known[first:], monitor or Monitor()
        )
        for name, column in columns.items():
            filled = column.interpolate(limit_direction="both")
            lagged = np.column_stack(
                [filled.shift(lag).fillna(filled.iloc[0]) for lag in range(LONGEST_LAG + 1)]
            )
            prices = pilot.price + np.where(np.arange(LONGEST_LAG + 1) > 0, 2 * np.log(LONGEST_LAG), 0)
            if not (gains := pilot.weigh(lagged).forward(prices, MOST_LAGS)):
                continue
            lags = tuple(sorted(gains))
            term = Column(str(name), lags=lags, gaps="interpolate" if column.hasnans else "refuse")
            plain = Proposal(term, _sentence(lags), sum(gains.values()) - prices[list(lags)].sum())
            gain = _fading_gain(pilot, lagged[:, lags[0]]) - prices[lags[0]] - pilot.price
            sentence = f"{_sentence(lags[:1])} Its effect then fades."
            fading = Proposal(replace(term, lags=lags[:1], decay=None), sentence, gain)
            found.append(fading if gain > plain.gain + NOTABLE_GAIN else plain)
    return sorted((each for each in found if each.gain > NOTABLE_GAIN), key=lambda each: -each.gain)[
        :MOST_PROPOSED
    ]


def _fading_gain(pilot: Pilot, values: Array) -> float:
    faded = [lfilter([1.0], [1, -decay], values - values[0]) for decay in TRIAL_DECAYS]
    return float(pilot.weigh(np.column_stack(faded)).gains().max())


def _sentence(lags: tuple[int, ...]) -> str:
    when = (f"{counted(lag, 'step')} earlier" if lag else "at the same time" for lag in lags)
    return f"This column moves with the series, {listed(when, len(lags))}."
